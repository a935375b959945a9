import { CallError } from "../../../../worker/base/errors.ts";
import type { LiveMame, Slice } from "../session/live-mame.ts";
import type { LiveContext } from "./live-tool.ts";

/** A slice is long enough that the round trips cost little, and short enough for the page to keep up. */
const SLICE_MS = 60;
const PROGRESS_MS = 250;

/** Runs one call's frames in short slices and reports progress, until the call is cancelled or its time is up. */
export class FrameRunner {
  framesRun = 0;
  stopped: Slice["stopped"] | "timeBudget";
  readonly #mame: LiveMame;
  readonly #deadline: number;
  #hasBegun = false;
  #reported = performance.now();

  /** Pauses the machine, so that it runs only the frames asked for here. `total` is used to report progress. */
  constructor(
    private readonly context: Pick<LiveContext, "mame" | "signal" | "progress">,
    private readonly total: number,
    private readonly seconds: number,
  ) {
    this.#mame = context.mame;
    this.#deadline = performance.now() + seconds * 1000;
    this.#mame.setPace("paused");
    this.#mame.isStepping = true;
  }

  /** Runs `frames` more frames. It ends early if `isDone` returns true for a slice, or once `stopped` is set. */
  async frames<Result extends Slice>(
    frames: number,
    command = "run",
    isDone: (slice: Result) => boolean | Promise<boolean> = () => false,
  ): Promise<void> {
    const end = this.framesRun + frames;
    while (this.framesRun < end && !this.stopped) {
      this.context.signal.throwIfAborted();
      const now = performance.now();
      // The first slice always runs, because on a busy computer the set-up alone can use up a short limit.
      if (this.#hasBegun && now >= this.#deadline) {
        this.stopped = "timeBudget";
        return;
      }
      this.#hasBegun = true;
      if (now - this.#reported >= PROGRESS_MS) {
        this.#reported = now;
        this.context.progress({ done: this.framesRun, total: Math.max(this.total, this.framesRun) });
      }
      const slice = await this.#mame.request<Result>(command, { frames: end - this.framesRun, ms: SLICE_MS });
      this.framesRun += slice.ran;
      this.stopped = slice.stopped;
      if (await isDone(slice)) return;
    }
  }

  /** Gives the result of a call that had to run exactly `total` frames. It throws if the time ran out first. */
  result() {
    const { framesRun, stopped } = this;
    const { frame } = this.#mame;
    if (stopped !== "timeBudget") return { frame, paused: true, ...(stopped && { stopped, framesRun }) };
    throw new CallError(
      `Only ${framesRun} of ${this.total} frames ran in ${this.seconds} s. The machine is paused at frame ${frame}; run the rest, or raise "timeout".`,
      504,
    );
  }
}
