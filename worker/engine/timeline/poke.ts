/** Turns a caller's write into events of the journal. */
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Place } from "../../base/memory/areas.ts";
import type { Span } from "../../base/memory/bus.ts";
import type { Access, Target } from "../../platforms/contract/access.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { BUS } from "../emulator/store.ts";
import type { Poke } from "../journal/journal.ts";
import type { Timeline } from "./timeline.ts";

/** Bytes that go to one region or, without one, to hardware at neighbouring addresses. */
type Piece = Span | { region: undefined; offset: number; length: number };

const FELL_THROUGH =
  'That address shows ROM, so the write went to the RAM under it, which region "ram" shows.';
const OVER_ROM = "The ROM is unchanged: the write went to the cartridge's mapper, which may ignore it.";

function romError({ region }: Pick<Span, "region">, mapperAt?: number): CallError {
  const mapper =
    mapperAt === undefined
      ? ""
      : ` To write to the mapper there, give "region": "${BUS}" and "offset": "${formatAddress(mapperAt)}".`;
  return new CallError(
    `That is ROM ("${region.name}"), which cannot be written. To change it, use romPatch.${mapper}`,
  );
}

/** A write to ROM is more often a patch than a bank switch, so it reaches a mapper only if `reachesMapper`. */
function route(
  access: Access,
  target: Target,
  address: number,
  reachesMapper: boolean,
  notes: Set<string>,
): Piece {
  const { bus } = target;
  const found = bus.find(address);
  const port = { region: undefined, offset: address, length: 1 };
  const isPort = access.isPort(target, address);
  if (found?.region.kind !== "rom") return isPort ? port : (bus.spansAt(address, 1)[0] as Span);
  if (isPort && reachesMapper) {
    notes.add(OVER_ROM);
    return port;
  }
  const under = access.underRom?.(target, address);
  if (!under) throw romError(found, isPort ? address : undefined);
  notes.add(FELL_THROUGH);
  return bus.spanIn(under, address, 1);
}

function piecesOf(access: Access, target: Target, place: Place, length: number, notes: Set<string>): Piece[] {
  const start = addressOf(place);
  if (start === undefined && "region" in place) {
    const span = target.bus.spanIn(place.region, place.offset, length);
    if (span.region.kind === "rom") throw romError(span);
    return [span];
  }
  const pieces: Piece[] = [];
  for (let at = 0; at < length; at++) {
    const [last, next] = [pieces.at(-1), route(access, target, (start ?? 0) + at, "region" in place, notes)];
    if (last && last.region === next.region && last.offset + last.length === next.offset) last.length++;
    else pieces.push(next);
  }
  return pieces;
}

/** Returns the CPU's address of a place, or undefined for a place in a named region. */
export function addressOf(place: Place): number | undefined {
  if ("address" in place) return place.address;
  return place.region.toLowerCase() === BUS ? place.offset : undefined;
}

/** Returns the pokes that make a write, and notes on what it leaves undone. They have `acts` only where that matters. */
export function planPokes(
  emulator: Emulator,
  place: Place,
  bytes: Uint8Array,
): { pokes: Poke[]; notes: string[] } {
  const { access } = emulator;
  const target = emulator.debug.shown;
  const notes = new Set<string>();
  let at = 0;
  const pokes = piecesOf(access, target, place, bytes.length, notes).map((piece): Poke => {
    const { region, offset, length } = piece;
    const note = access.writeNote?.(target, piece.region && piece);
    if (note) notes.add(note);
    const acts = !region || region.name in access.writers || access.setUp?.isDue(target.core);
    at += length;
    return {
      region: region?.name ?? BUS,
      offset,
      bytes: bytes.slice(at - length, at),
      ...(acts && { acts }),
    };
  });
  return { pokes, notes: [...notes] };
}

/** Writes through the journal. Returns notes on what did not happen. */
export function poke(timeline: Timeline, place: Place, bytes: Uint8Array): string[] {
  const { pokes, notes } = planPokes(timeline.emulator, place, bytes);
  const { instruction } = timeline.journal.position;
  for (const piece of pokes)
    timeline.apply(instruction ? { kind: "inside", instruction, poke: piece } : { kind: "poke", ...piece });
  return notes;
}
