/** What the assembler asks of each instruction set. */

import type { Instruction, Mode } from "../instructions/instruction.ts";

/** The value of an expression, with what its spelling says of its size. */
export interface Term {
  value: number;
  /** Whether it is a label or one of the game's symbols, give or take an offset, and not a plain number. */
  isAddress: boolean;
  /** How many bytes its hexadecimal digits spell out: 2 for `$0010`, and 0 if it has none. */
  width: number;
}

/** A mode, with what the source has pushed: each byte holds the part of the mode that it would restore. */
export interface TrackedMode extends Mode {
  stack?: Mode[];
}

/** One instruction of the source, without its label or comment. */
export interface Statement {
  /** In lower case, with any size suffix: "lda", "move.w". */
  mnemonic: string;
  /** The rest of the line as it was typed, trimmed. */
  operands: string;
  address: number;
  mode: TrackedMode;
  /**
   * The length that an earlier pass gave it, or 0. Where a value decides between a short and a long form, the result
   * must be at least this long, so that the passes settle.
   */
  leastLength: number;
  /** Evaluates an expression. A label further on has its address from the pass before, or else `address`. */
  value(expression: string): number;
  term(expression: string): Term;
  /** Whether two addresses are the same, or mirrors of one byte. */
  isSameByte(first: number, second: number): boolean;
  /** The mode of the instruction that starts at an address, in the source or in the game, if one is known to. */
  modeAt(address: number): Mode | undefined;
  /** Reports a fault, such as a branch that is too far, which counts only if it is still there in the last pass. */
  doubt(message: string): void;
  /** Tells the user of something that could not be known, and that the encoding relies on. */
  note(message: string): void;
  /** Adds a 32-bit value to the next literal pool, and returns the address that it will have. */
  literal(value: number): number;
}

export interface Encoded {
  bytes: number[];
  /** The mode of the statements that follow, if this one changes it. */
  nextMode?: TrackedMode;
  /** Where this is given, a label takes its mode from the instructions that lead to it, and not from the line above. */
  flow?: Instruction["flow"];
}

/** Throws a `CallError` that names the cause. The assembler adds the line. */
type Encoder = (statement: Statement) => Encoded;

/** An instruction set's encoder, and how its assemblers differ from the others. */
export interface Dialect {
  encode: Encoder;
  /** Takes a word in lower case, with any suffix. It tells an instruction from a label that has no colon. */
  isMnemonic(word: string): boolean;
  /** Matches the start of a comment, besides `;`, `//` and C's block comments. */
  comment?: RegExp;
  isBigEndian?: true;
  /** The bytes in a `.word`, if not 2. */
  wordSize?: number;
  /** The bytes in a `.long`, if not 4. */
  longSize?: number;
  /** Set where `dl` and `dh` give low and high bytes, as in asm6, and not longs and halfwords. */
  splitsPointers?: true;
  /** Set where `.align 2` means a multiple of four bytes. */
  alignsByPowers?: true;
  /** Set where 16 bits of data may hold a longer address without its bank. */
  dropsBanks?: true;
  /** The number that an instruction's address must be a multiple of, if not 1. */
  alignment?(mode: Mode): number;
  /** The value that a term has as 32 bits of data, where a pointer to code may need a flag. */
  pointer?(statement: Statement, term: Term): number;
  /** Whether the CPU may run on past an instruction, and so into a literal pool that follows it. */
  fallsThrough?(bytes: number[], mode: Mode): boolean;
  /** Directives such as `.thumb`, by their names without the dot. Each gives the part of the mode that it sets. */
  modeDirectives?: Record<string, (statement: Statement) => Mode>;
}
