/** Plans the move of a string, and proves by replay that the game reads all of the new one. */

import { CallError, quote } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { TextTable } from "../patching/text-table.ts";
import { reachedThrough } from "./anchors.ts";
import { choosePointers, withCandidates } from "./choose.ts";
import { confirm, type Tried } from "./confirm.ts";
import type { MovedBlock, Placement, Placer } from "./placement.ts";
import { isTrusted, type Pointer, verdict } from "./pointer.ts";
import { ReadCheck } from "./read-check.ts";
import type { Rehearsal } from "./rehearsal.ts";
import { findPointers, pointersBefore } from "./search.ts";
import {
  endOfBlock,
  endOfText,
  isTerminator,
  MOST_CARRIED,
  type OldString,
  type Shape,
  shapesOf,
  withText,
} from "./string-shape.ts";
import type { Survey } from "./survey.ts";

const FORCE = 'To move it anyway, give "force": true.';

interface TextMove {
  offset: number;
  text: Uint8Array;
  table: TextTable;
  pointers?: number[] | undefined;
  force?: boolean | undefined;
}

export interface MovePlan {
  block: MovedBlock;
  placement: Placement;
  /** All that may point at the old block. */
  matches: Pointer[];
  /** Whether a replay saw the game read the whole of the new text. */
  isProven: boolean;
  /** The text that is replaced. */
  was?: string;
  notes: string[];
}

/** Code that ran with an address, and never read from it, may have meant the end of what comes before. */
function doubtUnfollowed(survey: Survey, pointer: Pointer): Pointer {
  const { kind, instruction, offset, target, confidence, evidence } = pointer;
  const wasFetched =
    instruction === undefined
      ? kind === "literal" && survey.wasRead(offset)
      : survey.program.kindAt(instruction) === "ran";
  if (confidence !== "likely" || !wasFetched || survey.wasRead(target)) return pointer;
  return { ...pointer, ...verdict("possible", `${evidence} But the game has not read what it points at.`) };
}

async function matchesFor(
  survey: Survey,
  rehearsal: Rehearsal | undefined,
  offset: number,
  isCounted: boolean,
) {
  const proved = async (found: Pointer[]): Promise<Tried[]> =>
    rehearsal
      ? (await confirm(rehearsal, survey, found)).map((match) => doubtUnfollowed(survey, match))
      : found;
  const direct = (await findPointers(survey, { offset, length: 1 })).filter(
    ({ base, kind }) => kind === "relative" || base === 0 || (base === 1 && !isCounted),
  );
  const earlier = await pointersBefore(survey, offset);
  const isNear = ({ target }: Pointer) => isCounted && target === offset - 1;
  const near = await proved([...direct, ...earlier.filter(isNear)]);
  return near.some((match) => isTrusted(match) && match.parts.length > 0)
    ? near
    : [...near, ...(await proved(earlier.filter((match) => !isNear(match))))];
}

/** Lists the ends that the block could have, from the safest to the shortest. `later` point at what follows it. */
function endsOf(old: OldString, shape: Shape, later: Pointer[], force: boolean | undefined): number[] {
  const stops = [later.filter(isTrusted), later.filter(({ confidence }) => confidence !== "chance")];
  const ends = stops.map((pointers) =>
    endOfBlock(old, shape, (at) => pointers.some(({ target }) => target === at)),
  );
  return force ? [...ends, endOfBlock(old, shape, () => true)] : ends;
}

function notesOn(old: OldString, { textEnd, countAt, marksLast }: Shape, textLength: number): string[] {
  if (countAt !== undefined) return [`The length before the text is now ${textLength}.`];
  const restEnd = endOfText(old, textEnd + 1);
  const goesOn =
    !marksLast && !isTerminator(old, textEnd) && restEnd > textEnd + 2 && restEnd <= (old.readEnd ?? restEnd);
  return goesOn
    ? [`After it comes ${quote(old.table.decode(old.rom.subarray(textEnd, restEnd)))}, as before.`]
    : [];
}

/** Finds the string at a place, which may be that of its length, with its pointers and how much of it is read. */
async function examine(survey: Survey, placer: Placer, rehearsal: Rehearsal | undefined, request: TextMove) {
  const { rom } = survey;
  const { table } = request;
  const isCountedAt = (at: number) =>
    at > 0 && rom[at - 1] !== 0 && rom[at - 1] === endOfText({ rom, table }, at) - at;
  const offset =
    request.offset + Number(!table.entryAt(rom, request.offset) && isCountedAt(request.offset + 1));
  if (endOfText({ rom, table }, offset) === offset)
    throw new CallError(
      `There is no text at offset ${formatAddress(offset)}. Give the place of its first character, and its "table".`,
    );
  const matches = await matchesFor(survey, rehearsal, offset, isCountedAt(offset));
  const pointers = choosePointers(survey, offset, matches, {
    wanted: request.pointers,
    reach: offset - Number(isCountedAt(offset)),
  });
  const start = Math.min(...pointers.map(({ target }) => target));
  const check =
    rehearsal &&
    new ReadCheck(
      rehearsal,
      pointers.flatMap(({ use }) => use ?? []),
      offset,
    );
  const count = await check?.measureOld(rom, { start, pointers }, placer);
  const old: OldString = { rom, table, start, offset, readEnd: count ? offset + count : undefined };
  return { old, matches, pointers, check };
}

export async function planTextMove(
  survey: Survey,
  placer: Placer,
  rehearsal: Rehearsal | undefined,
  request: TextMove,
): Promise<MovePlan> {
  const { text, force } = request;
  const { old, matches, pointers, check } = await examine(survey, placer, rehearsal, request);
  const { rom, table, start, offset, readEnd } = old;
  const refusal = (message: string) => withCandidates(survey, offset, matches, `${message} ${FORCE}`);
  const known = shapesOf(old);
  const [first = { textEnd: endOfText(old, offset) }] = known;
  if (known.length === 0 && !force) {
    const what =
      start < offset ? `Its nearest pointer is to ${offset - start} bytes before it, and it` : "It";
    throw refusal(
      `${what} cannot be told where this string starts and ends. Play until the game shows it, and call again.`,
    );
  }
  const later = await findPointers(survey, {
    offset: first.textEnd,
    length: Math.min(MOST_CARRIED, survey.map.end - first.textEnd),
  });
  const other = force ? undefined : reachedThrough(survey, pointers, later, first.textEnd);
  if (other !== undefined)
    throw refusal(
      `The code also reaches the data at offset ${formatAddress(other)} from this string's pointer.`,
    );

  let failure: { plan: MovePlan; why: string } | undefined;
  for (const shape of [first, ...known.slice(1)]) {
    const built = endsOf(old, shape, later, force).flatMap((end) => withText(old, shape, end, text) ?? []);
    if (!built[0])
      throw new CallError(`The string's length is kept in one byte, and that is ${text.length} bytes.`);
    const blocks = built.map(({ bytes }) => ({ start, bytes, pointers }));
    const block = blocks.find((one) => placer.place(one));
    const placement = block && placer.place(block);
    if (!placement) throw placer.refusal(blocks.at(-1) as MovedBlock);
    const { textLength } = built[0];
    const tail = Math.max(0, (readEnd ?? 0) - shape.textEnd);
    const unread = (await check?.countUnread(block, placement, textLength, tail)) ?? 0;
    const was = table.decode(rom.subarray(offset, shape.textEnd));
    const plan = {
      block,
      placement,
      matches,
      isProven: readEnd !== undefined && unread === 0,
      was,
      notes: notesOn(old, shape, textLength),
    };
    if (unread === 0) return plan;
    const why = `In a replay of the move, the game stopped reading ${unread} bytes short, so the length is kept elsewhere, such as in the code.`;
    failure ??= { plan, why };
  }
  const { plan, why } = failure as NonNullable<typeof failure>;
  if (force) return { ...plan, notes: [...plan.notes, why] };
  throw refusal(why);
}
