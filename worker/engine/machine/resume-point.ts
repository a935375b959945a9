import { encodePng } from "../../formats/pictures/png.ts";
import type { Position } from "../journal/journal.ts";
import type { Batch } from "../storage/database.ts";
import { plays } from "../storage/records.ts";
import type { Timeline } from "../timeline/timeline.ts";

const THUMBNAIL_MS = 10_000;

/** Makes a run the one that its game resumes, with a picture of where play stopped. */
export class ResumePoint {
  #picturedAt = Number.NEGATIVE_INFINITY;
  #pictured: Position;

  /** An agent's runs are kept apart by `owner`, so that they never take the place of the person's own. */
  constructor(
    private readonly timeline: Timeline,
    private readonly owner: "person" | "agent",
  ) {
    this.#pictured = timeline.journal.position;
  }

  save(batch: Batch, { now = false } = {}): void {
    const { timeline, owner } = this;
    const { run, journal } = timeline;
    const { position } = journal;
    // Whoever resumed an agent's scratch run would not know that its saves are kept aside.
    if (run.isReplay || (owner === "agent" && run.isScratch)) return;
    if (position.frame === 0 || position === this.#pictured) return;
    if (!now && performance.now() - this.#picturedAt < THUMBNAIL_MS) return;
    batch.onCommit(() => {
      this.#pictured = position;
      this.#picturedAt = performance.now();
    });
    plays.put(batch, [run.game, owner], {
      run: run.id,
      at: Date.now(),
      picture: encodePng(timeline.picture()),
    });
  }
}
