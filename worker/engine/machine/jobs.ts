/** Work that runs in a Worker of its own, on emulators that are nobody's machine. */
import type { Remote } from "comlink";
import { CallError, messageOf } from "../../base/errors.ts";
import type { CoreLoader } from "../../cores/libretro/runtime.ts";
import type { WatchedWorker } from "./watched-worker.ts";

/** The caller sends `name` to a Worker, which finds the same kind in its own list and calls `load`. */
export interface JobKind<Service extends object> {
  name: string;
  load(loadCore: CoreLoader): Promise<Service>;
}

export interface Job<Service> {
  /** Rejects with a `CallError`, which is a `WorkerLost` if the Worker hangs or is ended. */
  ask<Result>(request: (job: Remote<Service>) => Promise<Result>): Promise<Result>;
  end(): void;
}

export type StartJob = <Service extends object>(kind: JobKind<Service>) => Promise<Job<Service>>;

type JobWorker = Pick<WatchedWorker<{ ping(): void; job(name: string): Promise<object> }>, "ask" | "end">;

/** A job's failure must not look like a crash of the machine that started it. */
function refuse(error: unknown): never {
  throw new CallError(messageOf(error));
}

/** The Workers of one call, which all end with it. */
export class JobWorkers {
  readonly #workers: JobWorker[] = [];
  #hasEnded = false;

  constructor(private readonly acquire: () => JobWorker | Promise<JobWorker>) {}

  readonly startJob: StartJob = async <Service extends object>({ name }: JobKind<Service>) => {
    const worker = await this.acquire();
    this.#workers.push(worker);
    if (this.#hasEnded) worker.end();
    // The job is wrapped in an array, because a promise would mistake comlink's proxy for another promise.
    const [job] = await worker.ask(async (service) => [await service.job(name)]);
    return {
      ask: (request) => worker.ask(() => request(job as Remote<Service>).catch(refuse)),
      end: () => worker.end(),
    } satisfies Job<Service>;
  };

  endAll(): void {
    this.#hasEnded = true;
    for (const worker of this.#workers) worker.end();
  }
}
