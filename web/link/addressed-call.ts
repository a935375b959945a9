import { failure } from "../../worker/base/calls/outcome.ts";
import { HERE } from "../../worker/base/protocol/sessions.ts";
import type { Call, Outcome } from "../../worker/base/protocol/wire.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import type { Caller } from "../workspace/machine-handle.ts";
import type { Room } from "../workspace/workspace.ts";

/** Runs a call from a relay, which says whether its session may be mistaken about the machines. */
export function callFromRelay(room: Room, call: Call, caller: Caller): Promise<Outcome> {
  const { roster } = room;
  const { session, args } = call;
  const name = args.machine;
  const isChoice = typeof name === "string" && name.startsWith(HERE) && !roster.named(name);
  const chosen = isChoice ? roster.named(name.slice(HERE.length)) : undefined;
  roster.setDoubt(session, chosen ? undefined : call.doubt);
  if (!chosen) return room.call(call, caller);
  return Batch.of((batch) => roster.bind(batch, session, chosen.name)).then(
    () => room.call({ ...call, args: { ...args, machine: chosen.name } }, caller),
    failure,
  );
}
