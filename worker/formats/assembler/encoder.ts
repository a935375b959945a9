/** What the assembler asks of each instruction set. */

import type { Mode } from "../instructions/instruction.ts";

/** One instruction of the source, without its label or comment. */
export interface Statement {
  /** In lower case, with any size suffix: "lda", "move.w". */
  mnemonic: string;
  /** The rest of the line as it was typed, trimmed. */
  operands: string;
  address: number;
  mode: Mode;
  /**
   * The length that an earlier pass gave it, or 0. Where a value decides between a short and a long form, the result
   * must be at least this long, so that the passes settle.
   */
  leastLength: number;
  /** Evaluates an expression. A label further on has its address from the pass before, or else `address`. */
  value(expression: string): number;
  /** Reports a fault, such as a branch that is too far, which counts only if it is still there in the last pass. */
  doubt(message: string): void;
  /** Adds a 32-bit value to the next literal pool, and returns the address that it will have. */
  literal(value: number): number;
}

export interface Encoded {
  bytes: number[];
  /** The mode of the statements that follow, if this one changes it. */
  nextMode?: Mode;
}

/** Throws a `CallError` that names the cause. The assembler adds the line. */
export type Encoder = (statement: Statement) => Encoded;
