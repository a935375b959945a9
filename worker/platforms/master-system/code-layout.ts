import type { CodeLayout } from "../contract/code-layout.ts";
import { headerOffset } from "./header.ts";

const [BANK_SIZE, HEADER_SIZE] = [0x4000, 16];
/** Sega's mapper has the banks of the three slots here. */
const SLOT_REGISTERS = 0xfffd;
/** Codemasters' mapper and the Korean one set the last slot by a write to these. */
const OTHER_REGISTERS = [0x8000, 0xa000];

const fixedAt = (address: number) => (address < 2 * BANK_SIZE ? address : undefined);

export function codeLayout(rom: Uint8Array): CodeLayout {
  const header = headerOffset(rom);
  const banks = Math.ceil(rom.length / BANK_SIZE);
  return {
    entries: [
      { name: "reset", address: 0 },
      { name: "irq", address: 0x38, mayBeUnused: true },
      { name: "nmi", address: 0x66, mayBeUnused: true },
    ],
    header: header === undefined ? [] : [{ offset: header, length: HEADER_SIZE }],
    windowSize: banks > 3 ? BANK_SIZE : undefined,
    fixedAt,
    ifSwitched: banks === 3 ? { windowSize: BANK_SIZE, fixedAt } : undefined,
    switchedBy({ address, value, isWrite }) {
      if (!isWrite || banks <= 3) return [];
      if (OTHER_REGISTERS.includes(address)) return [{ address: 2 * BANK_SIZE, offset: undefined }];
      const slot = address - SLOT_REGISTERS;
      if (slot !== 1 && slot !== 2) return [];
      return [
        { address: slot * BANK_SIZE, offset: value === undefined ? undefined : (value % banks) * BANK_SIZE },
      ];
    },
  };
}
