import type { AddressMap } from "../contract/address-map.ts";
import { withinFile } from "../shared/address-maps.ts";

/** The cartridge shows three times, once for each setting of wait states. */
const [CARTRIDGE, WINDOW, WAIT_STATES] = [0x08000000, 0x02000000, 3];

export function addressMap(rom: Uint8Array): AddressMap {
  return withinFile({
    start: 0,
    end: rom.length,
    bankSize: Number.POSITIVE_INFINITY,
    mirrorLines: WINDOW * WAIT_STATES,
    isRom: (address) => address >= CARTRIDGE && address < CARTRIDGE + WINDOW * WAIT_STATES,
    offsetOf: (address) => address % WINDOW,
    addressOf: (offset) => CARTRIDGE + offset,
    bankOf: () => undefined,
  });
}
