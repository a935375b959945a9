import { limits } from "../../worker/base/limits.ts";
import { Queue } from "../../worker/base/queue.ts";
import { type Spawn, WatchedWorker, type WorkerLost } from "../../worker/engine/machine/watched-worker.ts";
import type { MachineService, MachineWorker } from "../../worker/service.ts";

const LONGEST_IDLE_CHECK_MS = 30_000;

export interface WorkerHolder {
  readonly isBusy: boolean;
  readonly isRunning: boolean;
  readonly lastUsed: number;
  park(): Promise<void>;
  workerEnded(worker: MachineWorker, lost: WorkerLost): void;
}

/** Holds the Worker of a call's job. It is never parked, so only that call ends it. */
export const JOB_HOLDER: WorkerHolder = {
  isBusy: true,
  isRunning: true,
  lastUsed: 0,
  park: async () => {},
  workerEnded() {},
};

export interface WorkerPoolOptions {
  spawn: Spawn;
  hangMs?: number;
}

/** Keeps the number of live Workers within its limit, and parks those that nobody uses. */
export class WorkerPool {
  readonly #holders = new Map<MachineWorker, WorkerHolder>();
  readonly #arrivals = new Queue();
  #spare: MachineWorker | undefined;
  #onRelease: (() => void) | undefined;
  #idleCheck: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly options: WorkerPoolOptions) {
    this.parkAfter(limits.idleMs);
  }

  get size(): number {
    return this.#holders.size;
  }

  parkAfter(idleMs: number): void {
    clearInterval(this.#idleCheck);
    const parkIdle = () => {
      for (const holder of this.#holders.values()) {
        if (!holder.isBusy && !holder.isRunning && Date.now() - holder.lastUsed >= idleMs) void holder.park();
      }
    };
    this.#idleCheck = setInterval(parkIdle, Math.min(idleMs / 2, LONGEST_IDLE_CHECK_MS));
  }

  acquire(holder: WorkerHolder): Promise<MachineWorker> {
    return this.#arrivals.run(async () => {
      const spare = this.#spare;
      this.#spare = undefined;
      if (!spare) while (this.size >= limits.liveWorkers) await this.#freeWorker();
      const worker = spare ?? this.#spawn();
      this.#holders.set(worker, holder);
      return worker;
    });
  }

  /** Starts a spare Worker and its core if the limit allows, because that takes most of the time of loading a ROM. */
  prepare(core: string): void {
    if (!this.#spare && this.size >= limits.liveWorkers) return;
    const worker = this.#spare ?? this.#spawn();
    this.#spare = worker;
    worker.tell((service) => service.preload(core));
    this.#holders.set(worker, {
      isBusy: false,
      isRunning: false,
      lastUsed: Date.now(),
      park: async () => worker.end(),
      workerEnded: () => (this.#spare = undefined),
    });
  }

  /** Call this when a holder stops being busy. */
  released(): void {
    this.#onRelease?.();
  }

  close(): void {
    clearInterval(this.#idleCheck);
    for (const worker of this.#holders.keys()) worker.end();
  }

  #spawn(): MachineWorker {
    return new WatchedWorker<MachineService>(
      this.options.spawn,
      this.options.hangMs ?? limits.hangMs,
      (ended, lost) => {
        const holder = this.#holders.get(ended);
        this.#holders.delete(ended);
        holder?.workerEnded(ended, lost);
        this.released();
      },
    );
  }

  async #freeWorker(): Promise<void> {
    const [leastUsed] = [...this.#holders.values()]
      .filter(({ isBusy }) => !isBusy)
      .sort((a, b) => Number(a.isRunning) - Number(b.isRunning) || a.lastUsed - b.lastUsed);
    if (leastUsed) return leastUsed.park();
    await new Promise<void>((resolve) => {
      this.#onRelease = resolve;
    });
  }
}
