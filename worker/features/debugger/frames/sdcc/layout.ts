/** Follows the stack and the registers through a function that SDCC compiled. */

import type { Piece, SdccRoutine } from "../../../../formats/debug-info/sdcc/routine.ts";
import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import type { Code } from "../../code.ts";
import { decodeNear, successorsOf } from "../control-flow.ts";
import { AT_ENTRY, type Callee, exitAt, exitsOf, type Reached, removing, Z80Paths } from "./z80-paths.ts";
import { byteIn, type Cell, type Effect, isSameByte, PAIRS, type Values, wordIn } from "./z80-values.ts";

export interface Point {
  line: Decoded;
  before: Values;
  effect: Effect;
  /** The offsets that can run next. */
  next: number[];
  piece: Piece | undefined;
}

export interface Layout {
  isSm83: boolean;
  /** By offset, in the order of the code. */
  points: Map<number, Point>;
  /** The cell just above the function's variables. */
  top: number;
  /** Turns an offset that SDCC records into a cell. */
  cellAt(offset: number): number;
  /** The registers that the routine which a tail call goes to takes arguments from. */
  tailCallReads(jump: Decoded): Cell[];
}

/** The bytes that an interrupt's handler pushes: AF, BC, DE and HL, and on the Z80 also IY. */
const INTERRUPT_SAVES = { sm83: 8, z80: 10 };
const WORD = 2;
const TRAMPOLINE_BYTES = [0, 3, 4];

/**
 * What a callee through a pointer removes cannot be read from its code. But a statement leaves the stack as it found
 * it, so the callee removes whatever the rest of the statement does not.
 */
function removalBy(call: Decoded, routine: SdccRoutine, code: Code, paths: Z80Paths): Callee | undefined {
  const next = routine.pieces.findIndex(({ start }) => start > call.pc - routine.address);
  const start = routine.pieces.findLast((piece) => piece.start <= call.pc - routine.address)?.start ?? 0;
  const end = routine.pieces[next]?.start ?? routine.size;
  let [values, unknownCalls, offset] = [AT_ENTRY, 0, start];
  while (offset < end) {
    const line = decodeNear(code, routine, routine.address + offset);
    if (line.pc === call.pc && values.sp === 0) return removing(0);
    if (line.flow === "return") return undefined;
    const callee = line.flow === "call" ? paths.calleeOf(line) : undefined;
    unknownCalls += Number(line.flow === "call" && !callee);
    values = paths.step(line, values, callee ?? removing(0)).after;
    const afterData = line.flow === "call" && routine.jumps.find(({ from }) => from === offset)?.to[0];
    offset = afterData || offset + line.length;
  }
  // The first piece also makes the frame, and the last removes it.
  if (next < 2) return undefined;
  const left = offset === end && values.sp !== undefined ? -values.sp : -1;
  return left === 0 || (left > 0 && unknownCalls === 1) ? removing(left) : undefined;
}

/** Says for each way out of the routine whether it finds the return address, where its depth is known. */
function checkedExits(routine: SdccRoutine, reached: Reached): boolean[] {
  const isOutside = (pc: number) => pc < routine.address || pc >= routine.address + routine.size;
  return [...reached].flatMap(([offset, { line, before }]) => {
    const isTable = routine.jumps.some(({ from }) => from === offset);
    const leaves =
      line.flow === "return" || (line.flow === "jump" && !isTable && isOutside(line.target ?? -1));
    if (!leaves || before.sp === undefined) return [];
    // A tail call leaves the address for its callee.
    return exitAt(line, before)?.slot === 0 || isSameByte(byteIn(before, before.sp), { entry: 0 });
  });
}

type CalleeOf = (call: Decoded) => Callee | undefined;

/** Tries each guess at what unknown callees remove, and takes one only if the rest of the routine bears it out. */
function followCalls(routine: SdccRoutine, code: Code, paths: Z80Paths, next: (line: Decoded) => number[]) {
  const follow = (guess: CalleeOf) => {
    const calleeOf: CalleeOf = (call) => paths.calleeOf(call) ?? guess(call);
    const reached = paths.follow(code, routine, calleeOf, { next });
    const exits = checkedExits(routine, reached);
    const isKnown = [...reached.values()].every(({ before }) => before.sp !== undefined);
    return { calleeOf, reached, exits, isKnown, isSound: exits.every(Boolean) };
  };
  const removals = new Map<number, Callee | undefined>();
  const byStatement = follow((call) => {
    if (!removals.has(call.pc)) removals.set(call.pc, removalBy(call, routine, code, paths));
    return removals.get(call.pc);
  });
  if (removals.size === 0 || (byStatement.isKnown && byStatement.isSound)) return byStatement;
  const plain = follow(() => removing(0));
  // An epilogue that restores the stack pointer from IX would hide a wrong guess.
  const isChecked =
    plain.exits.length > 0 && ![...plain.reached.values()].some(({ line }) => line.text === "ld sp, ix");
  if (isChecked && plain.isKnown && plain.isSound) return plain;
  return byStatement.isSound ? byStatement : follow(() => undefined);
}

function framePointerOf(points: Point[]): number | undefined {
  return points.map(({ before }) => wordIn(before, "ix")).find((word) => word?.isStack)?.value;
}

/** Without a frame pointer, the variables are below the registers that the prologue saves. */
function savedBytes(
  routine: SdccRoutine,
  points: Map<number, Point>,
  exits: Values[],
  isSm83: boolean,
): number {
  if (routine.isInterrupt) return INTERRUPT_SAVES[isSm83 ? "sm83" : "z80"];
  const lines = [...points.values()].map(({ line }) => line);
  // A `__critical` function reads whether interrupts are on, itself or by a call, and pushes that.
  const isCritical =
    !isSm83 && (lines[0]?.text === "ld a, i" || (lines[0]?.flow === "call" && lines[1]?.text === "push af"));
  let saved = isCritical ? WORD : 0;
  const rest = lines.slice(
    isCritical ? lines.findIndex(({ text }) => text === "push af") + 1 : Number(lines[0]?.text === "di"),
  );
  const depths = routine.pieces.slice(1).map(({ start }) => -(points.get(start)?.before.sp ?? 0));
  // A push can also make room for an argument and store it, and then the frame is complete with no saves.
  for (const pair of ["bc", "de"]) {
    const isRestored = exits.every((exit) =>
      PAIRS[pair]?.every((entry) => isSameByte(byteIn(exit, entry), { entry })),
    );
    const isSaved =
      rest[0]?.text === `push ${pair}` && isRestored && !depths.includes(saved + routine.frameSize);
    if (isSaved) saved += rest.splice(0, 1).length * WORD;
  }
  return saved;
}

/**
 * On the Z80, the offsets of arguments leave room for a saved IX, even in a function that saves none, unless the build
 * has `--fomit-frame-pointer`. The first argument tells: it follows the return address and any trampoline's bytes.
 */
function countsFramePointer({ body }: SdccRoutine): boolean {
  const offsets = body.variables.map(({ place }) =>
    place.kind === "stack"
      ? place.offset
      : place.kind === "movable" && "offset" in place.home
        ? place.home.offset
        : 0,
  );
  return TRAMPOLINE_BYTES.includes(Math.min(...offsets.filter((offset) => offset > 0)) - 2 * WORD);
}

export function layoutOf(routine: SdccRoutine, code: Code): Layout {
  const paths = new Z80Paths(code);
  const jumps = new Map(
    routine.jumps.map(({ from, to }) => [
      routine.address + from,
      to.map((offset) => routine.address + offset),
    ]),
  );
  const next = (line: Decoded) => jumps.get(line.pc) ?? successorsOf(line);
  const { reached, calleeOf } = followCalls(routine, code, paths, next);
  const points = new Map(
    [...reached]
      .sort(([a], [b]) => a - b)
      .map(([offset, { line, before }]): [number, Point] => [
        offset,
        {
          line,
          before,
          effect: paths.step(line, before, line.flow === "call" ? calleeOf(line) : undefined),
          next: next(line)
            .map((pc) => pc - routine.address)
            .filter((to) => reached.has(to)),
          piece: routine.pieces.findLast(({ start }) => start <= offset),
        },
      ]),
  );
  const { isSm83 } = paths;
  const exits = exitsOf(reached).flatMap(({ slot, after }) => (slot === 0 ? after : []));
  const top = framePointerOf([...points.values()]) ?? -savedBytes(routine, points, exits, isSm83);
  const toArguments =
    (!isSm83 && countsFramePointer(routine) ? -WORD : 0) + (routine.hasResultPointer ? WORD : 0);
  return {
    isSm83,
    points,
    top,
    tailCallReads: (jump) => paths.calleeOf(jump)?.reads ?? [],
    cellAt: (offset) => offset + (offset < 0 ? top : toArguments),
  };
}
