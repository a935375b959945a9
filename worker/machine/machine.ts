import type { Answer } from "../calls/declare.ts";
import { CallError, messageOf } from "../calls/errors.ts";
import { failure, success } from "../calls/outcome.ts";
import { Queue } from "../calls/queue.ts";
import { Player } from "../play/player.ts";
import { type Outcome, PERSON_SESSION } from "../protocol/wire.ts";
import { Batch } from "../storage/database.ts";
import { type MachineRecord, type Playtest, playtests, receipts } from "../storage/records.ts";
import type { Position } from "../timeline/journal.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { Keepsakes } from "./keepsakes.ts";
import { Witnesses } from "./meanwhile.ts";

/** Play is committed this often, which is the most that closing the tab can lose of it. */
const COMMIT_MS = 500;

export interface MachineStatus {
  frame: number;
  running: boolean;
  /** What an agent has asked the person to try, until they hand back. */
  prompt?: string | undefined;
  droppedFrames?: number;
}

export interface MachineListener {
  changed(status: MachineStatus): void;
  /** Something went wrong while the machine ran by itself. If `broken`, its Worker must be ended. */
  failed(message: string, broken: boolean): void;
}

export interface Settled {
  outcome: Outcome;
  status: MachineStatus;
  position: Position;
  /** Whether anything was committed. */
  changed: boolean;
  /** The core cannot be trusted any more, so its Worker must be ended. */
  broken: boolean;
}

/** One game in one Worker. It makes each call all or nothing, and runs in real time between calls. */
export class Machine {
  readonly player: Player;
  readonly #queue = new Queue();
  #committedAt = 0;

  static async open(
    { name, owner }: MachineRecord,
    timeline: Timeline,
    listener: MachineListener,
  ): Promise<Machine> {
    const [witnesses, playtest] = await Promise.all([
      Witnesses.open(timeline, owner),
      playtests.get(timeline.run.id),
    ]);
    const keepsakes = new Keepsakes(timeline, owner === PERSON_SESSION ? "person" : "agent");
    return new Machine(name, timeline, listener, witnesses, keepsakes, playtest);
  }

  private constructor(
    readonly name: string,
    readonly timeline: Timeline,
    private readonly listener: MachineListener,
    private readonly witnesses: Witnesses,
    private readonly keepsakes: Keepsakes,
    public playtest: Playtest | undefined,
  ) {
    this.player = new Player(timeline, {
      queue: this.#queue,
      played: () => performance.now() - this.#committedAt >= COMMIT_MS && void this.#commitPlay(),
      crashed: (error) => {
        const crash = this.#describeCrash(error, timeline.frame);
        void this.#salvage().then(() => listener.failed(crash, true));
      },
    });
  }

  get status(): MachineStatus {
    const { isRunning: running, droppedFrames } = this.player;
    return {
      frame: this.timeline.frame,
      running,
      droppedFrames,
      prompt: this.playtest?.end ? undefined : this.playtest?.prompt,
    };
  }

  pause(batch: Batch): void {
    if (this.player.isRunning) {
      this.player.stop();
      if (this.timeline.journal.isAtEnd) this.timeline.releasePersonsButtons();
    }
    this.keepsakes.savePlay(batch, { now: true });
  }

  /** Runs `work` and commits what it did, with its result under the call's id; or undoes it all. */
  transact(
    call: { id: string; session: string } | undefined,
    work: (batch: Batch) => Answer | Promise<Answer>,
  ): Promise<Settled> {
    return this.#queue.run(async () => {
      const { timeline } = this;
      const before = timeline.journal.head;
      const agent = call?.session === PERSON_SESSION ? undefined : call;
      const settle = (outcome: Outcome, flags: Partial<Settled> = {}): Settled => {
        if (timeline.journal.position !== before.position || !outcome.ok) this.player.display.drawSoon();
        return {
          outcome,
          status: this.status,
          position: timeline.journal.position,
          changed: false,
          broken: false,
          ...flags,
        };
      };
      try {
        const batch = new Batch();
        const meanwhile = agent && this.witnesses.meanwhile(agent.session);
        const answer = await work(batch);
        const outcome = success({ machine: this.name, frame: timeline.frame, ...answer, meanwhile });
        const moved = timeline.journal.position !== before.position;
        // While the machine runs, the page's reads have no need to wait for the disk.
        if (moved || !call || agent || !batch.isEmpty) this.#save(batch);
        if (agent) this.witnesses.record(batch, agent.session, meanwhile !== undefined);
        const changed = !batch.isEmpty;
        if (agent && changed) receipts.put(batch, [agent.id], { outcome, at: Date.now() });
        await batch.commit();
        return settle(outcome, { changed });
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

  async #commitPlay(): Promise<void> {
    this.#committedAt = performance.now();
    try {
      await Batch.of((batch) => this.#save(batch));
    } catch (error) {
      this.player.stop();
      this.listener.failed(messageOf(error), false);
    }
    this.listener.changed(this.status);
  }

  #save(batch: Batch): void {
    if (this.timeline.hasUnsaved) {
      this.timeline.save(batch);
      this.keepsakes.saveBattery(batch);
      this.keepsakes.savePlay(batch);
    }
    if (!batch.isEmpty) this.witnesses.save(batch);
  }

  /** After a crash the journal still holds every good frame, though nothing in the core can be believed. */
  async #salvage(): Promise<void> {
    this.player.stop();
    await Batch.of((batch) => this.timeline.saveJournal(batch)).catch(() => {});
  }

  #describeCrash(error: unknown, goodFrame: number): string {
    const { frame, emulator } = this.timeline;
    return `${emulator.platform.core.libraryName} crashed after frame ${frame} (${messageOf(error)}). The machine is back at frame ${goodFrame}, its last good one; go on from there with other input, or load a state.`;
  }
}
