/** Finds pointers whose bytes lie side by side, in data or in an instruction. */

import { formatAddress, hexDigits } from "../../base/hex.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { type Pointer, type Verdict, verdict } from "./pointer.ts";
import type { Survey } from "./survey.ts";

export const MOST_POINTERS = 10_000;
/** Entries of one table point this close to each other. */
const NEAR = 0x400;
const MOST_NEIGHBOURS = 3;
const MOST_ENTRIES = 32;
/** An entry of a table may have this many further bytes, or words on a wide CPU. */
const ENTRY_EXTRAS = [0, 1, 2, 3];
const BYTES_A_SLICE = 2 ** 16;

type Match = Pick<Pointer, "offset" | "target" | "address" | "base"> & { width: number };

/** Whether something could start at an offset, going by how the target does. */
function startsAlike({ rom, program }: Survey, other: number, target: number): boolean {
  if (program.instructionAt(target)) return program.instructionAt(other) !== undefined;
  const before = rom[other - 1];
  const isAfterEnd = before === 0 || before === 0xff || before === rom[target - 1];
  const [first, second] = [Math.min(other, target), Math.max(other, target)];
  const isCounted = first + 1 + (rom[first] as number) === second;
  return isAfterEnd || isCounted || (other - target) % 8 === 0;
}

/** Counts the entries on either side that point near the target. */
function countNeighbours(survey: Survey, { offset, width, target }: Match): number {
  const own = survey.numberAt(offset, width);
  // The neighbours are taken as they were, since those that have been moved now point far away.
  const { bytes: base } = survey.copy.base;
  const rom = survey.numberAt(offset, width, base) === own ? base : survey.rom;
  const countFrom = (step: number) => {
    let [count, last] = [0, 0];
    for (; count < MOST_NEIGHBOURS; count++) {
      const at = offset + (count + 1) * step;
      const distance = survey.numberAt(at, width, rom) - own;
      // Text and tile maps also have close words, but mostly because one of their bytes repeats.
      const isNear =
        Math.abs(distance - last) <= NEAR &&
        Math.abs(distance - last) > 1 &&
        (width > 2 || distance % 256 !== 0);
      if (!isNear || survey.lineAround(at) || !startsAlike(survey, target + distance, target + last)) break;
      last = distance;
    }
    return count;
  };
  const strides = ENTRY_EXTRAS.map((extra) => width + extra * (width === 4 ? 4 : 1));
  // A wider entry gives chance more tries, so it needs one neighbour more.
  return Math.max(
    ...strides.map((stride) => countFrom(stride) + countFrom(-stride) - Number(stride > width + 1)),
  );
}

/** Whether the entries before it are addresses of the ROM too, back to a table's start that code names. */
function isInNamedTable(survey: Survey, { offset, width, address }: Match): boolean {
  const top = width > 2 ? 0 : address - (address % 0x10000);
  const isEntry = (at: number) =>
    !survey.lineAround(at) && survey.map.isRom(top + survey.numberAt(at, width));
  let start = offset;
  while (start > offset - MOST_ENTRIES * width && isEntry(start - width)) start -= width;
  if (start === offset) return false;
  return survey.program
    .referencesInto(start, offset - start)
    .some(
      ({ to, kind }) =>
        to.romOffset !== undefined && (offset - to.romOffset) % width === 0 && kind !== "write",
    );
}

function reachOf(survey: Survey, { offset, width, address, target }: Match) {
  return width > 2 ? "yes" : survey.reach(offset, address, target);
}

function judgeOperand(
  survey: Survey,
  match: Match,
  line: NonNullable<ReturnType<Survey["lineAround"]>>,
): Verdict {
  const { program } = survey;
  const { offset, width, target, address } = match;
  const value = survey.numberAt(offset, width);
  const references = program
    .referencesFrom(line.start)
    .filter(({ to }) => (to.address - value) % 0x10000 === 0);
  const reached = references.find(({ to }) => to.romOffset !== undefined)?.to.romOffset;
  const reach =
    reached === undefined ? reachOf(survey, match) : reached === target - match.base ? "yes" : "no";
  if (reach === "no") return verdict("chance", "It means that address in another bank.");
  if (references.length > 0 && references.every(({ kind }) => kind === "write"))
    return verdict("chance", "The instruction writes there, as to a mapper.");
  const what = `It is an operand of an instruction that ${program.kindAt(line.start) === "ran" ? "ran" : "has not run"}`;
  const isImmediate = line.operand === undefined && line.target === undefined;
  if (isImmediate && address < 0x1000000 && (value < 0x100 || value % 0x100 === 0) && references.length === 0)
    return verdict("possible", `${what}, but may be just a number.`);
  if (match.base > 0 && !references.some(({ isIndexed }) => isIndexed) && !program.instructionAt(target))
    return verdict("possible", `${what}, but is the address of the byte before.`);
  return reach === "yes"
    ? verdict("likely", `${what}.`)
    : verdict("possible", `${what}, in a bank that is not known.`);
}

function judgeWord(survey: Survey, match: Match): Verdict {
  const { program, map, rom } = survey;
  const { offset, width, target, address } = match;
  const value = survey.numberAt(offset, width);
  const neighbours = countNeighbours(survey, match);
  const bank = map.bankOf(target);
  const hasBank = width === 2 && !!bank && [rom[offset - 1], rom[offset + 2]].includes(bank);
  const reach = hasBank ? "yes" : reachOf(survey, match);
  const users = program
    .referencesInto(offset, 1)
    .filter(({ to, kind }) => to.romOffset === offset && kind !== "write");
  const isEntry = program.referencesFrom(offset).some(({ to }) => to.romOffset === target);
  const wasRead = survey.wasRead(offset) && survey.wasRead(offset + width - 1);
  const isLong = width > 2 && value > 0xffff && value % 0x10000 !== 0;
  const isInTable = users.length === 0 && isInNamedTable(survey, match);
  const facts = [
    isInTable && "it is in a table that code names",
    isEntry && "code jumps through it",
    users[0] && `code at ${formatAddress(program.addressOf(users[0].from) ?? users[0].from)} names it`,
    neighbours > 0 && `${neighbours} of its neighbours point close by`,
    hasBank && "its bank's number is beside it",
    wasRead && "play has read it",
    isLong && "it is a long address",
  ].filter((fact) => typeof fact === "string");
  if (facts.length === 0 || reach === "no") return verdict("chance", "Nothing but its value supports it.");
  const evidence = `${facts.join(", ").replace(/^./, (letter) => letter.toUpperCase())}.`;
  // A 68000's address starts with a small word, as the end of many an instruction's operand does.
  const isOrdinary = value < 2 ** 24 && !wasRead;
  const support =
    Math.min(2, neighbours) +
    (users.length > 0 ? 2 : 0) +
    (isLong ? (isOrdinary ? 1 : width - 2) : 0) +
    Number(hasBank) +
    Number(isInTable) +
    Number(wasRead && (neighbours > 0 || isInTable));
  const needed = 2 + Number(reach !== "yes") + Number(address < 0x100);
  const isOff = match.base !== 0 && !program.instructionAt(target);
  return verdict(isEntry || (support >= needed && !isOff) ? "likely" : "possible", evidence);
}

function pointerOf(survey: Survey, match: Match): Pointer {
  const { width, ...found } = match;
  const { offset } = found;
  const line = survey.lineAround(offset) ?? survey.lineAround(offset + width - 1);
  const parts = [{ offset, length: width }];
  const written = new RegExp(`(\\$|0x)0*${hexDigits(survey.numberAt(offset, width))}\\b`, "i");
  if (line && (offset <= line.start || offset + width > line.start + line.length || !written.test(line.text)))
    return {
      ...found,
      parts: [],
      kind: "word",
      ...verdict("chance", "Its bytes are parts of code, and not one operand."),
    };
  if (line)
    return {
      ...found,
      parts,
      kind: "operand",
      instruction: line.start,
      ...judgeOperand(survey, match, line),
    };
  const isLiteral = survey.program
    .referencesInto(offset, 1)
    .some(({ from }) => /\bpc\b/.test(survey.lineAround(from)?.text ?? ""));
  return { ...found, parts, kind: isLiteral ? "literal" : "word", ...judgeWord(survey, match) };
}

/** The amounts by which a pointer to one byte may be less than its address. A range has only its own addresses. */
function basesFor({ style, program }: Survey, { offset, length }: Extent): number[] {
  if (length > 1) return [0];
  const mayBeThumb =
    style.alignment === 4 &&
    offset % 2 === 0 &&
    (program.instructionAt(offset)?.mode.thumb ?? program.kindAt(offset) === "unknown");
  return style.returnsPast ? [0, 1] : mayBeThumb ? [0, -1] : [0];
}

/** Lists what each value of 16 bits would point at. */
export function shortTargets(
  survey: Survey,
  range: Extent,
): Map<number, Pick<Pointer, "target" | "address" | "base">> {
  const targets = new Map<number, Pick<Pointer, "target" | "address" | "base">>();
  for (const base of basesFor(survey, range))
    for (let target = range.offset; target < range.offset + range.length; target++)
      for (const address of survey.shortAddressesOf(target))
        targets.set((address - base) & 0xffff, { target, address, base });
  return targets;
}

export async function wholePointers(survey: Survey, range: Extent): Promise<Pointer[]> {
  const { rom, map, style, isBigEndian } = survey;
  const short = shortTargets(survey, range);
  const bases = basesFor(survey, range);
  // Mirrors of a long address agree in their low 15 bits.
  const mayMatch = new Uint8Array(0x8000);
  for (const value of short.keys()) mayMatch[value & 0x7fff] = 1;
  const matchAt = (offset: number, width: number): Match | undefined => {
    const value = survey.numberAt(offset, width);
    if (width === 2) {
      const found = short.get(value);
      // The 68000 has short addresses only in instructions, and not as the low half of a long one.
      const isUsable =
        !isBigEndian || (found?.address === value && value < 0x8000 && survey.lineAround(offset));
      return found && isUsable ? { ...found, offset, width } : undefined;
    }
    for (const base of bases) {
      const target = map.offsetOf(value + base) ?? -1;
      if (target >= range.offset && target < range.offset + range.length)
        return { offset, width, target, address: value + base, base };
    }
    return undefined;
  };
  const found: Pointer[] = [];
  const slicer = new TimeSlicer();
  const [low, high] = isBigEndian ? [1, 0] : [0, 1];
  for (let at = map.start; at + 1 < map.end && found.length < MOST_POINTERS; at += style.alignment) {
    if ((at - map.start) % BYTES_A_SLICE === 0 && slicer.isDue) await slicer.yield();
    if (!mayMatch[((rom[at + low] as number) | ((rom[at + high] as number) << 8)) & 0x7fff]) continue;
    // Padding would match over and over.
    if (rom.subarray(Math.max(0, at - 2), at + 4).every((byte) => byte === rom[at])) continue;
    if (slicer.isDue) await slicer.yield();
    const pointers = style.widths
      .flatMap((width) => matchAt(isBigEndian ? at + 2 - width : at, width) ?? [])
      .map((match) => pointerOf(survey, match));
    // Of two widths, the wider is right unless it runs over the end of an instruction.
    const pointer = pointers.find(({ confidence }) => confidence !== "chance") ?? pointers[0];
    if (pointer) found.push(pointer);
  }
  return found;
}
