import { type Endpoint, type Remote, wrap } from "comlink";
import { CallError } from "../../base/errors.ts";

const CHECKS_PER_HANG = 4;

/** A Web Worker, or a test's replacement for one. */
export interface Spawned {
  endpoint: Endpoint;
  terminate(): void;
}

export type Spawn = (onError: (message: string) => void) => Spawned;

export function spawned(worker: Worker, onError: (message: string) => void): Spawned {
  worker.onerror = (event) => onError(event.message ?? "its script could not be loaded");
  return { endpoint: worker, terminate: () => worker.terminate() };
}

/** The Worker ended before it answered. */
export class WorkerLost extends CallError {
  constructor(readonly reason: string) {
    super(`The machine's Worker ${reason}.`, 500);
  }
}

/** One Worker. It is ended if it goes silent, which the journal makes safe. */
export class WatchedWorker<Service extends { ping(): void }> {
  readonly #spawned: Spawned;
  readonly #service: Remote<Service>;
  readonly #pending = new Set<(error: WorkerLost) => void>();
  readonly #watchdog: ReturnType<typeof setInterval>;
  #lost: WorkerLost | undefined;
  #unanswered = 0;

  constructor(
    spawn: Spawn,
    hangMs: number,
    private readonly onEnd: (worker: WatchedWorker<Service>, lost: WorkerLost) => void,
  ) {
    this.#spawned = spawn((message) => this.end(`failed (${message})`));
    this.#service = wrap(this.#spawned.endpoint);
    // Checks are counted and time is not, since a hidden tab or a sleeping laptop stretches time.
    this.#watchdog = setInterval(() => {
      if (this.#unanswered++ >= CHECKS_PER_HANG) this.end(`hung for ${hangMs / 1000} s and was stopped`);
      this.tell(async (service) => {
        await (service as Remote<{ ping(): void }>).ping();
        this.heard();
      });
    }, hangMs / CHECKS_PER_HANG);
  }

  /** Call at any sign of life. */
  heard(): void {
    this.#unanswered = 0;
  }

  ask<Result>(request: (service: Remote<Service>) => Promise<Result>): Promise<Result> {
    if (this.#lost) return Promise.reject(this.#lost);
    return new Promise((resolve, reject) => {
      this.#pending.add(reject);
      request(this.#service)
        .then(resolve, reject)
        .finally(() => this.#pending.delete(reject));
    });
  }

  /** Sends a message whose answer is not needed, and which may be lost if the Worker has ended. */
  tell(request: (service: Remote<Service>) => Promise<unknown>): void {
    this.ask(request).catch((error) => {
      if (!(error instanceof WorkerLost)) throw error;
    });
  }

  end(reason = "was closed"): void {
    if (this.#lost) return;
    this.#lost = new WorkerLost(reason);
    clearInterval(this.#watchdog);
    this.#spawned.terminate();
    this.onEnd(this, this.#lost);
    for (const reject of this.#pending) reject(this.#lost);
  }
}
