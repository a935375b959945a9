import { CallError } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";
import type { Head, JournalEvent } from "../journal/journal.ts";
import type { Timeline } from "./timeline.ts";

interface Checkpoint {
  head: Head;
  /** The events since the call began. */
  events: JournalEvent[];
  moment: { size: number; restore(): void };
}

/**
 * Moments that one call can go back to. What it tried and left is taken out of the journal, so that a thousand
 * tries leave one line of play and not a thousand branches.
 */
export class Checkpoints {
  readonly #saved = new Map<string | number, Checkpoint>();
  readonly #base: Head;

  constructor(private readonly timeline: Timeline) {
    this.#base = timeline.journal.head;
  }

  get count(): number {
    return this.#saved.size;
  }

  save(name: string | number): void {
    const { journal } = this.timeline;
    this.#saved.set(name, {
      head: journal.head,
      events: journal.eventsBetween(this.#base.position, journal.position),
      moment: this.timeline.checkpoint(),
    });
    const bytes = [...this.#saved.values()].reduce(
      (sum, { moment, events }) => sum + moment.size + events.length * 8,
      0,
    );
    if (bytes <= limits.checkpointBytes) return;
    this.#saved.delete(name);
    throw new CallError(
      `Saved moments may take ${megabytes(limits.checkpointBytes)}. Save under a name, and use it again.`,
    );
  }

  restore(name: string | number): void {
    const checkpoint = this.#saved.get(name);
    if (!checkpoint) throw new CallError(`Nothing was saved as ${JSON.stringify(name)} in this script.`);
    const { timeline } = this;
    if (this.#isOnTheWay(checkpoint)) timeline.forget(checkpoint.head);
    else {
      timeline.forget(this.#base);
      timeline.journal.append(checkpoint.events, checkpoint.head.position.frame);
    }
    checkpoint.moment.restore();
  }

  /** If the checkpoint is on the way to the present position, the keyframes before it stay valid. */
  #isOnTheWay({ head: { position }, events }: Checkpoint): boolean {
    const { journal } = this.timeline;
    const { branch } = journal.position;
    const sharesEvents = events.length === 0 || journal.eventAt(branch, position.index - 1) === events.at(-1);
    const next =
      position.index < journal.position.index ? journal.eventAt(branch, position.index) : undefined;
    return (
      journal.leadsTo(position, journal.position) &&
      sharesEvents &&
      (next?.frame ?? position.frame) >= position.frame
    );
  }
}
