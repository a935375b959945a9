/** Plants a core's taps. Each function keeps its size, so no probe's offset moves, and nothing is written to the heap. */

import { holds } from "../../base/bytes.ts";
import { FIRST_TAP_SLOT } from "../libretro/api.ts";
import type { Tap } from "../libretro/description.ts";
import { constant, NO_RESULT, Op, unsignedLeb } from "./encode.ts";

export interface Operator {
  at: number;
  code: number;
  /** The local of a `local.get`, or the depth of a branch. */
  index: number | undefined;
}

/** Replaces the bytes from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  code: number[];
}

/** A block, loop or `if`, as indices of its function's operators. */
interface Block {
  opening: number;
  /** The `br_if`s that leave it. */
  exits: number[];
  hasElse: boolean;
}

/** What is left of Asyncify's "if rewinding" once its state is a constant. It never runs. */
const IF_REWINDING = [...constant(0), ...constant(2), Op.I32_EQ, Op.IF, NO_RESULT];
const IF_REWINDING_OPERATORS = 3;

/** By the index of each one's `end`. */
function blocksOf(operators: Operator[]): Map<number, Block> {
  const closed = new Map<number, Block>();
  const open: Block[] = [];
  for (const [at, { code, index = 0 }] of operators.entries()) {
    const innermost = open.at(-1);
    if (code === Op.BLOCK || code === Op.LOOP || code === Op.IF)
      open.push({ opening: at, exits: [], hasElse: false });
    else if (code === Op.BR_IF) open.at(-1 - index)?.exits.push(at);
    else if (innermost && code === Op.ELSE) innermost.hasElse = true;
    else if (innermost && code === Op.END) closed.set(at, open.pop() as Block);
  }
  return closed;
}

function callSlot(slot: number, type: number): number[] {
  return [...constant(slot), Op.CALL_INDIRECT, ...unsignedLeb(type), 0];
}

/**
 * The code that raises a fault follows the `end` of one block or several, and stores the bad address from a local. That local is
 * tested before each branch that can lead there, since a core that has its check switched off goes on.
 */
function oddAddressEdits(bytes: Uint8Array, operators: Operator[], tap: Tap, slot: number): Edit[] {
  const store = [...constant(tap.address), Op.LOCAL_GET];
  const faults = [...operators.keys()].filter((at) => holds(bytes, (operators[at] as Operator).at, store));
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
    if (branches.length === 0) throw new Error(`No branch leads to the fault at ${operators[fault]?.at}.`);
    const address = [Op.LOCAL_GET, ...unsignedLeb(operators[fault + 1]?.index ?? 0)];
    const call = [...address, ...callSlot(slot, tap.type)];
    const code = [...address, ...constant(1), Op.I32_AND, Op.IF, NO_RESULT, ...call, Op.END];
    return branches.map((branch) => {
      const { at } = operators[branch] as Operator;
      return { start: at, end: at, code };
    });
  });
}

function optionReadEdits(bytes: Uint8Array, operators: Operator[], tap: Tap, slot: number): Edit[] {
  const load = [...constant(tap.address), Op.I32_LOAD8_U, 0, 0];
  const call = callSlot(slot, tap.type);
  const code = load.map((_, at) => call[at] ?? Op.NOP);
  return operators
    .filter(({ at }) => holds(bytes, at, load))
    .map(({ at }) => ({ start: at, end: at + load.length, code }));
}

function deadCodeEdits(bytes: Uint8Array, operators: Operator[]): Edit[] {
  return [...blocksOf(operators)].flatMap(([end, { opening, hasElse }]) => {
    const start = operators[opening - IF_REWINDING_OPERATORS]?.at;
    const isDead = start !== undefined && !hasElse && holds(bytes, start, IF_REWINDING);
    return isDead ? [{ start, end: (operators[end] as Operator).at + 1, code: [] }] : [];
  });
}

/** Rewrites one function in place. `operators` are all of it, up to its last `end`. */
export function plantTaps(bytes: Uint8Array, operators: Operator[], taps: Tap[]): void {
  const [first, last] = [operators[0]?.at ?? 0, operators.at(-1)?.at ?? 0];
  const edits = taps.flatMap((tap, index) => {
    if (tap.within && (last < tap.within[0] || first > tap.within[1])) return [];
    const editsOf = tap.kind === "oddAddress" ? oddAddressEdits : optionReadEdits;
    return editsOf(bytes, operators, tap, FIRST_TAP_SLOT + index);
  });
  if (edits.length === 0) return;
  if (edits.some(({ start, end }) => start === end)) edits.push(...deadCodeEdits(bytes, operators));
  const body: number[] = [];
  let copied = first;
  for (const { start, end, code } of edits.sort((a, b) => a.start - b.start)) {
    body.push(...bytes.subarray(copied, start), ...code);
    copied = end;
  }
  body.push(...bytes.subarray(copied, last));
  if (body.length > last - first)
    throw new Error(`The function at offset ${first} has no room for its taps.`);
  bytes.fill(Op.NOP, first, last).set(body, first);
}
