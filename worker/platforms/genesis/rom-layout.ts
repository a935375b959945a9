import { headerText } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { grownUpTo } from "../shared/rom-size.ts";
import { codeLayout } from "./code-layout.ts";
import { addressAt, checksumOf, Field, HEADER_END } from "./header.ts";
import { headerFields } from "./header-fields.ts";

const Text = { COPYRIGHT: 0x110, SERIAL: 0x180, DEVICES: 0x190, SAVE_RAM: 0x1b0, REGIONS: 0x1f0 } as const;

function hasHeader(rom: Uint8Array): boolean {
  return rom.length >= HEADER_END && headerText(rom, Field.CONSOLE, 16).startsWith("SEGA");
}

/** A game that checks itself stops at the end that its header gives. */
function checksum(rom: Uint8Array): number {
  const last = addressAt(rom, Field.ROM_END);
  return checksumOf(last > HEADER_END ? rom.subarray(0, (last | 1) + 1) : rom);
}

/** Save RAM takes the place of the ROM here, and a larger ROM than this needs a mapper. */
const [SAVE_RAM, LARGEST] = [{ offset: 0x200000, length: 0x10000 }, 0x400000];

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  reserved: () => [{ offset: 0, length: HEADER_END }, SAVE_RAM],
  grown(rom, length) {
    const mayHide = rom.length < SAVE_RAM.offset + SAVE_RAM.length;
    return grownUpTo(mayHide ? SAVE_RAM.offset : LARGEST, rom, length);
  },
  hasCopiers: true,
  tiles: "genesis",
  facts: (rom) => ({
    ...(hasHeader(rom) && {
      console: headerText(rom, Field.CONSOLE, 16),
      copyright: headerText(rom, Text.COPYRIGHT, 16),
      serial: headerText(rom, Text.SERIAL, 14),
      devices: headerText(rom, Text.DEVICES, 16),
      regions: headerText(rom, Text.REGIONS, 3),
      romEnd: formatAddress(addressAt(rom, Field.ROM_END)),
      saveRam: headerText(rom, Text.SAVE_RAM, 2) === "RA",
    }),
    reset: formatAddress(addressAt(rom, Field.RESET)),
  }),
  readAtBoot: () => [
    { offset: Field.CONSOLE, length: 16 },
    { offset: Text.SERIAL, length: Field.CHECKSUM - Text.SERIAL },
    { offset: Text.DEVICES, length: HEADER_END - Text.DEVICES },
  ],
  checksums: (rom) =>
    hasHeader(rom)
      ? [{ name: "checksum", offset: Field.CHECKSUM, length: 2, endian: "big", compute: checksum }]
      : [],
};
