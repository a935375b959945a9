import { WorkerLost } from "../machine/machine-worker.ts";
import { cancelled } from "../machine/stepper.ts";
import type { RoomContext } from "../tools/ops.ts";
import type { Report } from "./findings.ts";
import type { Trial } from "./job.ts";
import { longestRun } from "./parse.ts";

const PROGRESS_MS = 250;

type Driver = Pick<RoomContext, "hire" | "signal" | "progress">;
export type Driven = Report & { stopped?: "timeBudget" };

/**
 * Plays a trial on a Worker of its own. A core that hangs takes the Worker and all its findings with it, so
 * a second one plays the last slice again, and reports after every frame.
 */
export async function drive(
  driver: Driver,
  trial: Trial,
  deadline: number,
  suspect?: number,
): Promise<Driven> {
  const { hire, signal, progress } = driver;
  const total = longestRun(trial.scenario);
  const worker = await hire("regression");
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
    return { ...lastGood, findings: [...lastGood.findings, { kind: "hang", frame: frame + 1, message }] };
  } finally {
    worker.end();
  }
}
