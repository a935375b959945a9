import { CallError } from "../base/errors.ts";
import { limits } from "../base/limits.ts";
import { machines as machineRecords, playtests } from "../engine/storage/records.ts";
import type { WorkspaceContext } from "./context.ts";

/** Waits in the tab and not in the Worker, so that the machine's queue stays free for the person. */
export async function waitForPlaytest({ machines, call }: WorkspaceContext, args: { timeBudget?: number }) {
  const { machine, ended } = await machines.until(
    ({ prompt }) => prompt === undefined,
    (args.timeBudget ?? limits.timeBudgetMs / 1000) * 1000,
  );
  // This is checked first, because the call below would use up the session's `meanwhile` report.
  const record = await machineRecords.get(machine);
  if (record && !(await playtests.get(record.run)))
    throw new CallError('No playtest was opened on this machine. Call op "open" first.', 409);
  const answer = await call("playtest", { op: "status", machine, screenshot: true });
  return { ...answer, stopped: ended || answer.state === "done" ? undefined : "timeBudget" };
}
