import type { Answer } from "../base/calls/declare.ts";
import { limits } from "../base/limits.ts";
import type { WorkspaceContext } from "./context.ts";

/** Waits in the tab and not in the Worker, so that the machine's queue stays free for other calls. */
export async function waitForHit(
  { machines, call, signal }: WorkspaceContext,
  args: { timeBudget?: number },
): Promise<Answer> {
  const deadline = performance.now() + (args.timeBudget ?? limits.timeBudgetMs / 1000) * 1000;
  for (;;) {
    const { machine, ended } = await machines.until(({ running }) => !running, deadline - performance.now());
    const answer = await call("breakpoint", { op: "status", machine });
    if (!answer.running) return answer;
    // A new build, or somebody else, may have set the machine going again.
    if (!ended || signal.aborted || performance.now() >= deadline)
      return { ...answer, stopped: "timeBudget" };
  }
}
