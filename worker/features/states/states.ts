/** Saves, loads and lists a game's named states, and moves them in and out as files. */

import type { Answer } from "../../base/calls/declare.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { type PageRequest, pageAs } from "../../base/calls/paging.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { decodeState, encodeState, type SavedState } from "../../engine/journal/state-file.ts";
import { captureState, checkSameGame, checkStateFits, NamedStates } from "../../engine/saves/named-states.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { pngOf } from "../../formats/pictures/png.ts";

interface StateName {
  name: string;
  savedBy?: string;
}

function statesOf({ timeline, machine, session }: MachineContext): NamedStates {
  return new NamedStates(timeline.run.game, machine.name, session, timeline.run.isReplay);
}

function notesOnCapture({ timeline }: MachineContext): string[] | undefined {
  if (!timeline.journal.position.instruction && timeline.emulator.debug.pending.length === 0)
    return undefined;
  return [
    `The state holds the start of frame ${timeline.frame}, without what was run or written inside it. timeline op "mark" keeps the very instruction.`,
  ];
}

function load(
  { timeline }: MachineContext,
  state: SavedState,
  file: Uint8Array,
  args: { screenshot: boolean },
): Answer {
  const notes = checkStateFits(state, timeline);
  timeline.loadFile("state", file);
  const picture = timeline.picture();
  return {
    savedAtFrame: state.origin.frame,
    screenHash: screenHash(picture),
    // A state holds no buttons, so those that are set go on playing.
    held: timeline.held.flat().length > 0 ? timeline.held : undefined,
    notes,
    images: args.screenshot ? [pngOf(picture)] : [],
  };
}

export async function saveState(context: MachineContext, args: { name: string }): Promise<Answer> {
  const saved = captureState(context.timeline);
  const undo = await statesOf(context).write(context, args.name, saved, encodeState(saved));
  return { saved: args.name, undo, notes: notesOnCapture(context) };
}

export async function loadState(
  context: MachineContext,
  args: StateName & { screenshot: boolean },
): Promise<Answer> {
  const file = await statesOf(context).read(args);
  return { loaded: args.name, ...load(context, decodeState(file), file, args) };
}

export async function listStates(context: MachineContext, args: PageRequest): Promise<Answer> {
  const all = (await statesOf(context).list()).map(
    ([{ name, frame, savedAt, savedBy, sha1, coreVersion }, ...others]) => ({
      name,
      frame,
      savedAt: new Date(savedAt).toISOString(),
      savedBy,
      alsoSavedBy: others.length > 0 ? others.map((other) => other.savedBy) : undefined,
      otherRevision: sha1 === context.timeline.run.sha1 ? undefined : sha1,
      otherCoreVersion:
        coreVersion === context.timeline.emulator.platform.core.version ? undefined : coreVersion,
    }),
  );
  return pageAs("states", all, args);
}

export async function deleteState(context: MachineContext, args: StateName): Promise<Answer> {
  return { deleted: args.name, undo: await statesOf(context).delete(context, args) };
}

export async function exportState(
  context: MachineContext,
  args: Partial<StateName> & { path?: string },
): Promise<Answer> {
  const file =
    args.name === undefined
      ? encodeState(captureState(context.timeline))
      : await statesOf(context).read({ ...args, name: args.name });
  const notes = args.name === undefined ? notesOnCapture(context) : undefined;
  return { ...(await context.files.deliver(args.path, file)), notes };
}

export async function importState(
  context: MachineContext,
  args: FileInput & { name?: string; screenshot: boolean },
): Promise<Answer> {
  const file = await context.files.receive(args);
  const imported = decodeState(file);
  await checkSameGame(imported, context.timeline.run);
  const answer = load(context, imported, file, args);
  const undo = args.name && (await statesOf(context).write(context, args.name, imported, file));
  return { imported: true, saved: args.name, undo, ...answer };
}
