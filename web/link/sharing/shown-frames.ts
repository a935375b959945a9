import type { Cast, OnScreen } from "../../../worker/engine/play/display.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

/** This is ten seconds of play, which is more than a guest's screen falls behind. */
const KEPT = 300;

export interface ShownFrame {
  serial: number;
  machine: MachineHandle;
  seen: OnScreen;
}

/** The latest frames that were sent to guests. A guest's note can be pinned only to one of these, by its serial. */
export class ShownFrames {
  /** The frames are ordered oldest first. */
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

  /** Call this when guests' screens are cleared, so that no note reaches a machine that has left the stage. */
  clear(): void {
    this.#frames = [];
  }

  /** Finds a frame by its serial, or the nearest frame if that one is no longer kept. */
  find(serial = this.#serial): ShownFrame | undefined {
    return this.#frames.find((frame) => frame.serial >= serial) ?? this.latest;
  }
}
