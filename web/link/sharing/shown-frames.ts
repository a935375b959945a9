import type { Cast, OnScreen } from "../../../worker/engine/play/display.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

/** Ten seconds of play, which is further than a guest's screen falls behind. */
const KEPT = 300;

export interface ShownFrame {
  serial: number;
  machine: MachineHandle;
  seen: OnScreen;
}

/** The latest frames that were sent to guests. A note names one by its serial, and so can name nothing else. */
export class ShownFrames {
  /** Oldest first. */
  #frames: ShownFrame[] = [];
  #serial = 0;

  get latest(): ShownFrame | undefined {
    return this.#frames.at(-1);
  }

  add(machine: MachineHandle, { position, png = this.latest?.seen.png }: Cast): void {
    if (!png) return;
    this.#frames = [
      ...this.#frames.slice(1 - KEPT),
      { serial: ++this.#serial, machine, seen: { position, png } },
    ];
  }

  /** Call when guests' screens are cleared, so that no note reaches a machine that has left the stage. */
  clear(): void {
    this.#frames = [];
  }

  /** For one that is no longer kept, the nearest. */
  find(serial = this.#serial): ShownFrame | undefined {
    return this.#frames.find((frame) => frame.serial >= serial) ?? this.latest;
  }
}
