/** Works out, without running a routine, what holds before each of its instructions on every path to it. */

import type { Decoded, Mode } from "../../../formats/instructions/instruction.ts";
import type { Code } from "../code.ts";

export type StoredCode = Pick<Code, "decodeStored">;

export interface Extent {
  address: number;
  romOffset?: number | undefined;
  size: number;
}

export interface Paths {
  /** How the routine's first instruction decodes. */
  mode?: Mode | undefined;
  /**
   * The addresses that can run after an instruction, where the decoder cannot tell: the cases of a jump table, what
   * follows the data after a call, or nothing after a call that never returns. Undefined leaves it to the decoder.
   */
  next?(line: Decoded): number[] | undefined;
}

export interface FlowRules<State> extends Paths {
  /** The offset at which to begin, if that is not 0. */
  start?: number | undefined;
  entry: State;
  /** What holds at `to`, which runs right after `line`. A call counts as one instruction. */
  step(before: State, line: Decoded, to: number): State;
  /** What holds where two paths meet. It must return `known` itself if that stays true, and must in the end do so. */
  merge(known: State, arriving: State): State;
}

/** The instruction at `address`, which is read from the same bank as the routine. */
export function decodeNear(code: StoredCode, routine: Extent, address: number, mode?: Mode): Decoded {
  const { romOffset } = routine;
  return code.decodeStored(
    address,
    romOffset === undefined ? undefined : romOffset + address - routine.address,
    mode,
  );
}

const CONDITIONAL_RETURN = /^ret \w/;

export function successorsOf({ pc, length, flow, target, text }: Decoded): number[] {
  const goesOn = ["next", "branch", "call"].includes(flow) || CONDITIONAL_RETURN.test(text);
  const jumps = target !== undefined && (flow === "jump" || flow === "branch");
  return [...(goesOn ? [pc + length] : []), ...(jumps ? [target] : [])];
}

/** The result is by offset from the routine's start. An instruction that no known path reaches is left out. */
export function followFlow<State>(
  code: StoredCode,
  routine: Extent,
  rules: FlowRules<State>,
): Map<number, { line: Decoded; before: State }> {
  const { start = 0, entry, mode } = rules;
  const reached = new Map([
    [start, { line: decodeNear(code, routine, routine.address + start, mode), before: entry }],
  ]);
  // A set's loop also visits what is added to it meanwhile.
  const waiting = new Set(reached.values());
  for (const place of waiting) {
    waiting.delete(place);
    const { line, before } = place;
    for (const to of rules.next?.(line) ?? successorsOf(line)) {
      const offset = to - routine.address;
      if (offset < 0 || offset >= routine.size) continue;
      const arriving = rules.step(before, line, to);
      const known = reached.get(offset);
      if (known) {
        const merged = rules.merge(known.before, arriving);
        if (merged !== known.before) waiting.add(Object.assign(known, { before: merged }));
      } else {
        const next = {
          line: decodeNear(code, routine, to, { ...line.mode, ...line.nextMode }),
          before: arriving,
        };
        reached.set(offset, next);
        waiting.add(next);
      }
    }
  }
  return reached;
}
