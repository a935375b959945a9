/** Finds a function's instructions. SDCC marks where one ends only if it ends with a plain return. */

import type { Instruction } from "../../instructions/instruction.ts";
import { BANKED_CALL_DATA } from "./routine.ts";

/** `at` is an address as the linker writes it, with its bank. */
export type Placed = Instruction & { at: number };

export interface Program {
  decode(at: number): Placed | undefined;
  /** Where instructions begin, as far as the assembler listed them. */
  listed: Set<number>;
  /** Where functions, data and global labels begin. */
  starts: Set<number>;
  /** Where `___sdcc_bcall` is, if the symbols say. */
  bankedCall: number | undefined;
  wordAt(at: number): number | undefined;
}

export interface FunctionCode {
  /** In the order of their addresses. */
  instructions: Placed[];
  end: number;
  /** The jumps and calls after which the decoder cannot tell what runs. */
  jumps: Map<number, number[]>;
}

const BANK = 0x10000;
const JUMP_TO_HL = /^jp \(?hl/;
const CONDITIONAL_RETURN = /^ret \w/;
const MAX_CASES = 256;

export const inBankOf = (at: number, address: number) => at - (at % BANK) + address;

/** A table follows its jump. Up to SDCC 4.2 it holds long or short jumps, and in later versions it holds addresses. */
function casesAt(program: Program, table: number, isInside: (at: number) => boolean): number[] {
  const targetOf = (at: number) => {
    const line = program.decode(at);
    return line?.flow === "jump" ? line.target : undefined;
  };
  const first = targetOf(table);
  const holdsJumps =
    program.listed.size > 0
      ? program.listed.has(table)
      : first !== undefined && isInside(inBankOf(table, first));
  const stride = (holdsJumps && program.decode(table)?.length) || 2;
  const cases: number[] = [];
  for (let [at, end] = [table, Infinity]; at < end && cases.length < MAX_CASES; at += stride) {
    const address = holdsJumps ? targetOf(at) : program.wordAt(at);
    const target = address === undefined ? undefined : inBankOf(at, address);
    if (target === undefined || !isInside(target) || (!holdsJumps && program.listed.has(at))) break;
    cases.push(holdsJumps ? at : target);
    if (target > at) end = Math.min(end, target);
  }
  return cases;
}

/** `last` is where the function's last instruction is, if that is marked. Nothing at `limit` or past it is its own. */
export function functionCodeOf(
  program: Program,
  start: number,
  last: number | undefined,
  limit: number,
): FunctionCode {
  const { listed, starts } = program;
  const isInside = (at: number) =>
    at >= start &&
    at < limit &&
    (at <= (last ?? start) || (!starts.has(at) && (!listed.has(start) || listed.has(at))));
  const found = new Map<number, Placed>();
  const jumps = new Map<number, number[]>();
  const loadedIntoHl = new Set<number>();
  const reached = new Set([start, last ?? start].filter(isInside));
  for (const at of reached) {
    const line = program.decode(at);
    if (!line) continue;
    found.set(at, line);
    const { flow, target, text, length } = line;
    const next = at + length;
    if (text.startsWith("ld hl, $")) loadedIntoHl.add(inBankOf(at, Number.parseInt(text.slice(8), 16)));
    const hasData = listed.has(at)
      ? !listed.has(next) && listed.has(next + BANKED_CALL_DATA)
      : target === program.bankedCall;
    if (JUMP_TO_HL.test(text) && loadedIntoHl.has(next)) jumps.set(at, casesAt(program, next, isInside));
    else if (flow === "call" && hasData) jumps.set(at, [next + BANKED_CALL_DATA]);
    const goesOn = ["next", "branch", "call"].includes(flow) || CONDITIONAL_RETURN.test(text);
    const jumpsTo = target === undefined || flow === "call" ? [] : [inBankOf(at, target)];
    for (const to of jumps.get(at) ?? [...(goesOn ? [next] : []), ...jumpsTo])
      if (isInside(to)) reached.add(to);
  }
  const instructions = [...found.values()].sort((a, b) => a.at - b.at);
  const final = instructions.at(-1);
  return { instructions, jumps, end: final ? Math.min(limit, final.at + final.length) : start };
}
