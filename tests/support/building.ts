import { nanoid } from "nanoid";
import { onTestFinished } from "vitest";
import { Builder } from "../../relay/local/building/builder.ts";
import { localFiles } from "../../relay/local/files/local-files.ts";
import { answerOf } from "../../worker/base/calls/outcome.ts";
import { BUILDING } from "./projects.ts";

/** An agent that works in `folder` with the relay's real builder. `watchCalls` has the outcome of each call that a watch made. */
export function buildingAgent(tab, folder, { mayBuild = true } = {}) {
  const caller = { session: "agent", role: "owner", directory: folder };
  const watchCalls = [];
  const builder = new Builder({
    mayBuild,
    dist: BUILDING,
    call: async (request) => watchCalls.push(await send(request)),
  });
  onTestFinished(() => builder.close());
  const access = {
    file: localFiles(folder),
    builder: (asked) => builder.serve(asked, caller, new AbortController().signal),
  };
  const send = ({ tool, args, watch }) =>
    tab.workspace.call({ id: nanoid(), resend: false, tool, args, watch, ...caller }, access);
  return { watchCalls, call: async (tool, args = {}) => answerOf(await send({ tool, args })) };
}
