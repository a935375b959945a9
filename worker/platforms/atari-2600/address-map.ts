import { viewOf } from "../../base/bytes.ts";
import type { AddressMap } from "../contract/address-map.ts";
import { TOP_OF_16_BITS, withinFile } from "../shared/address-maps.ts";

export const BANK_SIZE = 0x1000;
/** The cartridge answers wherever this address bit is set. */
export const CARTRIDGE = 0x1000;

/** The reset vector of the bank that holds an offset. It tells which mirror that bank was assembled for. */
export function resetVector(rom: Uint8Array, offset: number): number {
  const bankEnd = Math.min(offset - (offset % BANK_SIZE) + BANK_SIZE, rom.length);
  return viewOf(rom).getUint16(bankEnd - 4, true);
}

export function addressMap(rom: Uint8Array): AddressMap {
  const size = Math.min(rom.length, BANK_SIZE);
  return withinFile({
    start: 0,
    end: rom.length,
    bankSize: BANK_SIZE,
    // A ROM of 2 KB shows twice in the cartridge's 4 KB.
    mirrorLines: TOP_OF_16_BITS | (size < BANK_SIZE ? BANK_SIZE / 2 : 0),
    isRom: (address) => (address & CARTRIDGE) !== 0,
    offsetOf: (address, bank) =>
      bank === undefined && rom.length > BANK_SIZE ? undefined : (bank ?? 0) * BANK_SIZE + (address % size),
    addressOf(offset) {
      const vector = resetVector(rom, offset);
      const origin = vector & CARTRIDGE ? vector - (vector % size) : 0x10000 - size;
      return origin + (offset % size);
    },
  });
}
