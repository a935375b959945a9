import { CallError } from "../../base/errors.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import { decodePng } from "../../formats/pictures/read-png.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import { CaveatLog, isFault } from "../emulator/caveat-log.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { perform } from "../emulator/perform.ts";
import { type FrameSource, Stepper } from "../emulator/stepper.ts";
import {
  type Change,
  EMPTY_HEAD,
  type Head,
  isAtOrBefore,
  type Journal,
  type Position,
} from "../journal/journal.ts";
import { modsAt } from "../journal/mods-at.ts";
import { decodeState } from "../journal/state-file.ts";
import type { Batch } from "../storage/database.ts";
import type { Run } from "../storage/records.ts";
import { SymbolTable } from "../symbols/symbol-table.ts";
import { HeldButtons } from "./held-buttons.ts";
import { JournalStore } from "./journal-store.ts";
import { Keyframes } from "./keyframes.ts";
import { Marks } from "./marks.ts";
import { MessageLog } from "./message-log.ts";
import { verdictOf } from "./replay-verdict.ts";
import { isJump, SAVE_LEFT_OUT, SaveWrites } from "./save-writes.ts";
import { Thumbnails } from "./thumbnails.ts";

/** A rewind leaves snapshots this close together, this far behind it, for its next steps. */
const REWIND_FRAMES_APART = 8;
const REWIND_FRAMES = 320;

/** A replay that is longer than this has crossed a gap in the keyframes, and fills it. */
const LONG_REPLAY_FRAMES = 3600;

/** Replays the journal up to a position, one frame at a time, so that the caller can stop early. */
export interface Replay extends FrameSource {
  frames: number;
  /** Performs the events that follow the last frame. */
  finish(): void;
}

/** An emulator and its history. Every change to a machine goes through here, and so into the journal. */
export class Timeline {
  readonly journal: Journal;
  readonly saveWrites: SaveWrites;
  readonly buttons = new HeldButtons(this);
  bootNotes: string[] = [];
  readonly caveats = new CaveatLog();
  /** What the game has printed. */
  readonly messages: MessageLog;
  /** The same with the lines of the logging breakpoints, for as long as `key` describes them. */
  loggedMessages: { key: string; log: MessageLog } | undefined;
  symbols = new SymbolTable();
  /** Where the emulator stands, or undefined while that is nowhere in the journal. */
  #standing: Position | undefined;
  /** Where the emulator last had a true picture. */
  #lastSettled: Position | undefined;

  /** Replays to where the run was last committed, or to `position`. */
  static async open(run: Run, emulator: Emulator, position?: Position): Promise<Timeline> {
    const [store, keyframes, thumbnails, marks] = await Promise.all([
      JournalStore.open(run.id),
      Keyframes.open(run, emulator),
      Thumbnails.open(run.id),
      Marks.open(run.id),
    ]);
    const timeline = new Timeline(run, emulator, store, keyframes, thumbnails, marks);
    const { branches } = store.journal.head;
    if (branches.some((_, branch) => store.journal.eventsOf(branch).some(({ kind }) => kind === "inside")))
      await emulator.debug.load();
    await timeline.seek(position ?? store.journal.position);
    return timeline;
  }

  private constructor(
    readonly run: Run,
    readonly emulator: Emulator,
    readonly store: JournalStore,
    readonly keyframes: Keyframes,
    readonly thumbnails: Thumbnails,
    readonly marks: Marks,
  ) {
    this.journal = store.journal;
    this.saveWrites = new SaveWrites(this);
    this.messages = new MessageLog(this.journal);
  }

  get frame(): number {
    return this.journal.position.frame;
  }

  /** The buttons that the next new frame will have down. */
  get held(): Held {
    return this.buttons.next;
  }

  /** The position that `picture` shows, which is behind the journal while frames run unseen. */
  get picturedAt(): Position {
    return (!this.emulator.isSettled && this.#lastSettled) || this.journal.position;
  }

  /** Runs and records one new frame. It takes and returns what `Emulator.runFrame` does. */
  step(ahead = 0): boolean {
    this.#standing = undefined;
    this.saveWrites.beforePlay();
    const polled = this.#runFrame(this.#aheadOfCaches(ahead));
    this.journal.countFrame();
    this.#standing = this.journal.position;
    this.caveats.add(this.emulator.takeCaveats(), this.frame);
    this.#keepMessages();
    this.#keepInCaches();
    this.buttons.releaseAbandoned();
    return polled;
  }

  /** Returns notes on what did not fit. */
  apply(change: Change): string[] {
    if (change.kind !== "input" && change.kind !== "inside") this.buttons.releaseAbandoned();
    this.#standing = undefined;
    if (isJump(change)) this.saveWrites.beforeJump();
    else this.saveWrites.beforePlay();
    const notes = this.#perform(change);
    this.journal.record(change);
    if (change.kind === "reset") this.caveats.add(this.emulator.takeCaveats(), this.frame);
    if (change.kind === "inside" && change.instruction > 0)
      this.journal.moveTo({ ...this.journal.position, instruction: change.instruction });
    this.#standing = this.journal.position;
    return notes;
  }

  /** Goes to a position at which the emulator already is, such as another instruction of the same frame. */
  standAt(position: Position): void {
    this.journal.moveTo(position);
    this.#standing = position;
  }

  loadFile(kind: "state" | "battery", file: Uint8Array): string[] {
    return this.apply({ kind, blob: this.store.addBlob(file) });
  }

  picture(): Picture {
    const { position } = this.journal;
    const replacesPicture = (change: Change) =>
      change.kind === "state" || (change.kind === "reset" && change.hard);
    const latest = this.journal.lastEvent(position, replacesPicture, position.frame);
    // A core's own state holds no picture.
    return latest?.kind === "state"
      ? decodePng(decodeState(this.store.blob(latest.blob)).picture)
      : this.emulator.picture();
  }

  /** Lets `experiment` run the emulator outside the journal, with the buttons that the next frame would have. */
  tryOut<Result>(experiment: (emulator: Emulator) => Promise<Result>): Promise<Result> {
    return this.temporarily(() => {
      if (this.buttons.dueReleases.length > 0) this.emulator.hold(this.held);
      return experiment(this.emulator);
    });
  }

  /** Remembers the emulator as it is. Call `restore` only once the journal is back at the same position. */
  checkpoint(): { size: number; restore(): void } {
    const snapshot = this.emulator.snapshot();
    const [{ mods }, { pending }] = [this.emulator, this.emulator.debug];
    const restoreButtons = this.buttons.checkpoint();
    const forgetLaterWrites = this.saveWrites.checkpoint();
    const restore = () => {
      forgetLaterWrites();
      this.emulator.restore(snapshot, mods);
      this.emulator.debug.pending = pending;
      restoreButtons();
      this.#standing = this.journal.position;
    };
    return { size: snapshot.data.length, restore };
  }

  /** Lets `action` seek and replay, and then puts the machine back where it was. */
  async temporarily<Result>(action: () => Promise<Result>): Promise<Result> {
    const [moment, position] = [this.checkpoint(), this.journal.position];
    try {
      return await action();
    } finally {
      this.journal.moveTo(position);
      moment.restore();
    }
  }

  async seek(target: Position, { isRewinding = false } = {}): Promise<void> {
    const replay = await this.replayTo(target);
    const rewind = (left: number) => {
      const polled = replay.step(left - REWIND_FRAMES);
      if (left < REWIND_FRAMES && this.frame % REWIND_FRAMES_APART === 0)
        this.keyframes.keepInMemory(this.journal.position);
      return polled;
    };
    await new Stepper(isRewinding ? { step: rewind } : replay).run(replay.frames);
    replay.finish();
  }

  /** Starts a replay from the last keyframe on the way to `target`. */
  async replayTo(target: Position): Promise<Replay> {
    this.saveWrites.beforeJump();
    this.journal.moveTo({
      ...(await this.#restoreBefore(target)),
      branch: target.branch,
      instruction: undefined,
    });
    this.emulator.debug.show(this.journal.position);
    // A run that was imported, trimmed or carried over to a new build gets its caches as it is crossed.
    const longReplay = this.thumbnails.isEmpty
      ? this.thumbnails.framesToNext(this.frame + 1)
      : LONG_REPLAY_FRAMES;
    return this.replayOn(target, target.frame - this.frame > longReplay);
  }

  /** Starts a replay from the present position, which must be on the way to `target`. */
  replayOn(target: Position, leavesKeyframes = false): Replay {
    const { journal } = this;
    this.saveWrites.beforeJump();
    this.buttons.abandonPresses();
    const performDue = (): number => {
      this.#standing = undefined;
      let { index } = journal.position;
      for (; index < target.index; index++) {
        const event = journal.eventAt(target.branch, index);
        if (event?.frame !== this.frame) break;
        this.#perform(event);
      }
      return index;
    };
    this.standAt(journal.position);
    return {
      frames: target.frame - this.frame,
      step: (ahead) => {
        const index = performDue();
        const polled = this.#runFrame(leavesKeyframes ? this.#aheadOfCaches(ahead) : ahead);
        this.standAt({ branch: target.branch, frame: this.frame + 1, index });
        this.caveats.add(this.emulator.takeCaveats().filter(isFault), this.frame);
        this.#keepMessages();
        // Thumbnails are the record of how the run played, which a replay on another version must not write over.
        if (leavesKeyframes && verdictOf(this.store.replayCheck)) this.keyframes.offer(this.journal.position);
        else if (leavesKeyframes) this.#keepInCaches();
        return polled;
      },
      finish: () => {
        performDue();
        this.standAt(target);
      },
    };
  }

  /** Takes back what was recorded since `head`, and leaves the emulator as it is. */
  forget(head: Head): void {
    this.#standing = undefined;
    for (const log of [this.messages, this.loggedMessages?.log]) log?.revertTo(head);
    for (const part of [this.journal, this.keyframes, this.thumbnails]) part.revertTo(head);
  }

  /** Undoes all that was done since `head` was read, none of which may have been committed. */
  async revertTo(head: Head): Promise<void> {
    if (this.#standing === head.position && this.journal.position === head.position) return;
    this.forget(head);
    await this.seek(head.position);
  }

  save(batch: Batch): void {
    this.store.save(batch);
    this.keyframes.save(batch);
    this.thumbnails.save(batch);
  }

  /** Puts the emulator at the latest point on the way to `target` that costs no replay. */
  async #restoreBefore(target: Position): Promise<Position> {
    const standing = this.#standing;
    this.#standing = undefined;
    const keyframe = this.keyframes.nearest(this.journal, target);
    if (
      standing &&
      this.journal.leadsTo(standing, target) &&
      (!keyframe || isAtOrBefore(keyframe.position, standing))
    ) {
      return standing;
    }
    const start = keyframe?.position ?? EMPTY_HEAD.position;
    if (!keyframe) this.bootNotes = this.#powerOn();
    else if (!(await this.keyframes.restore(keyframe, modsAt(this.journal, start))))
      return this.#restoreBefore(target);
    this.buttons.restoredTo(start);
    if (keyframe?.kind === "light") this.emulator.hold(this.buttons.down);
    return start;
  }

  /** A revision that has lost its battery must still start. */
  #powerOn(): string[] {
    try {
      return this.emulator.powerOn(this.run);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      this.emulator.powerOn({ battery: new Uint8Array(), clock: this.run.clock });
      return [SAVE_LEFT_OUT];
    }
  }

  #runFrame(ahead: number): boolean {
    if (this.emulator.isSettled) this.#lastSettled = this.journal.position;
    return this.emulator.runFrame(ahead);
  }

  #aheadOfCaches(ahead: number): number {
    return this.keyframes.isExactDue ? 0 : Math.min(ahead, this.thumbnails.framesToNext(this.frame + 1));
  }

  #keepMessages(): void {
    const { lines } = this.emulator.printer;
    const own = lines.length > 0 ? lines.filter(({ breakpoint }) => breakpoint === undefined) : lines;
    this.messages.record(this.journal.position, own);
  }

  #keepInCaches(): void {
    this.keyframes.offer(this.journal.position);
    this.thumbnails.offer(this.journal.position, this.emulator);
  }

  #perform(change: Change): string[] {
    const { notes } = perform(
      { emulator: this.emulator, sha1: this.run.sha1, blob: (sha1) => this.store.blob(sha1) },
      change,
      this.buttons.down,
    );
    if (change.kind === "input") this.buttons.performed(change);
    return notes;
  }
}
