import { hexDigits } from "../../base/hex.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import type { Checksum, RomLayout } from "../../platforms/contract/rom-layout.ts";

/** It is a type and not an interface, so that TypeScript accepts it as JSON. */
export type ChecksumReport = { name: string; stored: string; right: string; isRight: boolean };

/** Returns the offsets of a checksum's bytes, most significant first. */
function offsetsOf({ offset, length, endian }: Checksum): number[] {
  const offsets = Array.from({ length }, (_, at) => offset + at);
  return endian === "big" ? offsets : offsets.reverse();
}

function examine(checksum: Checksum, rom: Uint8Array): ChecksumReport {
  const format = (value: number) => `0x${hexDigits(value, checksum.length * 2)}`;
  const stored = offsetsOf(checksum).reduce((value, at) => value * 256 + (rom[at] as number), 0);
  const right = checksum.compute(rom);
  return { name: checksum.name, stored: format(stored), right: format(right), isRight: stored === right };
}

export function reportChecksums(layout: RomLayout, rom: Uint8Array): ChecksumReport[] {
  return (layout.checksums?.(rom) ?? []).map((checksum) => examine(checksum, rom));
}

/** Returns a copy with correct header checksums, and a note for each that it changed. It adds no missing header. */
export async function withFixedChecksums(
  platform: Platform,
  rom: Uint8Array,
): Promise<{ bytes: Uint8Array; notes: string[] }> {
  const { romLayout } = await platform.romLayout();
  const bytes = new Uint8Array(rom);
  const notes: string[] = [];
  for (const checksum of romLayout.checksums?.(bytes) ?? []) {
    const { name, stored, right, isRight } = examine(checksum, bytes);
    if (isRight) continue;
    for (const [place, at] of offsetsOf(checksum).reverse().entries())
      bytes[at] = Number(right) >> (8 * place);
    notes.push(`Set the ${name} to ${right}; it was ${stored}.`);
  }
  return { bytes, notes };
}
