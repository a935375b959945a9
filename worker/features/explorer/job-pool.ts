import type { Remote } from "comlink";
import { type CallControl, cancelled, type Interruption } from "../../engine/emulator/stepper.ts";
import type { Job, StartJob } from "../../engine/machine/jobs.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import type { ExplorerJob, SearchSetup } from "./job.ts";
import { explorerJob } from "./job-kind.ts";

const POLL_MS = 50;

/** Ends the search. Trials that were under way are dropped, and those already merged count. */
export class Interrupted extends Error {
  constructor(readonly reason: Interruption) {
    super(reason);
  }
}

export type Task<Result> = (job: Remote<ExplorerJob>) => Promise<Result>;

/** The Workers of one search. Results come in the order of the tasks, whichever Worker ran them. */
export class JobPool {
  readonly #jobs: (Job<ExplorerJob> | undefined)[];
  /** It is called regularly while tasks run. */
  onWait = () => {};

  constructor(
    private readonly startJob: StartJob,
    private readonly setup: SearchSetup,
    private readonly control: CallControl,
    private readonly deadline: number,
    size: number,
  ) {
    this.#jobs = Array.from({ length: size });
  }

  /** A task whose Worker hung gives the `WorkerLost`. With `mustFinish`, only a cancellation interrupts. */
  async run<Result>(tasks: Task<Result>[], { mustFinish = false } = {}): Promise<(Result | WorkerLost)[]> {
    const results: (Result | WorkerLost)[] = [];
    const queue = [...tasks.entries()];
    const work = async (slot: number) => {
      for (let next = queue.shift(); next; next = queue.shift())
        results[next[0]] = await this.#ask(slot, next[1]);
    };
    let timer: ReturnType<typeof setInterval> | undefined;
    try {
      await new Promise((resolve, reject) => {
        const poll = () => {
          this.onWait();
          const reason = this.control.cancelled ? cancelled() : !mustFinish && this.#interruption();
          if (reason) reject(reason);
          return !reason;
        };
        timer = setInterval(poll, POLL_MS);
        if (poll()) Promise.all([...this.#jobs.keys()].map(work)).then(resolve, reject);
      });
      return results;
    } finally {
      clearInterval(timer);
      queue.length = 0;
    }
  }

  async runOne<Result>(task: Task<Result>, options?: { mustFinish: boolean }): Promise<Result | WorkerLost> {
    const [result] = await this.run([task], options);
    return result as Result | WorkerLost;
  }

  #interruption(): Interrupted | undefined {
    if (this.control.yieldToPerson) return new Interrupted("person");
    return performance.now() >= this.deadline ? new Interrupted("timeBudget") : undefined;
  }

  async #ask<Result>(slot: number, task: Task<Result>): Promise<Result | WorkerLost> {
    let job = this.#jobs[slot];
    if (!job) {
      job = await this.startJob(explorerJob);
      this.#jobs[slot] = job;
      await job.ask((remote) => remote.setUp(this.setup));
    }
    return job.ask(task).catch((error) => {
      if (!(error instanceof WorkerLost)) throw error;
      this.#jobs[slot] = undefined;
      return error;
    });
  }
}
