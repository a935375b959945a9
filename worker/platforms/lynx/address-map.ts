import type { AddressMap } from "../contract/address-map.ts";
import { loadedIntoRam } from "../shared/address-maps.ts";
import { BS93_HEADER_SIZE, isBs93, loadAddress } from "./formats.ts";

/** A cartridge is not on the bus, so only a bare program has addresses. */
export function addressMap(rom: Uint8Array): AddressMap {
  if (!isBs93(rom)) return loadedIntoRam(rom, []);
  const length = rom.length - BS93_HEADER_SIZE;
  return loadedIntoRam(rom, [{ offset: BS93_HEADER_SIZE, length, address: loadAddress(rom) }]);
}
