import { viewOf } from "../../base/bytes.ts";
import type { AddressMap } from "../contract/address-map.ts";
import { listed, TOP_OF_16_BITS, type Window, withinFile } from "../shared/address-maps.ts";
import { BANK_SIZE, bodyStart, Field, LARGEST_FLAT } from "./a78.ts";
import { cartridgeOffset, HALF_BANK, Scheme } from "./banks.ts";

/** The schemes by the high byte of the header's type, as the core reads it. */
const SPECIAL_SCHEMES: Record<number, number> = {
  1: Scheme.ACTIVISION,
  2: Scheme.ABSOLUTE,
  16: Scheme.SOUPER,
};

export function schemeOf(rom: Uint8Array): number {
  const size = rom.length - bodyStart(rom);
  if (size <= LARGEST_FLAT) return Scheme.FLAT;
  const type = viewOf(rom).getUint16(Field.TYPE);
  const superGame = size > 0x20000 ? Scheme.SUPER_GAME_LARGE : Scheme.SUPER_GAME;
  return SPECIAL_SCHEMES[type >> 8] ?? superGame;
}

/** Lists each half bank at every address where the scheme can show it, with the fixed addresses first. */
function bankedWindows(rom: Uint8Array, scheme: number): Window[] {
  const start = bodyStart(rom);
  const size = rom.length - start;
  const addresses = [0xe000, 0xc000, 0x4000, 0x6000, 0x8000, 0xa000];
  return addresses.flatMap((address) =>
    Array.from({ length: size / BANK_SIZE }, (_, selected) =>
      cartridgeOffset(scheme, size, selected, address),
    )
      .filter((offset) => offset !== undefined)
      .map((offset) => ({
        offset: start + offset,
        length: HALF_BANK,
        address,
        bank: Math.floor(offset / BANK_SIZE),
      })),
  );
}

function flatWindows(rom: Uint8Array): Window[] {
  const start = bodyStart(rom);
  return Array.from({ length: Math.ceil((rom.length - start) / BANK_SIZE) }, (_, bank) => {
    const offset = start + bank * BANK_SIZE;
    const left = rom.length - offset;
    return { offset, length: Math.min(left, BANK_SIZE), address: 0x10000 - left, bank };
  });
}

export function addressMap(rom: Uint8Array): AddressMap {
  const scheme = schemeOf(rom);
  const { offsetOf, addressOf } = listed(
    scheme === Scheme.FLAT ? flatWindows(rom) : bankedWindows(rom, scheme),
  );
  const start = bodyStart(rom);
  // The largest flat cartridge starts below the usual $4000.
  const lowest = scheme === Scheme.FLAT ? Math.min(BANK_SIZE, 0x10000 - (rom.length - start)) : BANK_SIZE;
  return withinFile({
    start,
    end: rom.length,
    bankSize: BANK_SIZE,
    mirrorLines: TOP_OF_16_BITS,
    isRom: (address) => address >= lowest,
    offsetOf,
    addressOf,
  });
}
