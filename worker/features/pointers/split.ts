/** Finds the pointers of 8-bit CPUs whose two bytes lie apart: in two tables, or in two instructions. */

import { formatAddress } from "../../base/hex.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { type Pointer, type Verdict, verdict } from "./pointer.ts";
import type { Survey } from "./survey.ts";
import { shortTargets } from "./whole.ts";

/** The two halves are loaded at most this many instructions apart. */
const MOST_APART = 6;
const MOST_ENTRIES = 256;
/** Neighbouring entries of a table point this close to each other. */
const NEAR = 0x800;
const FURTHEST = 0x4000;

const partsAt = (...offsets: number[]): Extent[] => offsets.map((offset) => ({ offset, length: 1 }));

/** Lists the instructions that run after one, through jumps and as far as the next call. */
function following(survey: Survey, start: number): number[] {
  const { program } = survey;
  const found: number[] = [];
  for (let at = start, line = program.instructionAt(at); line && found.length < MOST_APART; ) {
    const jump = program.referencesFrom(at).find(({ kind }) => kind === "jump")?.to.romOffset;
    if (jump === undefined && (line.flow === "call" || !program.runsOn(at))) break;
    at = jump ?? at + line.length;
    line = program.instructionAt(at);
    if (line) found.push(at);
  }
  return found;
}

/** `low` and `high` are the offsets of the instructions, and `between` counts the other immediates between them. */
function judgeImmediates(
  survey: Survey,
  { address, target, base }: Pick<Pointer, "address" | "target" | "base">,
  low: number,
  high: number,
  between: number,
): Verdict {
  const { program, rom } = survey;
  const reach = survey.reach(low, address, target);
  const what = `Two instructions that ${program.kindAt(low) === "ran" ? "ran" : "have not run"} load its halves`;
  if (reach === "no") return verdict("chance", "It means that address in another bank.");
  if (reach === "perhaps") return verdict("possible", `${what}, in a bank that is not known.`);
  const isOff = base !== 0 && !program.instructionAt(target);
  const isDoubtful = between > 0 || isOff || rom[low + 1] === 0 || !isUsedAsPair(survey, low, high);
  return isDoubtful
    ? verdict("possible", `${what}, but they may be two numbers.`)
    : verdict("likely", `${what}.`);
}

export async function splitImmediates(survey: Survey, range: Extent): Promise<Pointer[]> {
  const { rom, map, program, style } = survey;
  const targets = shortTargets(survey, range);
  const halves = new Set([...targets.keys()].flatMap((value) => [value & 0xff, value >> 8]));
  const isHalf = (start: number) => {
    const line = program.instructionAt(start);
    return line?.length === 2 && style.halfImmediate?.test(line.text) === true;
  };
  const byLow = new Map<number, Pointer & { between: number }>();
  const slicer = new TimeSlicer();
  for (let first = map.start; first + 1 < map.end; first++) {
    if (first % 0x400 === 0 && slicer.isDue) await slicer.yield();
    if (!halves.has(rom[first + 1] as number) || !isHalf(first)) continue;
    for (const [between, second] of following(survey, first).filter(isHalf).entries())
      for (const [low, high] of [
        [first + 1, second + 1],
        [second + 1, first + 1],
      ] as const) {
        const found = targets.get((rom[low] as number) + 256 * (rom[high] as number));
        if (!found || (byLow.get(low)?.between ?? MOST_APART) <= between) continue;
        const judged = judgeImmediates(survey, found, low - 1, high - 1, between);
        // A half that other code jumps to may serve other pointers too, so it must stay as it is.
        const isShared = program
          .referencesInto(first + 2, second - first - 1)
          .some(({ kind }) => kind === "branch" || kind === "jump");
        const parts = !isShared ? partsAt(low, high) : low < high ? partsAt(low) : [];
        const evidence = isShared ? `${judged.evidence} Other code shares the second.` : judged.evidence;
        byLow.set(low, {
          ...found,
          ...judged,
          evidence,
          kind: "splitImmediate",
          offset: low,
          parts,
          instruction: low - 1,
          between,
        });
      }
  }
  return [...byLow.values()].map(({ between: _, ...pointer }) => pointer);
}

/** Two halves that are each stored at once must go to neighbouring bytes, the low one first. */
function isUsedAsPair({ program }: Survey, low: number, high: number): boolean {
  const [lowTo, highTo] = [low, high].map((start) => {
    const next = program.instructionAt(start + 2);
    return next && /^(st|ldh? [[(])/.test(next.text) ? next.operand : undefined;
  });
  return lowTo === undefined || highTo === undefined || highTo === lowTo + 1;
}

/** Finds the pairs of tables that neighbouring instructions read with an index. */
function* tablePairs(survey: Survey): Generator<{ user: number; tables: [number, number] }> {
  const { map, program } = survey;
  const references = program.referencesInto(map.start, map.end - map.start);
  const tables = new Map<number, number>();
  for (const { from, to, kind, isIndexed } of references)
    if (to.romOffset !== undefined && ((kind === "read" && isIndexed) || kind === "address"))
      tables.set(from, to.romOffset);
  const indexed = new Set(references.filter(({ kind }) => kind === "read").map(({ from }) => from));
  for (const [user, first] of tables)
    for (const next of following(survey, user)) {
      const second = tables.get(next);
      // Two that are a byte apart are the halves of one table of words.
      if (second === undefined || Math.abs(second - first) < 2) continue;
      // Any number in a register can pass for an address, so such tables must lie side by side.
      if (!indexed.has(user) && Math.abs(second - first) > MOST_ENTRIES) continue;
      yield { user, tables: [first, second] };
      yield { user, tables: [second, first] };
    }
}

export async function splitTables(survey: Survey, range: Extent): Promise<Pointer[]> {
  const { rom, program } = survey;
  const targets = shortTargets(survey, range);
  const found = new Map<string, Pointer>();
  const slicer = new TimeSlicer();
  for (const {
    user,
    tables: [low, high],
  } of tablePairs(survey)) {
    if (slicer.isDue) await slicer.yield();
    const count = Math.min(MOST_ENTRIES, Math.abs(high - low));
    const entryAt = (index: number) =>
      (rom[low + index] ?? Number.NaN) + 256 * (rom[high + index] ?? Number.NaN);
    for (let index = 0; index < count; index++) {
      const entry = targets.get(entryAt(index));
      if (!entry || survey.lineAround(low + index) || survey.lineAround(high + index)) continue;
      // Two unrelated tables can match at one entry, but not look like addresses all the way to it.
      const upTo = Array.from({ length: Math.min(count, Math.max(index + 1, 2)) }, (_, other) =>
        entryAt(other),
      );
      if (upTo.some((other) => !(Math.abs(other - entryAt(index)) < FURTHEST))) continue;
      const isNear = (other: number) => {
        const distance = Math.abs(entryAt(other) - entryAt(index));
        return other >= 0 && other < count && distance > 0 && distance < NEAR;
      };
      const isOff = entry.base !== 0 && !program.instructionAt(entry.target);
      const isLikely =
        (isNear(index - 1) || isNear(index + 1)) &&
        new Set(upTo).size > upTo.length / 2 &&
        !isOff &&
        survey.reach(user, entry.address, entry.target) === "yes";
      const where = formatAddress(program.addressOf(user) ?? user);
      const evidence = `It is entry ${index} of two tables that code at ${where} reads together.`;
      const key = `${low + index} ${high + index}`;
      if (found.get(key)?.confidence === "likely") continue;
      const parts = partsAt(low + index, high + index);
      found.set(key, {
        ...entry,
        kind: "splitTable",
        offset: low + index,
        parts,
        ...verdict(isLikely ? "likely" : "possible", evidence),
      });
    }
  }
  return [...found.values()];
}
