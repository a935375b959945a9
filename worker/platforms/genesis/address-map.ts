import type { AddressMap } from "../contract/address-map.ts";
import { withinFile } from "../shared/address-maps.ts";

/** Sega's mapper shows a ROM that is larger than the window in banks, any of which can be in the last slot. */
const [WINDOW, BANK_SIZE] = [0x400000, 0x80000];

export function addressMap(rom: Uint8Array): AddressMap {
  const hasMapper = rom.length > WINDOW;
  return withinFile({
    start: 0,
    end: rom.length,
    bankSize: hasMapper ? BANK_SIZE : Number.POSITIVE_INFINITY,
    mirrorLines: 0xe00000,
    hasLongAddresses: true,
    isRom: (address) => address < WINDOW,
    // At power-on each slot holds the bank with its own number, and linkers lay programs out that way.
    offsetOf: (address, bank) =>
      hasMapper && bank !== undefined ? bank * BANK_SIZE + (address % BANK_SIZE) : address,
    addressOf: (offset) => (offset < WINDOW ? offset : WINDOW - BANK_SIZE + (offset % BANK_SIZE)),
    bankOf: (offset) => (hasMapper ? Math.floor(offset / BANK_SIZE) : undefined),
  });
}
