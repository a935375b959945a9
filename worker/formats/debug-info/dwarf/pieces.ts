/** Puts a variable's bytes together from the registers, memory and numbers that its expression names. */

import { asUnsigned, integerBytes } from "../../../base/expressions/typed-value.ts";
import { Op } from "./constants.ts";
import { evaluate, type Frame, type Location, NoValue, OPTIMISED_OUT } from "./evaluate.ts";
import type { Expression } from "./routine.ts";

/** A compiler takes only small variables apart. */
const MAX_BYTES = 4096;

interface Gathered {
  kind: "gathered";
  bytes: Uint8Array;
  /** The bits of each byte that are not known. */
  gaps: Uint8Array;
  from: Location[];
  /** The place of each byte that a register holds. `isTop` marks the last that is used of that register. */
  registers: { number: number; shift: number; isTop: boolean }[];
}

/** Reads `bits` bits, above the lowest `shift`. A register holds a small value in its low bits, in either byte order. */
function bitsAt(location: Location, frame: Frame, bits: number, shift: number): bigint {
  if (location.kind === "register" || location.kind === "number") {
    const [value, size] =
      location.kind === "number"
        ? [location.value, location.size]
        : [BigInt(frame.register(location.number)), 4];
    if (shift + bits > 8 * size) throw new NoValue(OPTIMISED_OUT);
    return BigInt.asUintN(bits, value >> BigInt(shift));
  }
  if (bits % 8 !== 0 || shift !== 0) throw new NoValue(OPTIMISED_OUT);
  const bytes =
    location.kind === "memory" ? frame.read(location.address, bits / 8) : location.bytes.slice(0, bits / 8);
  if (bytes.length < bits / 8) throw new NoValue(OPTIMISED_OUT);
  return asUnsigned(bytes, frame);
}

/** Gives an address if the whole variable is in memory, and else its `size` bytes. Throws if none of them is known. */
export function gather(
  expression: Expression,
  size: number,
  frame: Frame,
): Gathered | { kind: "memory"; address: number } {
  const pieces = expression.flatMap(([code, bits = 0, shift = 0], end) =>
    code === Op.BIT_PIECE ? { bits, shift, end } : [],
  );
  if (pieces.length === 0) {
    const location = evaluate(expression, frame);
    if (location.kind === "memory") return location;
    pieces.push({ bits: 8 * size, shift: 0, end: expression.length });
  }
  if (size > MAX_BYTES) throw new NoValue(OPTIMISED_OUT);
  const from: Location[] = [];
  const registers: Gathered["registers"] = [];
  let [value, known, filled, start] = [0n, 0n, 0, 0];
  let failure: NoValue | undefined;
  for (const { bits, shift, end } of pieces) {
    if (filled + bits > 8 * size) break;
    const position = BigInt(frame.endian === "little" ? filled : 8 * size - filled - bits);
    try {
      const location = evaluate(expression, frame, start, end);
      value |= bitsAt(location, frame, bits, shift) << position;
      known |= BigInt.asUintN(bits, -1n) << position;
      from.push(location);
      if (location.kind === "register" && (bits | shift | filled) % 8 === 0)
        for (let bit = 0; bit < bits; bit += 8)
          registers[(frame.endian === "little" ? filled + bit : filled + bits - 8 - bit) / 8] = {
            number: location.number,
            shift: shift + bit,
            isTop: bit + 8 === bits && pieces.every((piece) => piece.shift === 0),
          };
    } catch (error) {
      if (!(error instanceof NoValue)) throw error;
      failure ??= error;
    }
    [filled, start] = [filled + bits, end + 1];
  }
  if (from.length === 0) throw failure ?? new NoValue(OPTIMISED_OUT);
  const [bytes, gaps] = [integerBytes(value, size, frame), integerBytes(~known, size, frame)];
  return { kind: "gathered", bytes, gaps, from, registers };
}
