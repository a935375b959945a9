/** Finds where a stored breakpoint is in the build that a machine has now. */

import { CallError } from "../../../base/errors.ts";
import type { Breakpoint, FollowedLine } from "../../../engine/storage/records.ts";
import type { KnownRoutine, LineCode, SourcePosition } from "../../../engine/symbols/source-map.ts";
import { locateOn } from "../../../engine/timeline/scope.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import type { Block } from "../../../formats/debug-info/routine.ts";
import { watchedPlace } from "../../memory/place.ts";
import { followLine } from "./follow-line.ts";

/** Code in one bank or, without `romOffset`, whatever is at those addresses when it runs. */
export interface CodeRange {
  address: number;
  romOffset?: number | undefined;
  length: number;
}

/** A breakpoint on code has one of these for each copy of that code. */
export type BoundCode =
  /** Each instruction in the range stops. */
  | (CodeRange & { kind: "instructions" })
  /** It stops once in each call, `prologue` bytes after the entry. */
  | (CodeRange & { kind: "function"; prologue: number })
  /** An unbroken stretch of one line's code. Statements start at the offsets `starts`. */
  | (CodeRange & { kind: "line"; starts: number[] });

export interface Bound extends Breakpoint {
  code: BoundCode[];
  source?: SourcePosition | undefined;
  /** Set where its line is no longer the same to the letter. */
  isEdited?: boolean | undefined;
}

/** `unbound` says why it stops nowhere in this build. */
export type Unbound = Breakpoint & { unbound: string };

function rangeAt({ address, romOffset }: Omit<CodeRange, "length">, offset: number): CodeRange {
  return {
    address: address + offset,
    romOffset: romOffset === undefined ? undefined : romOffset + offset,
    length: 1,
  };
}

/** Lists where in a place the machine can stop. */
export function stopsOf(place: BoundCode): CodeRange[] {
  if (place.kind === "instructions") return [place];
  return (place.kind === "line" ? place.starts : [place.prologue]).map((offset) => rangeAt(place, offset));
}

function functionPlace(routine: KnownRoutine): BoundCode {
  const { prologue } = routine;
  return { kind: "function", ...rangeAt(routine, 0), length: prologue + 1, prologue };
}

function inlinedEntries({ blocks, inlined }: Block<unknown>, name: string): number[] {
  const inner = blocks.flatMap((block) => inlinedEntries(block, name));
  return inlined?.name === name ? [inlined.entry, ...inner] : inner;
}

/** Lists every copy of a function that the compiler describes, including those that it inlined. */
export function functionPlaces({ symbols }: Timeline, name: string): BoundCode[] {
  const label = symbols.get(name);
  const labelled = label && symbols.source.routineAt(label.address, label.romOffset);
  if (label && labelled?.offset !== 0) return [];
  // A label can be more exact than the name in the source, as "enemies::update" is.
  const isQualified = labelled !== undefined && name.includes("::");
  if (isQualified) return [functionPlace(labelled.routine)];
  const wanted = labelled?.routine.name ?? name;
  return symbols.source.routines.flatMap((routine) => [
    ...(routine.name === wanted ? [functionPlace(routine)] : []),
    ...inlinedEntries(routine.body, wanted).map(
      (entry): BoundCode => ({ kind: "instructions", ...rangeAt(routine, entry) }),
    ),
  ]);
}

function linePlaces({ symbols: { source } }: Timeline, { file, line, rows }: LineCode): BoundCode[] {
  const places: BoundCode[] = [];
  for (const row of rows) {
    const { address, romOffset, isMidStatement } = row;
    const owner = source.routineAt(address, romOffset);
    // The line that opens a function stops where the function does, so that its arguments can be read.
    if (owner && owner.offset < owner.routine.prologue && !isMidStatement) {
      const place = functionPlace(owner.routine);
      if (
        !places.some(
          (known) =>
            known.kind === "function" &&
            known.romOffset === place.romOffset &&
            known.address === place.address,
        )
      )
        places.push(place);
      continue;
    }
    // Some formats give only where each line starts, so a row ends where another line's code begins.
    let length = 1;
    for (; length < (row.size ?? 1); length++) {
      const next = rangeAt(row, length);
      const shown = source.lineAt(next.address, next.romOffset);
      if (shown?.file !== file || shown.line !== line) break;
    }
    const last = places.at(-1);
    const offset = address - (last?.address ?? 0);
    if (
      last?.kind === "line" &&
      offset >= 0 &&
      offset <= last.length &&
      rangeAt(last, offset).romOffset === romOffset
    ) {
      last.length = Math.max(last.length, offset + length);
      if (!isMidStatement && !last.starts.includes(offset)) last.starts.push(offset);
    } else places.push({ kind: "line", address, romOffset, length, starts: isMidStatement ? [] : [0] });
  }
  return places;
}

function boundToCode(breakpoint: Breakpoint, code: BoundCode[], source: SourcePosition | undefined): Bound {
  const { address, romOffset, length } = code.flatMap(stopsOf)[0] as CodeRange;
  return { ...breakpoint, place: { address }, romOffset, length, code, source };
}

function bindLine(timeline: Timeline, breakpoint: Breakpoint, followed: FollowedLine): Bound {
  const { source } = timeline.symbols;
  const { file, line, isEdited } = followLine(source, timeline.run.sha1, followed);
  const found = source.codeFrom(file, line);
  if (found.line !== line) throw new CallError(`Its line is now ${file}:${line}, which has no code.`);
  return { ...boundToCode(breakpoint, linePlaces(timeline, found), { file, line }), isEdited };
}

/** A number says nothing of where its code or its variable has gone in another build. */
function checkCarriedAddress({ symbols, run }: Timeline, { on, place, follows }: Breakpoint): void {
  if (follows?.kind !== "address" || follows.sha1 === run.sha1) return;
  if (on === "pc" || ("region" in place && place.region === "rom"))
    throw new CallError("It was set by number in the code of another build. Set it on a line or a name.");
  const name = "address" in place ? symbols.nearest(place.address) : undefined;
  if (name !== follows.name)
    throw new CallError(
      `Its address held ${follows.name ?? "no variable"} in the build that it was set in, and now holds ${name ?? "none"}.`,
    );
}

/** Throws if the breakpoint's line or name is not in this build. */
export function bind(timeline: Timeline, breakpoint: Breakpoint): Bound {
  const { follows, on } = breakpoint;
  const { symbols } = timeline;
  if (follows?.kind === "line") return bindLine(timeline, breakpoint, follows);
  checkCarriedAddress(timeline, breakpoint);
  const named = follows?.kind === "name" ? follows : undefined;
  const copies = named && on === "pc" && !named.length ? functionPlaces(timeline, named.address) : [];
  const [first] = copies.flatMap(stopsOf);
  if (first) return boundToCode(breakpoint, copies, symbols.source.lineAt(first.address, first.romOffset));

  const { place, length } = named ? watchedPlace(timeline, named, on === "pc") : breakpoint;
  if (on !== "pc") return { ...breakpoint, place, length, code: [] };
  if (!("address" in place)) throw new CallError('A breakpoint on pc needs "address".');
  const { romOffset } = named ? locateOn(timeline, named.address) : breakpoint;
  const code: BoundCode = { kind: "instructions", address: place.address, romOffset, length };
  return boundToCode(breakpoint, [code], named && symbols.source.lineAt(place.address, romOffset));
}

export function isBound(breakpoint: Bound | Unbound): breakpoint is Bound {
  return !("unbound" in breakpoint);
}

/** `check` may refuse the breakpoint too, with a `CallError`. */
export function tryToBind(
  timeline: Timeline,
  breakpoint: Breakpoint,
  check?: (bound: Bound) => void,
): Bound | Unbound {
  try {
    const bound = bind(timeline, breakpoint);
    check?.(bound);
    return bound;
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    // A list of all the game's names would hide the reason.
    return { ...breakpoint, unbound: error.message.replace(/ Choices: .*/s, "") };
  }
}
