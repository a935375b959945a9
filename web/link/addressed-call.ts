import { failure } from "../../worker/base/calls/outcome.ts";
import { HERE } from "../../worker/base/protocol/sessions.ts";
import type { Call, Outcome } from "../../worker/base/protocol/wire.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import type { Caller } from "../workspace/machine-handle.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Runs a call from a relay. The call's `doubt` says whether its session may be mistaken about the machines. */
export function callFromRelay(workspace: Workspace, call: Call, caller: Caller): Promise<Outcome> {
  const { registry } = workspace;
  const { session, args } = call;
  const name = args.machine;
  const isChoice = typeof name === "string" && name.startsWith(HERE) && !registry.named(name);
  const chosen = isChoice ? registry.named(name.slice(HERE.length)) : undefined;
  registry.setDoubt(session, chosen ? undefined : call.doubt);
  if (!chosen) return workspace.call(call, caller);
  return Batch.of((batch) => registry.bind(batch, session, chosen.name)).then(
    () => workspace.call({ ...call, args: { ...args, machine: chosen.name } }, caller),
    failure,
  );
}
