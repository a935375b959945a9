import { cancelled } from "../../engine/emulator/stepper.ts";
import { WorkerLost } from "../../engine/machine/watched-worker.ts";
import type { Report } from "../../features/regression/failure-log.ts";
import type { JobRequest } from "../../features/regression/job.ts";
import { regressionJob } from "../../features/regression/job-kind.ts";
import { longestRun } from "../../features/regression/parse.ts";
import type { WorkspaceContext } from "../context.ts";

const PROGRESS_MS = 250;

type JobContext = Pick<WorkspaceContext, "startJob" | "signal" | "progress">;
export type PlayReport = Report & { stopped?: "timeBudget" };

/**
 * Plays a regression file on a Worker of its own. A core that hangs takes the Worker and all its failures with it. So a
 * second Worker plays it again, and reports after every frame from `hungAfter`, where the first was last heard from.
 */
export async function runJob(
  context: JobContext,
  request: JobRequest,
  deadline: number,
  hungAfter?: number,
): Promise<PlayReport> {
  const { startJob, signal, progress } = context;
  const total = longestRun(request.scenario);
  const worker = await startJob(regressionJob);
  await worker.ask((job) => job.start(request));
  const report = () => worker.ask((job) => job.report());
  let [frame, isOver, reportedAt] = [0, false, performance.now()];
  let lastGood: Report | undefined;
  try {
    while (!isOver) {
      if (signal.aborted) throw cancelled();
      if (performance.now() >= deadline) return { ...(await report()), stopped: "timeBudget" };
      if (hungAfter !== undefined && frame >= hungAfter) lastGood = await report();
      const lastFrame = hungAfter === undefined ? Number.POSITIVE_INFINITY : Math.max(hungAfter, frame + 1);
      ({ frame, isOver } = await worker.ask((job) => job.advance(lastFrame)));
      if (performance.now() - reportedAt < PROGRESS_MS) continue;
      reportedAt = performance.now();
      progress({ done: frame, total });
    }
    return await report();
  } catch (error) {
    if (!(error instanceof WorkerLost) || signal.aborted) throw error;
    if (hungAfter === undefined) return await runJob(context, request, deadline, frame);
    if (!lastGood) throw error;
    const message = `The core never finished this frame: its Worker ${error.reason}.`;
    return { ...lastGood, failures: [...lastGood.failures, { kind: "hang", frame: frame + 1, message }] };
  } finally {
    worker.end();
  }
}
