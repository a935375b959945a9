/** Finds the play that the log has not taken in, and replays it. */

import { CallError } from "../../base/errors.ts";
import type { Stepper } from "../../engine/emulator/stepper.ts";
import type { Head, Point, Position } from "../../engine/journal/journal.ts";
import { type Findings, mergeFindings, NO_FINDINGS } from "../../engine/storage/code-logs.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { Debugger } from "../debugger/debugger.ts";
import { PlayRecorder } from "./play-recorder.ts";
import { storedLogOf } from "./stored-log.ts";

/** The frames of one branch from `from` to its end. */
export interface Stretch {
  from: number;
  end: Position;
}

export function unseenStretches({ branches }: Head, seen: Point[]): Stretch[] {
  return branches
    .map(({ start, end }, branch) => ({ from: seen[branch]?.frame ?? start.frame, end: { ...end, branch } }))
    .filter(({ from, end }) => from < end.frame);
}

export const framesIn = (stretches: Stretch[]): number =>
  stretches.reduce((sum, { from, end }) => sum + end.frame - from, 0);

/** Gives a stepper that runs `step`. All those of one call share its deadline. */
export type NewStepper = (step: (ahead: number) => boolean) => Stepper;

/** Replays stretches of one run. It moves the timeline, which the caller must put back. */
export class RunLogger {
  #findings = NO_FINDINGS;
  #recorder: PlayRecorder | undefined;

  static async open(timeline: Timeline, newStepper: NewStepper): Promise<RunLogger> {
    const debug = await Debugger.open(timeline, undefined, undefined, "logging");
    return new RunLogger(
      debug,
      (await storedLogOf(timeline, timeline.emulator.rom)).flags.slice(),
      newStepper,
    );
  }

  private constructor(
    private readonly debug: Debugger,
    /** The flags that are known so far, to which each recorder adds its reads. */
    private readonly known: Uint8Array,
    private readonly newStepper: NewStepper,
  ) {}

  /** Returns the frame that it reached. */
  async replay({ from, end }: Stretch): Promise<number> {
    const { timeline } = this.debug;
    const { journal } = timeline;
    // One frame more shows how the CPU came to the first instruction.
    const first = Math.max(0, from - 1);
    const stepper = this.newStepper((ahead) => this.#step(end.branch, timeline.frame < from, ahead));
    try {
      await timeline.seek(journal.positionAt(end.branch, first));
      this.#recorder?.flow.breakOff();
      await stepper.run(end.frame - first);
      return Math.max(from, timeline.frame);
    } catch (error) {
      if (!(error instanceof CallError) || stepper.isCancelled) throw error;
      // The CPU has crashed or a state no longer loads, so the rest of the branch has nothing to teach.
      this.#recorder = undefined;
      return end.frame;
    } finally {
      timeline.emulator.debug.unwatch();
    }
  }

  finish(): Findings {
    const latest = this.#recorder?.finish();
    this.#recorder = undefined;
    this.#findings = (latest && mergeFindings(this.#findings, latest)) ?? this.#findings;
    return this.#findings;
  }

  #step(branch: number, isLeadingIn: boolean, ahead: number): boolean {
    const { timeline } = this.debug;
    const { journal, emulator } = timeline;
    const next = journal.positionAt(branch, timeline.frame + 1);
    const events = journal.eventsBetween(journal.position, next);
    if (events.some(({ kind }) => kind === "state" || kind === "reset" || kind === "inside")) {
      // Loading a core's own state runs a frame that is no part of the play.
      emulator.debug.unwatch();
      this.#recorder?.flow.breakOff();
    }
    if (events.length > 0) timeline.replayOn({ ...next, frame: timeline.frame }).finish();
    if (this.#recorder && this.#recorder.image !== emulator.image) this.finish();
    this.#recorder ??= new PlayRecorder(this.debug, this.known);
    this.#recorder.flow.isLeadingIn = isLeadingIn;
    emulator.debug.watch(this.#recorder.watcher);
    return timeline.replayOn(next).step(ahead);
  }
}
