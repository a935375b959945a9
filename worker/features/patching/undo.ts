/** The ops of `romPatch` that go back and forth through the working copy's edits. */

import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { differences } from "../../engine/journal/differences.ts";
import { describeMaker, requireOwn } from "../../engine/storage/actor.ts";
import { type EditHistory, workingCopies } from "../../engine/storage/records.ts";
import { afterStep, NO_HISTORY } from "./edit-history.ts";
import { RomPlaces } from "./places.ts";
import { WorkingCopy } from "./working-copy.ts";

const SHOWN_PLACES = 8;
const PLACE_GAP = 8;

const WORDS = {
  undo: {
    none: 'There is no edit to undo. Op "revert" takes back changes that are older than the history.',
    whose: "The last edit",
    verb: "made",
  },
  redo: {
    none: 'There is nothing to redo. Only an "undo" with no edit after it can be.',
    whose: "That edit",
    verb: "undone",
  },
};

async function travel(context: MachineContext, way: keyof EditHistory, force: boolean | undefined) {
  const { timeline, session } = context;
  const copy = await WorkingCopy.open(timeline);
  const steps = ((await workingCopies.get(timeline.run.id))?.history ?? NO_HISTORY)[way];
  const step = steps.at(-1);
  const { none, whose, verb } = WORDS[way];
  if (!step) throw new CallError(none, 409);
  requireOwn(context, step.by, `${whose} (${step.label})`);
  if (step.by !== session && !force)
    throw new CallError(
      `${whose} (${step.label}) was ${verb} by ${describeMaker(step.by, session)}. To ${way} it anyway, give "force": true.`,
      409,
    );
  const { bytes, claims } = afterStep(copy.bytes, step);
  const places = new RomPlaces(copy);
  const changes = differences(copy.bytes, bytes, PLACE_GAP);
  const { undo: _, ...result } = await copy.replace(context, bytes, { label: step.label, claims, way });
  return {
    edit: step.label,
    places: changes
      .slice(0, SHOWN_PLACES)
      .map(({ offset, length }) => ({ ...places.describe(offset), length })),
    morePlaces: changes.length > SHOWN_PLACES ? changes.length - SHOWN_PLACES : undefined,
    size: bytes.length === copy.bytes.length ? undefined : bytes.length,
    left: steps.length - 1,
    next: steps.at(-2)?.label,
    ...result,
  };
}

export const undo = (context: MachineContext, { force }: { force?: boolean }) =>
  travel(context, "undo", force);
export const redo = (context: MachineContext, { force }: { force?: boolean }) =>
  travel(context, "redo", force);
