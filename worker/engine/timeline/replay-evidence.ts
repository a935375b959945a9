/** Gathers all that a run recorded of how it played: thumbnails, samples, battery saves and other pictures. */
import { equalBytes } from "../../base/bytes.ts";
import { saveDataOf } from "../../platforms/contract/battery.ts";
import { isWithin, type Journal, type Position } from "../journal/journal.ts";
import { plays, type ReplayCheck, type Sample, saveFiles, saves } from "../storage/records.ts";
import { lineOf } from "../storage/runs.ts";
import { mismatchOf, sampleOfPng } from "./samples.ts";
import type { Timeline } from "./timeline.ts";

export interface Evidence {
  position: Position;
  /**
   * What a mismatch shows. It is `proof` that the replay differs, or only a `doubt`, since a mark's picture may be of an
   * earlier build. The picture of a resume point lags behind play, so its mismatch shows `nothing`.
   */
  weight: "proof" | "doubt" | "nothing";
  /** Compares the machine, which must stand at `position`. */
  mismatch(): ReturnType<typeof mismatchOf> | "save" | "unreadable";
}

/** A save names its frame but not its branch, nor whether it came before or after that frame's pokes and loads. */
function onlyPositionAt(journal: Journal, frame: number): Position | undefined {
  const [branch, ...others] = journal.head.branches.flatMap(({ start, end }, at) =>
    start.frame <= frame && frame <= end.frame ? [at] : [],
  );
  if (branch === undefined || others.length > 0) return undefined;
  const isPlain = journal.eventsOf(branch).every((event) => event.frame !== frame || event.kind === "input");
  return isPlain ? journal.positionAt(branch, frame) : undefined;
}

async function savesAlong({ run, journal, emulator }: Timeline): Promise<Evidence[]> {
  const found: Evidence[] = [];
  for (const { id, line, sha1, source, frame } of await saves.values(run.game)) {
    if (line !== lineOf(run) || sha1 !== run.sha1 || source !== "game" || frame === undefined) continue;
    const position = onlyPositionAt(journal, frame);
    const file = position && (await saveFiles.get(run.game, id));
    if (!position || !file) continue;
    const isSame = () => equalBytes(saveDataOf(emulator.platform, file.bytes), emulator.saveData());
    found.push({ position, weight: "proof", mismatch: () => (isSame() ? undefined : "save") });
  }
  return found;
}

/** Leaves out what has been recorded since the check began, which this version would only compare with itself. */
export async function evidenceOf(timeline: Timeline, check: ReplayCheck): Promise<Evidence[]> {
  const { run, thumbnails, marks, emulator } = timeline;
  const pictured = (
    weight: Evidence["weight"],
    position: Position,
    read: () => Sample | undefined,
  ): Evidence => ({
    position,
    weight,
    mismatch() {
      const sample = read();
      return sample ? mismatchOf(sample, timeline.picture(), emulator.bus) : "unreadable";
    },
  });
  const fromPng = (weight: Evidence["weight"], position: Position, png: Uint8Array, ram?: string) =>
    pictured(weight, position, () => sampleOfPng({ position, png, ram }));
  const resumePoints = (await plays.values(run.game)).filter((play) => play.run === run.id);
  // An imported mark has the picture of its run file, and not its own.
  const ownMarks = marks.all.filter(({ by, serial }) => by !== "import" && serial <= check.markSerial);
  return [
    ...thumbnails.all.map(({ position, png, ram }) => fromPng("proof", position, png, ram)),
    ...(run.samples ?? []).map((sample) =>
      pictured(sample.isOfMark ? "doubt" : "proof", sample.position, () => sample),
    ),
    ...(await savesAlong(timeline)),
    ...ownMarks.map(({ position, picture }) => fromPng("doubt", position, picture)),
    ...resumePoints
      .filter(({ at }) => at <= check.startedAt)
      .map(({ picture }) => fromPng("nothing", check.leftAt, picture)),
  ].filter(({ position }) => !position.instruction && isWithin({ ...check, position }, position));
}
