/** Reads and writes memory, with a note wherever the hardware does not act as plain memory would. */

import { concatBytes } from "@noble/hashes/utils.js";
import { hex } from "@scure/base";
import { equalBytes } from "../../base/bytes.ts";
import { exactlyOne } from "../../base/calls/fields.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { type Place, spansAt } from "../../base/memory/areas.ts";
import { type Bus, readSpan, type Span } from "../../base/memory/bus.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { addressOf, poke } from "../../engine/timeline/poke.ts";
import { locateOn, type Named } from "../../engine/timeline/scope.ts";
import { type PlaceRequest, placeFields, requirePlace } from "./place.ts";

const DEFAULT_LENGTH = 16;
/** This many bytes fit in one result as hex. */
const PAGE_BYTES = 3072;
const MOST_SHOWN_BYTES = 64;
const READS_BACK =
  "A read there now gives other bytes: the hardware drops bits, ignores the write, or reads as something else.";

function readNotes({ access }: Emulator, spans: Span[]): string[] | undefined {
  return notesIfAny(spans.map((span) => access.readNote?.(span)));
}

export async function read(
  { timeline, files }: MachineContext,
  args: PlaceRequest & { limit?: number; path?: string },
  named: Named = timeline,
) {
  const place = requirePlace(named, args);
  const { bus } = timeline.emulator;
  const left = "region" in place ? bus.region(place.region).bytes.length - place.offset : DEFAULT_LENGTH;
  const located = args.address === undefined ? undefined : locateOn(named, args.address);
  // A plain name gives the usual length, unless a C type was laid over it.
  const isSized =
    !located?.symbol ||
    named.symbols.given.some(({ name, declaredAs }) => declaredAs && name === located.symbol?.name);
  const wanted =
    args.length ?? (isSized ? located?.size : undefined) ?? Math.max(1, Math.min(DEFAULT_LENGTH, left));
  const length = args.path === undefined ? Math.min(wanted, args.limit ?? PAGE_BYTES) : wanted;
  const spans = spansAt(bus, place, length);
  const bytes = concatBytes(...spans.map(readSpan));
  const read = { ...placeFields(place), length: bytes.length, notes: readNotes(timeline.emulator, spans) };
  if (args.path !== undefined) return { ...read, path: await files.write(args.path, bytes) };
  const next = formatAddress(("address" in place ? place.address : place.offset) + length);
  return { ...read, hex: hex.encode(bytes), ...(length < wanted ? { truncated: true, next } : {}) };
}

/** Returns undefined if any of the bytes is ROM, or a port that cannot be read. */
function readBack(bus: Bus, place: Place, length: number): Uint8Array | undefined {
  const address = addressOf(place);
  for (let at = 0; address !== undefined && at < length; at++)
    if ((bus.find(address + at)?.region.kind ?? "rom") === "rom") return undefined;
  return concatBytes(...spansAt(bus, address === undefined ? place : { address }, length).map(readSpan));
}

type WriteRequest = PlaceRequest & { hex?: Uint8Array; value?: number | string };

async function bytesToWrite(named: Named, args: WriteRequest): Promise<{ place: Place; bytes: Uint8Array }> {
  const { address, region, offset, hex: bytes, value } = args;
  exactlyOne(args, ["hex", "value"]);
  if (bytes) return { place: requirePlace(named, args), bytes };
  if (address === undefined || region !== undefined || offset !== undefined)
    throw new CallError('"value" goes with the "address" of a variable. For a region, give "hex".');
  const assigned = (await import("./values.ts")).assignment(named, address, value ?? 0);
  return { place: { address: assigned.address }, bytes: assigned.bytes };
}

export async function write({ timeline }: MachineContext, args: WriteRequest, named: Named = timeline) {
  if (named.locals && typeof args.address === "string" && (args.region ?? args.offset) === undefined) {
    exactlyOne(args, ["hex", "value"]);
    const set = (await import("./values.ts")).setInRegisters(named, args.address, args.value);
    if (set) return set;
  }
  const { place, bytes } = await bytesToWrite(named, args);
  const { length } = bytes;
  if (args.length !== undefined && args.length !== length) {
    const given = args.hex ? "hex" : "value";
    throw new CallError(
      `"length" is ${args.length}, but "${given}" holds ${length} bytes. Leave "length" out.`,
    );
  }
  const notes = poke(timeline, place, bytes);
  timeline.emulator.debug.show(timeline.journal.position);
  const found = readBack(timeline.emulator.bus, place, length);
  const written = { ...placeFields(place), length };
  if (!found || equalBytes(found, bytes)) return { ...written, notes: notesIfAny(notes) };
  const readsBack = hex.encode(found.subarray(0, MOST_SHOWN_BYTES)) + (length > MOST_SHOWN_BYTES ? "…" : "");
  return { ...written, readsBack, notes: notesIfAny([...notes, READS_BACK]) };
}

export function listRegions({ timeline }: MachineContext) {
  const { bus, platform } = timeline.emulator;
  const regions = bus.regions.map((region) => {
    const { name, kind, description, bytes } = region;
    const address = bus.addressOf(region, 0);
    return {
      name,
      kind,
      size: bytes.length,
      address: address === undefined ? undefined : formatAddress(address),
      description,
    };
  });
  return { endian: bus.endian, regions, limitations: platform.limitations };
}
