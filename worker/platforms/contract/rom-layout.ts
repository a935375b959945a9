/** How a platform describes its ROM files. Offsets count from the start of the file, header included. */

import type { TileLayoutName } from "../../formats/pictures/tile-layouts.ts";

export interface Extent {
  offset: number;
  length: number;
}

export interface Checksum extends Extent {
  name: string;
  endian: "little" | "big";
  /** What the field should hold. It may cover the checksums before it, but never itself. */
  compute(rom: Uint8Array): number;
}

type HeaderFacts = Record<string, string | number | boolean | undefined>;

export interface RomLayout {
  /** Set where copiers put 512 bytes before a dump, which old patches count. */
  hasCopiers?: true;
  /** How most games keep their tiles. */
  tiles?: TileLayoutName;
  facts(rom: Uint8Array): HeaderFacts;
  /** What the core reads once, as it starts, so that a change there needs a restart. */
  readAtBoot(rom: Uint8Array): Extent[];
  /** The stretches of a file that has several, by name. */
  parts?(rom: Uint8Array): Record<string, Extent>;
  /** In the order in which to fix them. Empty where the ROM has no header to hold one. */
  checksums?(rom: Uint8Array): Checksum[];
}

export function byteSum(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum += bytes[at] as number;
  return sum;
}
