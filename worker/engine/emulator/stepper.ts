import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Progress } from "../../base/protocol/wire.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import { SETTLING_FRAMES } from "./emulator.ts";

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

/** Whatever runs an emulator's next frame: a timeline, a replay of one, or a playhead. */
export interface FrameSource {
  /** Takes and returns what `Emulator.runFrame` does. */
  step(ahead: number): boolean;
}

/** It is asked after each frame, with whether the game read a controller in it, and returns true to end the run. */
export type Until = (polled: boolean) => unknown;

/**
 * The one loop that runs frames, which returns why it stopped. For a call, it can be cancelled, reports progress and
 * keeps to a time budget.
 */
export class Stepper {
  framesRun = 0;
  lagFrames = 0;
  stopped: Interruption | undefined;
  #framesOwed = 0;
  readonly #slicer = new TimeSlicer();
  readonly #deadline: number;

  /** `total` is the most frames that the whole call will run. Without `control`, nothing interrupts it. */
  constructor(
    private readonly source: FrameSource,
    private readonly control?: CallControl,
    private readonly total = 0,
    budgetSeconds = limits.timeBudgetMs / 1000,
  ) {
    if (total > limits.framesPerCall) {
      throw new CallError(
        `One call runs ${limits.framesPerCall} frames at most, and this asks for ${total}.`,
      );
    }
    this.#deadline = (control?.arrivedAt ?? Number.POSITIVE_INFINITY) + budgetSeconds * 1000;
  }

  get summary(): { framesRun: number; lagFrames: number; stopped: Interruption | undefined } {
    return { framesRun: this.framesRun, lagFrames: this.lagFrames, stopped: this.stopped };
  }

  async run(frames: number, until?: Until): Promise<"done" | "met" | Interruption> {
    for (let left = frames - 1; left >= 0; left--) {
      if (this.#slicer.isDue) await this.#takeBreak();
      if (this.stopped) break;
      if (this.#step(left, until)) return "met";
    }
    return this.#finish();
  }

  /** Runs frames without yielding. It cannot hear a cancellation, so an op that uses it must be one that `blocks`. */
  runAtOnce(frames: number, until?: Until): void {
    for (let left = frames - 1; left >= 0 && !this.isOutOfTime(); left--) if (this.#step(left, until)) return;
    this.#finish();
  }

  /** It reports progress too, which tells the page that the Worker is alive. */
  isOutOfTime(): boolean {
    this.control?.onProgress({ done: this.framesRun, total: this.total });
    if (performance.now() >= this.#deadline) this.stopped = "timeBudget";
    return this.stopped !== undefined;
  }

  /** An interrupted run still ends with a true picture. */
  #finish(): "done" | Interruption {
    while (this.#framesOwed > 0) this.#step(0);
    return this.stopped ?? "done";
  }

  /** Returns what `until` says of the frame. */
  #step(left: number, until?: Until): boolean {
    // With a condition, any frame may be the last.
    const ahead = until ? 0 : left;
    this.#framesOwed = ahead >= SETTLING_FRAMES ? SETTLING_FRAMES : this.#framesOwed - 1;
    const polled = this.source.step(ahead);
    if (!polled) this.lagFrames++;
    this.framesRun++;
    return Boolean(until?.(polled));
  }

  async #takeBreak(): Promise<void> {
    this.control?.onProgress({ done: this.framesRun, total: this.total });
    await this.#slicer.yield();
    if (this.control?.cancelled) throw cancelled();
    if (this.control?.yieldToPerson) this.stopped = "person";
    else if (performance.now() >= this.#deadline) this.stopped = "timeBudget";
  }
}

export function cancelled(): CallError {
  return new CallError("The call was cancelled, and none of it was applied.", 409);
}
