import type { Batch } from "../../engine/storage/database.ts";
import type { Found } from "../../engine/storage/games.ts";
import { marks, type Run, runs } from "../../engine/storage/records.ts";
import { newRun } from "../../engine/storage/runs.ts";
import { JournalStore } from "../../engine/timeline/journal-store.ts";
import type { Recording } from "../../engine/timeline/recording.ts";
import { blankPicture } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";

/** Stores a recording as a new run at power-on. It is a scratch run, so its battery save never replaces the game's. */
export function storeRecording(
  batch: Batch,
  recording: Recording,
  { game, revision, recordedOn }: Found & Pick<Run, "recordedOn">,
  by: string,
): { run: Run; notes: string[] } {
  const { coreVersion, battery, clock } = recording;
  const run = {
    ...newRun({ game, revision }, by, { bytes: battery, clock }, recording.coreOptions),
    isScratch: true,
    isReplay: true,
    recordedOn,
  };
  runs.put(batch, [run.id], run);
  JournalStore.store(batch, run.id, recording);
  const picture = recording.picture ?? encodePng(blankPicture(1, 1));
  for (const [at, mark] of recording.marks.entries())
    marks.put(batch, [run.id, mark.name], { ...mark, serial: at + 1, by: "import", picture });
  const notes = [
    coreVersion !== "" &&
      coreVersion !== run.coreVersion &&
      `It was recorded on core version ${coreVersion}, and may drift on ${run.coreVersion}.`,
  ];
  return { run, notes: notes.filter((note) => note !== false) };
}
