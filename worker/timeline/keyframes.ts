import type { Snapshot } from "../libretro/snapshots.ts";
import type { Emulator } from "../machine/emulator.ts";
import type { Batch } from "../storage/database.ts";
import { keyframes } from "../storage/records.ts";
import { type Head, isAtOrBefore, type Journal, type Position } from "./journal.ts";
import { packSnapshot, unpackSnapshot } from "./packed-snapshot.ts";

const MIN_FRAMES_APART = 120;
const MAX_FRAMES_APART = 18_000;
/** Taking keyframes gets one part in this many of the time that passes. */
const TIME_SHARE = 30;
/** Assumed until one has been timed. */
const FIRST_COST_MS = 10;

/** A cache of exact snapshots along a run. Without it every position is still there, only further away. */
export class Keyframes {
  readonly #unsaved = new Map<Position, Uint8Array>();
  #framesSince = 0;
  #dueAt = performance.now() + FIRST_COST_MS * TIME_SHARE;

  static async open(run: string, emulator: Emulator): Promise<Keyframes> {
    const keys = await keyframes.keys(run, emulator.fingerprint);
    return new Keyframes(
      run,
      emulator,
      keys.map(([, , branch, frame, index]) => ({ branch, frame, index })),
    );
  }

  private constructor(
    private readonly run: string,
    private readonly emulator: Emulator,
    private positions: Position[],
  ) {}

  /** Call after each new frame. */
  offer(position: Position): void {
    if (++this.#framesSince < MIN_FRAMES_APART) return;
    const started = performance.now();
    if (started < this.#dueAt && this.#framesSince < MAX_FRAMES_APART) return;
    this.positions.push(position);
    this.#unsaved.set(position, packSnapshot(this.emulator.snapshot()));
    this.#framesSince = 0;
    this.#dueAt = started + (performance.now() - started) * TIME_SHARE;
  }

  /** The last one on the way to `target`. */
  nearest(journal: Journal, target: Position): Position | undefined {
    return this.positions.reduce<Position | undefined>(
      (best, position) =>
        (!best || isAtOrBefore(best, position)) && journal.leadsTo(position, target) ? position : best,
      undefined,
    );
  }

  /** Undefined if it has been thrown away since the run was opened. */
  async load(position: Position): Promise<Snapshot | undefined> {
    const packed = this.#unsaved.get(position) ?? (await keyframes.get(...this.#key(position)))?.bytes;
    if (!packed) this.positions = this.positions.filter((other) => other !== position);
    return packed && unpackSnapshot(packed);
  }

  /** Forgets those that lie beyond the ends of `head`'s branches. */
  revertTo(head: Head): void {
    for (const position of this.#unsaved.keys()) {
      const end = head.branches[position.branch]?.end;
      if (end && isAtOrBefore(position, end)) continue;
      this.#unsaved.delete(position);
      this.positions.splice(this.positions.lastIndexOf(position), 1);
    }
  }

  save(batch: Batch): void {
    for (const [position, bytes] of this.#unsaved) {
      keyframes.put(batch, this.#key(position), { bytes });
      batch.onCommit(() => this.#unsaved.delete(position));
    }
  }

  #key({ branch, frame, index }: Position): [string, string, number, number, number] {
    return [this.run, this.emulator.fingerprint, branch, frame, index];
  }
}
