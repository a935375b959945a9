import { formatAddress } from "../../base/hex.ts";
import { byteSum, type RomLayout } from "../contract/rom-layout.ts";
import { codeLayout } from "./code-layout.ts";
import { CGB_FLAG, CGB_ONLY, CHECKSUM, headerChecksum, ROM_SIZE, SGB_FLAG, usesColour } from "./header.ts";
import { headerFields } from "./header-fields.ts";
import { CARTRIDGE_TYPE, HEADER_END, MAPPERS, RAM_SIZE } from "./mapper.ts";

const Field = {
  DESTINATION: 0x14a,
  VERSION: 0x14c,
  GLOBAL: 0x14e,
} as const;
/** RAM sizes, indexed by the header's code. */
const RAM_KB = [0, 2, 8, 32, 128, 64];

function globalChecksum(rom: Uint8Array): number {
  return (byteSum(rom) - byteSum(rom.subarray(Field.GLOBAL, HEADER_END))) % 0x10000;
}

/** The restarts and the interrupts' handlers have eight bytes each. */
const [RESTARTS_END, ENTRY] = [0x68, 0x100];

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  reserved: () => [
    { offset: 0, length: RESTARTS_END },
    { offset: ENTRY, length: HEADER_END - ENTRY },
  ],
  tiles: "gb",
  facts(rom) {
    const field = (offset: number) => rom[offset] ?? 0;
    const type = field(CARTRIDGE_TYPE);
    return {
      mapper: Object.entries(MAPPERS).find(([, types]) => types.includes(type))?.[0],
      cartridgeType: formatAddress(type),
      romSize: 0x8000 * 2 ** field(ROM_SIZE),
      ramSize: (RAM_KB[field(RAM_SIZE)] ?? 0) * 1024,
      colour: field(CGB_FLAG) === CGB_ONLY ? "required" : usesColour(rom) ? "supported" : "no",
      superGameBoy: field(SGB_FLAG) === 3,
      region: field(Field.DESTINATION) === 0 ? "Japan" : "overseas",
      version: field(Field.VERSION),
    };
  },
  readAtBoot: () => [{ offset: CGB_FLAG, length: RAM_SIZE + 1 - CGB_FLAG }],
  checksums: (rom) =>
    rom.length < HEADER_END
      ? []
      : [
          { name: "header checksum", offset: CHECKSUM, length: 1, endian: "big", compute: headerChecksum },
          {
            name: "global checksum",
            offset: Field.GLOBAL,
            length: 2,
            endian: "big",
            compute: globalChecksum,
          },
        ],
};
