/** How a platform describes its ROM files. Offsets count from the start of the file, header included. */

import type { Compression } from "../../formats/compression/block.ts";
import type { TileLayoutName } from "../../formats/pictures/tile-layouts.ts";
import type { CodeLayout } from "./code-layout.ts";

export interface Extent {
  offset: number;
  length: number;
}

export interface Checksum extends Extent {
  name: string;
  endian: "little" | "big";
  /** Computes the correct value. It may cover earlier checksums, but never this field. */
  compute(rom: Uint8Array): number;
}

/** A field of a header is one number in the CPU's byte order, unless it is marked. */
export interface HeaderField extends Extent {
  name: string;
  isText?: true;
  isBytes?: true;
}

type HeaderFacts = Record<string, string | number | boolean | undefined>;

export interface RomLayout {
  /** Set if copier devices put a 512-byte header before a dump, which old patches count in their offsets. */
  hasCopiers?: true;
  /** The tile format that most games use. */
  tiles?: TileLayoutName;
  /** The packed formats that the console itself unpacks. */
  compressions?: Compression[];
  facts(rom: Uint8Array): HeaderFacts;
  /** Names the parts of its headers, for an exported source. */
  headerFields?(rom: Uint8Array): HeaderField[];
  /** The bytes that the core reads only as it starts, so that changing them needs a restart. */
  readAtBoot(rom: Uint8Array): Extent[];
  code(rom: Uint8Array): CodeLayout;
  /** The bytes that are never free whatever they hold, besides the header, vectors and checksums that are named here. */
  reserved?(rom: Uint8Array): Extent[];
  /** Returns the ROM with `length` more bytes of $FF or more, if the CPU would see them with no other change. */
  grown?(rom: Uint8Array, length: number): Uint8Array | undefined;
  /** The named sections of the file, if it has several. */
  parts?(rom: Uint8Array): Record<string, Extent>;
  /** Lists the checksums in the order in which to fix them. A ROM without a header has none. */
  checksums?(rom: Uint8Array): Checksum[];
}

export function byteSum(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum += bytes[at] as number;
  return sum;
}
