import type { Remote } from "comlink";
import { type CallControl, cancelled, type Interruption } from "../../engine/emulator/stepper.ts";
import type { Job, StartJob } from "../../engine/machine/jobs.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import { explorerJob } from "./job-kind.ts";
import type { Briefing, Scout } from "./scout.ts";

const LOOK_UP_MS = 50;

/** Ends the search. What was under way is dropped, and what was merged stands. */
export class Interrupted extends Error {
  constructor(readonly reason: Interruption) {
    super(reason);
  }
}

export type Task<Result> = (scout: Remote<Scout>) => Promise<Result>;

/** The scouts of one search. Results come in the order of the tasks, whoever ran them. */
export class Team {
  readonly #jobs: (Job<Scout> | undefined)[];
  /** Called while it waits. */
  onWait = () => {};

  constructor(
    private readonly startJob: StartJob,
    private readonly briefing: Briefing,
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
    const work = async (seat: number) => {
      for (let next = queue.shift(); next; next = queue.shift())
        results[next[0]] = await this.#ask(seat, next[1]);
    };
    let timer: ReturnType<typeof setInterval> | undefined;
    try {
      await new Promise((resolve, reject) => {
        const lookUp = () => {
          this.onWait();
          const reason = this.control.cancelled ? cancelled() : !mustFinish && this.#interruption();
          if (reason) reject(reason);
          return !reason;
        };
        timer = setInterval(lookUp, LOOK_UP_MS);
        if (lookUp()) Promise.all([...this.#jobs.keys()].map(work)).then(resolve, reject);
      });
      return results;
    } finally {
      clearInterval(timer);
      queue.length = 0;
    }
  }

  #interruption(): Interrupted | undefined {
    if (this.control.yieldToPerson) return new Interrupted("person");
    return performance.now() >= this.deadline ? new Interrupted("timeBudget") : undefined;
  }

  async #ask<Result>(seat: number, task: Task<Result>): Promise<Result | WorkerLost> {
    let job = this.#jobs[seat];
    if (!job) {
      job = await this.startJob(explorerJob);
      this.#jobs[seat] = job;
      await job.ask((scout) => scout.brief(this.briefing));
    }
    return job.ask(task).catch((error) => {
      if (!(error instanceof WorkerLost)) throw error;
      this.#jobs[seat] = undefined;
      return error;
    });
  }
}
