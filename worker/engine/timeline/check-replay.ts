/**
 * Replays a run on another version of its core, and compares it with what the run recorded. The way to where the run
 * was left comes first, and then the other branches. The check ends at the first difference. It is stored with the
 * journal, so it is made once for each version, and one that runs out of time can be taken up again.
 */
import { CallError, messageOf } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { type CallControl, Stepper } from "../emulator/stepper.ts";
import { EMPTY_HEAD, type Journal, type Position } from "../journal/journal.ts";
import { Batch } from "../storage/database.ts";
import { keyframes, type ReplayCheck, type Run } from "../storage/records.ts";
import { type Evidence, evidenceOf } from "./replay-evidence.ts";
import { hasGrown, versionsPlayedOn } from "./replay-verdict.ts";
import { type Replay, Timeline } from "./timeline.ts";

const POWER_ON = EMPTY_HEAD.position;
const DIFFERENCES = {
  ram: "its RAM differs",
  picture: "its picture differs",
  save: "its battery save differs",
};

function newCheck({ run, journal, store, marks, emulator }: Timeline, standsAt: Position): ReplayCheck {
  const { head } = journal;
  const earlier = store.replayCheck;
  const coreVersion = emulator.platform.core.version;
  const isEmpty = head.branches.every(({ end }) => end.frame + end.index === 0);
  return {
    coreVersion,
    playedOn: isEmpty ? coreVersion : versionsPlayedOn(run.coreVersion, earlier, head),
    startedAt: Date.now(),
    branches: head.branches,
    markSerial: marks.lastSerial,
    // An earlier version that could not get there must not cost the run its place.
    leftAt: earlier?.stopsShort && !hasGrown(earlier, head) ? earlier.leftAt : standsAt,
    matches: 0,
    lastMatch: POWER_ON,
  };
}

/** The order in which positions are visited. A branch comes after its parent. */
function orderOf(journal: Journal, leftAt: Position): (a: Position, b: Position) => number {
  const turn = (position: Position) => (journal.leadsTo(position, leftAt) ? -1 : position.branch);
  return (a, b) => turn(a) - turn(b) || a.frame - b.frame || a.index - b.index;
}

function weigh(check: ReplayCheck, { position, weight, mismatch }: Evidence): void {
  const found = mismatch();
  if (found === "unreadable") return;
  if (found === "drawing") check.drawnDifferentlyAt ??= position.frame;
  else if (found) {
    if (weight === "proof") check.difference = { position, what: DIFFERENCES[found] };
    if (weight === "doubt") check.doubtedAt ??= position.frame;
    return;
  }
  check.matches++;
  if (position.frame >= check.lastMatch.frame) check.lastMatch = position;
}

/** Goes on with a check. `hasTrapped` says that the core crashed, after which the timeline must not be used. */
async function compare(
  timeline: Timeline,
  before: ReplayCheck,
  control: CallControl,
  budgetSeconds: number | undefined,
): Promise<{ check: ReplayCheck; hasTrapped: boolean }> {
  const { journal } = timeline;
  const { leftAt, next } = before;
  const check: ReplayCheck = { ...before, next: undefined, stopsShort: false };
  const order = orderOf(journal, leftAt);
  const evidence = (await evidenceOf(timeline, check)).sort((a, b) => order(a.position, b.position));
  // The place itself is visited even with nothing to compare there, since the core may refuse a state on the way.
  const stops = [...evidence, { position: leftAt }].sort((a, b) => order(a.position, b.position));
  const total = check.branches.reduce((sum, { start, end }) => sum + end.frame - start.frame, 0);
  let replay: Replay;
  const source = { step: (ahead: number) => replay.step(ahead) };
  const stepper = new Stepper(source, control, Math.min(total, limits.framesPerCall), budgetSeconds);
  let hasTrapped = false;
  for (const stop of stops.filter(({ position }) => !next || order(position, next) >= 0)) {
    try {
      await timeline.replayTo(stop.position);
      replay = timeline.replayOn(stop.position, true);
      if ((await stepper.run(replay.frames)) === "done") replay.finish();
      else check.next = stop.position;
    } catch (error) {
      if (control.cancelled) throw error;
      hasTrapped = !(error instanceof CallError);
      const what = hasTrapped
        ? `the core crashes (${messageOf(error)})`
        : "the core refuses a state or a write";
      check.difference = { position: journal.position, what };
    }
    if (!check.next && !check.difference && "weight" in stop) weigh(check, stop);
    const end = check.difference?.position ?? check.next;
    if (!end) continue;
    const isPassed = ({ position, weight }: Evidence) =>
      weight === "proof" && order(position, stop.position) < 0 && journal.leadsTo(position, end);
    check.lastMatch = evidence.findLast(isPassed)?.position ?? POWER_ON;
    check.stopsShort = journal.leadsTo(stop.position, leftAt);
    break;
  }
  return { check, hasTrapped };
}

/** Past a difference the replay is no longer the run that was played, so the machine stays before it. */
function placeOf({ stopsShort, lastMatch, leftAt }: ReplayCheck): Position {
  return stopsShort ? lastMatch : leftAt;
}

/** Opens a run for the first time on this version of its core. `leftAt` is its stored position. */
export async function openAndCheck(
  run: Run,
  leftAt: Position,
  boot: () => Promise<Emulator>,
): Promise<Timeline> {
  // The keyframes are of another binary, and would only take up room.
  await Batch.of((batch) => keyframes.delete(batch, run.id));
  let timeline = await Timeline.open(run, await boot(), POWER_ON);
  let check = newCheck(timeline, leftAt);
  timeline.store.replayCheck = check;
  if (check.playedOn !== check.coreVersion) {
    const control = { arrivedAt: performance.now(), cancelled: false, yieldToPerson: false, onProgress() {} };
    const compared = await compare(timeline, check, control, limits.replayCheckMs / 1000);
    if (compared.hasTrapped) timeline = await Timeline.open(run, await boot(), POWER_ON);
    check = timeline.store.replayCheck = compared.check;
  }
  await timeline.seek(placeOf(check));
  // On a full disk the run still opens, and the next commit that fits stores the check.
  await Batch.of((batch) => timeline.save(batch)).catch(() => {});
  return timeline;
}

/** Takes up a check that ran out of time. A machine on which new frames have been played stays where it is. */
export async function continueCheck(
  timeline: Timeline,
  control: CallControl,
  budgetSeconds: number | undefined,
): Promise<void> {
  const { store, journal } = timeline;
  if (!store.replayCheck?.next) return;
  const { head } = journal;
  const { check, hasTrapped } = await compare(timeline, store.replayCheck, control, budgetSeconds);
  const staysPut = hasGrown(check, head);
  store.replayCheck = { ...check, stopsShort: check.stopsShort && !staysPut };
  if (hasTrapped) throw new Error("in the replay of this run");
  await timeline.seek(staysPut ? head.position : placeOf(check));
}
