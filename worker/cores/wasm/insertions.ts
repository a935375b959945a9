/** The code that the build plants in a stock core. */
import { PAD_READ_FLAG, UNSEEN_FLAG } from "../libretro/api.ts";
import { constant, MEMORY_FILL, NO_RESULT, Op } from "./encode.ts";

/** A place in a stock core's binary: the file offset of an instruction, as `wasm-objdump -d` prints it. */
export type CodeOffset = number;

export interface Insertion {
  at: CodeOffset;
  before: number[];
  /** Follows the instruction, or the whole of a loop. It closes a block that `before` opens. */
  after?: number[];
}

const SET_PAD_READ_FLAG = [...constant(PAD_READ_FLAG), ...constant(1), Op.I32_STORE8, 0, 0];
const IS_UNSEEN = [...constant(UNSEEN_FLAG), Op.I32_LOAD8_U, 0, 0];

const when = (condition: number[], code: number[]) => [...condition, Op.IF, NO_RESULT, ...code, Op.END];

/**
 * At an instruction that runs only when the game reads a controller. Cores ask the host for input on every
 * frame, whatever the game does, so this is what tells lag frames.
 */
export function padRead(at: CodeOffset): Insertion {
  return { at, before: SET_PAD_READ_FLAG };
}

/**
 * The same, where one function reads all of the bus and has the address in a local. Every read pays for this, and a
 * longer test stops the engine from inlining that function.
 */
export function padReadAmong(
  at: CodeOffset,
  local: number,
  ranges: [first: number, last: number][],
): Insertion {
  const tests = ranges.map(([first, last]) => {
    const offset = [Op.LOCAL_GET, local, ...constant(first), Op.I32_SUB];
    return [...offset, ...constant(last - first + 1), Op.I32_LT_U];
  });
  const isAny = [...tests.flat(), ...tests.slice(1).map(() => Op.I32_OR)];
  return { at, before: when(isAny, SET_PAD_READ_FLAG) };
}

/** At the start of a function that only makes picture or sound. */
export function skipFunction(at: CodeOffset, result?: number): Insertion {
  return { at, before: when(IS_UNSEEN, [...(result === undefined ? [] : constant(result)), Op.RETURN]) };
}

/** Where the rest of a function only draws `length` pixels from `start` plus a local. They are cleared instead. */
export function clearLine(at: CodeOffset, start: number, local: number, length: number): Insertion {
  const address = [...constant(start), Op.LOCAL_GET, local, Op.I32_ADD];
  const clear = [...address, ...constant(0), ...constant(length), ...MEMORY_FILL];
  return { at, before: when(IS_UNSEEN, [...clear, Op.RETURN]) };
}

/** At a loop that only makes picture or sound. */
export function skipLoop(at: CodeOffset): Insertion {
  return { at, before: [...IS_UNSEEN, Op.I32_EQZ, Op.IF, NO_RESULT], after: [Op.END] };
}

/** At a loop, which still runs when `needsLoop` holds. Otherwise `quicker` gives the same result. */
export function replaceLoop(at: CodeOffset, needsLoop: number[], quicker: number[]): Insertion {
  return { at, before: [...needsLoop, Op.IF, NO_RESULT], after: [Op.ELSE, ...quicker, Op.END] };
}

/** Sends an unseen frame down a shorter path that the core already has. */
export function setLocal(at: CodeOffset, local: number, to: number | { local: number }): Insertion {
  const value = typeof to === "number" ? constant(to) : [Op.LOCAL_GET, to.local];
  return { at, before: when(IS_UNSEEN, [...value, Op.LOCAL_SET, local]) };
}

/**
 * At a call of Emscripten's `invoke_v`, which goes out through JavaScript to catch a `longjmp`. While the word
 * at `mayJump` is 0 there is none to catch. `types` are the indices of `(i32) -> ()` and `() -> ()`.
 */
export function callDirectly(at: CodeOffset, mayJump: number, types: [number, number]): Insertion {
  return {
    at,
    before: [...constant(mayJump), Op.I32_LOAD, 2, 0, Op.IF, types[0]],
    after: [Op.ELSE, Op.CALL_INDIRECT, types[1], 0, Op.END],
  };
}
