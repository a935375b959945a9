/** Saves, loads and lists a game's named states, and moves them in and out as files. */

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

function putOnMachine(
  { timeline }: MachineContext,
  state: SavedState,
  file: Uint8Array,
  screenshot: boolean,
) {
  const notes = checkStateFits(state, timeline);
  timeline.loadFile("state", file);
  const picture = timeline.picture();
  return {
    savedAtFrame: state.origin.frame,
    screenHash: screenHash(picture),
    // A state holds no buttons, so those that are set go on playing.
    held: timeline.held.flat().length > 0 ? timeline.held : undefined,
    notes,
    images: screenshot ? [pngOf(picture)] : [],
  };
}

export async function save(context: MachineContext, args: { name: string }) {
  const saved = captureState(context.timeline);
  const undo = await statesOf(context).write(context, args.name, saved, encodeState(saved));
  return { saved: args.name, undo, notes: notesOnCapture(context) };
}

export async function load(context: MachineContext, args: StateName & { screenshot: boolean }) {
  const file = await statesOf(context).read(args);
  return { loaded: args.name, ...putOnMachine(context, decodeState(file), file, args.screenshot) };
}

export async function list(context: MachineContext, args: PageRequest) {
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

export async function remove(context: MachineContext, args: StateName) {
  return { deleted: args.name, undo: await statesOf(context).delete(context, args) };
}

export async function exportFile(context: MachineContext, args: Partial<StateName> & { path?: string }) {
  const { files, timeline } = context;
  const { name, savedBy, path } = args;
  if (name !== undefined) return files.deliver(path, await statesOf(context).read({ name, savedBy }));
  const present = encodeState(captureState(timeline));
  return { ...(await files.deliver(path, present)), notes: notesOnCapture(context) };
}

export async function importFile(
  context: MachineContext,
  args: FileInput & { name?: string; screenshot: boolean },
) {
  const file = await context.files.receive(args);
  const imported = decodeState(file);
  await checkSameGame(imported, context.timeline.run);
  const answer = putOnMachine(context, imported, file, args.screenshot);
  const undo = args.name && (await statesOf(context).write(context, args.name, imported, file));
  return { imported: true, saved: args.name, undo, ...answer };
}
