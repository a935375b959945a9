import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import type { CodeLayout } from "../contract/code-layout.ts";
import { vectorEntries } from "../shared/vector-entries.ts";
import { BANK_SIZE } from "./hucard.ts";

const LAST_PAGE = 0xe000;
const VECTORS = ["irq2", "irq1", "timer", "nmi", "reset"];

export function codeLayout(rom: Uint8Array): CodeLayout {
  return {
    entries: vectorEntries(rom, BANK_SIZE - 2 * VECTORS.length, VECTORS),
    windowSize: BANK_SIZE,
    fixedAt: (address) => (address >= LAST_PAGE ? address - LAST_PAGE : undefined),
    switchedBy({ address, value }) {
      if (address < IO_SPACE) return [];
      const isRom = value !== undefined && value * BANK_SIZE < rom.length;
      return [{ address: (address - IO_SPACE) * BANK_SIZE, offset: isRom ? value * BANK_SIZE : undefined }];
    },
  };
}
