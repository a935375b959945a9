import { viewOf } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import { type Bank, bankingOfList, type RomLayout } from "../contract/rom-layout.ts";
import { BANK_SIZE, bodyStart, Field, LARGEST_FLAT } from "./a78.ts";
import { cartridgeOffset, Scheme } from "./banks.ts";

const TV_TYPE = 57;
const HALF_BANK = BANK_SIZE / 2;
/** By the high byte of the header's type, as the core reads it. */
const SPECIAL_SCHEMES: Record<number, number> = {
  1: Scheme.ACTIVISION,
  2: Scheme.ABSOLUTE,
  16: Scheme.SOUPER,
};

function schemeOf(rom: Uint8Array): number {
  const size = rom.length - bodyStart(rom);
  if (size <= LARGEST_FLAT) return Scheme.FLAT;
  const type = viewOf(rom).getUint16(Field.TYPE);
  const superGame = size > 0x20000 ? Scheme.SUPER_GAME_LARGE : Scheme.SUPER_GAME;
  return SPECIAL_SCHEMES[type >> 8] ?? superGame;
}

/** Each half bank at every address where the scheme can show it, the fixed places first. */
function bankedPlaces(rom: Uint8Array, scheme: number): Bank[] {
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

function flatPlaces(rom: Uint8Array): Bank[] {
  const start = bodyStart(rom);
  return Array.from({ length: Math.ceil((rom.length - start) / BANK_SIZE) }, (_, bank) => {
    const offset = start + bank * BANK_SIZE;
    const left = rom.length - offset;
    return { offset, length: Math.min(left, BANK_SIZE), address: 0x10000 - left, bank };
  });
}

export const romLayout: RomLayout = {
  facts: (rom) => ({
    hasHeader: bodyStart(rom) > 0,
    ...(bodyStart(rom) > 0 && {
      cartridgeType: formatAddress(viewOf(rom).getUint16(Field.TYPE)),
      romSize: viewOf(rom).getUint32(Field.SIZE),
      region: (rom[TV_TYPE] ?? 0) & 1 ? "PAL" : "NTSC",
    }),
    reset: formatAddress(viewOf(rom).getUint16(rom.length - 4, true)),
  }),
  readAtBoot: (rom) => [{ offset: 0, length: bodyStart(rom) }],
  parts: (rom) => ({
    header: { offset: 0, length: bodyStart(rom) },
    cartridge: { offset: bodyStart(rom), length: rom.length - bodyStart(rom) },
  }),
  banking(rom) {
    const scheme = schemeOf(rom);
    return bankingOfList(scheme === Scheme.FLAT ? flatPlaces(rom) : bankedPlaces(rom, scheme));
  },
};
