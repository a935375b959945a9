import { viewOf } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";

const BANK_SIZE = 0x1000;
/** The cartridge answers wherever this address bit is set. */
const CARTRIDGE = 0x1000;

/** Of the bank that holds an offset. It tells which mirror that bank was assembled for. */
function resetVector(rom: Uint8Array, offset: number): number {
  const bankEnd = Math.min(offset - (offset % BANK_SIZE) + BANK_SIZE, rom.length);
  return viewOf(rom).getUint16(bankEnd - 4, true);
}

export const romLayout: RomLayout = {
  facts: (rom) => ({
    hasHeader: false,
    banks: Math.ceil(rom.length / BANK_SIZE),
    reset: formatAddress(resetVector(rom, rom.length - 1)),
  }),
  readAtBoot: () => [],
  banking(rom) {
    const size = Math.min(rom.length, BANK_SIZE);
    return {
      placeOf(offset) {
        const vector = resetVector(rom, offset);
        const origin = vector & CARTRIDGE ? vector - (vector % size) : 0x10000 - size;
        return { address: origin + (offset % size), bank: Math.floor(offset / BANK_SIZE) };
      },
      offsetOf: (address, bank) => (address & CARTRIDGE ? bank * BANK_SIZE + (address % size) : undefined),
    };
  },
};
