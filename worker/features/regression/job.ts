/** The Worker's side of `check` and `diverge`. The tab asks for one slice of frames at a time. */

import { quote } from "../../base/errors.ts";
import type { CoreLoader } from "../../cores/libretro/runtime.ts";
import { CoreTrapped } from "../../engine/emulator/playhead.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";
import { CheatList } from "../cheats/cheat-list.ts";
import { Checker } from "./checker.ts";
import { type Comparison, Divergence } from "./divergence.ts";
import type { FailureLog, Report } from "./failure-log.ts";
import type { Scenario } from "./format.ts";
import { symbolsOf } from "./names.ts";
import { upgrade } from "./older-formats.ts";
import { within } from "./parse.ts";
import { type Companions, type FrameRequests, playScenario } from "./play-scenario.ts";
import { type Build, Playback } from "./playback.ts";

const SLICE_MS = 100;

export interface JobRequest {
  scenario: Scenario;
  companions: Companions;
  build: Build;
  /** Only `diverge` has a second build to compare with. */
  against?: Comparison & { build: Build };
}

interface Started {
  playback: Playback;
  checker: Checker;
  frames: FrameRequests;
  divergence: Divergence | undefined;
  failures: FailureLog;
}

export class RegressionJob {
  #started!: Started;
  #isOver = false;
  #wasPolled = false;

  constructor(private readonly loadCore: CoreLoader) {}

  async start({ scenario, companions, build, against }: JobRequest): Promise<void> {
    const boot = async (booted: Build) =>
      Playback.boot(this.loadCore, booted, await symbolsOf(scenario, booted));
    const playback = await boot(build);
    const { steps, invariants, vacuous } = upgrade(scenario, playback);
    const checker = new Checker(playback, invariants);
    for (const failure of against ? [] : vacuous) checker.failures.add(failure);
    if ((scenario.format ?? 1) > 1 && !scenario.allowFaults && !against)
      playback.onCrash = (message) =>
        checker.fail({
          kind: "crash",
          message: `${message} To accept that, give the file "allowFaults": true.`,
        });
    const frames = playScenario(playback, checker, steps, companions, await CheatList.on(playback));
    const divergence = against && new Divergence(playback, await boot(against.build), against);
    this.#started = { playback, checker, frames, divergence, failures: (divergence ?? checker).failures };
  }

  /** Plays one slice of time, and does not go past `lastFrame`. */
  advance(lastFrame: number): { frame: number; isOver: boolean } {
    const { playback, checker, frames, divergence, failures } = this.#started;
    const playFrame = () => {
      const { done = false } = frames.next(this.#wasPolled);
      if (!done) {
        this.#wasPolled = playback.step();
        checker.checkInvariants();
      }
      this.#isOver = divergence?.keepUp(checker.step) === false || done;
      return this.#wasPolled;
    };
    const step = () => within(() => `Step ${checker.step}, at frame ${playback.frame}`, playFrame);
    const deadline = performance.now() + SLICE_MS;
    try {
      new Stepper({ step }).runAtOnce(
        this.#isOver ? 0 : lastFrame - playback.frame,
        () => this.#isOver || performance.now() >= deadline,
      );
    } catch (error) {
      if (!(error instanceof CoreTrapped)) throw error;
      const which = error.playhead === playback ? "On the first build, " : "On the other build, ";
      const message = `${divergence ? which : ""}${playback.emulator.platform.core.libraryName} crashed (${error.message}).`;
      failures.add({ kind: "crash", frame: error.playhead.frame + 1, step: checker.step, message });
      this.#isOver = true;
    }
    return { frame: playback.frame, isOver: this.#isOver };
  }

  report(): Report {
    const { playback, checker, divergence, failures } = this.#started;
    const notes = [
      ...playback.symbols.notes,
      ...checker.unchecked.map(({ holds }) => `The run ended before the invariant ${quote(holds)} began.`),
      ...(divergence
        ? checker.failures.all.map(({ message }) => `The first build stopped early. ${message}`)
        : []),
    ];
    return failures.report(notes);
  }
}
