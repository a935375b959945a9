import { equalBytes } from "../../base/bytes.ts";
import type { Change } from "../journal/journal.ts";
import type { Actor } from "../storage/actor.ts";
import type { Batch } from "../storage/database.ts";
import type { BatterySave, Save } from "../storage/records.ts";
import { realTimeOf } from "./real-time.ts";
import type { Recorder } from "./recorder.ts";
import { type ReplayVerdict, verdictOf } from "./replay-verdict.ts";

export interface SaveWrite {
  source: Save["source"];
  author: Actor;
  frame: number;
  /** What the battery RAM held before, as `Emulator.saveData` gives it. An imported save descends from nothing. */
  before: Uint8Array | undefined;
  /** No state or save has been loaded on the way here, so it descends from the save that the run booted with. */
  followsPowerOn: boolean;
  after: BatterySave;
  /** Whether the run still replays exactly, if it was played on another version of its core. */
  verdict: ReplayVerdict | undefined;
}

export function isJump({ kind }: Change): boolean {
  return kind === "state" || kind === "battery";
}

/**
 * Notices when the game writes its battery save. Only new play counts: a seek, a replay or a loaded state also changes
 * the battery RAM, but those are jumps, after which the comparison starts afresh.
 */
export class SaveWrites {
  #author: Actor = { session: "", role: "agent" };
  /** The save data at the last jump or comparison. */
  #before: Uint8Array | undefined;
  #hasPlayed = false;
  #pending: readonly SaveWrite[] = [];

  constructor(private readonly timeline: Recorder) {}

  /** Makes `author` the author of what is written from now on. */
  creditTo(author: Actor): void {
    if (author.session === this.#author.session && author.role === this.#author.role) return;
    this.#compare();
    this.#author = author;
  }

  beforePlay(): void {
    this.#before ??= this.timeline.emulator.saveData();
    this.#hasPlayed = true;
  }

  beforeJump(): void {
    this.#compare();
    this.#before = undefined;
  }

  /** Call once a file is in the battery RAM. */
  imported(): void {
    this.#add("import", undefined);
  }

  /** Returns what to call when the play that follows is taken out of the journal again. */
  checkpoint(): () => void {
    const pending = this.pending();
    return () => {
      [this.#pending, this.#before, this.#hasPlayed] = [pending, undefined, false];
    };
  }

  pending(): readonly SaveWrite[] {
    this.#compare();
    return this.#pending;
  }

  /** Returns the pending writes, and drops them when `batch` commits. */
  take(batch: Batch): readonly SaveWrite[] {
    const taken = this.pending();
    batch.onCommit(() => {
      this.#pending = this.#pending.filter((write) => !taken.includes(write));
    });
    return taken;
  }

  #compare(): void {
    const before = this.#before;
    if (!this.#hasPlayed || !before) return;
    this.#hasPlayed = false;
    this.#before = this.timeline.emulator.saveData();
    if (!equalBytes(before, this.#before)) this.#add("game", before);
  }

  #add(source: Save["source"], before: Uint8Array | undefined): void {
    const { timeline } = this;
    const { emulator, frame, journal } = timeline;
    const followsPowerOn = !journal.lastEvent(journal.position, isJump);
    const after = {
      bytes: emulator.readBattery(),
      clock: emulator.core.clock,
      realTime: realTimeOf(timeline),
    };
    if (after.bytes.length === 0) return;
    const verdict = verdictOf(timeline.store.replayCheck);
    const write = { source, author: this.#author, frame, before, followsPowerOn, after, verdict };
    this.#pending = [...this.#pending, write];
  }
}

/** The note for a power-on whose revision cannot take the save that it was given. */
export const SAVE_LEFT_OUT =
  "This ROM cannot take the game's battery save, so it starts without it. The save is kept.";
