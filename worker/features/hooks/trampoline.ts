/**
 * What a hook needs of each CPU, as lines of assembly. None of them changes a register or a flag.
 *
 *   the hook's site          its space
 *   jump ──────────────────▶ arrival, save, the new code, restore, the displaced instructions
 *   what follows ◀────────── a jump back
 */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Decoded, Mode } from "../../formats/instructions/instruction.ts";

/** One way to get from a hook's site to its space. */
export interface Jump {
  length: number;
  reaches(space: number): boolean;
  source(space: number): string[];
  /** Puts back what the jump had to change. */
  arrival?: string[];
}

/** What is known about an instruction's new place. Addresses are expressions for the assembler. */
export interface Move {
  /** The address of the hook's space. */
  space: number;
  /** Where a jump, a branch or a call now goes, which is a label if that was displaced too. */
  target: string;
  /** The label of whatever comes next in the space. Adding to it makes labels for this instruction's own use. */
  next: string;
  /** Set for the last displaced instruction: the address that follows it in the game's code. */
  end: number | undefined;
  /** Whether a call is known to come back to the next instruction, and to make no other use of that address. */
  returnsPlainly: boolean;
}

/** How an instruction changes registers. What it `pulls` is as it was when it was pushed. */
export interface Effects {
  writes?: string[];
  pushes?: string[];
  pulls?: string[];
}

export interface Trampoline {
  /** The number that the space's address must be a multiple of. */
  alignment: number;
  /** Lists the jumps that can take the place of an instruction, shortest first. */
  jumps(first: Decoded): Jump[];
  /** Jumps from the space to an address in the game's code. */
  jumpBack(address: number, space: number): string[];
  /** Returns undefined for an instruction whose bytes do the same anywhere. */
  move(line: Decoded, move: Move): string[] | undefined;
  /** Whether an instruction whose flow is `return` may do nothing. */
  isConditional?(line: Decoded): boolean;
  /** Whether an instruction changes how the next one runs, so that nothing may come between them. */
  bindsNext?(line: Decoded): boolean;
  /** These push and pull every register and the flags. The code between them runs in the site's mode. */
  save(mode: Mode): string[];
  restore(mode: Mode): string[];
  effects(text: string): Effects;
}

/** A reason why a hook cannot be at one address, though it might be at another. */
export class Obstacle extends CallError {
  constructor(reason: string) {
    super(reason, 409);
  }
}

export function unmovable({ text, pc }: Decoded, why: string): Obstacle {
  return new Obstacle(`"${text}" at ${formatAddress(pc)} cannot be moved, since ${why}`);
}

export const MAY_READ_ON = "its handler may read the bytes after it";

/** Makes `Trampoline.effects` from rows of a pattern and the registers written, in which `$1` is its first group. */
export function writesOf(rows: [RegExp, string][], text: string): string[] {
  return rows.flatMap(([pattern, registers]) => {
    const match = pattern.exec(text);
    return match ? registers.replace(/\$(\d)/g, (_, group) => match[group] ?? "").split(" ") : [];
  });
}

/** Expands a list such as `d0-d2/a4` or `{r0, r4-r6}`. */
export function registersIn(list: string): string[] {
  return Array.from(list.matchAll(/([a-z])(\d+)-[a-z](\d+)|\w+/g)).flatMap(([name, letter, from, to]) =>
    letter
      ? Array.from({ length: Number(to) - Number(from) + 1 }, (_, at) => letter + (Number(from) + at))
      : name,
  );
}
