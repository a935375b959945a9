import { formatAddress } from "../../base/hex.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { type Pointer, surestFirst } from "./pointer.ts";
import { distanceTables, fromCode } from "./relative.ts";
import { splitImmediates, splitTables } from "./split.ts";
import type { Survey } from "./survey.ts";
import { wholePointers } from "./whole.ts";

/** Data is often reached through a pointer to a header, a list or a paragraph that starts this far before it. */
export const LOOK_BACK = 0x200;

/** Finds all that may point into a range, going by the ROM, its code and the log. */
export async function findPointers(survey: Survey, range: Extent): Promise<Pointer[]> {
  const held = [
    ...(await wholePointers(survey, range)),
    ...(survey.style.halfImmediate
      ? [...(await splitImmediates(survey, range)), ...(await splitTables(survey, range))]
      : []),
    ...(survey.isBigEndian ? distanceTables(survey, range) : []),
  ];
  return [...held, ...fromCode(survey, range, held)].sort(surestFirst);
}

/** Lists what may point at the bytes before an offset in its bank, the nearest first. */
export async function pointersBefore(survey: Survey, offset: number): Promise<Pointer[]> {
  const { map, program } = survey;
  let start = offset;
  const leadsOn = (at: number) =>
    program.addressOf(at) === (program.addressOf(at + 1) ?? 0) - 1 && !survey.lineAround(at);
  while (start > Math.max(map.start, offset - LOOK_BACK) && leadsOn(start - 1)) start--;
  if (start === offset) return [];
  const found = await findPointers(survey, { offset: start, length: offset - start });
  return found
    .filter(({ base, kind }) => base === 0 || kind === "relative")
    .sort((a, b) => b.target - a.target);
}

/** Lists the places in a range whose pointers have since been changed, as those of a string that was moved. */
export async function formerTargets(survey: Survey, range: Extent): Promise<number[]> {
  if (survey.copy.claims.length === 0) return [];
  const before = survey.unedited();
  const hasChanged = ({ offset, length }: Extent) =>
    survey.numberAt(offset, length) !== before.numberAt(offset, length);
  return (await findPointers(before, range))
    .filter(({ kind, offset, parts }) =>
      (kind === "word" && parts.length === 0 ? [{ offset, length: 2 }] : parts).some(hasChanged),
    )
    .map(({ target }) => target);
}

/** `to` is given unless the pointer is for the `expected` offset. */
export function describePointer(survey: Survey, pointer: Pointer, expected: number) {
  const { kind, offset, parts, target, base, instruction, confidence, evidence } = pointer;
  const { places, program } = survey;
  const { part: _, ...place } = places.describe(offset, program.addressOf(offset));
  return {
    ...place,
    kind,
    length: parts.length === 1 ? parts[0]?.length : undefined,
    highOffset: parts[1] && formatAddress(parts[1].offset),
    plus: kind === "relative" || base === 0 ? undefined : -base,
    to: target === expected ? undefined : formatAddress(target),
    instruction: instruction === undefined ? undefined : program.instructionAt(instruction)?.text,
    confidence,
    evidence,
  };
}
