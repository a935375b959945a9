import type { Answer } from "../../base/calls/declare.ts";
import { failure, success } from "../../base/calls/outcome.ts";
import { CallError, messageOf } from "../../base/errors.ts";
import { type Outcome, PERSON_SESSION } from "../../base/protocol/wire.ts";
import { Queue } from "../../base/queue.ts";
import type { LoggedCaveat } from "../emulator/caveat-log.ts";
import { isSamePosition, type Position } from "../journal/journal.ts";
import { type PlayBreakpoints, Player } from "../play/player.ts";
import { keepWrites, type SaveNews } from "../saves/saves.ts";
import type { Actor } from "../storage/actor.ts";
import { Batch } from "../storage/database.ts";
import {
  breakpoints,
  type MachineRecord,
  type Playtest,
  playtests,
  receipts,
  type Stop,
} from "../storage/records.ts";
import { newsOfReplay, type ReplayReport } from "../timeline/replay-verdict.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { ResumePoint } from "./resume-point.ts";
import { SessionPositions } from "./session-positions.ts";

/** Play is committed this often, which is the most that closing the tab can lose of it. */
const COMMIT_MS = 500;

export interface MachineStatus {
  frame: number;
  running: boolean;
  /** The breakpoint that stopped it, for as long as it stands there. */
  hit?: Stop["hit"] | undefined;
  /** What an agent has asked the person to try, until they hand back. */
  prompt?: string | undefined;
  droppedFrames?: number;
  /** The latest thing that did not go as on the console. */
  caveat?: string | undefined;
  /** It is there for as long as it is news that the run was played on another version of its core. */
  replayCheck?: ReplayReport | undefined;
}

export interface MachineListener {
  changed(status: MachineStatus): void;
  saved(news: SaveNews): void;
  /** Something went wrong while the machine ran by itself. If `broken`, its Worker must be ended. */
  failed(message: string, broken: boolean): void;
}

/** What a machine needs of the debugger, which is in a layer above. */
interface DebuggerHooks {
  /** Words caveats for a result, which can need the disassembler. */
  describeCaveats(timeline: Timeline, caveats: LoggedCaveat[]): Promise<unknown>;
  armBreakpoints(timeline: Timeline, lastStop: Position | undefined): Promise<PlayBreakpoints | undefined>;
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
  readonly name: string;
  /** The session that loaded it. */
  readonly owner: string;
  readonly player: Player;
  readonly #resumePoint: ResumePoint;
  readonly #queue = new Queue();
  #committedAt = 0;
  /** Whoever set it running, and so is the author of what the game saves between calls. */
  #driver: Actor;
  /** News of a save that an agent's real-time play made, for that agent's next result. */
  #untold: SaveNews | undefined;
  /** The sessions that have had a result since it woke. The first one tells of a change of the core's version. */
  readonly #answered = new Set<string | undefined>();

  static async open(
    record: MachineRecord,
    timeline: Timeline,
    listener: MachineListener,
    hooks: DebuggerHooks,
  ): Promise<Machine> {
    const [sessionPositions, playtest, stored] = await Promise.all([
      SessionPositions.open(timeline, record.owner),
      playtests.get(timeline.run.id),
      breakpoints.values(timeline.run.id),
    ]);
    const { position } = timeline.journal;
    const { lastStop } =
      stored.find((one) => one.lastStop && isSamePosition(one.lastStop.position, position)) ?? {};
    return new Machine(record, timeline, listener, hooks, sessionPositions, playtest, lastStop);
  }

  private constructor(
    { name, owner }: MachineRecord,
    readonly timeline: Timeline,
    private readonly listener: MachineListener,
    private readonly hooks: DebuggerHooks,
    private readonly sessionPositions: SessionPositions,
    public playtest: Playtest | undefined,
    private lastStop: Stop | undefined,
  ) {
    [this.name, this.owner] = [name, owner];
    this.#resumePoint = new ResumePoint(timeline, owner === PERSON_SESSION ? "person" : "agent");
    this.#driver = { session: owner, role: owner === PERSON_SESSION ? "owner" : "agent" };
    timeline.saveWrites.creditTo(this.#driver);
    this.player = new Player(timeline, {
      queue: this.#queue,
      armBreakpoints: () => hooks.armBreakpoints(timeline, this.lastStop?.position),
      hit: (goToHit) => void this.#stopAtHit(goToHit),
      played: () => performance.now() - this.#committedAt >= COMMIT_MS && void this.#commitPlay(),
      crashed: (error) => {
        const crash = this.#describeCrash(error, timeline.frame);
        void this.#salvage().then(() => listener.failed(crash, true));
      },
    });
  }

  get status(): MachineStatus {
    const { isRunning: running, droppedFrames } = this.player;
    const { lastStop } = this;
    const isAtStop =
      !running && lastStop && isSamePosition(lastStop.position, this.timeline.journal.position);
    return {
      frame: this.timeline.frame,
      running,
      hit: isAtStop ? lastStop.hit : undefined,
      droppedFrames,
      caveat: this.timeline.caveats.latestMessage,
      replayCheck: newsOfReplay(this.timeline),
      prompt: this.playtest?.end ? undefined : this.playtest?.prompt,
    };
  }

  /** Runs in real time. With no `caller`, it does so for whoever last had it running. */
  resume(caller?: Actor): void {
    const { run, journal } = this.timeline;
    const driver = caller ?? this.#driver;
    const isPersons = driver.session === PERSON_SESSION && this.owner === PERSON_SESSION;
    this.#driver = driver;
    this.player.start({ followsRealTime: isPersons && !run.isScratch && journal.isAtEnd });
    if (caller?.session === PERSON_SESSION) this.player.takeControls();
  }

  pause(batch: Batch): void {
    if (this.player.isRunning) {
      this.player.stop();
      this.#endPlay();
    }
    this.#resumePoint.save(batch, { now: true });
  }

  /** Records why the machine stands where it does. */
  noteHit(batch: Batch, hit: Stop["hit"]): void {
    const stop = { position: this.timeline.journal.position, hit };
    this.#storeStop(batch, stop);
    batch.onCommit(() => (this.lastStop = stop));
  }

  /** Words the last hit anew, after the symbols have changed. */
  async redescribeHit(batch: Batch, describe: (stop: Stop) => Promise<Stop["hit"]>): Promise<void> {
    const { lastStop } = this;
    const hit = lastStop && (await describe(lastStop));
    if (!hit || JSON.stringify(hit) === JSON.stringify(lastStop.hit)) return;
    this.lastStop = { ...lastStop, hit };
    this.#storeStop(batch, this.lastStop);
  }

  /** Releases the buttons that a session left set when it ended. */
  releaseButtonsOf(session: string): Promise<Settled> {
    return this.transact(undefined, (batch) => {
      this.timeline.buttons.releaseSet(this.sessionPositions.takePortsOf(batch, session));
      return {};
    });
  }

  /** Runs `work` and commits what it did, with its result under the call's id; or undoes it all. */
  transact(
    call: (Actor & { id: string; fingerprint?: string }) | undefined,
    work: (batch: Batch) => Answer | Promise<Answer>,
  ): Promise<Settled> {
    return this.#queue.run(async () => {
      const { timeline } = this;
      const before = timeline.journal.head;
      const agent = call?.session === PERSON_SESSION ? undefined : call;
      const settle = (outcome: Outcome, flags: Partial<Settled> = {}): Settled => {
        const { display } = this.player;
        if (timeline.journal.position !== before.position || !outcome.ok || display.isBehind)
          display.drawSoon();
        return {
          outcome,
          status: this.status,
          position: timeline.journal.position,
          changed: false,
          broken: false,
          ...flags,
        };
      };
      timeline.saveWrites.creditTo(call ? { session: call.session, role: call.role } : this.#driver);
      const forgetLaterWrites = timeline.saveWrites.checkpoint();
      const forgetLaterCaveats = timeline.caveats.checkpoint();
      try {
        const batch = new Batch();
        const meanwhile = agent && this.sessionPositions.meanwhile(agent.session);
        const setBefore = timeline.buttons.set;
        const replayCheck = this.#answered.has(call?.session) ? undefined : newsOfReplay(timeline);
        const answer = await work(batch);
        // A script that runs out of time can stop in the middle of a press.
        timeline.buttons.endPresses();
        const untold = this.#untold?.by === call?.session ? this.#untold : undefined;
        if (untold) batch.onCommit(() => (this.#untold = undefined));
        const news = (await this.#keepSaves(batch)) ?? untold;
        const batterySave = news && { ...news, by: undefined };
        const outcome = success({
          machine: this.name,
          frame: timeline.frame,
          ...(replayCheck && { replayCheck }),
          ...answer,
          caveats: answer.caveats ?? (call && (await this.#caveatsFor(call.session))),
          batterySave,
          meanwhile,
        });
        const moved = timeline.journal.position !== before.position;
        // While the machine runs, the page's reads have no need to wait for the disk.
        if (moved || !call || agent || !batch.isEmpty) this.#save(batch);
        if (agent) this.sessionPositions.record(batch, agent.session, meanwhile !== undefined, setBefore);
        const changed = !batch.isEmpty;
        if (agent && changed)
          receipts.put(batch, [agent.id], { outcome, at: Date.now(), fingerprint: agent.fingerprint });
        await batch.commit();
        this.#answered.add(call?.session);
        return settle(outcome, { changed });
      } catch (error) {
        forgetLaterWrites();
        forgetLaterCaveats();
        if (error instanceof CallError) {
          await timeline.revertTo(before);
          return settle(failure(error));
        }
        const crash = this.#describeCrash(error, before.position.frame);
        timeline.journal.revertTo(before);
        await this.#salvage();
        return settle(failure(new CallError(crash, 500)), { broken: true });
      } finally {
        timeline.saveWrites.creditTo(this.#driver);
      }
    });
  }

  #storeStop(batch: Batch, lastStop: Stop): void {
    breakpoints.update(
      batch,
      [this.timeline.run.id, Number(lastStop.hit.breakpoint)],
      (stored) => stored && { ...stored, lastStop },
    );
  }

  #endPlay(): void {
    const { emulator, journal, buttons } = this.timeline;
    emulator.debug.unwatch();
    if (journal.isAtEnd) buttons.releaseUnset();
  }

  async #stopAtHit(goToHit: () => Promise<Stop["hit"]>): Promise<void> {
    const { outcome, status, broken } = await this.transact(undefined, async (batch) => {
      const hit = await goToHit();
      this.#endPlay();
      this.noteHit(batch, hit);
      this.#resumePoint.save(batch, { now: true });
      return {};
    });
    this.listener.changed(status);
    if (!outcome.ok) this.listener.failed(outcome.error, broken);
  }

  async #caveatsFor(session: string): Promise<unknown> {
    const news = this.timeline.caveats.takeFor(session);
    if (news.length === 0) return undefined;
    return this.hooks.describeCaveats(this.timeline, news);
  }

  async #commitPlay(): Promise<void> {
    this.#committedAt = performance.now();
    try {
      if (this.timeline.saveWrites.pending().length === 0) await this.#commitFrames();
      // The game's saves are read first, and no frame or call may come between that and the commit.
      else await this.#queue.run(() => this.#commitFramesAndSaves());
    } catch (error) {
      this.player.stop();
      this.listener.failed(messageOf(error), false);
    }
    this.listener.changed(this.status);
  }

  #commitFrames(batch = new Batch()): Promise<void> {
    this.#save(batch);
    return batch.commit();
  }

  async #commitFramesAndSaves(): Promise<void> {
    const batch = new Batch();
    const news = await this.#keepSaves(batch);
    await this.#commitFrames(batch);
    if (news && news.by !== PERSON_SESSION) this.#untold = news;
  }

  async #keepSaves(batch: Batch): Promise<SaveNews | undefined> {
    const { run, saveWrites } = this.timeline;
    const writes = saveWrites.take(batch);
    if (writes.length === 0) return undefined;
    const news = await keepWrites(batch, run, this.owner, writes);
    if (news) batch.onCommit(() => this.listener.saved(news));
    return news;
  }

  #save(batch: Batch): void {
    if (this.timeline.store.hasUnsaved) {
      this.timeline.save(batch);
      this.#resumePoint.save(batch);
    }
    if (!batch.isEmpty) this.sessionPositions.save(batch);
  }

  /** Saves the journal after a crash. It still holds every good frame, though nothing in the core can be trusted. */
  async #salvage(): Promise<void> {
    this.player.stop();
    await Batch.of((batch) => this.timeline.store.save(batch)).catch(() => {});
  }

  #describeCrash(error: unknown, goodFrame: number): string {
    const { frame, emulator } = this.timeline;
    return `${emulator.platform.core.libraryName} crashed after frame ${frame} (${messageOf(error)}). The machine is back at frame ${goodFrame}, its last good one; go on from there with other input, or load a state.`;
  }
}
