import { headerText } from "../../base/bytes.ts";
import { lz77 } from "../../formats/compression/lz77.ts";
import { rle } from "../../formats/compression/rle.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { grownUpTo } from "../shared/rom-size.ts";
import { codeLayout } from "./code-layout.ts";
import { CHECKSUM, complementCheck, GAME_CODE, hasHeader } from "./header.ts";
import { headerFields } from "./header-fields.ts";

const Field = { MAKER: 0xb0, VERSION: 0xbc } as const;

/** A cartridge's clock or sensor has its registers just after the header. */
const HEADER_AND_PORT = 0xcc;
/** An EEPROM answers in all of the upper 16 MB, or in the last 256 bytes if the ROM is larger. */
const [WITH_EEPROM, LARGEST] = [0x1000000, 0x2000000 - 0x100];

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  reserved: () => [{ offset: 0, length: HEADER_AND_PORT }],
  grown: (rom, length) => grownUpTo(rom.length <= WITH_EEPROM ? WITH_EEPROM : LARGEST, rom, length),
  tiles: "gba4",
  compressions: [lz77, rle],
  facts: (rom) => ({
    gameCode: headerText(rom, GAME_CODE, 4),
    maker: headerText(rom, Field.MAKER, 2),
    version: rom[Field.VERSION],
  }),
  // mGBA picks the save chip and the cartridge's sensors by the game code.
  readAtBoot: () => [{ offset: GAME_CODE, length: 4 }],
  checksums: (rom) =>
    hasHeader(rom)
      ? [{ name: "complement check", offset: CHECKSUM, length: 1, endian: "big", compute: complementCheck }]
      : [],
};
