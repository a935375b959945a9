import { CallError } from "../calls/errors.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { type Place, spansAt } from "./areas.ts";

/** Writes through the journal. */
export function poke(timeline: Timeline, place: Place, bytes: Uint8Array): void {
  const spans = spansAt(timeline.emulator.bus, place, bytes.length);
  const rom = spans.find(({ region }) => region.kind === "rom");
  if (rom)
    throw new CallError(
      `That is ROM ("${rom.region.name}"), which cannot be written. To change it, give loadMedia a patch.`,
    );
  const { instruction } = timeline.journal.position;
  let at = 0;
  for (const { region, offset, length } of spans) {
    const piece = { region: region.name, offset, bytes: bytes.slice(at, at + length) };
    timeline.apply(instruction ? { kind: "inside", instruction, poke: piece } : { kind: "poke", ...piece });
    at += length;
  }
}
