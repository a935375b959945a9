/** Moves a cartridge's battery save in and out, in the form that other emulators use. */

import type { FileInput } from "../../base/calls/files.ts";
import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { resetOf } from "../../engine/emulator/perform.ts";
import { otherCurrentSave } from "../../engine/saves/saves.ts";
import { requireOwn } from "../../engine/storage/actor.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";

const saveFiles = () => import("../../engine/saves/save-file.ts");

/** Warns if the machine's battery RAM differs from the game's current save, as it can after a loaded state or a seek. */
export async function warnOfOtherSave(timeline: Timeline) {
  const currentSave = await otherCurrentSave(timeline);
  if (currentSave === undefined) return {};
  return {
    currentSave,
    notes: ["This machine's battery RAM is not the game's current save. loadMedia starts from that."],
  };
}

export async function exportBatterySave({ timeline, files }: MachineContext, args: { path?: string }) {
  const save = (await saveFiles()).exportedSave(timeline);
  if (save.length === 0)
    throw new CallError('This cartridge has no battery RAM in use. To keep its progress, use op "export".');
  return { ...(await files.deliver(args.path, save)), ...(await warnOfOtherSave(timeline)) };
}

export async function importBatterySave(context: MachineContext, args: FileInput & { reset: boolean }) {
  const { machine, timeline, files } = context;
  const { emulator } = timeline;
  requireOwn(context, machine.owner, `The battery save of machine ${machine.name}`);
  const file = await files.receiveNamed(args, "base64");
  const save = await (await saveFiles()).readSaveFile(emulator, file);
  const notes = [...save.notes, ...timeline.loadFile("battery", save.bytes)];
  timeline.saveWrites.imported();
  if (args.reset) timeline.apply(resetOf(emulator, true));
  else if (timeline.frame > 0)
    notes.push(
      'The running game has not read this save, and may write over it. Reset first: host op "reset".',
    );
  return { imported: true, size: file.bytes.length, reset: args.reset || undefined, notes };
}
