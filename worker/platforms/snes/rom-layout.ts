import { viewOf } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import { byteSum, type RomLayout } from "../contract/rom-layout.ts";
import { codeLayout } from "./code-layout.ts";
import { FAST_ROM, Field, findHeader, type Header } from "./header.ts";
import { headerFields } from "./header-fields.ts";

const Extra = { RAM_SIZE: 0x18, REGION: 0x19, VERSION: 0x1b } as const;
const SPC7110 = 0x2a;
const MAPS: Record<number, string> = {
  32: "LoROM",
  33: "HiROM",
  34: "LoROM with S-DD1",
  35: "SA-1",
  37: "ExHiROM",
  [SPC7110]: "HiROM with SPC7110",
};
const REGIONS = ["Japan", "North America", "Europe"];
/** The bytes of any checksum and its complement have the same sum as these. */
const BLANK_PAIR = [0xff, 0xff, 0, 0];

const mapMode = ({ fields }: Header) => (fields[Field.MAP_MODE] ?? 0) & ~FAST_ROM;
const offsetIn = (rom: Uint8Array, part: Uint8Array) => part.byteOffset - rom.byteOffset;

/** Sums a ROM as the cartridge mirrors it: the part past the largest power of two repeats to match that size. */
function mirroredSum(bytes: Uint8Array): { sum: number; size: number } {
  const size = 2 ** Math.floor(Math.log2(bytes.length));
  const sum = byteSum(bytes.subarray(0, size));
  if (size === bytes.length) return { sum, size };
  const rest = mirroredSum(bytes.subarray(size));
  return { sum: sum + rest.sum * (size / rest.size), size: 2 * size };
}

function checksum(rom: Uint8Array, start: number, pair: number, mode: number): number {
  const body = new Uint8Array(rom.subarray(start));
  body.set(BLANK_PAIR, pair - start);
  // The SPC7110's data ROM is not mirrored, though its 3 MB game counts everything twice.
  const sum = mode === SPC7110 ? byteSum(body) * (body.length === 0x300000 ? 2 : 1) : mirroredSum(body).sum;
  return sum % 0x10000;
}

/** Later games have more of the header before $FFC0. */
const EXTENDED_SIZE = 0x10;

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  reserved(rom) {
    const header = findHeader(rom);
    return header ? [{ offset: offsetIn(rom, header.fields) - EXTENDED_SIZE, length: EXTENDED_SIZE }] : [];
  },
  hasCopiers: true,
  tiles: "snes4",
  facts(rom) {
    const header = findHeader(rom);
    if (!header) return {};
    const field = (offset: number) => header.fields[offset] ?? 0;
    return {
      mapper: MAPS[mapMode(header)] ?? "unknown",
      fastRom: (field(Field.MAP_MODE) & FAST_ROM) !== 0,
      cartridgeType: formatAddress(field(Field.CHIPS)),
      romSize: 1024 * 2 ** field(Field.ROM_SIZE),
      ramSize: field(Extra.RAM_SIZE) && 1024 * 2 ** field(Extra.RAM_SIZE),
      region: REGIONS[field(Extra.REGION)] ?? `code ${field(Extra.REGION)}`,
      version: field(Extra.VERSION),
      reset: formatAddress(viewOf(header.fields).getUint16(Field.RESET, true)),
    };
  },
  readAtBoot(rom) {
    const header = findHeader(rom);
    if (!header) return [];
    return [
      { offset: offsetIn(rom, header.fields) + Field.MAP_MODE, length: Extra.VERSION - Field.MAP_MODE },
    ];
  },
  checksums(rom) {
    const header = findHeader(rom);
    if (!header) return [];
    const [start, fields] = [offsetIn(rom, header.body), offsetIn(rom, header.fields)];
    const compute = (bytes: Uint8Array) => checksum(bytes, start, fields + Field.COMPLEMENT, mapMode(header));
    const word = { length: 2, endian: "little" } as const;
    return [
      { name: "checksum", offset: fields + Field.CHECKSUM, ...word, compute },
      {
        name: "complement",
        offset: fields + Field.COMPLEMENT,
        ...word,
        compute: (bytes) => compute(bytes) ^ 0xffff,
      },
    ];
  },
};
