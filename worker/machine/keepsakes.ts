import { equalBytes } from "../media/bytes.ts";
import type { Batch } from "../storage/database.ts";
import { batteries, plays } from "../storage/records.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { encodePng } from "../video/png.ts";

const THUMBNAIL_MS = 10_000;

/** What a run leaves with its game: the battery save, and the picture and place where play stopped. */
export class Keepsakes {
  #savedBattery: Uint8Array;
  #picturedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly timeline: Timeline) {
    this.#savedBattery = timeline.emulator.readBattery();
  }

  saveBattery(batch: Batch): void {
    const { run, emulator } = this.timeline;
    if (run.isScratch) return;
    const bytes = emulator.readBattery();
    if (equalBytes(bytes, this.#savedBattery)) return;
    batteries.put(batch, [run.game], { bytes, clock: emulator.core.clock });
    batch.onCommit(() => {
      this.#savedBattery = bytes;
    });
  }

  /** An agent's runs are kept apart, so that they never take the place of the person's own. */
  savePlay(batch: Batch, by: "person" | "agent", { now = false } = {}): void {
    const { timeline } = this;
    if (timeline.frame === 0 || (!now && performance.now() - this.#picturedAt < THUMBNAIL_MS)) return;
    this.#picturedAt = performance.now();
    plays.put(batch, [timeline.run.game, by], {
      run: timeline.run.id,
      at: Date.now(),
      picture: encodePng(timeline.picture()),
    });
  }
}
