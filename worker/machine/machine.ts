import type { Answer } from "../calls/declare.ts";
import { CallError, messageOf } from "../calls/errors.ts";
import { failure, success } from "../calls/outcome.ts";
import { Queue } from "../calls/queue.ts";
import { equalBytes } from "../media/bytes.ts";
import { Display } from "../play/display.ts";
import { Hands } from "../play/hands.ts";
import { Pacer } from "../play/pacer.ts";
import type { Outcome } from "../protocol/wire.ts";
import { Batch } from "../storage/database.ts";
import { batteries, receipts } from "../storage/records.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** Play is committed this often, which is the most that closing the tab can lose of it. */
const COMMIT_MS = 500;

export interface MachineStatus {
  frame: number;
  running: boolean;
}

export interface MachineListener {
  changed(status: MachineStatus): void;
  /** Something went wrong while the machine ran by itself. If `broken`, its Worker must be ended. */
  failed(message: string, broken: boolean): void;
}

export interface Settled {
  outcome: Outcome;
  status: MachineStatus;
  /** Whether a receipt was stored. */
  stored: boolean;
  /** The core cannot be trusted any more, so its Worker must be ended. */
  broken: boolean;
}

/** One game in one Worker. It makes each call all or nothing, and runs in real time between calls. */
export class Machine {
  readonly display: Display;
  readonly hands: Hands;
  readonly #queue = new Queue();
  readonly #pacer: Pacer;
  #savedBattery: Uint8Array;
  #committedAt = 0;

  constructor(
    readonly name: string,
    readonly timeline: Timeline,
    private readonly listener: MachineListener,
  ) {
    this.display = new Display(() => timeline.picture());
    this.hands = new Hands(timeline);
    this.#pacer = new Pacer({
      frameMs: () => 1000 / timeline.emulator.fps,
      tick: (frames) => this.#play(frames),
    });
    this.#savedBattery = timeline.emulator.readBattery();
    timeline.releasePersonsButtons();
  }

  get status(): MachineStatus {
    return { frame: this.timeline.frame, running: this.#pacer.isRunning };
  }

  resume(): void {
    this.#pacer.start();
  }

  pause(): void {
    this.#pacer.stop();
    this.timeline.releasePersonsButtons();
  }

  /** Runs `work` and commits what it did, with its result under `callId`; or undoes it all. */
  transact(callId: string | undefined, work: (batch: Batch) => Answer | Promise<Answer>): Promise<Settled> {
    return this.#queue.run(async () => {
      const { timeline } = this;
      const before = timeline.journal.head;
      const settle = (outcome: Outcome, flags: Partial<Settled> = {}): Settled => {
        if (timeline.journal.position !== before.position || !outcome.ok) this.display.drawSoon();
        return { outcome, status: this.status, stored: false, broken: false, ...flags };
      };
      try {
        const batch = new Batch();
        const answer = await work(batch);
        const outcome = success({ machine: this.name, frame: timeline.frame, ...answer });
        this.#save(batch);
        const stored = callId !== undefined && !batch.isEmpty;
        if (stored) receipts.put(batch, [callId], { outcome, at: Date.now() });
        await batch.commit();
        return settle(outcome, { stored });
      } catch (error) {
        if (error instanceof CallError) {
          await timeline.revertTo(before);
          return settle(failure(error));
        }
        const crash = this.#describeCrash(error, before.position.frame);
        timeline.journal.revertTo(before);
        await this.#salvage();
        return settle(failure(new CallError(crash, 500)), { broken: true });
      }
    });
  }

  #play(frames: number): void {
    if (!this.#queue.isIdle) return;
    const { timeline } = this;
    try {
      for (let frame = 0; frame < frames; frame++) {
        this.hands.press();
        timeline.step();
      }
    } catch (error) {
      const crash = this.#describeCrash(error, timeline.frame);
      void this.#salvage().then(() => this.listener.failed(crash, true));
      return;
    }
    this.display.draw();
    if (performance.now() - this.#committedAt >= COMMIT_MS) void this.#commitPlay();
  }

  async #commitPlay(): Promise<void> {
    this.#committedAt = performance.now();
    const batch = new Batch();
    this.#save(batch);
    try {
      await batch.commit();
    } catch (error) {
      this.#pacer.stop();
      this.listener.failed(messageOf(error), false);
    }
    this.listener.changed(this.status);
  }

  #save(batch: Batch): void {
    const { timeline } = this;
    if (!timeline.hasUnsaved) return;
    timeline.save(batch);
    const bytes = timeline.emulator.readBattery();
    if (equalBytes(bytes, this.#savedBattery)) return;
    batteries.put(batch, [timeline.run.game], { bytes, clock: timeline.emulator.core.clock });
    batch.onCommit(() => {
      this.#savedBattery = bytes;
    });
  }

  /** After a crash the journal still holds every good frame, though nothing in the core can be believed. */
  async #salvage(): Promise<void> {
    this.#pacer.stop();
    const batch = new Batch();
    this.timeline.saveJournal(batch);
    await batch.commit().catch(() => {});
  }

  #describeCrash(error: unknown, goodFrame: number): string {
    const { frame, emulator } = this.timeline;
    return `${emulator.platform.core.libraryName} crashed after frame ${frame} (${messageOf(error)}). The machine is back at frame ${goodFrame}, its last good one; go on from there with other input, or load a state.`;
  }
}
