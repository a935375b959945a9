/** Says which statement of the source an instruction belongs to, and which inlined calls that statement is in. */
import type { KnownRoutine, SourceMap, SourcePosition } from "../../engine/symbols/source-map.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Block } from "../../formats/debug-info/routine.ts";
import type { CodePlace } from "./code.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { type InlinedBody, inlinedCallsOf, isInlined } from "./inlined-calls.ts";

export interface Statement {
  position: SourcePosition;
  /** The bodies of the inlined functions that it is in, outermost first. */
  inlined: InlinedBody[];
  /** Set where the statement begins at the instruction. */
  view?: number;
}

/** Several statements can begin at one instruction, so the one that a step or a breakpoint chose is remembered. */
const chosen = new WeakMap<Timeline, Moment & { position: SourcePosition }>();

export function isSameLine(a: SourcePosition | undefined, b: SourcePosition | undefined): boolean {
  return a?.line === b?.line && a?.file === b?.file;
}

/** Lists the blocks that hold the instruction at an offset, starting with the routine's body. */
export function blocksAt(block: Block<unknown>, offset: number): Block<unknown>[] {
  const inner = block.blocks.find(({ spans }) =>
    spans.some(({ start, end }) => start <= offset && offset < end),
  );
  return [block, ...(inner ? blocksAt(inner, offset) : [])];
}

export function callOf({ inlined }: InlinedBody, { sources }: KnownRoutine): SourcePosition {
  return { file: sources[inlined.source]?.name ?? "", line: inlined.line };
}

function inlinedAt(source: SourceMap, { pc, romOffset }: CodePlace): InlinedBody[] {
  const found = source.routineAt(pc, romOffset);
  return found ? blocksAt(found.routine.body, found.offset).filter(isInlined) : [];
}

/** Lists the statements that begin at an instruction. */
export function statementsAt(source: SourceMap, place: CodePlace): Statement[] {
  const lines = source.statementsAt(place.pc, place.romOffset);
  const found = lines.length > 0 ? source.routineAt(place.pc, place.romOffset) : undefined;
  const around = found ? inlinedAt(source, place) : [];
  const isToldByLine = found && around.every(({ declared }) => declared);
  return lines.map((row) => ({
    position: { file: row.file, line: row.line },
    inlined: (isToldByLine && inlinedCallsOf(found.routine, found.offset, row)) || around,
    view: row.view ?? 0,
  }));
}

/** Returns the statement that an instruction is a part of. */
export function statementOf(source: SourceMap, place: CodePlace): Statement | undefined {
  const position = source.lineAt(place.pc, place.romOffset);
  return statementsAt(source, place).at(-1) ?? (position && { position, inlined: inlinedAt(source, place) });
}

/** Records which line the machine has just stopped at. */
export function showLine(
  { timeline, here }: Pick<Debugger, "timeline" | "here">,
  position: SourcePosition,
): void {
  chosen.set(timeline, { ...here, position });
}

function chosenLine(timeline: Timeline): SourcePosition | undefined {
  const { frame, instruction = 0 } = timeline.journal.position;
  const last = chosen.get(timeline);
  return last?.frame === frame && last.instruction === instruction ? last.position : undefined;
}

export const hasChosenLine = (timeline: Timeline): boolean => chosenLine(timeline) !== undefined;

/** Returns the statement that the machine stands at. `place` is that of its next instruction. */
export function standingStatement({ timeline }: Debugger, place: CodePlace): Statement | undefined {
  const { source } = timeline.symbols;
  const wanted = chosenLine(timeline);
  return (
    statementsAt(source, place).findLast(({ position }) => isSameLine(position, wanted)) ??
    statementOf(source, place)
  );
}
