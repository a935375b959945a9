import { CallError } from "../../../../worker/base/errors.ts";
import type { LiveMame, Slice } from "../session/live-mame.ts";
import type { LiveContext } from "./live-tool.ts";

/** Long enough that the round trips between slices cost little, and short enough for the page to follow. */
const SLICE_MS = 60;
const PROGRESS_MS = 250;

/** The frames that one call runs: in slices, with progress, until it is cancelled or its time is up. */
export class Run {
  framesRun = 0;
  stopped: Slice["stopped"] | "timeBudget";
  readonly #mame: LiveMame;
  readonly #deadline: number;
  #hasBegun = false;
  #reported = performance.now();

  /** Pauses the machine, which then moves only through this. `total` is for progress. */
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

  /** Runs `frames` more, or fewer if `isDone` says so of a slice or the run is `stopped`. */
  async frames<Result extends Slice>(
    frames: number,
    command = "run",
    isDone: (slice: Result) => boolean | Promise<boolean> = () => false,
  ): Promise<void> {
    const end = this.framesRun + frames;
    while (this.framesRun < end && !this.stopped) {
      this.context.signal.throwIfAborted();
      const now = performance.now();
      // Preparing can use up a short time on a busy computer, and a call must still get somewhere.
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

  /** The answer of a call that was to run exactly `total` frames within its "timeout". */
  ending() {
    const { framesRun, stopped } = this;
    const { frame } = this.#mame;
    if (stopped !== "timeBudget") return { frame, paused: true, ...(stopped && { stopped, framesRun }) };
    throw new CallError(
      `Only ${framesRun} of ${this.total} frames ran in ${this.seconds} s. The machine is paused at frame ${frame}; run the rest, or raise "timeout".`,
      504,
    );
  }
}
