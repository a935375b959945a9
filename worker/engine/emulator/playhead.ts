import { CallError, messageOf } from "../../base/errors.ts";
import { CaveatLog, type LoggedCaveat } from "./caveat-log.ts";
import type { Emulator } from "./emulator.ts";
import type { FrameSource } from "./stepper.ts";

/** The core threw, and cannot be used again. */
export class CoreTrapped extends Error {
  constructor(
    readonly playhead: Playhead,
    cause: unknown,
  ) {
    super(messageOf(cause));
  }
}

/** An emulator that only goes forwards, outside any journal. It counts frames and keeps their caveats. */
export class Playhead implements FrameSource {
  readonly caveats = new CaveatLog();

  constructor(
    readonly emulator: Emulator,
    public frame = 0,
  ) {}

  step(): boolean {
    const polled = this.guarded(() => this.emulator.runFrame());
    this.afterFrame(this.caveats.add(this.emulator.takeCaveats(), ++this.frame));
    return polled;
  }

  protected afterFrame(_newCaveats: LoggedCaveat[]): void {}

  protected guarded<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw error instanceof CallError ? error : new CoreTrapped(this, error);
    }
  }
}
