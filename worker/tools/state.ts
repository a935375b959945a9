import * as z from "zod";
import type { Answer } from "../calls/declare.ts";
import { CallError } from "../calls/errors.ts";
import { base64Bytes, overwrite, path } from "../calls/fields.ts";
import { pageOf, paging } from "../calls/paging.ts";
import { captureState, checkStateFits, NamedStates } from "../library/named-states.ts";
import { limits } from "../protocol/limits.ts";
import { decodeState, encodeState, type SavedState } from "../timeline/state-file.ts";
import { screenHash } from "../video/picture.ts";
import { pngOf } from "../video/png.ts";
import { type ConsoleTool, type MachineContext, machineOp } from "./ops.ts";
import { screenshot } from "./running.ts";

const name = z.string().min(1).max(100).describe("The state's name");
const source = { path: path.optional(), base64: base64Bytes.optional().describe("The file itself") };

function statesOf({ timeline, machine }: MachineContext): NamedStates {
  return new NamedStates(timeline.run.game, machine.name);
}

function notesOnCapture({ timeline }: MachineContext): string[] | undefined {
  if (!timeline.journal.position.instruction && timeline.emulator.pending.length === 0) return undefined;
  return [
    `The state holds the start of frame ${timeline.frame}, without what was run or written inside it. timeline op "mark" keeps the very instruction.`,
  ];
}

async function load(
  { timeline }: MachineContext,
  state: SavedState,
  file: Uint8Array,
  args: { screenshot: boolean },
): Promise<Answer> {
  const notes = await checkStateFits(state, timeline.run);
  timeline.loadFile("state", file);
  const picture = timeline.picture();
  return {
    savedAtFrame: state.origin.frame,
    screenHash: screenHash(picture),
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
- exportSram, importSram: the battery save, as other emulators keep it. Most games read it at start-up, so reset after importing.`,
  example: { op: "save", name: "before-boss" },
  ops: {
    save: machineOp({ name }, async (context, args) => {
      const saved = captureState(context.timeline);
      await statesOf(context).write(context.batch, args.name, saved, encodeState(saved));
      return { saved: args.name, notes: notesOnCapture(context) };
    }),
    load: machineOp({ name, screenshot }, async (context, args) => {
      const file = await statesOf(context).read(args.name);
      return { loaded: args.name, ...(await load(context, decodeState(file), file, args)) };
    }),
    list: machineOp(paging, async (context, args) => {
      const all = (await statesOf(context).list()).map(({ name, frame, savedAt, savedBy, sha1 }) => ({
        name,
        frame,
        savedAt: new Date(savedAt).toISOString(),
        savedBy,
        otherRevision: sha1 === context.timeline.run.sha1 ? undefined : sha1,
      }));
      const { items, position } = pageOf(all, args);
      return { ...position, states: items };
    }),
    delete: machineOp({ name }, async (context, args) => {
      await statesOf(context).delete(context.batch, args.name);
      return { deleted: args.name };
    }),
    export: machineOp({ name: name.optional(), path: source.path, overwrite }, async (context, args) => {
      const file =
        args.name === undefined
          ? encodeState(captureState(context.timeline))
          : await statesOf(context).read(args.name);
      const notes = args.name === undefined ? notesOnCapture(context) : undefined;
      return { ...(await context.files.deliver(args.path, file)), notes };
    }),
    import: machineOp({ ...source, name: name.optional(), screenshot }, async (context, args) => {
      const file = await context.files.receive(args);
      const imported = decodeState(file);
      const answer = await load(context, imported, file, args);
      if (args.name !== undefined) await statesOf(context).write(context.batch, args.name, imported, file);
      return { imported: true, saved: args.name, ...answer };
    }),
    exportSram: machineOp({ path: source.path, overwrite }, ({ timeline, files }, args) => {
      const save = timeline.emulator.readBattery();
      if (save.length === 0)
        throw new CallError(
          'This cartridge has no battery RAM in use. To keep its progress, use op "export".',
        );
      return files.deliver(args.path, save);
    }),
    importSram: machineOp(source, async ({ timeline, files }, args) => {
      const save = await files.receive(args);
      if (save.length === 0 || save.length > limits.batteryBytes) {
        throw new CallError(`A file of ${save.length} bytes is not a battery save, so nothing was imported.`);
      }
      return { imported: true, size: save.length, notes: timeline.loadFile("battery", save) };
    }),
  },
};
