/** The op `pointers` of the `romPatch` tool. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageFrom } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { programOf } from "../analysis/program-of.ts";
import { type RomPlaceRequest, RomPlaces } from "../patching/places.ts";
import { WorkingCopy } from "../patching/working-copy.ts";
import { confirm } from "./confirm.ts";
import { isTrusted } from "./pointer.ts";
import { Rehearsal } from "./rehearsal.ts";
import { describePointer, findPointers, pointersBefore } from "./search.ts";
import { Survey } from "./survey.ts";
import { MOST_POINTERS } from "./whole.ts";

const LONGEST_RANGE = 0x1000;
const USUAL_LIMIT = 20;

export async function listPointers(
  context: MachineContext,
  args: RomPlaceRequest & PageRequest & { timeBudget?: number },
) {
  const copy = await WorkingCopy.open(context.timeline);
  const places = new RomPlaces(copy);
  const { offset, address } = places.require(args);
  const { length = 1, timeBudget } = args;
  if (length > LONGEST_RANGE) throw new CallError(`Give a "length" of ${LONGEST_RANGE} at most.`);
  const analysed = await programOf(context, copy.bytes, timeBudget);
  const survey = await Survey.open(context, copy, analysed);
  survey.requireAddress(offset);
  const found = await findPointers(survey, { offset, length });
  const isData =
    !survey.lineAround(offset) && Array.from({ length }).some((_, at) => survey.wasRead(offset + at));
  const { pointers, isOver } = isData
    ? await Rehearsal.of(context, copy.bytes, timeBudget, async (rehearsal) => ({
        pointers: await confirm(rehearsal, survey, found),
        isOver: rehearsal.isOver,
      }))
    : { pointers: found, isOver: false };
  const earlier = pointers.some(isTrusted)
    ? undefined
    : (await pointersBefore(survey, offset)).find(isTrusted);
  const take = (skip: number, limit: number) =>
    pointers
      .slice(skip, skip + (args.limit === undefined ? USUAL_LIMIT : limit))
      .map((pointer) => describePointer(survey, pointer, length > 1 ? -1 : offset));
  const { items, position } = pageFrom(pointers.length, take, args);
  return {
    ...places.describe(offset, address),
    ...position,
    pointers: items,
    before: earlier && describePointer(survey, earlier, offset),
    notes: notesIfAny([
      earlier &&
        `Nothing is likely to point just here. "before" points ${offset - earlier.target} bytes earlier, where this data may start.`,
      pointers.length >= MOST_POINTERS && `It stopped at ${MOST_POINTERS} matches.`,
      (isOver || !analysed.isComplete) &&
        'The time ran out before all of the play was checked. Call again, or give a larger "timeBudget".',
    ]),
  };
}
