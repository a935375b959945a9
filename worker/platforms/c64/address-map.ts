import type { AddressMap } from "../contract/address-map.ts";
import { loadedIntoRam, type Window } from "../shared/address-maps.ts";
import { chipsOf, isCrt } from "./crt.ts";
import { cleanC64 } from "./formats.ts";
import { ADDRESS_SIZE, loadAddress } from "./prg.ts";

function windowsOf(rom: Uint8Array): Window[] {
  if (isCrt(rom)) return chipsOf(rom).map(({ size, ...chip }) => ({ ...chip, length: size }));
  if (cleanC64(rom).extension !== "prg") return [];
  return [{ offset: ADDRESS_SIZE, length: rom.length - ADDRESS_SIZE, address: loadAddress(rom) }];
}

export const addressMap = (rom: Uint8Array): AddressMap => loadedIntoRam(rom, windowsOf(rom));
