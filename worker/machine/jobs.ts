/** Work that runs in a Worker of its own, on emulators that are nobody's machine. */
import type { Remote } from "comlink";
import { CallError, messageOf } from "../calls/errors.ts";
import type { MachineWorker } from "./machine-worker.ts";
import type { CoreLoader } from "./service.ts";

/** Each is fetched when it is first hired. */
export const JOBS = {
  explorer: async (loadCore: CoreLoader) => new (await import("../explorer/scout.ts")).Scout(loadCore),
  regression: async (loadCore: CoreLoader) =>
    new (await import("../regression/job.ts")).RegressionJob(loadCore),
} satisfies Record<string, (loadCore: CoreLoader) => Promise<object>>;

export type JobName = keyof typeof JOBS;
type JobOf<Name extends JobName> = Remote<Awaited<ReturnType<(typeof JOBS)[Name]>>>;

export interface Job<Name extends JobName> {
  /** Rejects with a `CallError`, which is a `WorkerLost` if the Worker hangs or is ended. */
  ask<Result>(request: (job: JobOf<Name>) => Promise<Result>): Promise<Result>;
  end(): void;
}

export type Hire = <Name extends JobName>(name: Name) => Promise<Job<Name>>;

/** A job's failure must not look like a crash of the machine that hired it. */
function refuse(error: unknown): never {
  throw new CallError(messageOf(error));
}

/** The Workers of one call, which all end with it. */
export class Crew {
  readonly #workers: MachineWorker[] = [];
  #isDismissed = false;

  constructor(private readonly acquire: () => MachineWorker | Promise<MachineWorker>) {}

  readonly hire: Hire = async (name) => {
    const worker = await this.acquire();
    this.#workers.push(worker);
    if (this.#isDismissed) worker.end();
    // In a box, as a promise would take comlink's proxy for another promise.
    const [job] = await worker.ask(async (service) => [await service.job(name)]);
    return {
      ask: (request) => worker.ask(() => request(job as never).catch(refuse)),
      end: () => worker.end(),
    };
  };

  dismiss(): void {
    this.#isDismissed = true;
    for (const worker of this.#workers) worker.end();
  }
}
