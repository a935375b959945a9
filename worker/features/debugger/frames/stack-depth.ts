import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { type Extent, followFlow, type Paths, type StoredCode } from "./control-flow.ts";

export interface StackRules extends Paths {
  /**
   * The bytes that an instruction leaves on the stack, below zero if it removes some, or undefined if that is not
   * known. A call's effect includes its callee's. `previous` lists the instructions that every path runs just before
   * it, the nearest first, for an amount that is loaded into a register.
   */
  effectOf(line: Decoded, previous: Decoded[]): number | undefined;
}

const REMEMBERED_INSTRUCTIONS = 8;

interface Stack {
  depth: number | undefined;
  previous: Decoded[];
}

function merge(known: Stack, arriving: Stack): Stack {
  const depth = known.depth === arriving.depth ? known.depth : undefined;
  const parting = known.previous.findIndex(({ pc }, at) => pc !== arriving.previous[at]?.pc);
  if (depth === known.depth && parting < 0) return known;
  return { depth, previous: parting < 0 ? known.previous : known.previous.slice(0, parting) };
}

/**
 * How many bytes a routine has put on a stack before each of its instructions, by offset from its start. An
 * instruction is left out if paths to it disagree, or if one of them passes an instruction of unknown effect.
 */
export function stackDepths(code: StoredCode, routine: Extent, rules: StackRules): Map<number, number> {
  const reached = followFlow<Stack>(code, routine, {
    ...rules,
    entry: { depth: 0, previous: [] },
    step({ depth, previous }, line) {
      const effect = rules.effectOf(line, previous);
      return {
        depth: depth === undefined || effect === undefined ? undefined : depth + effect,
        previous: [line, ...previous.slice(0, REMEMBERED_INSTRUCTIONS - 1)],
      };
    },
    merge,
  });
  return new Map(
    [...reached].flatMap(([offset, { before }]) =>
      before.depth === undefined ? [] : [[offset, before.depth]],
    ),
  );
}
