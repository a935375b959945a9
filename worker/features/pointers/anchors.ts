/** Finds out whether a pointer is also the base of other data: of a list, a record or, on the ARM, a whole file. */

import { numberIn, split } from "../analysis/cpus/semantics.ts";
import { Routines } from "../analysis/routines.ts";
import { indexSources } from "./indexes.ts";
import { isTrusted, type Pointer } from "./pointer.ts";
import { endOfText, isTerminator, type OldString, SHORTEST_TEXT, type Shape } from "./string-shape.ts";
import type { Survey } from "./survey.ts";

/** Data with no pointer of its own is looked for this far after a string. */
const FURTHEST_FIELD = 0x100;
/** An addition to a pointer comes within this many instructions of its load. */
const MOST_APART = 4;

/** Lists the constants that a routine adds to the register which an instruction loads, or to a copy of it. */
function addedAfter({ program }: Survey, routines: Routines, loader: number): number[] {
  const [first, ...later] = [...routines.at(routines.entryOf(loader)).offsets]
    .filter((offset) => offset >= loader)
    .sort((a, b) => a - b)
    .map((offset) => split(program.instructionAt(offset)?.text ?? ""));
  const holders = new Set(first?.operands.slice(0, 1));
  const added: number[] = [];
  for (const { mnemonic, operands } of later) {
    const [to = "", from = ""] = operands;
    const last = operands.at(-1) ?? "";
    const isAddition = mnemonic.startsWith("add") && last.startsWith("#");
    if (isAddition && holders.has(operands.length > 2 ? from : to)) added.push(numberIn(last));
    if (mnemonic.startsWith("mov") && holders.has(from)) holders.add(to);
    else if (!/^(str|cmp|cmn|tst|teq|b)/.test(mnemonic)) holders.delete(to);
  }
  return added;
}

/** Returns an offset past `end` that code reaches from one of the pointers. `later` point at what comes after `end`. */
export function reachedThrough(
  survey: Survey,
  pointers: Pointer[],
  later: Pointer[],
  end: number,
): number | undefined {
  const { program } = survey;
  const routines = new Routines(program);
  const hasNearerBase = (target: number) =>
    later.some((other) => other.kind === "literal" && other.target <= target);
  const computed = later.filter(
    ({ kind, target }) => kind === "computed" && !survey.lineAround(target) && !hasNearerBase(target),
  );
  const reachedFrom = ({ kind, target }: Pointer, loader: number) => [
    ...(kind === "literal" ? addedAfter(survey, routines, loader).map((added) => target + added) : []),
    ...computed
      .filter(({ offset }) => routines.entryOf(offset) === routines.entryOf(loader))
      .map((other) => other.target),
  ];
  const loadersOf = ({ kind, offset, instruction }: Pointer) =>
    kind === "literal"
      ? program.referencesInto(offset, 1).map(({ from }) => from)
      : instruction === undefined
        ? []
        : [instruction];
  return pointers
    .flatMap((pointer) => loadersOf(pointer).flatMap((loader) => reachedFrom(pointer, loader)))
    .find((target) => target > end);
}

/** Whether the instruction that holds a pointer has an index, or is closely followed by an addition. */
function isAddedTo({ program }: Survey, { instruction, kind, offset }: Pointer): boolean {
  const loader = kind === "literal" ? program.referencesInto(offset, 1)[0]?.from : instruction;
  if (loader === undefined) return false;
  if (program.referencesFrom(loader).some(({ isIndexed }) => isIndexed)) return true;
  for (let [at, count] = [loader, 0]; count <= MOST_APART; count++) {
    const line = program.instructionAt(at);
    if (!line || line.flow === "call" || !program.runsOn(at)) break;
    if (/^ad[cd]/.test(line.text) && !/\b(sp|a7)\b/.test(line.text)) return true;
    at += line.length;
  }
  return false;
}

interface Surroundings {
  pointers: Pointer[];
  /** The pointers to what comes after the string, and the places there that had one until they were moved. */
  later: Pointer[];
  abandoned: number[];
  /** Whether the replay of the move checks all that was read after the old text. */
  isTailChecked: boolean;
}

/**
 * Returns the offset of data after a string that nothing but the string's pointers is known to lead to. A longer text
 * would change its distance from them, which is only right if the game finds it by reading on.
 */
export function strandedAfter(
  survey: Survey,
  old: OldString,
  shape: Shape,
  { pointers, later, abandoned, isTailChecked }: Surroundings,
): number | undefined {
  const { rom, start, readEnd } = old;
  const { textEnd, countAt, marksLast } = shape;
  const sources = indexSources(survey, pointers);
  if (sources?.tables.size === 0) {
    const starts = sources.constants.map((at) => start + (rom[at] as number));
    return starts.find((at) => at > textEnd || (at === textEnd && !isTerminator(old, at)));
  }
  let end = textEnd;
  if (countAt === undefined && !marksLast) {
    const last = readEnd ?? Math.min(rom.length, textEnd + FURTHEST_FIELD);
    while (end < last && !isTerminator(old, end)) end++;
    if (end < last) end++;
  }
  // The replay of the move will fail unless the game finds the next string at its new distance.
  if (isTailChecked && readEnd !== undefined && readEnd >= end + SHORTEST_TEXT && !sources) return undefined;
  const isBase = pointers.some((pointer) => isAddedTo(survey, pointer));
  // Two bytes of a picture can pass for a likely pointer, which is too little to rule out an index.
  const isShortWord = ({ kind, parts }: Pointer) => kind === "word" && parts[0]?.length === 2;
  const owners = later.filter((other) =>
    isBase ? isTrusted(other) && !isShortWord(other) : other.confidence !== "chance",
  );
  const owned = new Set([...owners.map(({ target }) => target), ...abandoned]);
  // Code that counts from 1 names the byte before its table.
  const startsTable = (at: number) =>
    survey.program
      .referencesInto(at - 1, 1)
      .some(({ from, isIndexed }) => isIndexed && !pointers.some(({ instruction }) => instruction === from));
  const from = isTailChecked ? Math.max(end, readEnd ?? end) : end;
  for (let at = end; at < Math.min(rom.length, end + FURTHEST_FIELD); at++) {
    if (owned.has(at) || survey.lineAround(at) || startsTable(at)) return undefined;
    if (at < from || rom[at] === 0 || rom[at] === 0xff) continue;
    if (isBase || survey.wasRead(at) || endOfText(old, at) >= at + SHORTEST_TEXT) return at;
  }
  return undefined;
}
