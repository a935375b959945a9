import { equalBytes } from "../media/bytes.ts";
import type { Batch } from "../storage/database.ts";
import { batteries, plays } from "../storage/records.ts";
import type { Position } from "../timeline/journal.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { encodePng } from "../video/png.ts";

const THUMBNAIL_MS = 10_000;

/** What a run leaves with its game: the battery save, and the picture and place where play stopped. */
export class Keepsakes {
  #savedBattery: Uint8Array;
  #picturedAt = Number.NEGATIVE_INFINITY;
  #pictured: Position;

  /** An agent's runs are kept apart by `owner`, so that they never take the place of the person's own. */
  constructor(
    private readonly timeline: Timeline,
    private readonly owner: "person" | "agent",
  ) {
    this.#pictured = timeline.journal.position;
    this.#savedBattery = timeline.emulator.readBattery();
  }

  saveBattery(batch: Batch): void {
    const { run, emulator } = this.timeline;
    // Looking back at an earlier frame must not cost the progress that was saved since.
    if (run.isScratch || !this.timeline.journal.isAtEnd) return;
    const bytes = emulator.readBattery();
    if (equalBytes(bytes, this.#savedBattery)) return;
    batteries.put(batch, [run.game], { bytes, clock: emulator.core.clock });
    batch.onCommit(() => {
      this.#savedBattery = bytes;
    });
  }

  savePlay(batch: Batch, { now = false } = {}): void {
    const { timeline, owner } = this;
    const { position } = timeline.journal;
    // The person might resume it, and then play on with no battery save being kept.
    if (owner === "agent" && timeline.run.isScratch) return;
    if (position.frame === 0 || position === this.#pictured) return;
    if (!now && performance.now() - this.#picturedAt < THUMBNAIL_MS) return;
    batch.onCommit(() => {
      this.#pictured = position;
      this.#picturedAt = performance.now();
    });
    plays.put(batch, [timeline.run.game, owner], {
      run: timeline.run.id,
      at: Date.now(),
      picture: encodePng(timeline.picture()),
    });
  }
}
