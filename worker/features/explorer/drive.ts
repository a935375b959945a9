import { messageOf } from "../../base/errors.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { InstructionCallback } from "../../cores/instrumentation/tracer.ts";
import { CaveatLog, isFault } from "../../engine/emulator/caveat-log.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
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

/** The core threw, and cannot be used again. */
export class Trap extends Error {}

/** One stretch of play on a scout's emulator. Expressions read it as they would a machine. */
export class Drive {
  framesRun = 0;
  /** Their frames are counted as `framesRun` is. */
  readonly caveats = new CaveatLog();
  readonly #slicer = new TimeSlicer();
  #mask: number | undefined;

  constructor(
    readonly emulator: Emulator,
    readonly symbols: SymbolTable,
    private readonly controls: { pad: Pad; held: Held },
    private readonly firstFrame: number,
    readonly code: CodeWatch | undefined,
  ) {}

  get frame(): number {
    return this.firstFrame + this.framesRun;
  }

  /** Other ports keep what the machine held. */
  hold(mask: number): void {
    const { pad, held } = this.controls;
    if (mask !== this.#mask) this.emulator.hold(held.with(pad.port, buttonsOf(pad, mask)));
    this.#mask = mask;
  }

  /** Says whether the game read a controller. */
  async step(callbacks: InstructionCallback[] = []): Promise<boolean> {
    if (this.#slicer.isDue) await this.#slicer.yield();
    const { code } = this;
    if (this.framesRun % LEG_FRAMES === 0) code?.renew();
    let polled: boolean;
    try {
      polled = code ? code.runFrame(callbacks) : this.emulator.runFrame();
    } catch (error) {
      throw new Trap(messageOf(error));
    }
    this.framesRun++;
    this.caveats.add(this.emulator.takeCaveats().filter(isFault), this.framesRun);
    if (code?.crash) throw new Crash(code.crash.fault);
    return polled;
  }
}
