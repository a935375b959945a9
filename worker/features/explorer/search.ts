/**
 * Go-Explore in rounds. Every choice is made here, from one seeded stream, and the trials of a round are
 * merged in order, so the outcome does not depend on which Worker ran what, or when.
 */
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { CaveatLog, type Dated } from "../../engine/emulator/caveat-log.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import { Archive } from "./archive.ts";
import type { Check } from "./checks.ts";
import { LEG_FRAMES } from "./drive.ts";
import type { Cause, Findings } from "./findings.ts";
import { Hangs, silentFor } from "./hangs.ts";
import { type Input, joinInputs, randomInput } from "./input.ts";
import { Novelty } from "./novelty.ts";
import { Random } from "./random.ts";
import type { Briefing, Leg, Route, TrialReport } from "./scout.ts";
import { Screens } from "./screens.ts";
import type { Team } from "./team.ts";
import { inputAlong, type StartingPoint } from "./trail.ts";

const TRIALS_PER_ROUND = 8;
const TRIAL_FRAMES = 4 * LEG_FRAMES;
/** How often a lane plays on from its last trial rather than return to the archive. */
const PLAYS_ON = 1 / 3;

export interface Plan {
  frames: number;
  seed: number;
  checks: Check[];
  /** In frames. */
  patience: number;
}

export type Ending = "goal" | "maxFindings" | "coreHung";

export class Search {
  framesRun = 0;
  readonly archive = new Archive();
  readonly screens = new Screens();
  readonly hangs: Hangs;
  readonly novelty = new Novelty();
  /** Each with the input from the start that leads to it. The game goes on past them, and so does the search. */
  readonly caveats: { caveat: Dated; input: Input }[] = [];
  readonly #caveatLog = new CaveatLog();
  readonly #random: Random;
  readonly #start: StartingPoint;
  /** Where each trial of the last round ended. */
  readonly #lanes: (StartingPoint | undefined)[] = [];

  constructor(
    private readonly team: Team,
    private readonly findings: Findings,
    private readonly briefing: Briefing,
    private readonly plan: Plan,
    snapshot: Snapshot,
  ) {
    this.#random = new Random(plan.seed);
    this.#start = {
      snapshot,
      trail: { before: undefined, input: new Uint32Array(), frames: 0, unpolled: 0, still: 0 },
    };
    this.hangs = new Hangs(team, findings, plan.patience);
  }

  /** Undefined when the budget is spent. */
  async run(): Promise<Ending | undefined> {
    const { findings, plan } = this;
    const has = (kind: Cause["kind"]) => findings.all.some(({ cause }) => cause.kind === kind);
    while (this.framesRun < plan.frames) {
      await this.#round();
      if (has("goal") && plan.checks.length === 1) return "goal";
      // Each repeat would cost the watchdog's whole wait.
      if (has("coreHung")) return "coreHung";
      if (findings.isFull) return "maxFindings";
    }
    return undefined;
  }

  async #round(): Promise<void> {
    const checks = this.plan.checks.filter((check) => !this.findings.has(check));
    const left = this.plan.frames - this.framesRun;
    const trials = Array.from(
      { length: Math.min(TRIALS_PER_ROUND, Math.ceil(left / TRIAL_FRAMES)) },
      (_, lane) => {
        const place = this.#startOf(lane);
        const frames = Math.min(TRIAL_FRAMES, left - lane * TRIAL_FRAMES);
        const isWaiting = place.trail.still > 0 || !this.hangs.takesInput;
        const input = randomInput(this.briefing.pad, frames, isWaiting, this.#random);
        return { place, route: { from: place.snapshot, depth: place.trail.frames, input, checks } };
      },
    );
    const reports = await this.team.run<TrialReport>(
      trials.map((trial) => (scout) => scout.trial(trial.route)),
    );
    for (const { route } of trials) this.framesRun += route.input.length;
    for (const [lane, { place, route }] of trials.entries()) {
      const report = reports[lane] as TrialReport | WorkerLost;
      if (report instanceof WorkerLost) return this.#locateHungCore(place, route, report);
      this.#lanes[lane] = await this.#merge(place, route, report);
    }
    this.archive.trim();
  }

  /** The first lane never returns, which takes it through long waits. Nor does one whose game is silent. */
  #startOf(lane: number): StartingPoint {
    const last = this.#lanes[lane];
    const playsOn =
      last && (lane === 0 || silentFor(last.trail) >= LEG_FRAMES || this.#random.chance(PLAYS_ON));
    return (playsOn ? last : this.archive.choose(this.#random)) ?? this.#start;
  }

  /** Returns where the trial ended, if the game can go on from there. */
  async #merge(
    from: StartingPoint,
    route: Route,
    { legs, hits, caveats, trap, crash }: TrialReport,
  ): Promise<StartingPoint | undefined> {
    const end = legs.reduce((place, leg) => this.#keep(place, leg), from);
    for (const [at, check] of route.checks.entries()) {
      if (hits[at] !== undefined) await this.#report(check, from, route, hits[at]);
    }
    for (const caveat of caveats) {
      if (this.#caveatLog.add([caveat], 0).length === 0) continue;
      const input = joinInputs([inputAlong(from.trail), route.input.subarray(0, caveat.frame)]);
      this.caveats.push({ caveat, input });
    }
    const last = legs.at(-1);
    if (trap) await this.#report({ kind: "trap", message: trap.message }, from, route, trap.frames + 1);
    else if (crash) await this.#report({ kind: "fault", fault: crash.fault }, from, route, crash.frames);
    else if (last) await this.hangs.judge(end, last, this.framesRun);
    return trap || crash || end.trail.isDeadEnd ? undefined : end;
  }

  #keep({ trail: before }: StartingPoint, leg: Leg): StartingPoint {
    const { input, unpolled, snapshot } = leg;
    const trail = {
      before,
      input,
      frames: before.frames + input.length,
      unpolled: unpolled + (unpolled === input.length ? before.unpolled : 0),
      still: leg.isStill ? before.still + input.length : 0,
    };
    const place = { trail, snapshot };
    this.hangs.see(trail, leg);
    const screen = this.screens.add(leg.look, leg.picture, this.briefing.startFrame + trail.frames);
    const { novelty } = this;
    const inCode = novelty.inCode(leg.code);
    const cells =
      leg.cell.length > 0
        ? [novelty.named("given", leg.cell)]
        : [
            ...novelty.inRam(leg.ram),
            ...inCode,
            ...(screen === undefined ? [] : [novelty.named("screen", [screen])]),
          ];
    for (const cell of cells) this.archive.add(cell, place);
    return place;
  }

  async #report(cause: Cause, { trail }: StartingPoint, { input }: Route, frames: number): Promise<void> {
    if (this.findings.has(cause)) return;
    await this.findings.add(
      cause,
      joinInputs([inputAlong(trail), input.subarray(0, frames)]),
      this.framesRun,
    );
  }

  /** A Worker that hangs tells nothing, so the trial is run again a frame at a time. */
  async #locateHungCore(place: StartingPoint, route: Route, lost: WorkerLost): Promise<void> {
    let { from } = route;
    for (let at = 0; at < route.input.length; at++) {
      const step = { from, depth: route.depth + at, input: route.input.slice(at, at + 1), checks: [] };
      const [report] = await this.team.run([(scout) => scout.trial(step)], { mustFinish: true });
      if (report instanceof WorkerLost)
        return this.#report({ kind: "coreHung", message: `it ${report.reason}` }, place, route, at + 1);
      from = report?.legs[0]?.snapshot ?? from;
    }
    throw lost;
  }
}
