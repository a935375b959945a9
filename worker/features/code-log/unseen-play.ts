/** Finds the play that the log has not taken in, and replays it. */

import { CallError } from "../../base/errors.ts";
import { type CallControl, type Interruption, Stepper } from "../../engine/emulator/stepper.ts";
import type { Head, JournalEvent, Point, Position } from "../../engine/journal/journal.ts";
import { type Findings, mergeFindings, NO_FINDINGS } from "../../engine/storage/code-logs.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { Debugger } from "../debugger/debugger.ts";
import { PlayRecorder } from "./play-recorder.ts";
import { storedLogOf } from "./stored-log.ts";

/** A call replays this much even if it has no time left, so that calling again always gets further. */
const FEWEST_FRAMES = 30;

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

const startsAfresh = ({ kind }: JournalEvent) => kind === "state" || kind === "reset";

/** Runs the frames of all one call's replays, so that they share its breaks, its progress and its deadline. */
export class SharedStepper {
  readonly #stepper: Stepper;
  #step: (ahead: number) => boolean = () => false;
  #hasRun = false;

  constructor(
    readonly control: CallControl,
    total: number,
    budgetSeconds: number,
  ) {
    this.#stepper = new Stepper({ step: (ahead) => this.#step(ahead) }, control, total, budgetSeconds);
  }

  get stopped(): Interruption | undefined {
    return this.#stepper.stopped;
  }

  async run(step: (ahead: number) => boolean, frames: number): Promise<void> {
    const first = this.#hasRun ? 0 : Math.min(frames, FEWEST_FRAMES);
    [this.#step, this.#hasRun] = [step, true];
    await new Stepper({ step }).run(first);
    await this.#stepper.run(frames - first);
  }
}

/** Replays stretches of one run. It moves the timeline, which the caller must put back. */
export class RunLogger {
  #findings = NO_FINDINGS;
  #recorder: PlayRecorder | undefined;

  static async open(timeline: Timeline, stepper: SharedStepper): Promise<RunLogger> {
    const debug = await Debugger.open(timeline, undefined, undefined, "logging");
    return new RunLogger(debug, (await storedLogOf(timeline, timeline.emulator.rom)).flags.slice(), stepper);
  }

  private constructor(
    private readonly debug: Debugger,
    /** The flags that are known so far, to which each recorder adds its reads. */
    private readonly known: Uint8Array,
    private readonly stepper: SharedStepper,
  ) {}

  /** Moves the stretch's start on, as far as the time allows. */
  async replay(stretch: Stretch): Promise<void> {
    const { journal } = this.debug.timeline;
    // One frame more shows how the CPU came to the first instruction.
    let first = Math.max(0, stretch.from - 1);
    while (stretch.from < stretch.end.frame && !this.stepper.stopped) {
      try {
        await this.#replayFrom(first, stretch);
      } catch (error) {
        if (!(error instanceof CallError) || this.stepper.control.cancelled) throw error;
        // The CPU has gone astray or a state no longer loads, so nothing can be learnt until the game starts afresh.
        this.#recorder?.flow.dropWildEnd();
        this.finish();
        const later = journal.eventsBetween(
          journal.positionAt(stretch.end.branch, stretch.from + 1),
          stretch.end,
        );
        first = stretch.from = later.find(startsAfresh)?.frame ?? stretch.end.frame;
      }
    }
  }

  finish(): Findings {
    const latest = this.#recorder?.finish();
    this.#recorder = undefined;
    this.#findings = (latest && mergeFindings(this.#findings, latest)) ?? this.#findings;
    return this.#findings;
  }

  async #replayFrom(first: number, stretch: Stretch): Promise<void> {
    const { timeline } = this.debug;
    const { journal, emulator, keyframes } = timeline;
    const { branch, frame: last } = stretch.end;
    const step = (ahead: number) => {
      const polled = this.#step(branch, timeline.frame < stretch.from, ahead);
      stretch.from = Math.max(stretch.from, timeline.frame);
      return polled;
    };
    try {
      emulator.debug.unwatch();
      await timeline.seek(journal.positionAt(branch, first));
      this.#recorder?.flow.breakOff();
      await this.stepper.run(step, last - first);
      if (timeline.frame === last) return;
      // The next call starts here, a frame before what it has not seen.
      keyframes.keepInMemory(journal.position);
      step(0);
    } finally {
      emulator.debug.unwatch();
    }
  }

  #step(branch: number, isLeadingIn: boolean, ahead: number): boolean {
    const { timeline } = this.debug;
    const { journal, emulator } = timeline;
    const next = journal.positionAt(branch, timeline.frame + 1);
    const events = journal.eventsBetween(journal.position, next);
    if (events.some((event) => startsAfresh(event) || event.kind === "inside")) {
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
