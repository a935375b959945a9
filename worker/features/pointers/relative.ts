/** Finds what leads to a place without holding its address: distances from code or from a table, and sums. */

import { viewOf } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { type Pointer, verdict } from "./pointer.ts";
import type { Survey } from "./survey.ts";

const FURTHEST = 0x8000;
const MOST_ENTRIES = 256;

/** Finds the word of a 68000 instruction that holds the distance to an address, all of it or its low byte. */
function distanceIn(
  { rom }: Survey,
  { start, pc, length }: { start: number; pc: number; length: number },
  address: number,
) {
  const view = viewOf(rom);
  for (let at = 2; at < length; at += 2) {
    if (pc + at + view.getInt16(start + at) === address)
      return { base: pc + at, parts: [{ offset: start + at, length: 2 }] };
    if (pc + at + view.getInt8(start + at + 1) === address)
      return { base: pc + at, parts: [{ offset: start + at + 1, length: 1 }] };
  }
  return undefined;
}

/** `known` are the pointers that other searches found, which account for most references. */
export function fromCode(survey: Survey, range: Extent, known: Pointer[]): Pointer[] {
  const { program } = survey;
  const holders = new Set(
    known.filter(({ confidence }) => confidence !== "chance").map(({ instruction }) => instruction),
  );
  const pointedAt = new Set(
    known.filter(({ confidence }) => confidence === "likely").map(({ target }) => target),
  );
  return program.referencesInto(range.offset, range.length).flatMap(({ from, to, kind }): Pointer[] => {
    const line = survey.lineAround(from);
    const { romOffset: target, address } = to;
    if (!line || target === undefined || kind === "write" || holders.has(line.start)) return [];
    holders.add(line.start);
    const isRelative = [line.target, line.operand].includes(address) || /\bpc\b/.test(line.text);
    const isLoad = line.operand !== undefined && line.operand !== address;
    const common = { offset: line.start, instruction: line.start, target, address, base: 0, parts: [] };
    const state = program.kindAt(line.start) === "ran" ? "ran" : "has not run";
    if (isRelative && !isLoad) {
      const field = survey.isBigEndian ? distanceIn(survey, line, address) : undefined;
      const offset = field?.parts[0]?.offset ?? line.start;
      return [
        {
          ...common,
          ...field,
          offset,
          kind: "relative",
          ...verdict("likely", `An instruction that ${state} holds the distance to it.`),
        },
      ];
    }
    // Code that uses a pointer which was just loaded is no second pointer.
    if (pointedAt.has(target)) return [];
    return [
      {
        ...common,
        kind: "computed",
        ...verdict("likely", `Code that ${state} works its address out from another.`),
      },
    ];
  });
}

/** Code for the 68000 keeps tables of 16-bit distances from the table's own start. */
export function distanceTables(survey: Survey, range: Extent): Pointer[] {
  const { program, rom } = survey;
  const from = Math.max(0, range.offset - FURTHEST);
  const named = program
    .referencesInto(from, range.offset + range.length + FURTHEST - from)
    .filter(({ kind }) => kind === "address" || kind === "read");
  const starts = new Set(named.flatMap(({ to }) => to.romOffset ?? []));
  const view = viewOf(rom);
  return [...starts].flatMap((start) => {
    const base = program.addressOf(start) ?? start;
    const found: Pointer[] = [];
    let [at, end] = [start, Math.min(rom.length - 1, start + 2 * MOST_ENTRIES)];
    for (
      ;
      at < end && start % 2 === 0 && !survey.lineAround(at) && (at === start || !starts.has(at));
      at += 2
    ) {
      const target = start + view.getInt16(at);
      if (target > start) end = Math.min(end, target);
      if (target < range.offset || target >= range.offset + range.length || target === start) continue;
      const evidence = `It is a distance from the table at ${formatAddress(base)}, which code names.`;
      const parts = [{ offset: at, length: 2 }];
      found.push({
        kind: "relative",
        offset: at,
        parts,
        target,
        address: base + target - start,
        base,
        ...verdict("possible", evidence),
      });
    }
    // A table that ends just where the first thing that it points at starts is no accident.
    const isSnug = at === end && at > start + 2 && end < start + 2 * MOST_ENTRIES;
    return found.map((pointer): Pointer => (isSnug ? { ...pointer, confidence: "likely" } : pointer));
  });
}
