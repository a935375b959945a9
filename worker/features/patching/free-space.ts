/** Finds the stretches of a ROM that nothing is known to use. */

import { TimeSlicer } from "../../base/time-slicer.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { differences } from "../../engine/journal/differences.ts";
import { workingCopies } from "../../engine/storage/records.ts";
import type { CodeLog } from "../../formats/code-log/code-log.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { Extent, RomLayout } from "../../platforms/contract/rom-layout.ts";
import type { Program } from "../analysis/program.ts";
import { programOf } from "../analysis/program-of.ts";
import { overlaps, without } from "./claims.ts";
import { type CopyState, claimsIn } from "./edit-history.ts";
import type { WorkingCopy } from "./working-copy.ts";

const CONFIDENCES = ["high", "medium", "low"] as const;

interface FreeRun extends Extent {
  fill: number;
  confidence: (typeof CONFIDENCES)[number];
}

export interface FreeSpace {
  /** The surest come first, and of those the longest. None crosses the edge of a bank. */
  runs: FreeRun[];
  isComplete: boolean;
  /** Says what the runs cannot be sure of. */
  notes: string[];
  program: Program;
  log: CodeLog;
  /** Whether play or analysis has shown that the game uses a byte. */
  isUsed(offset: number): boolean;
}

/** Fewer equal bytes than this are as likely to be a table. */
const SHORTEST_FILL = 16;
const SHORTEST_RUN = 4;
const BYTES_A_SLICE = 2 ** 16;
/** Data may end or start with bytes that look like the fill: a terminator, or for zeros a whole blank tile. */
const marginFor = (fill: number) => (fill === 0 ? 32 : 8);
/** An index register of 8 bits reaches this far from a table's address. */
const TABLE_REACH = 256;
/** Between data, only a run of $FF that is this long counts as a gap that the linker left. */
const SHORTEST_GAP = 256;

function reservedIn(layout: RomLayout, rom: Uint8Array): Extent[] {
  const { header = [], entries } = layout.code(rom);
  return [
    ...header,
    ...entries.flatMap(({ vector }) => vector ?? []),
    ...(layout.checksums?.(rom) ?? []),
    ...(layout.reserved?.(rom) ?? []),
  ];
}

/** The parts of the file that the CPU sees in one piece. */
function banksOf(map: AddressMap, windowSize = map.bankSize): Extent[] {
  const banks: Extent[] = [];
  const size = Math.min(map.bankSize, windowSize);
  if (!map.runsFromRam) {
    for (let offset = map.start; offset < map.end; offset += size)
      banks.push({ offset, length: Math.min(size, map.end - offset) });
    return banks;
  }
  for (let offset = map.start, isOpen = false; offset < map.end; offset++) {
    const isSeen = map.addressOf(offset) !== undefined;
    if (isSeen && !isOpen) banks.push({ offset, length: 0 });
    if (isSeen) (banks.at(-1) as Extent).length++;
    isOpen = isSeen;
  }
  return banks;
}

async function fillsIn(rom: Uint8Array, { offset, length }: Extent, slicer: TimeSlicer): Promise<Extent[]> {
  const fills: Extent[] = [];
  for (let start = offset, at = offset + 1; at <= offset + length; at++) {
    if (at % BYTES_A_SLICE === 0 && slicer.isDue) await slicer.yield();
    if (at < offset + length && rom[at] === rom[start]) continue;
    if (at - start >= SHORTEST_FILL) fills.push({ offset: start, length: at - start });
    start = at;
  }
  return fills;
}

interface Survey extends Pick<FreeSpace, "program" | "isUsed"> {
  /** What edits have taken, and what symbols name. */
  edited: Extent[];
  named: Extent[];
  slicer: TimeSlicer;
}

const isEdited = ({ edited }: Survey, { offset }: { offset: number }) =>
  edited.some((extent) => overlaps(extent, { offset, length: 1 }));

/** Whether code ends just before an offset, with a jump or a return. */
function followsCode({ program }: Survey, offset: number): boolean {
  let start = offset - 1;
  while (program.kindAt(start) === "operand") start--;
  const line = program.instructionAt(start);
  return line !== undefined && start + line.length === offset && ["jump", "return"].includes(line.flow);
}

/** Lists what is used of a stretch of fill, with the margins that go with it. */
async function usedIn(
  survey: Survey,
  fill: Extent,
  margin: number,
): Promise<{ used: Extent[]; isPointedInto: boolean }> {
  const { program, isUsed, edited, named, slicer } = survey;
  const used = [...edited, ...named]
    .filter((extent) => overlaps(extent, fill))
    .map((extent) => ({ ...extent }));
  for (let at = fill.offset; at < fill.offset + fill.length; at++) {
    if ((at - fill.offset) % BYTES_A_SLICE === 0 && slicer.isDue) await slicer.yield();
    if (!isUsed(at) || isEdited(survey, { offset: at })) continue;
    const last = used.at(-1);
    const end = at + 1 + (followsCode(survey, at + 1) ? 0 : margin);
    if (last && last.offset <= at && at <= last.offset + last.length)
      last.length = Math.max(last.length, end - last.offset);
    else used.push({ offset: at, length: end - at });
  }
  let isPointedInto = false;
  for (const { to, kind } of program.referencesInto(fill.offset, fill.length)) {
    // A write to ROM is meant for a mapper, and a reference whose bank is unknown may be for another.
    const offset = to.romOffset ?? fill.offset + to.address - (program.addressOf(fill.offset) ?? Number.NaN);
    if (isEdited(survey, { offset }) || !(offset >= fill.offset)) continue;
    used.push({ offset, length: kind === "write" ? 1 : TABLE_REACH });
    // Many constants look like addresses. Zeros may be wanted as data, but $FF seldom is.
    const isWanted = kind === "address" ? program.rom[offset] === 0 : kind !== "write";
    isPointedInto ||= isWanted && to.romOffset !== undefined;
  }
  return { used, isPointedInto };
}

async function runsIn(survey: Survey, rom: Uint8Array, part: Extent, isRam: boolean): Promise<FreeRun[]> {
  const partEnd = part.offset + part.length;
  const runs: FreeRun[][] = [];
  for (const stretch of await fillsIn(rom, part, survey.slicer)) {
    const { offset, length } = stretch;
    const fill = rom[offset] as number;
    const isPadding = offset + length === partEnd;
    if (!isPadding && fill !== 0 && fill !== 0xff) continue;
    const margin = marginFor(fill);
    const isAfterCode = followsCode(survey, offset);
    const { used, isPointedInto } = await usedIn(survey, stretch, margin);
    const lastUse = used.reduce(
      (last, use) => (isEdited(survey, use) ? last : Math.max(last, use.offset)),
      offset,
    );
    if (!isAfterCode && offset > part.offset) used.push({ offset, length: margin });
    if (!isPadding) used.push({ offset: offset + length - margin, length: margin });
    const free = without(stretch, used)
      .filter((run) => run.length >= SHORTEST_RUN)
      .map((run): FreeRun => {
        // Whatever lies before a part of the fill that is used is in the middle of data.
        const isLast = run.offset >= lastUse;
        const isGap = (isAfterCode && isLast) || (fill === 0xff && run.length >= SHORTEST_GAP);
        const doubts = (isPadding && isLast ? 0 : isGap ? 1 : 2) + Number(isPointedInto);
        // What is loaded into RAM may be variables, or graphics that no log sees being drawn.
        return { ...run, fill, confidence: (!isRam && CONFIDENCES[doubts]) || "low" };
      });
    runs.push(free);
  }
  return runs.flat();
}

/** The ROM as it was before its edits, so that padding is still seen to reach the end of its bank. */
async function unedited({ bytes, claims }: CopyState, base: Uint8Array): Promise<Uint8Array> {
  const rom = bytes.slice();
  rom.set(base.subarray(0, rom.length));
  for (const { offset, length } of claims) rom.fill(0xff, Math.max(offset, base.length), offset + length);
  // A loaded patch that made the ROM longer may have hooks after the new padding, which is then most of that part.
  const added = { offset: base.length, length: Math.max(0, rom.length - base.length) };
  const padding = (await fillsIn(rom, added, new TimeSlicer())).findLast(
    ({ offset, length }) =>
      rom[offset] === 0xff && length > Math.max(SHORTEST_GAP, (rom.length - offset) / 2),
  );
  return padding ? rom.fill(0xff, padding.offset) : rom;
}

/**
 * The edits that no claim accounts for, such as a loaded patch's. Each has margins, since it may start or end with
 * bytes that were there already, such as a terminator.
 */
function unclaimedEdits(rom: Uint8Array, { bytes, claims }: CopyState): Extent[] {
  return differences(rom, bytes)
    .flatMap((edit) => without(edit, claims))
    .map(({ offset, length }) => {
      const start = Math.max(0, offset - marginFor(rom[offset] as number));
      return { offset: start, length: offset + length + marginFor(0) - start };
    });
}

/** `state` is the working copy as it will be, if an edit starts by freeing some space. */
export async function freeRuns(
  context: MachineContext,
  copy: WorkingCopy,
  { state = copy, timeBudget }: { state?: CopyState; timeBudget?: number | undefined } = {},
): Promise<FreeSpace> {
  const { layout, timeline } = copy;
  const { bytes, claims } = state;
  const { program, log, isComplete, blindSpots } = await programOf(context, bytes, timeBudget);
  const map = timeline.emulator.platform.addressMap(bytes);
  const rom = await unedited(state, copy.base.bytes);
  const named = timeline.symbols.listed.flatMap(
    ({ address, romOffset = map.offsetOf(address), size = marginFor(0), kind, isConstant }) => {
      if (romOffset === undefined || isConstant) return [];
      // A bare label reaches to the next one, so the last of a bank takes in the padding after what it names.
      const start = rom.subarray(romOffset, romOffset + SHORTEST_FILL);
      const isBare = (kind === undefined || kind === "code") && start.some((byte) => byte !== start[0]);
      return { offset: romOffset, length: isBare ? Math.min(size, marginFor(0)) : size };
    },
  );
  // The log remembers that a hook's data was read, even once the hook has gone.
  const former = [...copy.claims, ...claimsIn((await workingCopies.get(timeline.run.id))?.history)];
  const isUsed = (offset: number) =>
    ((log.flags[offset] ?? 0) !== 0 || (offset < bytes.length && program.kindAt(offset) !== "unknown")) &&
    !former.some((claim) => overlaps(claim, { offset, length: 1 }));
  const survey = {
    slicer: new TimeSlicer(),
    program,
    isUsed,
    named,
    edited: [...claims, ...unclaimedEdits(rom, state)],
  };
  const { windowSize, ifSwitched } = layout.code(bytes);
  const reserved = reservedIn(layout, bytes);
  const isRam =
    map.runsFromRam === true && layout.readAtBoot(bytes).some(({ length }) => length === bytes.length);
  const parts = banksOf(map, windowSize ?? ifSwitched?.windowSize).flatMap((bank) => without(bank, reserved));
  const found: FreeRun[][] = [];
  for (const part of parts) found.push(await runsIn(survey, rom, part, isRam));
  const runs = found
    .flat()
    .map((run): FreeRun => (isComplete ? run : { ...run, confidence: "low" }))
    .sort(
      (a, b) => CONFIDENCES.indexOf(a.confidence) - CONFIDENCES.indexOf(b.confidence) || b.length - a.length,
    );
  const notes = [
    !isComplete &&
      "The time ran out before all of the play so far was checked, so no space is known to be safe. Call again to go on from there.",
    isRam &&
      runs.length > 0 &&
      "This program is loaded into RAM, where bytes that look unused may be variables or graphics.",
    !log.flags.some(Boolean) && "The game has not been played, so only its code says what is used.",
    ...blindSpots,
  ].filter((note) => note !== false);
  return { runs, isComplete, notes, program, log, isUsed };
}
