import { type Dated, isFault } from "../../engine/emulator/caveat-log.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { Playhead } from "../../engine/emulator/playhead.ts";
import { Stepper, type Until } from "../../engine/emulator/stepper.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import type { CodeWatch, Fault } from "./code-watch.ts";
import { buttonsOf, type Pad } from "./input.ts";

/** A snapshot costs about as much as five frames. */
export const LEG_FRAMES = 30;

/** The game crashed in the frame that has just run. */
export class Crash extends Error {
  constructor(readonly fault: Fault) {
    super(fault.why);
  }
}

/** One stretch of play on an explorer's emulator. Expressions read it as they would a machine. */
export class Drive extends Playhead {
  #mask: number | undefined;

  constructor(
    emulator: Emulator,
    readonly symbols: SymbolTable,
    private readonly controls: { pad: Pad; held: Held },
    private readonly firstFrame: number,
    readonly code: CodeWatch | undefined,
  ) {
    super(emulator, firstFrame);
  }

  get framesRun(): number {
    return this.frame - this.firstFrame;
  }

  /** The faults that the game has made, with their frames counted as `framesRun` is. */
  get faults(): Dated[] {
    return this.caveats.entries
      .filter(isFault)
      .map((fault) => ({ ...fault, frame: (fault.frame ?? 0) - this.firstFrame }));
  }

  /** Runs a frame for each entry, which is a mask of buttons or, to hold what is down, undefined. */
  async play(input: ArrayLike<number | undefined>, until: Until): Promise<void> {
    const { pad, held } = this.controls;
    const start = this.framesRun;
    const step = () => {
      const mask = input[this.framesRun - start];
      if (mask !== undefined && mask !== this.#mask)
        this.emulator.hold(held.with(pad.port, buttonsOf(pad, mask)));
      this.#mask = mask;
      return this.step();
    };
    await new Stepper({ step }).run(input.length, until);
  }

  override step(): boolean {
    if (this.framesRun % LEG_FRAMES === 0) this.code?.renew();
    const polled = super.step();
    if (this.code?.crash) throw new Crash(this.code.crash.fault);
    return polled;
  }
}
