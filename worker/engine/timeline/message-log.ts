import type { PrintedLine } from "../emulator/line-printer.ts";
import { type Head, isWithin, type Journal, type Position } from "../journal/journal.ts";

/** The log forgets its oldest frames beyond this many characters, each line counting for `LINE_COST` more. */
const MOST_CHARACTERS = 4_000_000;
const LINE_COST = 100;
const NO_LINES: readonly PrintedLine[] = [];

const costOf = (lines: readonly PrintedLine[]) =>
  lines.reduce((sum, { text }) => sum + text.length + LINE_COST, 0);

/** How many frames run alike on the way to two positions. */
export function sharedFrames(journal: Journal, one: Position, other: Position): number {
  let [low, high] = [0, Math.min(one.frame, other.frame)];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (journal.leadsTo(journal.positionAt(one.branch, middle), other)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * A cache of what was printed in the frames of one branch, which is the one that was last run or asked about. A frame
 * that it lacks can be replayed.
 */
export class MessageLog {
  /** Every frame that is known lies on the way to this position. */
  #tip: Position | undefined;
  /** It has 1 for each frame that is known, even if nothing was printed in it. */
  #isKnown = new Uint8Array(1024);
  /** These are in the order in which they were recorded. */
  readonly #lines = new Map<number, readonly PrintedLine[]>();
  #cost = 0;

  constructor(private readonly journal: Journal) {}

  /** Records the frame that ends at a position. */
  record(end: Position, lines: readonly PrintedLine[]): void {
    this.follow(end);
    const frame = end.frame - 1;
    if (frame >= this.#isKnown.length) {
      const grown = new Uint8Array(2 * frame);
      grown.set(this.#isKnown);
      this.#isKnown = grown;
    }
    if (this.#isKnown[frame]) return;
    this.#isKnown[frame] = 1;
    if (lines.length === 0) return;
    this.#lines.set(frame, lines);
    this.#cost += costOf(lines);
    if (this.#cost > MOST_CHARACTERS) this.#shrink(frame);
  }

  /** The same, for a frame that may be known already. */
  replace(end: Position, lines: readonly PrintedLine[]): void {
    this.follow(end);
    this.#forget(end.frame - 1);
    this.record(end, lines);
  }

  /** Forgets the frames of another branch. It must come before `linesOf`, with the last position that will be asked about. */
  follow(position: Position): void {
    const [{ journal }, tip] = [this, this.#tip];
    if (tip && !journal.leadsTo(tip, position)) {
      if (journal.leadsTo(position, tip)) return;
      this.#forgetFrom(sharedFrames(journal, tip, position));
    }
    this.#tip = position;
  }

  /** Returns undefined for a frame that is not known. */
  linesOf(frame: number): readonly PrintedLine[] | undefined {
    return this.#isKnown[frame] ? (this.#lines.get(frame) ?? NO_LINES) : undefined;
  }

  /** Forgets what lies beyond the ends of `head`'s branches. The journal must not have forgotten it yet. */
  revertTo(head: Head): void {
    if (!this.#tip || isWithin(head, this.#tip)) return;
    this.#forgetFrom(sharedFrames(this.journal, this.#tip, head.position));
    this.#tip = head.position;
  }

  /** It frees half of the room at once, because finding the oldest entry of a map gets slower with each deletion. */
  #shrink(newest: number): void {
    for (const frame of this.#lines.keys()) {
      if (this.#cost <= MOST_CHARACTERS / 2 || frame === newest) return;
      this.#forget(frame);
    }
  }

  #forgetFrom(first: number): void {
    for (const frame of this.#lines.keys()) if (frame >= first) this.#forget(frame);
    this.#isKnown.fill(0, first);
  }

  #forget(frame: number): void {
    this.#cost -= costOf(this.#lines.get(frame) ?? NO_LINES);
    this.#lines.delete(frame);
    this.#isKnown[frame] = 0;
  }
}
