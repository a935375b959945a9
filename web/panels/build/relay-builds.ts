/** Calls `build` from the page, on files that the relay reads. */

import { answerOf } from "../../../worker/base/calls/outcome.ts";
import { CallError } from "../../../worker/base/errors.ts";
import { type Outcome, PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { markUnwatched, type Project, updateProject } from "../../../worker/workspace/projects.ts";
import { owner } from "../../tab/tab.ts";
import { hasLostMachine } from "./use-project.ts";

/** Older watches are not resumed, so that starting the relay does not run the Makefile of last week's project. */
const RESUME_WITHIN_MS = 12 * 3_600_000;

function send(session: string, args: Record<string, unknown>): Promise<Outcome> {
  const link = owner.peek()?.link.peek();
  if (!link) throw new CallError("This page has no relay to build with.", 503);
  return link.callBuild(session, args);
}

export async function buildOnRelay<Result>(args: Record<string, unknown>): Promise<Result> {
  return answerOf(await send(PERSON_SESSION, args)) as Result;
}

/** Watches a project again, which also builds whatever was saved in the meantime. */
export async function resume(project: Project): Promise<void> {
  const { session, path, platform, target, output, machine, usedAt } = project;
  if (hasLostMachine(project) || Date.now() - usedAt > RESUME_WITHIN_MS)
    return void (await markUnwatched(project));
  const outcome = await send(session, { op: "watch", path, platform, target, output, machine });
  if (!outcome.ok && !outcome.details?.watching)
    await updateProject(project, () => ({ usedAt, stalled: outcome.error }));
}
