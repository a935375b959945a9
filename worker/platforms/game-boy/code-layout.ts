import type { CodeLayout } from "../contract/code-layout.ts";
import { HEADER_END, hasMapper } from "./mapper.ts";

const [START, LOGO, BANK_SIZE] = [0x100, 0x104, 0x4000];
const INTERRUPTS = ["vblank", "stat", "timer", "serial", "joypad"];

export function codeLayout(rom: Uint8Array): CodeLayout {
  const isMbc5 = hasMapper(rom, "MBC5");
  // The MBC1 has five bits of the bank here, and the MBC5 has its ninth bit at $3000.
  const [registerEnd, reach] = isMbc5 ? [0x3000, 256] : [0x4000, hasMapper(rom, "MBC1") ? 32 : 128];
  const banks = Math.ceil(rom.length / BANK_SIZE);
  return {
    // The restarts are found by the `rst` instructions that use them.
    entries: [
      { name: "reset", address: START },
      ...INTERRUPTS.map((name, index) => ({ name, address: 0x40 + 8 * index, mayBeUnused: true })),
    ],
    header: [{ offset: LOGO, length: HEADER_END - LOGO }],
    windowSize: banks > 2 ? BANK_SIZE : undefined,
    switchedBy({ address, value, isWrite }) {
      if (!isWrite || address < 0x2000 || address >= registerEnd || banks <= 2) return [];
      const bank = value === undefined || banks > reach ? undefined : value % reach || (isMbc5 ? 0 : 1);
      return [{ address: BANK_SIZE, offset: bank === undefined ? undefined : (bank % banks) * BANK_SIZE }];
    },
  };
}
