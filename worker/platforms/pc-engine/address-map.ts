import type { AddressMap } from "../contract/address-map.ts";
import { TOP_OF_16_BITS, withinFile } from "../shared/address-maps.ts";
import { BANK_SIZE } from "./hucard.ts";

/** Programs keep the hardware and RAM in the first two pages, and bank 0, with its vectors, in the last. */
const [FIRST_FREE_PAGE, LAST_PAGE] = [0x4000, 0xe000];
const ZERO_PAGE = 0x2000;

export function addressMap(rom: Uint8Array): AddressMap {
  return withinFile({
    start: 0,
    end: rom.length,
    bankSize: BANK_SIZE,
    mirrorLines: TOP_OF_16_BITS,
    zeroPage: ZERO_PAGE,
    isRom: (address) => address >= FIRST_FREE_PAGE,
    offsetOf: (address, bank) => (bank === undefined ? undefined : bank * BANK_SIZE + (address % BANK_SIZE)),
    addressOf: (offset) => (offset < BANK_SIZE ? LAST_PAGE : FIRST_FREE_PAGE) + (offset % BANK_SIZE),
  });
}
