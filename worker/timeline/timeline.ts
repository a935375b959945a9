import type { Snapshot } from "../libretro/snapshots.ts";
import type { Emulator } from "../machine/emulator.ts";
import { writeRegion } from "../memory/bus.ts";
import type { Held } from "../platforms/controls.ts";
import type { Batch } from "../storage/database.ts";
import type { Run } from "../storage/records.ts";
import type { Picture } from "../video/picture.ts";
import { decodePng } from "../video/png.ts";
import { type Change, EMPTY_HEAD, type Head, isAtOrBefore, type Journal, type Position } from "./journal.ts";
import { JournalStore } from "./journal-store.ts";
import { Keyframes } from "./keyframes.ts";
import { Marks } from "./marks.ts";
import { unpack } from "./packing.ts";
import { decodeState } from "./state-file.ts";
import { TimeSlicer } from "./time-slicer.ts";

/** A rewind leaves snapshots this close together, this far behind it, for its next steps. */
const PASSING_FRAMES_APART = 8;
const REWIND_FRAMES = 320;

/** An emulator and its history. Every change to a machine goes through here, and so into the journal. */
export class Timeline {
  readonly journal: Journal;
  bootNotes: string[] = [];
  #held: Held = [];
  /** Where the emulator stands, or undefined while that is nowhere in the journal. */
  #standing: Position | undefined;

  /** Replays to where the run was last committed. */
  static async open(run: Run, emulator: Emulator): Promise<Timeline> {
    const [store, keyframes, marks] = await Promise.all([
      JournalStore.open(run.id),
      Keyframes.open(run, emulator),
      Marks.open(run.id),
    ]);
    const timeline = new Timeline(run, emulator, store, keyframes, marks);
    await timeline.seek(store.journal.position);
    return timeline;
  }

  private constructor(
    readonly run: Run,
    readonly emulator: Emulator,
    private readonly store: JournalStore,
    private readonly keyframes: Keyframes,
    readonly marks: Marks,
  ) {
    this.journal = store.journal;
  }

  get frame(): number {
    return this.journal.position.frame;
  }

  get held(): Held {
    return this.#held;
  }

  get hasUnsaved(): boolean {
    return this.store.hasUnsaved;
  }

  /** Runs one new frame, and says whether the game read a controller in it. */
  step(): boolean {
    this.#standing = undefined;
    const polled = this.emulator.runFrame();
    this.journal.countFrame();
    this.#standing = this.journal.position;
    this.keyframes.offer(this.journal.position);
    return polled;
  }

  /** Returns notes on what did not fit. */
  apply(change: Change): string[] {
    this.#standing = undefined;
    const notes = this.#perform(change);
    this.journal.record(change);
    this.#standing = this.journal.position;
    return notes;
  }

  /** `buttons` must be in the platform's order, as `resolveButtons` gives them. */
  hold(port: number, buttons: string[], by: { byPerson?: true } = {}): void {
    if (buttons.join() !== this.#held[port]?.join()) this.apply({ kind: "input", port, buttons, ...by });
  }

  /** What an agent has set stays down, but a person who stops playing has let go. */
  releasePersonsButtons(): void {
    for (const port of this.#held.keys()) {
      if (this.isHeldByPerson(port)) this.hold(port, [], { byPerson: true });
    }
  }

  isHeldByPerson(port: number): boolean {
    return !!this.#held[port]?.length && !!this.journal.lastInput(this.journal.position, port)?.byPerson;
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

  /** Runs `experiment` on the emulator, and then puts the emulator back. Nothing is recorded. */
  async tryOut<Result>(experiment: (emulator: Emulator) => Promise<Result>): Promise<Result> {
    const before = this.emulator.snapshot();
    this.#standing = undefined;
    const result = await experiment(this.emulator);
    this.emulator.restore(before);
    this.#standing = this.journal.position;
    return result;
  }

  async seek(target: Position, { isRewinding = false } = {}): Promise<void> {
    const { journal } = this;
    let { frame, index } = await this.#restoreBefore(target);
    const slicer = new TimeSlicer();
    while (frame < target.frame || index < target.index) {
      const event = index < target.index ? journal.eventAt(target.branch, index) : undefined;
      if (event?.frame === frame) {
        this.#perform(event);
        index++;
      } else {
        this.emulator.runFrame();
        frame++;
        const isNear = isRewinding && target.frame - frame < REWIND_FRAMES;
        if (isNear && frame % PASSING_FRAMES_APART === 0)
          this.keyframes.keepInPassing({ branch: target.branch, frame, index });
      }
      if (slicer.isDue) await slicer.yield();
    }
    journal.moveTo(target);
    this.#standing = target;
  }

  /** Undoes all that was done since `head` was read, none of which may have been committed. */
  async revertTo(head: Head): Promise<void> {
    if (this.#standing === head.position) return;
    this.#standing = undefined;
    this.journal.revertTo(head);
    this.keyframes.revertTo(head);
    await this.seek(head.position);
  }

  saveJournal(batch: Batch): void {
    this.store.save(batch);
  }

  save(batch: Batch): void {
    this.saveJournal(batch);
    this.keyframes.save(batch);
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
    if (!keyframe) this.bootNotes = this.emulator.powerOn(this.run);
    else if (!(await this.keyframes.restore(keyframe))) return this.#restoreBefore(target);
    this.#held = this.emulator.platform.ports.map(
      (_, port) => this.journal.lastInput(start, port)?.buttons ?? [],
    );
    if (keyframe?.kind === "light") this.emulator.hold(this.#held);
    return start;
  }

  #perform(change: Change): string[] {
    const { emulator } = this;
    switch (change.kind) {
      case "poke":
        writeRegion(emulator.bus.region(change.region), change.offset, change.bytes);
        return [];
      case "battery":
        return emulator.writeBattery(this.store.blob(change.blob));
      case "input":
        this.#held = this.#held.with(change.port, change.buttons);
        break;
      case "reset":
        if (change.hard) emulator.powerCycle();
        else emulator.pressReset();
        break;
      case "state": {
        const { origin, exact, portable } = decodeState(this.store.blob(change.blob));
        const isExact = origin.sha1 === this.run.sha1 && origin.fingerprint === emulator.fingerprint;
        if (isExact) emulator.restore(unpack<Snapshot>(exact));
        else emulator.loadPortableState(portable);
        break;
      }
    }
    // Fingers stay on the buttons through a reset or a loaded state.
    emulator.hold(this.#held);
    return [];
  }
}
