/** The code that the build plants in a stock core. */
import { PAD_READ_FLAG, UNSEEN_FLAG } from "../libretro/api.ts";
import { constant, MEMORY_FILL, NO_RESULT, Op, when } from "../wasm/encode.ts";
import type { Operator } from "../wasm/operators.ts";
import type { Range } from "../wasm/outline.ts";

/** Replaces a range of the stock binary, which may be empty. */
export interface Edit extends Range {
  code: number[];
}

export interface Insertion {
  /** The file offset of an instruction in the stock binary. */
  at: number;
  before: number[];
  /** Follows the instruction, or the whole of a loop. It closes a block that `before` opens. */
  after?: number[];
  /** `before` takes the place of so many bytes from `at` on. */
  replaces?: number;
}

const OPENS_BLOCK: number[] = [Op.BLOCK, Op.LOOP, Op.IF];
const BRANCHES: number[] = [Op.BR, Op.BR_IF];
const SET_PAD_READ_FLAG = [...constant(PAD_READ_FLAG), ...constant(1), Op.I32_STORE8, 0, 0];
const IS_UNSEEN = [...constant(UNSEEN_FLAG), Op.I32_LOAD8_U, 0, 0];

/** The instruction, or the `end` of the block that it opens. */
function lastOf(operators: Operator[], first: number): Operator | undefined {
  let depth = 0;
  return operators.slice(first).find(({ start, code, operand = 0, brTable }) => {
    // The block that an insertion puts around a loop would change where a branch out of the loop leads.
    if ((brTable ?? (BRANCHES.includes(code) ? [operand] : [])).some((outward) => outward >= depth))
      throw new Error(`The branch at offset ${start} leaves a loop that is to be skipped.`);
    depth += Number(OPENS_BLOCK.includes(code)) - Number(code === Op.END);
    return depth <= 0;
  });
}

/** The edits that plant the insertions of one function. */
export function insertionEdits(operators: Operator[], insertions: Insertion[]): Edit[] {
  return insertions.flatMap(({ at, before, after, replaces = 0 }) => {
    const first = at > (operators.at(-1)?.start ?? 0) ? -1 : operators.findIndex(({ start }) => start >= at);
    if (operators[first]?.start !== at) return [];
    const end = after && lastOf(operators, first)?.end;
    return [
      { start: at, end: at + replaces, code: before },
      ...(end ? [{ start: end, end, code: after }] : []),
    ];
  });
}

/**
 * Marks an instruction that runs only when the game reads a controller. Cores ask the host for input on every
 * frame, whatever the game does, so only this mark shows which frames are lag frames.
 */
export function padRead(at: number): Insertion {
  return { at, before: SET_PAD_READ_FLAG };
}

/**
 * Marks a pad read where one function reads all of the bus and has the address in a local. Every read pays for the
 * test, and a longer one would stop the engine from inlining that function.
 */
export function padReadAmong(at: number, local: number, ranges: [first: number, last: number][]): Insertion {
  const tests = ranges.map(([first, last]) => {
    const offset = [Op.LOCAL_GET, local, ...constant(first), Op.I32_SUB];
    return [...offset, ...constant(last - first + 1), Op.I32_LT_U];
  });
  const isAny = [...tests.flat(), ...tests.slice(1).map(() => Op.I32_OR)];
  return { at, before: when(isAny, SET_PAD_READ_FLAG) };
}

/** In an unseen frame, returns at the start of a function that only makes picture or sound. */
export function skipFunction(at: number, result?: number): Insertion {
  return { at, before: when(IS_UNSEEN, [...(result === undefined ? [] : constant(result)), Op.RETURN]) };
}

/** In an unseen frame, clears `length` pixels from `start` plus a local and returns, where the function would draw them. */
export function clearLine(at: number, start: number, local: number, length: number): Insertion {
  const address = [...constant(start), Op.LOCAL_GET, local, Op.I32_ADD];
  const clear = [...address, ...constant(0), ...constant(length), ...MEMORY_FILL];
  return { at, before: when(IS_UNSEEN, [...clear, Op.RETURN]) };
}

/** In an unseen frame, skips a loop that only makes picture or sound. */
export function skipLoop(at: number): Insertion {
  return { at, before: [...IS_UNSEEN, Op.I32_EQZ, Op.IF, NO_RESULT], after: [Op.END] };
}

/** Runs `quicker` in place of a loop, except when `needsLoop` holds. */
export function replaceLoop(at: number, needsLoop: number[], quicker: number[]): Insertion {
  return { at, before: [...needsLoop, Op.IF, NO_RESULT], after: [Op.ELSE, ...quicker, Op.END] };
}

/** Sends an unseen frame down a shorter path that the core already has. */
export function setLocal(at: number, local: number, to: number | { local: number }): Insertion {
  const value = typeof to === "number" ? constant(to) : [Op.LOCAL_GET, to.local];
  return { at, before: when(IS_UNSEEN, [...value, Op.LOCAL_SET, local]) };
}

/**
 * Bypasses a call of Emscripten's `invoke_v`, which goes out through JavaScript to catch a `longjmp`. While the word
 * at `mayJump` is 0 there is none to catch. `types` has the indices of `(i32) -> ()` and `() -> ()`.
 */
export function callDirectly(
  at: number,
  mayJump: number,
  types: { takesInteger: number; takesNothing: number },
): Insertion {
  return {
    at,
    before: [...constant(mayJump), Op.I32_LOAD, 2, 0, Op.IF, types.takesInteger],
    after: [Op.ELSE, Op.CALL_INDIRECT, types.takesNothing, 0, Op.END],
  };
}
