import type { Decoded, Instruction, Mode } from "../../../formats/instructions/instruction.ts";
import type { Flag, State, Value } from "./state.ts";

/** An instruction with its text split up. */
export interface Line extends Decoded {
  romOffset: number;
  mnemonic: string;
  operands: string[];
}

/** A condition holds when `flag` equals `isSet`. One that tests something else, such as a counter, has no flag. */
export interface Condition {
  flag?: Flag;
  isSet?: boolean;
}

/** What one family of CPUs does, as far as following its code needs. An instruction that it omits gives unknown values. */
export interface Semantics {
  /** The bytes in a pointer to code. */
  pointerSize: number;
  /** Carries out an instruction as if its condition held. A jump, a call or a return gives its destination. */
  run(state: State, line: Line): Value;
  /** Returns from a routine as its usual last instruction would. */
  leave(state: State): Value;
  /** Forgets what a called routine may have changed. */
  afterCall(state: State): void;
  conditionOf(line: Line): Condition | undefined;
  /** Corrects the decoder's flow where it depends on the instruction before. */
  flowOf?(line: Line, previous: Line | undefined): Instruction["flow"];
  /** Whether a return goes to an address that this routine pushed, and so is really a jump. */
  returnsToPushed(state: State, previous: Line | undefined): boolean;
  /** Whether an instruction is valid, but so rare in programs that it is more likely to be data. */
  isUnlikely(line: Line): boolean;
  /** What an instruction's address is a multiple of. */
  alignment(mode: Mode): number;
  /** Present where a pointer to code can be told from other numbers. */
  pointers?: {
    entryOf(pointer: number): { address: number; mode: Mode };
    isPrologue(line: Line): boolean;
  };
}

/** Splits at the commas that are outside brackets. */
export function split(text: string): Pick<Line, "mnemonic" | "operands"> {
  const space = text.indexOf(" ");
  if (space < 0) return { mnemonic: text, operands: [] };
  const operands: string[] = [];
  let [start, depth] = [space + 1, 0];
  for (let at = start; at < text.length; at++) {
    const character = text[at] as string;
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    else if (character === "," && depth === 0) {
      operands.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  operands.push(text.slice(start).trim());
  return { mnemonic: text.slice(0, space), operands };
}

/** Reads a number such as `#$1f`, `-0x10` or `4`. */
export function numberIn(text: string): number {
  const [, sign, hex, decimal] = /(-?)(?:(?:\$|0x)([0-9a-f]+)|(\d+))/.exec(text) ?? [];
  const value = hex ? Number.parseInt(hex, 16) : Number(decimal);
  return sign ? -value : value;
}

/** Makes a table of conditions from `{z: "eq ne"}`: the name for a set flag, and then the name for a clear one. */
export function conditions(names: Partial<Record<Flag, string>>): Map<string, Condition> {
  return new Map(
    Object.entries(names).flatMap(([flag, pairs]) =>
      pairs.split(" ").map((name, at) => [name, { flag: flag as Flag, isSet: at % 2 === 0 }] as const),
    ),
  );
}

/** Returns undefined if it is not known whether the condition holds. */
export function holds(state: State, { flag, isSet }: Condition): boolean | undefined {
  const value = flag && state.flags[flag];
  return value === undefined ? undefined : value === isSet;
}

export const LOGIC: Record<string, (a: number, b: number) => number> = {
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};
