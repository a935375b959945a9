/** Plans the move of a string, and proves by replay that the game reads all of the new one. */

import { CallError, quote } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { TextTable } from "../patching/text-table.ts";
import { reachedThrough, strandedAfter } from "./anchors.ts";
import { choosePointers, withCandidates } from "./choose.ts";
import { confirm, type Tried } from "./confirm.ts";
import { planIndexedMove } from "./move-indexed.ts";
import type { MovedBlock, Placement, Placer } from "./placement.ts";
import { isTrusted, type Pointer, verdict } from "./pointer.ts";
import { ReadCheck, readsInstead } from "./read-check.ts";
import type { Rehearsal } from "./rehearsal.ts";
import { findPointers, formerTargets, pointersBefore } from "./search.ts";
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
  /** How far into the new block the text is, if not as far as it was in the old one. */
  ahead?: number;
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

/** Returns undefined if the string has no index that can be changed, or a replay shows that changing it fails. */
async function planByIndex(
  survey: Survey,
  placer: Placer,
  rehearsal: Rehearsal | undefined,
  request: TextMove,
): Promise<MovePlan | undefined> {
  const { offset, pointers } = request;
  if (!survey.style.returnsPast) return undefined;
  const all = [
    ...(await findPointers(survey, { offset, length: 1 })),
    ...(await pointersBefore(survey, offset)),
  ];
  const wanted = all.filter((match) => pointers?.includes(match.offset) ?? true);
  const indexed = planIndexedMove(survey, wanted, request);
  if (!indexed) return undefined;
  const { block, length, was, note } = indexed;
  const placement = placer.place(block);
  if (!placement) throw placer.refusal(block);
  const ahead = block.bytes.length - length;
  const isRead =
    rehearsal && survey.wasRead(offset)
      ? await readsInstead(rehearsal, offset, placement, { offset: placement.offset + ahead, length })
      : undefined;
  if (isRead === false) return undefined;
  const matches = all.filter(({ target, base }) => base === 0 && [offset, block.start].includes(target));
  return { block, placement, matches, ahead, was, isProven: isRead === true, notes: [note] };
}

export async function planTextMove(
  survey: Survey,
  placer: Placer,
  rehearsal: Rehearsal | undefined,
  request: TextMove,
): Promise<MovePlan> {
  const byIndex = await planByIndex(survey, placer, rehearsal, request);
  if (byIndex) return byIndex;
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
  const after = { offset: first.textEnd, length: Math.min(MOST_CARRIED, survey.map.end - first.textEnd) };
  const [later, abandoned] = [await findPointers(survey, after), await formerTargets(survey, after)];
  const other = reachedThrough(survey, pointers, later, first.textEnd);
  const sharing = (shape: Shape) => {
    if (other !== undefined)
      return `The code also reaches the data at offset ${formatAddress(other)} from this string's pointer.`;
    const isTailChecked = check?.checksTail === true;
    const stranded = strandedAfter(survey, old, shape, { pointers, later, abandoned, isTailChecked });
    return stranded === undefined
      ? undefined
      : `The data at offset ${formatAddress(stranded)} has no known pointer of its own, so the code may reach it by adding to this string's, and would then miss it.`;
  };

  let failure: { plan: MovePlan; why: string } | undefined;
  for (const shape of [first, ...known.slice(1)]) {
    const shared = sharing(shape);
    if (shared && !force) {
      if (failure) continue;
      throw refusal(shared);
    }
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
      isProven: readEnd !== undefined && unread === 0 && !shared,
      was,
      notes: [...notesOn(old, shape, textLength), ...(shared ? [shared] : [])],
    };
    if (unread === 0) return plan;
    const why = `In a replay of the move, the game stopped reading ${unread} bytes short, so a length or a distance is kept elsewhere, such as in the code.`;
    failure ??= { plan, why };
  }
  const { plan, why } = failure as NonNullable<typeof failure>;
  if (force) return { ...plan, notes: [...plan.notes, why] };
  throw refusal(why);
}
