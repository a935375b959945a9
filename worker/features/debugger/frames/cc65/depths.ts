/** Works out how many bytes a C function has put on cc65's stack before each of its instructions. */
import type { Cc65Routine, CFrame } from "../../../../formats/debug-info/cc65/routine.ts";
import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import { followFlow, type StoredCode, successorsOf } from "../control-flow.ts";
import { ANY_POINTER, NARROW, type Paths } from "./6502-paths.ts";
import {
  directOperand,
  mergeValues,
  pointerOf,
  stepValues,
  type Values,
  withPointer,
  writesMemory,
} from "./6502-values.ts";

/** The offset that stands for the moment after the function has returned. */
export const RETURNED = -1;

/** For each offset, the offsets that run just before or after it, each with how much deeper the stack is there. */
type Links = Map<number, [offset: number, deeper: number][]>;

/** Returns the depths of all that is linked to `start`, or undefined if two ways to one place disagree. */
function spread(links: Links, start: number, depth: number): Map<number, number> | undefined {
  const depths = new Map([[start, depth]]);
  for (const [offset, here] of depths)
    for (const [to, deeper] of links.get(offset) ?? []) {
      if ((depths.get(to) ?? here + deeper) !== here + deeper) return undefined;
      depths.set(to, here + deeper);
    }
  return depths;
}

/**
 * A call through a pointer has an effect that the code does not show. The depth after it is then found backwards from
 * a return or a loop's start or, failing that, from where the source says that a statement starts.
 */
export function cStackDepths(
  code: StoredCode,
  paths: Paths,
  routine: Cc65Routine,
  frame: CFrame,
): Map<number, number> {
  const pointer = paths.zeroPage?.pointer;
  const isCall = ({ flow, target = routine.address }: Decoded) =>
    flow === "call" ||
    (flow === "jump" && (target < routine.address || target >= routine.address + routine.size));
  // A frame of more than 255 bytes is made inline, by a store to each half of the pointer.
  const endsUpdate = (line: Decoded) =>
    line.text.startsWith("sta") && directOperand(line) === (pointer ?? Number.NaN) + 1;
  const reached = followFlow<Values>(code, routine, {
    mode: NARROW,
    entry: withPointer({}, ANY_POINTER),
    merge: mergeValues,
    step(before, line) {
      const after = isCall(line)
        ? { y: paths.effectOf(line, before.y).y }
        : stepValues(before, line, pointer);
      return isCall(line) || endsUpdate(line) ? withPointer(after, ANY_POINTER) : after;
    },
  });

  const links: Links = new Map();
  const link = (from: number, to: number, deeper: number) => {
    links.set(from, [...(links.get(from) ?? []), [to, deeper]]);
    links.set(to, [...(links.get(to) ?? []), [from, -deeper]]);
  };
  // Versions after 2.19 leave the stack as it is when `main` returns.
  const isBalanced = !frame.isVariadic && routine.name !== "main";
  if (frame.popped !== undefined) link(0, RETURNED, -frame.popped);
  const unsettled: number[] = [];
  for (const [offset, { line, before }] of reached) {
    const isSettled = pointerOf(before) === ANY_POINTER;
    if (!isSettled) unsettled.push(offset);
    let effect: number | undefined = 0;
    if (endsUpdate(line)) effect = ANY_POINTER - (pointerOf(stepValues(before, line, pointer)) ?? Number.NaN);
    else if (isCall(line)) effect = isSettled ? paths.effectOf(line, before.y).pushed : Number.NaN;
    else if (writesMemory(line) && directOperand(line) === (pointer ?? Number.NaN) + 1) effect = Number.NaN;
    // Inline assembly has moved the pointer in some other way.
    if (Number.isNaN(effect)) return new Map([[0, 0]]);
    if (effect === undefined) continue;
    const isExit = line.flow === "return" || (line.flow === "jump" && isCall(line));
    if (isExit && isBalanced) link(offset, RETURNED, effect);
    for (const to of isExit ? [] : successorsOf(line))
      if (reached.has(to - routine.address)) link(offset, to - routine.address, effect);
  }

  const depths = spread(links, 0, 0);
  if (!depths) return new Map([[0, 0]]);
  const statements = frame.statements ?? [];
  for (const [start, bytes] of statements) {
    const found =
      depths.has(start) || !reached.has(start) ? undefined : spread(links, start, frame.pushed + bytes);
    const fits = ([offset, others]: [number, number]) =>
      (found?.get(offset) ?? frame.pushed + others) === frame.pushed + others;
    if (found && statements.every(fits)) for (const [offset, depth] of found) depths.set(offset, depth);
  }
  for (const offset of unsettled) depths.delete(offset);
  return depths;
}
