import { isFault, type LoggedCaveat } from "../../engine/emulator/caveat-log.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { Playhead } from "../../engine/emulator/playhead.ts";
import { Stepper, type Until } from "../../engine/emulator/stepper.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import type { CoverageTracer, Fault } from "./coverage-tracer.ts";
import { buttonsOf, type Input, type Pad } from "./input.ts";

/** A trial takes a snapshot after each segment of this length. One costs about as much as five frames. */
export const SEGMENT_FRAMES = 30;

/** The game crashed in the frame that has just run. */
export class Crash extends Error {
  constructor(readonly fault: Fault) {
    super(fault.why);
  }
}

/** Plays input on from a snapshot, outside any journal. Expressions read it as they would a machine. */
export class Rollout extends Playhead {
  #mask: number | undefined;
  #upcoming: Iterator<number> = [].values();
  /** One stepper serves every `play`, so that many short ones still yield to the Worker's watchdog. */
  readonly #stepper = new Stepper(this);

  constructor(
    emulator: Emulator,
    readonly symbols: SymbolTable,
    private readonly controls: { pad: Pad; held: Held },
    private readonly firstFrame: number,
    readonly code: CoverageTracer | undefined,
  ) {
    super(emulator, firstFrame);
  }

  get framesRun(): number {
    return this.frame - this.firstFrame;
  }

  /** The faults that the game has made, with their frames counted as `framesRun` is. */
  get faults(): LoggedCaveat[] {
    return this.caveats.entries
      .filter(isFault)
      .map((fault) => ({ ...fault, frame: (fault.frame ?? 0) - this.firstFrame }));
  }

  /** Runs one frame for each mask of buttons. Other ports keep what the machine held. */
  async play(input: Input, until: Until): Promise<void> {
    this.#upcoming = input.values();
    await this.#stepper.run(input.length, until);
  }

  /** Runs frames with `held` down, which replaces the buttons of every port. */
  async hold(held: Held, frames: number, until: Until): Promise<void> {
    this.emulator.hold(held);
    this.#upcoming = [].values();
    await this.#stepper.run(frames, until);
  }

  override step(): boolean {
    const { pad, held } = this.controls;
    const mask: number | undefined = this.#upcoming.next().value;
    if (mask !== undefined && mask !== this.#mask)
      this.emulator.hold(held.with(pad.port, buttonsOf(pad, mask)));
    this.#mask = mask;
    if (this.framesRun % SEGMENT_FRAMES === 0) this.code?.clearCoverage();
    const polled = super.step();
    if (this.code?.crash) throw new Crash(this.code.crash.fault);
    return polled;
  }
}
