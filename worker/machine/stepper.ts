import { CallError } from "../calls/errors.ts";
import { limits } from "../protocol/limits.ts";
import type { Progress } from "../protocol/wire.ts";
import { TimeSlicer } from "../timeline/time-slicer.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** Why a call ran fewer frames than it was asked to. */
export type Interruption = "timeBudget" | "person";

export interface CallControl {
  /** When the call reached the tab, on this Worker's `performance.now()`. Its budget counts from then. */
  arrivedAt: number;
  cancelled: boolean;
  /** The person wants the controls. */
  yieldToPerson: boolean;
  onProgress(progress: Progress): void;
}

/** The one loop in which a call runs frames. It can be cancelled, reports progress and keeps to a budget. */
export class Stepper {
  framesRun = 0;
  lagFrames = 0;
  stopped: Interruption | undefined;
  readonly #slicer = new TimeSlicer();
  readonly #deadline: number;

  /** `total` is the most frames that the whole call will run. */
  constructor(
    private readonly timeline: Pick<Timeline, "step">,
    private readonly control: CallControl,
    private readonly total: number,
    budgetSeconds = limits.timeBudgetMs / 1000,
  ) {
    if (total > limits.framesPerCall) {
      throw new CallError(
        `One call runs ${limits.framesPerCall} frames at most, and this asks for ${total}.`,
      );
    }
    this.#deadline = control.arrivedAt + budgetSeconds * 1000;
  }

  get summary(): { framesRun: number; lagFrames: number; stopped: Interruption | undefined } {
    return { framesRun: this.framesRun, lagFrames: this.lagFrames, stopped: this.stopped };
  }

  /** `until` is asked after each frame. */
  async run(frames: number, until?: () => boolean): Promise<"done" | "met" | Interruption> {
    for (let frame = 0; frame < frames; frame++) {
      if (this.#slicer.isDue) await this.#takeBreak();
      if (this.stopped) return this.stopped;
      this.#step();
      if (until?.()) return "met";
    }
    return "done";
  }

  /** For a caller that cannot wait. It hears no cancellation, so its op must be one that `blocks`. */
  runAtOnce(frames: number): void {
    for (let frame = 0; frame < frames && !this.isOutOfTime(); frame++) this.#step();
  }

  /** Reports progress too, which tells the page that the Worker is alive. */
  isOutOfTime(): boolean {
    this.control.onProgress({ done: this.framesRun, total: this.total });
    if (performance.now() >= this.#deadline) this.stopped = "timeBudget";
    return this.stopped !== undefined;
  }

  #step(): void {
    if (!this.timeline.step()) this.lagFrames++;
    this.framesRun++;
  }

  async #takeBreak(): Promise<void> {
    this.control.onProgress({ done: this.framesRun, total: this.total });
    await this.#slicer.yield();
    if (this.control.cancelled) throw cancelled();
    if (this.control.yieldToPerson) this.stopped = "person";
    else if (performance.now() >= this.#deadline) this.stopped = "timeBudget";
  }
}

export function cancelled(): CallError {
  return new CallError("The call was cancelled, and none of it was applied.", 409);
}
