import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { RomEdit } from "./mods.ts";

/** The stretches of `after` that differ from `before` or lie past its end. Those within `gap` bytes are joined. */
export function differences(before: Uint8Array, after: Uint8Array, gap = 0): Extent[] {
  const found: Extent[] = [];
  if (before === after) return found;
  const add = (offset: number, length: number) => {
    const last = found.at(-1);
    if (last && offset - last.offset - last.length <= gap) last.length = offset + length - last.offset;
    else found.push({ offset, length });
  };
  const shared = Math.min(before.length, after.length);
  for (let at = 0; at < shared; at++) if (before[at] !== after[at]) add(at, 1);
  if (after.length > shared) add(shared, after.length - shared);
  return found;
}

export function totalLength(extents: Extent[]): number {
  return extents.reduce((sum, { length }) => sum + length, 0);
}

/** Counts the bytes that differ, were added or were cut off. */
export function countChanged(before: Uint8Array, after: Uint8Array): number {
  return totalLength(differences(before, after)) + Math.max(0, before.length - after.length);
}

export function editsOf(bytes: Uint8Array, extents: Extent[]): RomEdit[] {
  return extents.map(({ offset, length }) => ({ offset, bytes: bytes.slice(offset, offset + length) }));
}

/** Returns an edited copy. It grows to hold the edits, unless `size` is given. */
export function withEdits(rom: Uint8Array, edits: RomEdit[], size?: number): Uint8Array {
  const edited = new Uint8Array(
    size ?? edits.reduce((end, { offset, bytes }) => Math.max(end, offset + bytes.length), rom.length),
  );
  edited.set(rom.subarray(0, edited.length));
  for (const { offset, bytes } of edits) edited.set(bytes, offset);
  return edited;
}
