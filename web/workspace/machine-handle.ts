import { signal } from "@preact/signals";
import { proxy, type Remote } from "comlink";
import { keepNewest } from "../../worker/base/bounded-map.ts";
import type { FileAccess } from "../../worker/base/calls/files.ts";
import { CallError, messageOf } from "../../worker/base/errors.ts";
import type { BuilderAccess } from "../../worker/base/protocol/builder.ts";
import { PERSON_SESSION, type Progress } from "../../worker/base/protocol/wire.ts";
import type { Position } from "../../worker/engine/journal/journal.ts";
import type { MachineStatus, Settled } from "../../worker/engine/machine/machine.ts";
import { WorkerLost } from "../../worker/engine/machine/watched-worker.ts";
import type { OnScreen } from "../../worker/engine/play/display.ts";
import type { SaveNews } from "../../worker/engine/saves/saves.ts";
import { type MachineRecord, type Run, sightings } from "../../worker/engine/storage/records.ts";
import type {
  MachineCall,
  MachineHost,
  MachineService,
  MachineWorker,
  Opened,
} from "../../worker/service.ts";
import type { WorkerHolder, WorkerPool } from "./worker-pool.ts";

/** This is as many calls as the feed shows. */
const KEPT_CALL_ENDS = 200;
const AT_WORK_MS = 500;

/** How a call reaches back to whoever made it. */
export interface Caller {
  file: FileAccess;
  builder?: BuilderAccess;
  progress?(progress: Progress): void;
  /** What a guest had on their screen as they made the call. */
  seen?: OnScreen | undefined;
}

/** The tab's handle on a machine. It always has the machine's record, and has a Worker unless the machine is parked. */
export class MachineHandle implements WorkerHolder {
  readonly status;
  readonly worker = signal<MachineWorker | undefined>(undefined);
  /** What went wrong while the machine ran by itself. */
  readonly fault = signal<string | undefined>(undefined);
  /** The latest battery save that displaced another, or was kept beside the current one. */
  readonly saveNews = signal<SaveNews | undefined>(undefined);
  /** The bin's id for the last thing that an agent removed or replaced on this machine. */
  readonly binnedByAgent = signal<string | undefined>(undefined);
  /** The session that last moved the machine. */
  readonly driver = signal<string | undefined>(undefined);
  /** How many agents' calls are under way. */
  readonly agentCalls = signal(0);
  /** Stays true between calls that come close together, so that the page is not drawn again for each. */
  readonly isAgentAtWork = signal(false);
  /** Counts the machine's commits, so that views of stored data know when to read again. */
  readonly changes = signal(0);
  /** The position at which each recent agent's call ended, by the call's id. */
  readonly callEnds = new Map<string, Position>();
  lastUsed = Date.now();
  readonly #callers = new Map<string, Caller>();
  #users = 0;
  #restTimer: ReturnType<typeof setTimeout> | undefined;
  /** The id of a call that blocks the Worker, so that only ending the Worker can stop it. */
  #blocking: string | undefined;
  #waking: Promise<MachineWorker> | undefined;
  /** The value of `#waking` that produced the current Worker. */
  #awake: Promise<MachineWorker> | undefined;
  #parking: Promise<void> = Promise.resolve();

  constructor(
    private readonly pool: WorkerPool,
    public record: MachineRecord,
    public run: Run,
    status: Omit<MachineStatus, "running">,
  ) {
    this.status = signal<MachineStatus>({ ...status, running: false });
  }

  get name(): string {
    return this.record.name;
  }

  get isBusy(): boolean {
    return this.#users > 0;
  }

  get isRunning(): boolean {
    return this.status.peek().running;
  }

  /** Boots a run that is not stored yet, and returns notes on what did not fit. */
  async boot(rom: Uint8Array | undefined): Promise<string[]> {
    this.#waking = this.#wake(rom);
    return this.use((service) => service.bootNotes());
  }

  /** Sends a request to the machine's Worker, and wakes the machine first if it is parked. */
  async use<Result>(request: (service: Remote<MachineService>) => Promise<Result>): Promise<Result> {
    this.#users++;
    try {
      this.#waking ??= this.#wake();
      return await (await this.#waking).ask(request);
    } finally {
      this.lastUsed = Date.now();
      this.#release();
    }
  }

  /** Sends a request after all earlier ones, without waiting for the answer. A parked machine is left alone. */
  tell(request: (service: Remote<MachineService>) => Promise<unknown>): void {
    this.#waking?.then(
      (worker) => worker.tell(request),
      () => {},
    );
  }

  cancel(callId: string): void {
    if (this.#blocking === callId) this.worker.peek()?.end("was stopped, as the call was cancelled");
    this.tell((service) => service.cancel(callId));
  }

  /** Ends the calls that are under way. Those that can stop cleanly keep the frames that they have run. */
  yieldToPerson(): void {
    if (this.#blocking) this.worker.peek()?.end("was stopped, as the person took the controls");
    this.tell((service) => service.yieldToPerson());
  }

  /** Releases the buttons that ended sessions left held. A parked machine wakes only if there are any. */
  async releaseButtonsOf(hasEnded: (session: string) => boolean): Promise<void> {
    for (const [[, session], { ports = [] }] of await sightings.entries(this.run.id)) {
      if (ports.length === 0 || !hasEnded(session)) continue;
      const { changed, broken } = await this.use((service) => service.releaseButtonsOf(session));
      if (changed) this.changes.value++;
      if (broken) this.worker.peek()?.end("crashed");
    }
  }

  async call(call: MachineCall, caller: Caller, blocks: boolean): Promise<Settled> {
    if (blocks) this.#blocking = call.id;
    this.#callers.set(call.id, caller);
    if (call.session !== PERSON_SESSION) this.#countAgentCall(1);
    try {
      const settled = await this.use((service) => service.call(call));
      const before = this.status.peek();
      const { frame, running } = settled.status;
      if (running !== before.running || (!running && frame !== before.frame))
        this.driver.value = call.session;
      if (JSON.stringify(before) !== JSON.stringify(settled.status)) this.status.value = settled.status;
      if (call.session !== PERSON_SESSION) this.callEnds.set(call.id, settled.position);
      keepNewest(this.callEnds, KEPT_CALL_ENDS);
      const undo = settled.outcome.ok && settled.outcome.value.undo;
      if (undo && call.session !== PERSON_SESSION) this.binnedByAgent.value = String(undo);
      if (settled.changed) this.changes.value++;
      if (settled.broken) this.worker.peek()?.end("crashed");
      return settled;
    } finally {
      this.#callers.delete(call.id);
      this.#blocking = undefined;
      if (call.session !== PERSON_SESSION) this.#countAgentCall(-1);
    }
  }

  /** Commits what was played and ends the Worker. */
  park(): Promise<void> {
    const waking = this.#waking;
    if (!waking) return this.#parking;
    this.#waking = undefined;
    this.#users++;
    this.#parking = (async () => {
      const worker = await waking.catch(() => undefined);
      const settled = await worker?.ask((service) => service.close()).catch(() => undefined);
      if (settled) this.status.value = settled.status;
      this.#users--;
      worker?.end();
    })();
    return this.#parking;
  }

  /** Parks the machine until the returned function is called. If it was running, it then resumes. */
  async suspend(): Promise<() => void> {
    const { isRunning } = this;
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const parked = this.park();
    this.#parking = parked.then(() => released);
    await parked;
    const resume = async () => {
      this.status.value = await this.use((service) => service.resume());
    };
    if (isRunning) released.then(resume).catch((error) => (this.fault.value = messageOf(error)));
    return release;
  }

  workerEnded(worker: MachineWorker, lost: WorkerLost): void {
    if (this.worker.peek() !== worker) return;
    if (this.isRunning) this.fault.value ??= `${lost.message} The game is back at its last good frame.`;
    // A machine that is being parked may already have been asked to wake again.
    if (this.#waking && this.#awake === this.#waking) this.#waking = undefined;
    this.worker.value = undefined;
    this.status.value = { ...this.status.peek(), running: false };
  }

  #countAgentCall(change: 1 | -1): void {
    this.agentCalls.value += change;
    this.isAgentAtWork.value = true;
    clearTimeout(this.#restTimer);
    if (this.agentCalls.peek() === 0)
      this.#restTimer = setTimeout(() => (this.isAgentAtWork.value = false), AT_WORK_MS);
  }

  #release(): void {
    if (--this.#users === 0) this.pool.released();
  }

  #wake(rom?: Uint8Array): Promise<MachineWorker> {
    const waking = this.#parking.then(async () => {
      const worker = await this.pool.acquire(this);
      try {
        const opened = await worker.ask<Opened>((service) =>
          service.open(this.record, this.run, proxy(this.#host(worker)), rom),
        );
        if ("refusal" in opened) throw new CallError(opened.refusal, opened.status);
        this.#awake = waking;
        this.status.value = opened;
        this.worker.value = worker;
        return worker;
      } catch (error) {
        if (this.#waking === waking) this.#waking = undefined;
        worker.end();
        if (error instanceof CallError && !(error instanceof WorkerLost)) throw error;
        throw new CallError(`${this.run.core} could not start this ROM: ${(error as Error).message}`, 500);
      }
    });
    return waking;
  }

  #host(worker: MachineWorker): MachineHost {
    return {
      changed: (status) => {
        this.lastUsed = Date.now();
        if (this.worker.peek() === worker) this.status.value = status;
      },
      saved: (news) => {
        this.saveNews.value = news;
      },
      failed: (message, broken) => {
        this.fault.value = message;
        if (broken) worker.end("crashed");
      },
      progress: (callId, progress) => {
        worker.heard();
        this.#callers.get(callId)?.progress?.(progress);
      },
      file: async (callId, request) =>
        (await this.#callers.get(callId)?.file(request)) ?? {
          ok: false,
          error: "The call has ended.",
          status: 409,
        },
    };
  }
}
