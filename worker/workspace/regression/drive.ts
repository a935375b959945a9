import { cancelled } from "../../engine/emulator/stepper.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import type { Report } from "../../features/regression/failure-log.ts";
import type { Trial } from "../../features/regression/job.ts";
import { regressionJob } from "../../features/regression/job-kind.ts";
import { longestRun } from "../../features/regression/parse.ts";
import type { WorkspaceContext } from "../context.ts";

const PROGRESS_MS = 250;

type Driver = Pick<WorkspaceContext, "startJob" | "signal" | "progress">;
export type PlayReport = Report & { stopped?: "timeBudget" };

/**
 * Plays a trial on a Worker of its own. A core that hangs takes the Worker and all its failures with it, so
 * a second one plays the last slice again, and reports after every frame.
 */
export async function drive(
  driver: Driver,
  trial: Trial,
  deadline: number,
  suspect?: number,
): Promise<PlayReport> {
  const { startJob, signal, progress } = driver;
  const total = longestRun(trial.scenario);
  const worker = await startJob(regressionJob);
  await worker.ask((job) => job.start(trial));
  const report = () => worker.ask((job) => job.report());
  let [frame, isOver, reportedAt] = [0, false, performance.now()];
  let lastGood: Report | undefined;
  try {
    while (!isOver) {
      if (signal.aborted) throw cancelled();
      if (performance.now() >= deadline) return { ...(await report()), stopped: "timeBudget" };
      if (suspect !== undefined && frame >= suspect) lastGood = await report();
      const lastFrame = suspect === undefined ? Number.POSITIVE_INFINITY : Math.max(suspect, frame + 1);
      ({ frame, isOver } = await worker.ask((job) => job.advance(lastFrame)));
      if (performance.now() - reportedAt < PROGRESS_MS) continue;
      reportedAt = performance.now();
      progress({ done: frame, total });
    }
    return await report();
  } catch (error) {
    if (!(error instanceof WorkerLost) || signal.aborted) throw error;
    if (suspect === undefined) return await drive(driver, trial, deadline, frame);
    if (!lastGood) throw error;
    const message = `The core never finished this frame: its Worker ${error.reason}.`;
    return { ...lastGood, failures: [...lastGood.failures, { kind: "hang", frame: frame + 1, message }] };
  } finally {
    worker.end();
  }
}
