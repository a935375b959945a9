/** What a result says where memory is not what it seems. */
import { concatBytes } from "@noble/hashes/utils.js";
import { hex } from "@scure/base";
import { equalBytes } from "../../base/bytes.ts";
import { type Place, spansAt } from "../../base/memory/areas.ts";
import { type Bus, readSpan, type Span } from "../../base/memory/bus.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { addressOf, poke } from "./poke.ts";
import type { Timeline } from "./timeline.ts";

const MOST_SHOWN_BYTES = 64;
const READS_BACK =
  "A read there now gives other bytes: the hardware drops bits, ignores the write, or reads as something else.";

function notesField(notes: (string | undefined)[]): { notes?: string[] } {
  const distinct = [...new Set(notes)].filter((note) => note !== undefined);
  return distinct.length > 0 ? { notes: distinct } : {};
}

export function readNotes({ access }: Emulator, spans: Span[]): { notes?: string[] } {
  return notesField(spans.map((span) => access.readNote?.(span)));
}

/** Undefined where a byte is a port that cannot be read, or ROM. */
function readBack(bus: Bus, place: Place, length: number): Uint8Array | undefined {
  const address = addressOf(place);
  for (let at = 0; address !== undefined && at < length; at++)
    if ((bus.find(address + at)?.region.kind ?? "rom") === "rom") return undefined;
  return concatBytes(...spansAt(bus, address === undefined ? place : { address }, length).map(readSpan));
}

/** Writes, and says what did not happen. */
export function pokeAndCheck(timeline: Timeline, place: Place, bytes: Uint8Array) {
  const notes = poke(timeline, place, bytes);
  timeline.showInstruction();
  const found = readBack(timeline.emulator.bus, place, bytes.length);
  if (!found || equalBytes(found, bytes)) return notesField(notes);
  const cut = found.length > MOST_SHOWN_BYTES ? "…" : "";
  return {
    readsBack: hex.encode(found.subarray(0, MOST_SHOWN_BYTES)) + cut,
    ...notesField([...notes, READS_BACK]),
  };
}
