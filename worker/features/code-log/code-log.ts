/** Brings the code/data log up to date. Ordinary play runs with no probes, so the log learns of it by replay. */

import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import type { Interruption } from "../../engine/emulator/stepper.ts";
import { EMPTY_HEAD, type Point } from "../../engine/journal/journal.ts";
import { addToLog } from "../../engine/storage/code-logs.ts";
import { Batch } from "../../engine/storage/database.ts";
import { heads, loggedPlay, type Run } from "../../engine/storage/records.ts";
import { runsOf } from "../../engine/storage/runs.ts";
import { Timeline } from "../../engine/timeline/timeline.ts";
import type { CodeLog } from "../../formats/code-log/code-log.ts";
import { unseenReads } from "./rom-chips.ts";
import { relativesOf, romOfRevision, storedLogOf } from "./stored-log.ts";
import { framesIn, RunLogger, SharedStepper, type Stretch, unseenStretches } from "./unseen-play.ts";

/** The rest of a call's usual budget is left for what the caller does with the log. */
const SHARE_OF_BUDGET = 0.6;

export interface UpdatedLog {
  log: Required<CodeLog>;
  /** False if the time ran out, or the person took the controls. The next call goes on from there. */
  isComplete: boolean;
  framesLeft: number;
  stopped: Interruption | undefined;
  /** The reads of this ROM that cannot be seen, a sentence each. */
  blindSpots: string[];
}

interface UnseenRun {
  run: Run;
  stretches: Stretch[];
  /** The ends of its branches in storage. What lies past them can still be taken back. */
  committed: Point[];
}

/** The machine's own run comes first, and then the newest of the closest relative. */
async function unseenRuns(timeline: Timeline): Promise<UnseenRun[]> {
  const own = timeline.run;
  const [relatives, all] = await Promise.all([relativesOf(own), runsOf(own.game)]);
  const others = all
    .filter(({ id, sha1, core }) => id !== own.id && core === own.core && relatives.includes(sha1))
    .sort((a, b) => relatives.indexOf(a.sha1) - relatives.indexOf(b.sha1) || b.startedAt - a.startedAt);
  const found = await Promise.all(
    [own, ...others].map(async (run) => {
      const [stored = EMPTY_HEAD, seen] = await Promise.all([heads.get(run.id), loggedPlay.get(run.id)]);
      const stretches = unseenStretches(run === own ? timeline.journal.head : stored, seen?.ends ?? []);
      return { run, stretches, committed: stored.branches.map(({ end }) => end) };
    }),
  );
  return found.filter(({ stretches }) => stretches.length > 0);
}

/** Stores what it learns at once, so that a call that then fails or is cancelled does not lose it. */
async function takeIn(timeline: Timeline, unseen: UnseenRun, stepper: SharedStepper): Promise<void> {
  const { run, stretches, committed } = unseen;
  const { journal } = timeline;
  const logger = await RunLogger.open(timeline, stepper);
  try {
    for (const stretch of stretches) await logger.replay(stretch);
  } finally {
    const ends = journal.head.branches.map(({ start }) => start);
    for (const { from, end } of stretches) {
      const frame = Math.min(from, committed[end.branch]?.frame ?? 0);
      if (frame > 0) ends[end.branch] = { frame, index: journal.positionAt(end.branch, frame).index };
    }
    await Batch.of((batch) => {
      addToLog(batch, [run.game, run.sha1, "played"], logger.finish());
      loggedPlay.update(batch, [run.id], ({ ends: before } = { ends: [] }) => ({
        ends: Array.from({ length: Math.max(before.length, committed.length) }, (_, branch) => {
          const [ours, theirs] = [ends[branch], before[branch]];
          return (ours && ours.frame > (theirs?.frame ?? -1) ? ours : theirs) as Point;
        }),
      }));
    });
  }
}

const cartridgeKey = ({ sha1, coreOptions }: Run) => JSON.stringify([sha1, coreOptions]);

/**
 * Replays every kept run of this revision and its relatives as far as the log has not seen it, and leaves the machine
 * where it is. The log fits `bytes`, which is the working copy by default.
 */
export async function codeLogOf(
  { timeline, control }: Pick<MachineContext, "timeline" | "control">,
  { bytes, timeBudget }: { bytes?: Uint8Array | undefined; timeBudget?: number | undefined } = {},
): Promise<UpdatedLog> {
  const { emulator, journal } = timeline;
  const unseen = await unseenRuns(timeline);
  const framesLeft = () => framesIn(unseen.flatMap(({ stretches }) => stretches));
  const seconds = timeBudget ?? (limits.timeBudgetMs / 1000) * SHARE_OF_BUDGET;
  const total = Math.min(framesLeft(), limits.framesPerCall);
  const stepper = new SharedStepper(control, total, seconds);
  let spare: { key: string; emulator: Emulator } | undefined;
  const emulatorFor = async (run: Run) => {
    const key = cartridgeKey(run);
    if (key === cartridgeKey(timeline.run)) return emulator;
    if (spare?.key === key) return spare.emulator;
    const rom = await romOfRevision(timeline, run.sha1);
    spare = rom && { key, emulator: await emulator.bootAnother({ ...run, bytes: rom }) };
    return spare?.emulator;
  };
  const open = async (run: Run) => {
    const player = await emulatorFor(run);
    return player && Timeline.open(run, player, EMPTY_HEAD.position);
  };
  // A run that can no longer be opened must not keep the log from being complete.
  const skip = (error: unknown) => (error instanceof CallError ? undefined : Promise.reject(error));
  for (const one of unseen) {
    await timeline.temporarily(async () => {
      const opened = one.run === timeline.run ? timeline : await open(one.run).catch(skip);
      if (opened) await takeIn(opened, one, stepper);
      else one.stretches = [];
    });
    if (stepper.stopped) break;
  }
  if (unseen.length > 0) {
    if (journal.position.instruction) await emulator.debug.load();
    emulator.debug.show(journal.position);
  }
  return {
    log: await storedLogOf(timeline, bytes),
    isComplete: framesLeft() === 0,
    framesLeft: framesLeft(),
    stopped: framesLeft() === 0 ? undefined : stepper.stopped,
    blindSpots: await unseenReads(emulator),
  };
}
