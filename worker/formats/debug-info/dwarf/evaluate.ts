/** Works out a location expression, as sections 2.5 and 2.6 of DWARF 5 describe it. */

import { asUnsigned } from "../../../base/expressions/typed-value.ts";
import { Op } from "./constants.ts";
import type { Expression, Operation } from "./routine.ts";

/** The message completes the sentence "It has no value, because …". */
export class NoValue extends Error {}

export const OPTIMISED_OUT = "it is optimised out here";
const TOO_HARD = "the compiler describes it in a way that romtab does not read";
const REFUSALS: Record<number, string> = {
  [Op.IMPLICIT_POINTER]: "it points to a variable that the compiler keeps out of memory",
  [Op.GNU_PARAMETER_REF]: "the compiler no longer passes this argument",
  [Op.GNU_UNINIT]: "it has not been given one yet",
};
const MAX_STEPS = 10_000;

/** What an expression can ask of a call. Each method throws `NoValue` for what is not known. */
export interface Frame {
  endian: "little" | "big";
  register(number: number): number;
  registerAtEntry(number: number): number;
  read(address: number, length: number): number[];
  /** DWARF's CFA. */
  address(): number;
  base(): number;
}

export type Location =
  | { kind: "memory"; address: number }
  | { kind: "register"; number: number }
  | { kind: "number"; value: bigint; size: number }
  | { kind: "bytes"; bytes: number[] };

/** `isSigned` is undefined for DWARF's generic type, which is kept unsigned and is signed in some operations. */
interface Integer {
  value: bigint;
  size: number;
  isSigned: boolean | undefined;
}

function integer(value: bigint | number, size = 4, isSigned?: boolean): Integer {
  return { value: (isSigned ? BigInt.asIntN : BigInt.asUintN)(8 * size, BigInt(value)), size, isSigned };
}

const signed = ({ value, size }: Integer) => BigInt.asIntN(8 * size, value);
const unsigned = ({ value, size }: Integer) => BigInt.asUintN(8 * size, value);
const ordinary = (number: Integer) => (number.isSigned === undefined ? signed(number) : number.value);
const distance = (by: Integer) => (unsigned(by) < 128n ? unsigned(by) : 128n);

function divisor(value: bigint): bigint {
  if (value === 0n) throw new NoValue(OPTIMISED_OUT);
  return value;
}

const UNARY: Record<number, (a: Integer) => bigint> = {
  [Op.ABS]: (a) => (ordinary(a) < 0n ? -a.value : a.value),
  [Op.NEG]: (a) => -a.value,
  [Op.NOT]: (a) => ~a.value,
};
const BINARY: Record<number, (a: Integer, b: Integer) => bigint | boolean> = {
  [Op.AND]: (a, b) => a.value & b.value,
  [Op.OR]: (a, b) => a.value | b.value,
  [Op.XOR]: (a, b) => a.value ^ b.value,
  [Op.PLUS]: (a, b) => a.value + b.value,
  [Op.MINUS]: (a, b) => a.value - b.value,
  [Op.MUL]: (a, b) => a.value * b.value,
  [Op.DIV]: (a, b) => ordinary(a) / divisor(ordinary(b)),
  [Op.MOD]: (a, b) => a.value % divisor(b.value),
  [Op.SHL]: (a, b) => a.value << distance(b),
  [Op.SHR]: (a, b) => unsigned(a) >> distance(b),
  [Op.SHRA]: (a, b) => signed(a) >> distance(b),
  [Op.EQ]: (a, b) => ordinary(a) === ordinary(b),
  [Op.NE]: (a, b) => ordinary(a) !== ordinary(b),
  [Op.LT]: (a, b) => ordinary(a) < ordinary(b),
  [Op.LE]: (a, b) => ordinary(a) <= ordinary(b),
  [Op.GT]: (a, b) => ordinary(a) > ordinary(b),
  [Op.GE]: (a, b) => ordinary(a) >= ordinary(b),
};

class Stack {
  readonly #items: Integer[] = [];

  constructor(private readonly frame: Frame) {}

  pop(): Integer {
    const top = this.#items.pop();
    if (!top) throw new NoValue(TOO_HARD);
    return top;
  }

  run(operation: Operation): void {
    this.#items.push(...[this.#resultsOf(operation)].flat());
  }

  #read(length: number): bigint {
    return asUnsigned(this.frame.read(Number(unsigned(this.pop())), length), this.frame);
  }

  #resultsOf([code, ...operands]: Operation): Integer | Integer[] {
    const { frame } = this;
    const [first = 0, second = 0, third = 0] = operands;
    const typed = (value: bigint | number) => (first ? integer(value, first, second === 1) : integer(value));
    switch (code) {
      case Op.ADDR:
      case Op.CONSTS:
        return integer(first);
      case Op.BREGX:
        return integer(frame.register(first) + second);
      case Op.FBREG:
        return integer(frame.base() + first);
      case Op.CALL_FRAME_CFA:
        return integer(frame.address());
      case Op.ENTRY_VALUE:
        return integer(frame.registerAtEntry(first));
      case Op.DEREF_SIZE:
        return integer(this.#read(first));
      case Op.CONST_TYPE:
        return typed(asUnsigned(operands.slice(2), frame));
      case Op.DEREF_TYPE:
        return typed(this.#read(third));
      case Op.REGVAL_TYPE:
        if (first > 4) break;
        return typed(frame.register(third));
      case Op.CONVERT:
      case Op.REINTERPRET:
        return typed(this.pop().value);
      case Op.PLUS_UCONST: {
        const { value, size, isSigned } = this.pop();
        return integer(value + BigInt(first >>> 0), size, isSigned);
      }
      case Op.PICK:
        return this.#items.at(-1 - first) ?? [];
      case Op.DROP:
        this.pop();
        return [];
      case Op.SWAP:
        return [this.pop(), this.pop()];
      case Op.ROT: {
        const [top, middle, bottom] = [this.pop(), this.pop(), this.pop()];
        return [top, bottom, middle];
      }
      case Op.NOP:
        return [];
    }
    const [unary, binary] = [UNARY[code], BINARY[code]];
    if (!unary && !binary) throw new NoValue(REFUSALS[code] ?? TOO_HARD);
    const right = this.pop();
    const left = unary ? right : this.pop();
    const result = unary?.(right) ?? binary?.(left, right) ?? 0n;
    return typeof result === "boolean" ? integer(Number(result)) : integer(result, left.size, left.isSigned);
  }
}

/** Works out the operations from `start` up to `end`, which must not include one that ends a piece. */
export function evaluate(expression: Expression, frame: Frame, start = 0, end = expression.length): Location {
  if (start === end) throw new NoValue(OPTIMISED_OUT);
  const refusal = REFUSALS[expression[end - 1]?.[0] ?? 0];
  if (refusal) throw new NoValue(refusal);
  const stack = new Stack(frame);
  for (let [at, steps] = [start, 0]; at < end; steps++) {
    if (steps > MAX_STEPS) throw new NoValue(TOO_HARD);
    const operation = expression[at++] as Operation;
    const [code, operand = 0] = operation;
    if (code === Op.REGX) return { kind: "register", number: operand };
    if (code === Op.IMPLICIT_VALUE) return { kind: "bytes", bytes: operation.slice(1) };
    if (code === Op.STACK_VALUE) {
      const top = stack.pop();
      return { kind: "number", value: unsigned(top), size: top.size };
    }
    if (code === Op.SKIP || (code === Op.BRA && stack.pop().value !== 0n)) at = operand;
    else if (code !== Op.BRA) stack.run(operation);
  }
  return { kind: "memory", address: Number(unsigned(stack.pop())) };
}
