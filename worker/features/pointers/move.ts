/** `romPatch` `write` with `move`: puts a string or a packed block in free space, and rewrites what points at it. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { type Content, type WriteRequest, write } from "../patching/edit.ts";
import { freeRuns } from "../patching/free-space.ts";
import { repack } from "../patching/packed.ts";
import type { WorkingCopy } from "../patching/working-copy.ts";
import { choosePointers, MOST_LISTED } from "./choose.ts";
import { type MovePlan, planTextMove } from "./move-text.ts";
import { Placer } from "./placement.ts";
import { Rehearsal } from "./rehearsal.ts";
import { describePointer, findPointers, LOOK_BACK } from "./search.ts";
import { MOST_CARRIED } from "./string-shape.ts";
import { Survey } from "./survey.ts";

interface MoveRequest extends WriteRequest {
  move?: boolean;
  pointers?: number[];
  space?: number;
  force?: boolean;
  timeBudget?: number;
}

const OUT_OF_TIME =
  'The time ran out before the move was checked. Call again, or give a larger "timeBudget".';

async function prepare(
  context: MachineContext,
  copy: WorkingCopy,
  offset: number,
  length: number,
  args: MoveRequest,
) {
  const free = await freeRuns(context, copy, { timeBudget: args.timeBudget });
  if (!free.isComplete) throw new CallError(OUT_OF_TIME, 409);
  const survey = await Survey.open(context, copy, free);
  survey.requireAddress(offset);
  return { survey, placer: new Placer(survey, free, args.space, length + LOOK_BACK + MOST_CARRIED) };
}

async function carryOut(context: MachineContext, survey: Survey, offset: number, plan: MovePlan) {
  const { copy, places } = survey;
  const { block, placement, matches } = plan;
  const edited = withEdits(placement.rom, placement.edits);
  const { notes, ...result } = await copy.replace(context, edited, {
    label: `move of ${places.name(offset)}`,
    claims: [...copy.claims, { offset: placement.offset, length: block.bytes.length }],
  });
  const isLeft = (match: (typeof matches)[number]) =>
    match.confidence !== "chance" &&
    match.target >= block.start &&
    !block.pointers.some((pointer) => pointer.offset === match.offset);
  const left = matches.filter(isLeft);
  const describe = (pointers: typeof matches) =>
    pointers.slice(0, MOST_LISTED).map((pointer) => describePointer(survey, pointer, offset));
  const { ahead = offset - block.start } = plan;
  return {
    ...places.describe(placement.offset + ahead, placement.address + ahead),
    symbol: undefined,
    movedFrom: formatAddress(offset),
    block: { offset: formatAddress(placement.offset), length: block.bytes.length },
    pointers: describe(block.pointers),
    left: left.length > 0 ? describe(left) : undefined,
    ...result,
    notes: [
      ...plan.notes,
      block.pointers.length > MOST_LISTED &&
        `It rewrote ${block.pointers.length} pointers, of which the first are listed.`,
      left.length > 0 &&
        'The matches in "left" were not changed, and would still show the old data. To change one, undo this and list all the real ones in "pointers".',
      edited.length > copy.bytes.length && `The ROM has grown to ${edited.length} bytes.`,
      ...notes,
    ].filter((note) => typeof note === "string"),
  };
}

async function moveText(
  context: MachineContext,
  copy: WorkingCopy,
  { offset, bytes, table }: Required<Content>,
  args: MoveRequest,
) {
  const { survey, placer } = await prepare(context, copy, offset, bytes.length, args);
  const request = { offset, text: bytes, table, pointers: args.pointers, force: args.force };
  const plan = survey.map.runsFromRam
    ? await planTextMove(survey, placer, undefined, request)
    : await Rehearsal.of(context, copy.bytes, args.timeBudget, (rehearsal) =>
        planTextMove(survey, placer, rehearsal, request).finally(() => {
          if (rehearsal.isOver) throw new CallError(OUT_OF_TIME, 409);
        }),
      );
  const unproven = plan.isProven ? [] : ["No replay has proven this move, so play up to the text and look."];
  return {
    ...(await carryOut(context, survey, offset, { ...plan, notes: [...plan.notes, ...unproven] })),
    length: bytes.length,
    was: plan.was,
    proven: plan.isProven,
  };
}

/** A block that still fits stays where it is. */
async function moveBlock(
  context: MachineContext,
  copy: WorkingCopy,
  { offset, bytes: content }: Content,
  args: MoveRequest,
) {
  const { packed = true, skip = 0, length } = args;
  const { bytes, fields, notes } = repack(copy, offset, content, { packed, skip, length });
  if (fields.length <= (fields.room ?? fields.length)) return undefined;
  const { survey, placer } = await prepare(context, copy, offset, bytes.length, args);
  const matches = (await findPointers(survey, { offset, length: 1 })).filter(({ base }) => base === 0);
  const block = {
    start: offset,
    bytes,
    pointers: choosePointers(survey, offset, matches, { wanted: args.pointers }),
  };
  const placement = placer.place(block);
  if (!placement) throw placer.refusal(block);
  return {
    ...(await carryOut(context, survey, offset, { block, placement, matches, isProven: false, notes })),
    ...fields,
  };
}

export function move(context: MachineContext, args: MoveRequest) {
  if (!args.move) throw new CallError('"pointers", "space" and "force" go with "move": true.');
  if (args.text === undefined && !args.packed) throw new CallError('"move" goes with "text" or "packed".');
  return write(context, args, (copy, content) => {
    const { table } = content;
    return table && !args.packed
      ? moveText(context, copy, { ...content, table }, args)
      : moveBlock(context, copy, content, args);
  });
}
