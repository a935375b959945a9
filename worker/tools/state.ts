import * as z from "zod";
import type { Answer } from "../base/calls/declare.ts";
import { base64Bytes, exactlyOne, overwrite, path } from "../base/calls/fields.ts";
import { pageOf, paging } from "../base/calls/paging.ts";
import { CallError } from "../base/errors.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { screenshot } from "../engine/calls/running.ts";
import { decodeState, encodeState, type SavedState } from "../engine/journal/state-file.ts";
import { captureState, checkSameGame, checkStateFits, NamedStates } from "../engine/saves/named-states.ts";
import { otherCurrentSave } from "../engine/saves/saves.ts";
import { requireOwn } from "../engine/storage/actor.ts";
import { resetOf } from "../engine/timeline/perform.ts";
import type { Timeline } from "../engine/timeline/timeline.ts";
import { screenHash } from "../formats/pictures/picture.ts";
import { pngOf } from "../formats/pictures/png.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";

const name = z.string().min(1).max(100);
const savedBy = z.string().optional().describe("Which machine's, among states of one name");
const source = { path: path.optional(), base64: base64Bytes.optional().describe("The file itself") };

const saveFiles = () => import("../engine/saves/save-file.ts");

function statesOf({ timeline, machine, session }: MachineContext): NamedStates {
  return new NamedStates(timeline.run.game, machine.name, session, timeline.run.isReplay);
}

/** For an op that uses the machine's own battery RAM, which a loaded state or a seek may have parted from the game's save. */
export async function unlessCurrentSave(timeline: Timeline): Promise<Answer> {
  const currentSave = await otherCurrentSave(timeline);
  if (currentSave === undefined) return {};
  return {
    currentSave,
    notes: ["This machine's battery RAM is not the game's current save. loadMedia starts from that."],
  };
}

function notesOnCapture({ timeline }: MachineContext): string[] | undefined {
  if (!timeline.journal.position.instruction && timeline.emulator.pending.length === 0) return undefined;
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

export const state: ConsoleTool = {
  name: "state",
  description: `States are kept with the game, through reloads and rebuilds.
- save, load, delete: by "name". After load the picture is the saved one; "frame" goes on counting and does not go back.
- list: this game's states, newest first.
- export: the named state, or the present moment, to "path" (without one, as base64).
- import: load a file from export, given as "path" or "base64", and keep it if "name" is given. A state of another game or core is refused.
- exportSram, importSram: the battery save, as other emulators keep it. Most games read it only at start-up, so import with "reset".`,
  example: { op: "save", name: "before-boss" },
  ops: {
    save: machineOp({ name }, async (context, args) => {
      const saved = captureState(context.timeline);
      const undo = await statesOf(context).write(context, args.name, saved, encodeState(saved));
      return { saved: args.name, undo, notes: notesOnCapture(context) };
    }),
    load: machineOp({ name, savedBy, screenshot }, async (context, args) => {
      const file = await statesOf(context).read(args);
      return { loaded: args.name, ...load(context, decodeState(file), file, args) };
    }),
    list: machineOp(paging, async (context, args) => {
      const all = (await statesOf(context).list()).map(
        ([{ name, frame, savedAt, savedBy, sha1 }, ...others]) => ({
          name,
          frame,
          savedAt: new Date(savedAt).toISOString(),
          savedBy,
          alsoSavedBy: others.length > 0 ? others.map((other) => other.savedBy) : undefined,
          otherRevision: sha1 === context.timeline.run.sha1 ? undefined : sha1,
        }),
      );
      const { items, position } = pageOf(all, args);
      return { ...position, states: items };
    }),
    delete: machineOp({ name, savedBy }, async (context, args) => {
      return { deleted: args.name, undo: await statesOf(context).delete(context, args) };
    }),
    export: machineOp(
      { name: name.optional(), savedBy, path: source.path, overwrite },
      async (context, args) => {
        const file =
          args.name === undefined
            ? encodeState(captureState(context.timeline))
            : await statesOf(context).read({ ...args, name: args.name });
        const notes = args.name === undefined ? notesOnCapture(context) : undefined;
        return { ...(await context.files.deliver(args.path, file)), notes };
      },
    ),
    import: machineOp({ ...source, name: name.optional(), screenshot }, async (context, args) => {
      const file = await context.files.receive(args);
      const imported = decodeState(file);
      await checkSameGame(imported, context.timeline.run);
      const answer = load(context, imported, file, args);
      const undo = args.name && (await statesOf(context).write(context, args.name, imported, file));
      return { imported: true, saved: args.name, undo, ...answer };
    }),
    exportSram: machineOp({ path: source.path, overwrite }, async ({ timeline, files }, args) => {
      const save = (await saveFiles()).exportedSave(timeline);
      if (save.length === 0)
        throw new CallError(
          'This cartridge has no battery RAM in use. To keep its progress, use op "export".',
        );
      return { ...(await files.deliver(args.path, save)), ...(await unlessCurrentSave(timeline)) };
    }),
    importSram: machineOp({ ...source, reset: z.boolean().default(false) }, async (context, args) => {
      const { machine, timeline, files } = context;
      const { emulator } = timeline;
      requireOwn(context, machine.owner, `The battery save of machine ${machine.name}`);
      exactlyOne(args, ["path", "base64"]);
      const file = args.base64 ? { name: "base64", bytes: args.base64 } : await files.read(args.path ?? "");
      const save = await (await saveFiles()).readSaveFile(emulator, file);
      const notes = [...save.notes, ...timeline.loadFile("battery", save.bytes)];
      timeline.saveWrites.imported();
      if (args.reset) timeline.apply(resetOf(emulator, true));
      else if (timeline.frame > 0)
        notes.push(
          'The running game has not read this save, and may write over it. Reset first: host op "reset".',
        );
      return { imported: true, size: file.bytes.length, reset: args.reset || undefined, notes };
    }),
  },
};
