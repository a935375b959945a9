import type { Batch } from "../../engine/storage/database.ts";
import type { Found } from "../../engine/storage/games.ts";
import { marks, type Run, runs, type Sample } from "../../engine/storage/records.ts";
import { newRun } from "../../engine/storage/runs.ts";
import { JournalStore } from "../../engine/timeline/journal-store.ts";
import type { Recording } from "../../engine/timeline/recording.ts";
import { sampleOfPng } from "../../engine/timeline/samples.ts";
import { blankPicture } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";

/** A file from before samples has only the picture of where it stands, which is a mark's if it was exported at one. */
function samplesOfOlderFile({ picture, head: { position }, marks }: Recording): Sample[] {
  const isOfMark = marks.some((mark) => mark.position.frame === position.frame);
  const sample = picture && sampleOfPng({ position, png: picture });
  return sample ? [{ ...sample, isOfMark }] : [];
}

/** Stores a recording as a new run at power-on. It is a scratch run, so its battery save never replaces the game's. */
export function storeRecording(
  batch: Batch,
  recording: Recording,
  { game, revision, recordedOn }: Found & Pick<Run, "recordedOn">,
  by: string,
): Run {
  const { coreVersion, battery, clock } = recording;
  const run = {
    ...newRun({ game, revision }, by, { bytes: battery, clock }, recording.coreOptions),
    // A movie from another emulator has no version.
    ...(coreVersion !== "" && { coreVersion }),
    samples: recordedOn === undefined ? (recording.samples ?? samplesOfOlderFile(recording)) : undefined,
    isScratch: true,
    isReplay: true,
    recordedOn,
  };
  runs.put(batch, [run.id], run);
  JournalStore.store(batch, run.id, recording);
  const picture = recording.picture ?? encodePng(blankPicture(1, 1));
  for (const [at, mark] of recording.marks.entries())
    marks.put(batch, [run.id, mark.name], { ...mark, serial: at + 1, by: "import", picture });
  return run;
}
