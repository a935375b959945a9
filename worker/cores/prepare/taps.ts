/** Plants a core's taps. A function with taps keeps its size, because they take the room of Asyncify's dead code. */

import { holds } from "../../base/bytes.ts";
import { FIRST_TAP_SLOT } from "../libretro/api.ts";
import type { Tap } from "../libretro/description.ts";
import { callSlot, constant, NO_RESULT, Op, unsignedLeb, when } from "../wasm/encode.ts";
import type { Operator } from "../wasm/operators.ts";
import { integerType, type Outline } from "../wasm/outline.ts";
import type { Edit } from "./insertions.ts";

/** The reads that each `optionRead` tap replaces, by its index in `taps`. */
export type TapSites = Record<number, number[]>;

/** A block, loop or `if`, as indices of its function's operators. */
interface Block {
  opening: number;
  /** The `br_if`s that leave it. */
  exits: number[];
  hasElse: boolean;
}

/** This is what is left of Asyncify's "if rewinding" once its state is a constant. It never runs. */
const IF_REWINDING = [...constant(0), ...constant(2), Op.I32_EQ, Op.IF, NO_RESULT];
const IF_REWINDING_OPERATORS = 3;

/** A function's blocks, by the index of each one's `end`. */
function blocksOf(operators: Operator[]): Map<number, Block> {
  const closed = new Map<number, Block>();
  const open: Block[] = [];
  for (const [at, { code, operand = 0 }] of operators.entries()) {
    const innermost = open.at(-1);
    if (code === Op.BLOCK || code === Op.LOOP || code === Op.IF)
      open.push({ opening: at, exits: [], hasElse: false });
    else if (code === Op.BR_IF) open.at(-1 - operand)?.exits.push(at);
    else if (innermost && code === Op.ELSE) innermost.hasElse = true;
    else if (innermost && code === Op.END) closed.set(at, open.pop() as Block);
  }
  return closed;
}

/**
 * The code that raises a fault follows the `end` of one block or several, and stores the bad address from a local. A core
 * that has its check switched off never gets there, so that local is tested before each branch that can lead there.
 */
function oddAddressEdits(operators: Operator[], tap: Tap, call: number[]): Edit[] {
  const faults = [...operators.keys()].filter(
    (at) => operators[at]?.operand === tap.address && operators[at + 1]?.code === Op.LOCAL_GET,
  );
  if (faults.length === 0) return [];
  const blocks = blocksOf(operators);
  return faults.flatMap((fault) => {
    const end = operators.findLastIndex(({ code }, at) => at < fault && code === Op.END);
    const { opening } = blocks.get(end) as Block;
    const firstEnd = operators.findLastIndex(({ code }, at) => at < end && code !== Op.END) + 1;
    const exits = operators
      .slice(firstEnd, end + 1)
      .flatMap((_, at) => blocks.get(firstEnd + at)?.exits ?? []);
    const branches = operators[opening]?.code === Op.IF ? [opening, ...exits] : exits;
    if (branches.length === 0) throw new Error(`No branch leads to the fault at ${operators[fault]?.start}.`);
    const address = [Op.LOCAL_GET, ...unsignedLeb(operators[fault + 1]?.operand ?? 0)];
    const code = when([...address, ...constant(1), Op.I32_AND], [...address, ...call]);
    return branches.map((branch) => {
      const { start } = operators[branch] as Operator;
      return { start, end: start, code };
    });
  });
}

function optionReadEdits(wasm: Uint8Array, sites: number[], tap: Tap, call: number[]): Edit[] {
  const load = [...constant(tap.address), Op.I32_LOAD8_U, 0, 0];
  return sites.map((start) => {
    if (!holds(wasm, start, load))
      throw new Error(`The code at offset ${start} does not read the tapped option.`);
    return { start, end: start + load.length, code: load.map((_, at) => call[at] ?? Op.NOP) };
  });
}

function deadCodeEdits(wasm: Uint8Array, operators: Operator[]): Edit[] {
  return [...blocksOf(operators)].flatMap(([end, { opening, hasElse }]) => {
    const start = operators[opening - IF_REWINDING_OPERATORS]?.start;
    const isDead = start !== undefined && !hasElse && holds(wasm, start, IF_REWINDING);
    return isDead ? [{ start, end: (operators[end] as Operator).end, code: [] }] : [];
  });
}

/** The edits that plant the taps of one function. */
export function tapEdits(
  wasm: Uint8Array,
  outline: Outline,
  operators: Operator[],
  taps: Tap[] = [],
  sites: TapSites = {},
): Edit[] {
  const [first, last] = [operators[0]?.start ?? 0, operators.at(-1)?.start ?? 0];
  const edits = taps.flatMap((tap, index) => {
    const slot = FIRST_TAP_SLOT + index;
    if (tap.kind === "oddAddress")
      return oddAddressEdits(operators, tap, callSlot(slot, integerType(outline, 1, 0)));
    const own = sites[index]?.filter((at) => at >= first && at <= last) ?? [];
    return optionReadEdits(wasm, own, tap, callSlot(slot, integerType(outline, 0, 1)));
  });
  if (edits.every(({ start, end }) => end > start)) return edits;
  edits.push(...deadCodeEdits(wasm, operators));
  const room = edits.reduce((sum, { start, end, code }) => sum + end - start - code.length, 0);
  if (room < 0) throw new Error(`The function at offset ${first} has no room for its taps.`);
  return [...edits, { start: last, end: last, code: Array(room).fill(Op.NOP) }];
}
