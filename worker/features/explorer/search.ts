/**
 * Runs Go-Explore in rounds of trials. Every choice is made here, from one seeded stream, and a round's trials are
 * merged in order. So the outcome does not depend on which Worker ran what, or when.
 */
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { CaveatLog, type LoggedCaveat } from "../../engine/emulator/caveat-log.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import { Archive } from "./archive.ts";
import type { Check } from "./checks.ts";
import { HangDetector, stalledFor } from "./hang-detector.ts";
import { type Input, joinInputs, randomInput } from "./input.ts";
import type { RolloutRequest, SearchSetup, Segment, TrialReport } from "./job.ts";
import type { JobPool } from "./job-pool.ts";
import { Novelty } from "./novelty.ts";
import { Random } from "./random.ts";
import { SEGMENT_FRAMES } from "./rollout.ts";
import { Screens } from "./screens.ts";
import { inputAlong, type StartingPoint } from "./trajectory.ts";
import type { Cause, Triage } from "./triage.ts";

const TRIALS_PER_ROUND = 8;
const TRIAL_FRAMES = 4 * SEGMENT_FRAMES;
/**
 * A lane is one of a round's trials. This is how often it plays on from its last end and does not go back to the
 * archive.
 */
const PLAYS_ON = 1 / 3;

export interface SearchPlan {
  frames: number;
  seed: number;
  checks: Check[];
  /** How many frames make a hang. */
  patience: number;
}

export type Ending = "goal" | "maxFindings" | "coreHung";

export class Search {
  framesRun = 0;
  readonly archive = new Archive();
  readonly screens = new Screens();
  readonly hangs: HangDetector;
  readonly novelty = new Novelty();
  /** Each caveat comes with the input that leads to it. The game goes on past one, and so does the search. */
  readonly caveats: { caveat: LoggedCaveat; input: Input }[] = [];
  readonly #caveatLog = new CaveatLog();
  readonly #random: Random;
  readonly #start: StartingPoint;
  /** Where each trial of the last round ended. */
  readonly #lanes: (StartingPoint | undefined)[] = [];

  constructor(
    private readonly pool: JobPool,
    private readonly triage: Triage,
    private readonly setup: SearchSetup,
    private readonly plan: SearchPlan,
    snapshot: Snapshot,
  ) {
    this.#random = new Random(plan.seed);
    this.#start = {
      snapshot,
      trajectory: { before: undefined, input: new Uint32Array(), frames: 0, unpolled: 0, still: 0 },
    };
    this.hangs = new HangDetector(triage, plan.patience);
  }

  /** Returns why it ended early, or undefined once the budget is spent. */
  async run(): Promise<Ending | undefined> {
    const { triage, plan } = this;
    const has = (kind: Cause["kind"]) => triage.findings.some(({ cause }) => cause.kind === kind);
    while (this.framesRun < plan.frames) {
      await this.#round();
      if (has("goal") && plan.checks.length === 1) return "goal";
      // Each repeat would cost the watchdog's whole wait.
      if (has("coreHung")) return "coreHung";
      if (triage.isFull) return "maxFindings";
    }
    return undefined;
  }

  async #round(): Promise<void> {
    const checks = this.plan.checks.filter((check) => !this.triage.has(check));
    const left = this.plan.frames - this.framesRun;
    const trials = Array.from(
      { length: Math.min(TRIALS_PER_ROUND, Math.ceil(left / TRIAL_FRAMES)) },
      (_, lane) => {
        const point = this.#startOf(lane);
        const frames = Math.min(TRIAL_FRAMES, left - lane * TRIAL_FRAMES);
        const isWaiting = point.trajectory.still > 0 || !this.hangs.takesInput;
        const input = randomInput(this.setup.pad, frames, isWaiting, this.#random);
        return { point, request: { from: point.snapshot, depth: point.trajectory.frames, input, checks } };
      },
    );
    const reports = await this.pool.run<TrialReport>(
      trials.map((trial) => (job) => job.trial(trial.request)),
    );
    for (const { request } of trials) this.framesRun += request.input.length;
    for (const [lane, { point, request }] of trials.entries()) {
      const report = reports[lane] as TrialReport | WorkerLost;
      if (report instanceof WorkerLost) return this.#locateHungCore(point, request, report);
      this.#lanes[lane] = await this.#merge(point, request, report);
    }
    this.archive.trim();
  }

  /** The first lane always plays on, which takes it through long waits. So does a lane whose game has stalled. */
  #startOf(lane: number): StartingPoint {
    const last = this.#lanes[lane];
    const playsOn =
      last && (lane === 0 || stalledFor(last.trajectory) >= SEGMENT_FRAMES || this.#random.chance(PLAYS_ON));
    return (playsOn ? last : this.archive.choose(this.#random)) ?? this.#start;
  }

  /** Returns where the trial ended, if the game can go on from there. */
  async #merge(
    from: StartingPoint,
    request: RolloutRequest,
    { segments, hits, caveats, trap, crash }: TrialReport,
  ): Promise<StartingPoint | undefined> {
    const end = segments.reduce((point, segment) => this.#keep(point, segment), from);
    for (const [at, check] of request.checks.entries()) {
      if (hits[at] !== undefined) await this.#report(check, from, request, hits[at]);
    }
    for (const caveat of caveats) {
      if (this.#caveatLog.add([caveat], 0).length === 0) continue;
      const input = joinInputs([inputAlong(from.trajectory), request.input.subarray(0, caveat.frame)]);
      this.caveats.push({ caveat, input });
    }
    const last = segments.at(-1);
    if (trap) await this.#report({ kind: "trap", message: trap.message }, from, request, trap.frames + 1);
    else if (crash) await this.#report({ kind: "fault", fault: crash.fault }, from, request, crash.frames);
    else if (last) await this.hangs.check(end, last, this.framesRun);
    return trap || crash || end.trajectory.isDeadEnd ? undefined : end;
  }

  #keep({ trajectory: before }: StartingPoint, segment: Segment): StartingPoint {
    const { input, unpolled, snapshot } = segment;
    const trajectory = {
      before,
      input,
      frames: before.frames + input.length,
      unpolled: unpolled + (unpolled === input.length ? before.unpolled : 0),
      still: segment.isStill ? before.still + input.length : 0,
    };
    const point = { trajectory, snapshot };
    this.hangs.see(trajectory, segment);
    const screen = this.screens.add(segment.grid, segment.picture, this.setup.startFrame + trajectory.frames);
    const { novelty } = this;
    const inCode = novelty.inCode(segment.code);
    const cells =
      segment.cell.length > 0
        ? [novelty.named("given", segment.cell)]
        : [
            ...novelty.inRam(segment.ram),
            ...inCode,
            ...(screen === undefined ? [] : [novelty.named("screen", [screen])]),
          ];
    for (const cell of cells) this.archive.add(cell, point);
    return point;
  }

  async #report(
    cause: Cause,
    { trajectory }: StartingPoint,
    { input }: RolloutRequest,
    frames: number,
  ): Promise<void> {
    if (this.triage.has(cause)) return;
    await this.triage.add(
      cause,
      joinInputs([inputAlong(trajectory), input.subarray(0, frames)]),
      this.framesRun,
    );
  }

  /** A Worker that hangs reports nothing, so the trial is run again one frame at a time. */
  async #locateHungCore(point: StartingPoint, request: RolloutRequest, lost: WorkerLost): Promise<void> {
    let { from } = request;
    for (let at = 0; at < request.input.length; at++) {
      const step = { from, depth: request.depth + at, input: request.input.slice(at, at + 1), checks: [] };
      const report = await this.pool.runOne((job) => job.trial(step), { mustFinish: true });
      if (report instanceof WorkerLost)
        return this.#report({ kind: "coreHung", message: `it ${report.reason}` }, point, request, at + 1);
      from = report.segments[0]?.snapshot ?? from;
    }
    throw lost;
  }
}
