import type { ModChange, RomEdit } from "../journal/mods.ts";
import type { Emulator } from "./emulator.ts";

/** Either a `Timeline` or a regression file's `Playback`. */
export interface Moddable {
  emulator: Emulator;
  apply(change: ModChange): unknown;
}

/**
 * Returns a test of whether a byte of the ROM file can be changed in the running core. A file's header cannot, nor can
 * bytes that the core has rearranged, or a program that it has loaded into RAM.
 */
export function liveBytes({ platform, core, image }: Emulator): (offset: number) => boolean {
  const chips = platform.romChips(core, image.bytes);
  return (offset) =>
    offset < image.bytes.length &&
    chips.some(({ offset: start, bytes, wordSwapped }) => {
      return offset >= start && bytes[(offset - start) ^ Number(!!wordSwapped)] === image.bytes[offset];
    });
}

/** Changes ROM bytes in the running core, through the journal. Counts those that changed and those that cannot. */
export function editRom(timeline: Moddable, wanted: RomEdit[]): { changed: number; notLive: number } {
  const { image } = timeline.emulator;
  const isLive = liveBytes(timeline.emulator);
  const edits: RomEdit[] = [];
  const counts = { changed: 0, notLive: 0 };
  const written = new Map<number, number>();
  for (const { offset, bytes } of wanted) {
    let start = 0;
    for (let at = 0; at <= bytes.length; at++) {
      const isNew =
        at < bytes.length && bytes[at] !== (written.get(offset + at) ?? image.underCodes(offset + at));
      if (isNew && isLive(offset + at)) {
        written.set(offset + at, bytes[at] as number);
        continue;
      }
      if (isNew) counts.notLive++;
      if (at > start) edits.push({ offset: offset + start, bytes: bytes.slice(start, at) });
      start = at + 1;
    }
  }
  counts.changed = written.size;
  if (edits.length > 0) timeline.apply({ kind: "rom", edits });
  return counts;
}
