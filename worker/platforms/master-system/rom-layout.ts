import { viewOf } from "../../base/bytes.ts";
import { hexDigits } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { codeLayout } from "./code-layout.ts";
import { headerOffset, REGION_AND_SIZE, SIZES } from "./header.ts";
import { headerFields } from "./header-fields.ts";

const Field = { CHECKSUM: 10, PRODUCT: 12, VERSION: 14 } as const;
const HEADER_SIZE = 16;
const FIRST_BANKS = 0x8000;
const REGIONS: Record<number, string> = {
  3: "Master System, Japan",
  4: "Master System, export",
  5: "Game Gear, Japan",
  6: "Game Gear, export",
  7: "Game Gear, international",
};

/** Returns undefined if the header is missing or cut short. */
function wholeHeader(rom: Uint8Array): number | undefined {
  const header = headerOffset(rom);
  return header !== undefined && header + HEADER_SIZE <= rom.length ? header : undefined;
}

function declaredSize(rom: Uint8Array, header: number): number {
  return (SIZES[(rom[header + REGION_AND_SIZE] ?? 0) & 0xf] ?? 0) * 1024;
}

/** Sums as the export BIOS does: over the declared size, skipping the header. A smaller ROM is mirrored. */
function checksum(rom: Uint8Array, header: number): number {
  const size = declaredSize(rom, header) || rom.length;
  const gap = Math.min(size, FIRST_BANKS) - HEADER_SIZE;
  let sum = 0;
  for (let at = 0; at < size; at++) {
    const offset = at % rom.length;
    const isHeader = offset >= header && offset < header + HEADER_SIZE;
    if (!isHeader && (at < gap || at >= gap + HEADER_SIZE)) sum += rom[offset] as number;
  }
  return sum % 0x10000;
}

/** The pause button's handler is the last that has a fixed place. */
const RESTARTS_END = 0x70;
/** Sega's header, and before it Codemasters' or the SDSC's. */
const HEADERS = { offset: 0x7fe0, length: 2 * HEADER_SIZE };

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  reserved: (rom) => [{ offset: 0, length: RESTARTS_END }, ...(rom.length < FIRST_BANKS ? [] : [HEADERS])],
  hasCopiers: true,
  tiles: "sms",
  facts(rom) {
    const header = wholeHeader(rom);
    if (header === undefined) return { hasHeader: false };
    const version = rom[header + Field.VERSION] ?? 0;
    const digits = hexDigits(viewOf(rom).getUint16(header + Field.PRODUCT, true), 4).toLowerCase();
    return {
      hasHeader: true,
      productCode: `${version >> 4 || ""}${digits}`,
      version: version & 0xf,
      region: REGIONS[(rom[header + REGION_AND_SIZE] ?? 0) >> 4] ?? "unknown",
      romSize: declaredSize(rom, header),
    };
  },
  readAtBoot(rom) {
    const header = wholeHeader(rom);
    return header === undefined ? [] : [{ offset: header + REGION_AND_SIZE, length: 1 }];
  },
  checksums(rom) {
    const header = wholeHeader(rom);
    if (header === undefined) return [];
    const compute = (bytes: Uint8Array) => checksum(bytes, header);
    return [{ name: "checksum", offset: header + Field.CHECKSUM, length: 2, endian: "little", compute }];
  },
};
