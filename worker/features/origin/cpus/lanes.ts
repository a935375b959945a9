/** Describes work on values of any width. A value is the list of its bytes' cells, from the least significant. */

import { type Cell, IMPLIED, NONE } from "../../../platforms/contract/data-paths.ts";
import type { Flow } from "./flow.ts";
import { bitsOf, KEEPS, SUM, type Tap, WHOLE } from "./taps.ts";

export type Lanes = Cell[];
export type Operation = "and" | "or" | "xor" | "add" | "subtract";

/** A value, with the number that it holds. That is undefined for a hardware register. */
export interface Operand {
  lanes: Lanes;
  value: number | undefined;
}

export const ZEROS: Lanes = [IMPLIED, IMPLIED, IMPLIED, IMPLIED];

export function lanesOf(first: Cell, count: number): Lanes {
  if (count === 4) return [first, first + 1, first + 2, first + 3];
  return count === 2 ? [first, first + 1] : [first];
}

export function mixed(flow: Flow, first: Cell, second = NONE, firstTap?: Tap, secondTap?: Tap): Cell {
  const to = flow.temporary();
  flow.mix(to, first, second, firstTap, secondTap);
  return to;
}

/** Returns a copy that later changes to the original do not reach. */
export function kept(flow: Flow, lanes: Lanes): Lanes {
  return lanes.map((cell) => {
    const to = flow.temporary();
    flow.copy(to, cell);
    return to;
  });
}

export function assign(flow: Flow, to: Lanes, from: Lanes): void {
  let overlaps = false;
  for (let lane = 1; lane < from.length; lane++)
    for (let earlier = 0; earlier < lane; earlier++) overlaps ||= to[earlier] === from[lane];
  const source = overlaps ? kept(flow, from) : from;
  for (let lane = 0; lane < to.length; lane++) flow.copy(to[lane] as Cell, source[lane] ?? IMPLIED);
}

export function swap(flow: Flow, first: Lanes, second: Lanes): void {
  assign(flow, [...first, ...second], [...second, ...first]);
}

/** Counts up or down. A carry between bytes is not followed, here or in a sum. */
export function count(flow: Flow, lanes: Lanes): void {
  for (const cell of lanes) flow.mix(cell, cell, NONE, SUM);
}

/** Says which bits of an operand reach a result. The values tell when it passes through, and which bits are masked away. */
function tapOf(operation: Operation, own: number | undefined, other: number | undefined): Tap {
  const neutral = operation === "and" ? 0xff : 0;
  const keeps = other === neutral ? KEEPS : 0;
  if (operation === "add" || operation === "subtract") return SUM | keeps;
  if (operation === "xor" || other === undefined) return bitsOf(0xff) | keeps;
  if (other === (neutral ^ 0xff) && own !== other) return bitsOf(0);
  // Where both operands would force a bit, both count.
  return bitsOf(~(other ^ neutral) | (own === undefined ? 0 : own ^ neutral)) | keeps;
}

/** Describes one byte of arithmetic. */
export function combine(
  flow: Flow,
  operation: Operation,
  to: Cell,
  first: Cell,
  firstValue: number | undefined,
  second: Cell,
  secondValue: number | undefined,
): void {
  if (first !== second || first === IMPLIED) {
    const firstTap = tapOf(operation, second === NONE ? undefined : firstValue, secondValue);
    flow.mix(
      to,
      first,
      second,
      firstTap,
      operation === "subtract" ? SUM : tapOf(operation, secondValue, firstValue),
    );
  } else if (operation === "add") flow.mix(to, first, NONE, bitsOf(0xfe, 1));
  else flow.copy(to, operation === "and" || operation === "or" ? first : IMPLIED);
}

/** A mask, or a zero that is added, is no source of the result. */
export const isSource = (operation: Operation, value: number) => operation !== "and" && value !== 0;

const byteOf = ({ value }: Operand, lane: number) =>
  value === undefined ? undefined : (value >>> (8 * lane)) & 0xff;

export function combined(flow: Flow, operation: Operation, first: Operand, second: Operand): Lanes {
  if (operation === "add" && first.lanes[0] === second.lanes[0] && first.lanes[0] !== IMPLIED)
    return shifted(flow, first.lanes, 1, IMPLIED);
  return first.lanes.map((cell, lane) => {
    const to = flow.temporary();
    combine(flow, operation, to, cell, byteOf(first, lane), second.lanes[lane] ?? NONE, byteOf(second, lane));
    return to;
  });
}

function laneAt(lanes: Lanes, lane: number, fill: Cell | undefined): Cell {
  const isInside = lane >= 0 && lane < lanes.length;
  // A value has 1, 2 or 4 bytes.
  return isInside || fill === undefined ? (lanes[lane & (lanes.length - 1)] as Cell) : fill;
}

/** Moves a value left by some bits, or right if that is negative. Bytes from `fill` enter it, or else it rotates. */
export function shifted(flow: Flow, lanes: Lanes, left: number, fill?: Cell): Lanes {
  if (left === 0) return lanes;
  const [bytes, bits] = [left >> 3, left & 7];
  return lanes.map((_, lane) => {
    const [upper, lower] = [laneAt(lanes, lane - bytes, fill), laneAt(lanes, lane - bytes - 1, fill)];
    if (bits === 0 || (upper === IMPLIED && lower === IMPLIED)) return upper;
    return mixed(flow, upper, lower, bitsOf(0xff << bits, bits), bitsOf((1 << bits) - 1, bits - 8));
  });
}

/** Returns a cell whose bits all come from a value's sign. */
export function signOf(flow: Flow, lanes: Lanes): Cell {
  return mixed(flow, mixed(flow, lanes.at(-1) as Cell, NONE, bitsOf(1, -7)), NONE, SUM);
}

export function extended(flow: Flow, lanes: Lanes, width: number, isSigned: boolean): Lanes {
  if (lanes.length >= width) return lanes;
  const fill = isSigned ? signOf(flow, lanes) : IMPLIED;
  return width === 2 ? [lanes[0] as Cell, fill] : [lanes[0] as Cell, lanes[1] ?? fill, fill, fill];
}

/** Shifts by one bit, which goes to bit 0 of `carry`. What enters is that carry, a zero, the sign or the bit that left. */
export function shiftedOnce(
  flow: Flow,
  lanes: Lanes,
  isLeft: boolean,
  carry: Cell,
  enters: "carry" | "zero" | "sign" | "around",
): Lanes {
  let fill: Cell | undefined = enters === "around" ? undefined : IMPLIED;
  if (enters === "sign") fill = signOf(flow, lanes);
  if (enters === "carry") fill = isLeft ? mixed(flow, carry, NONE, bitsOf(0x80, 7)) : carry;
  const result = shifted(flow, lanes, isLeft ? 1 : -1, fill);
  flow.mix(carry, lanes.at(isLeft ? -1 : 0) as Cell, NONE, bitsOf(1, isLeft ? -7 : 0));
  return result;
}

/** Describes a product or a quotient, any byte of which may come from any byte of its operands. */
export function blended(flow: Flow, sources: Lanes, width: number): Lanes {
  const all = sources.reduce((sum, cell) => mixed(flow, sum, cell, WHOLE, WHOLE), NONE);
  return new Array<Cell>(width).fill(all);
}
