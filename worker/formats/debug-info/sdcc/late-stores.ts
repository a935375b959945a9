/**
 * SDCC's peephole optimiser rewrites runs of instructions, and puts the marks that were inside a run before it. So a
 * line's code can begin with the last store of the line before, and a stop there would show a variable as not yet
 * assigned. This finds where such a line really begins.
 */

import { type FunctionCode, inBankOf, type Placed } from "./function-code.ts";

export interface Owners {
  /** The variables that may be at an address, or at an offset from the frame pointer. */
  atAddress(address: number): string[];
  atOffset(offset: number): string[];
  /** The variables that the statements from `first` to `last` assign to, in whole or in part. */
  assignedIn(first: number, last: number): Set<string>;
}

const STORE = /^(?:ld [([]([^,]+)[)\]],|(?:inc|dec) [([](.+)[)\]])/;
const POINTER = /^(hl|ix|iy)([-+]\$\w+)?[-+]?$/;
/** No pattern of the optimiser is longer. */
const LONGEST_RUN = 8;
const LATEST_BRANCH = 3;
const numberOf = (text = "0") => Number.parseInt(text.replace("$", ""), 16);

/** Looks back for where HL or IY was given a constant, and follows it to the last of `before`. */
function constantIn(pair: string, before: Placed[]): number | undefined {
  let moved = 0;
  for (const { text, flow } of before.toReversed()) {
    if (text.startsWith(`ld ${pair}, $`)) return numberOf(text.slice(7)) + moved;
    if (text === `inc ${pair}` || text.includes(`${pair}+]`)) moved++;
    else if (text === `dec ${pair}` || text.includes(`${pair}-]`)) moved--;
    else if (
      flow === "call" ||
      new RegExp(`^(ex\\b|\\w+ (${pair === "hl" ? "hl|h|l" : "iy\\w?"})\\b)`).test(text)
    )
      break;
  }
  return undefined;
}

/** The statement before has left HL on a byte that it has neither read nor written. */
function isLeftInHl(before: Placed[], mark: number): boolean {
  const last = before.findLast(({ text, flow }) => flow === "call" || /\b(hl|h|l)\b/.test(text));
  return last !== undefined && last.at < mark && /^(ld hl, (sp|\$)|inc hl|dec hl)|\[hl[-+]\]/.test(last.text);
}

function ownersOf(target: string, before: Placed[], owners: Owners): string[] {
  const [, pair, offset] = POINTER.exec(target) ?? [];
  if (pair === "ix") return owners.atOffset(numberOf(offset));
  const base = pair ? constantIn(pair, before) : target.startsWith("$") ? numberOf(target) : undefined;
  return base === undefined ? [] : owners.atAddress(base + numberOf(offset));
}

/** Returns the starts, each moved past the stores that are not its own. */
export function afterLateStores<Start extends { at: number; line: number; borrowed?: number[] | undefined }>(
  starts: Start[],
  { instructions }: FunctionCode,
  owners: Owners,
): Start[] {
  const indexes = new Map(instructions.map(({ at }, index) => [at, index]));
  const targets = new Set(
    instructions.flatMap(({ at, target }) => (target === undefined ? [] : inBankOf(at, target))),
  );
  const moved: Start[] = [];
  for (const [place, start] of starts.entries()) {
    const previous = moved.at(-1);
    const first = indexes.get(Math.max(start.at, previous?.at ?? 0));
    let at = Math.max(start.at, previous?.at ?? 0);
    const own = owners.assignedIn(start.line, start.line);
    const earlier = owners.assignedIn(previous?.line ?? 0, Math.max(previous?.line ?? 0, start.line - 1));
    // The next line's mark may be at the same place, if all of this line's code is late.
    const end = starts.find((next, index) => index > place && next.at > start.at)?.at ?? Infinity;
    for (let index = first ?? 0; previous && first !== undefined && index < first + LONGEST_RUN; index++) {
      const line = instructions[index];
      if (
        line?.flow !== "next" ||
        targets.has(line.at) ||
        line.at >= end ||
        index + 1 === instructions.length
      )
        break;
      const [, written, stepped] = STORE.exec(line.text) ?? [];
      const target = written ?? stepped;
      if (target === undefined) continue;
      // Code that was moved here from a later line may reuse the place of a variable.
      if (start.borrowed && line.at > at) break;
      const before = instructions.slice(Math.max(0, index - 2 * LONGEST_RUN), index);
      const names = ownersOf(target, before, owners);
      const isLeft =
        at === start.at && previous.at < at && written?.startsWith("hl") && isLeftInHl(before, at);
      if (names.some((name) => own.has(name)) || !(isLeft || names.some((name) => earlier.has(name)))) break;
      at = line.at + line.length;
    }
    moved.push({ ...start, at });
  }
  return moved;
}

/** The same can happen to the branch that ends a condition, and the next line would then seem to run each time. */
export function afterLateBranches<Start extends { at: number; line: number }>(
  starts: Start[],
  { instructions, jumps }: FunctionCode,
  keywordAt: (line: number) => string | undefined,
): Start[] {
  const indexes = new Map(instructions.map(({ at }, index) => [at, index]));
  const isStraight = ({ flow }: Placed) => flow === "next" || flow === "call";
  return starts.map((start, place) => {
    const previous = starts[place - 1];
    const [from = 0, to = 0] = [indexes.get(previous?.at ?? -1), indexes.get(start.at)];
    const keyword = previous && keywordAt(previous.line);
    const lastCase =
      keyword === "switch" ? instructions[indexes.get(jumps.get(start.at)?.at(-1) ?? -1) ?? -1] : undefined;
    if (lastCase)
      return { ...start, at: Math.min(lastCase.at + lastCase.length, starts[place + 1]?.at ?? start.at) };
    const branch = instructions.slice(to, to + LATEST_BRANCH).find(({ flow }) => flow !== "next");
    if (
      !keyword ||
      from >= to ||
      branch?.flow !== "branch" ||
      !instructions.slice(from, to).every(isStraight)
    )
      return start;
    const at = branch.at + branch.length;
    const isItsOwn =
      keyword === "if" || (keyword !== "switch" && inBankOf(at, branch.target ?? 0) < start.at);
    return isItsOwn && at <= (starts[place + 1]?.at ?? 0) ? { ...start, at } : start;
  });
}
