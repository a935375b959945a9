import { machines } from "../tab/focus.ts";
import { callOn, LONG_BUDGET } from "../tab/person.ts";
import type { MachineHandle } from "../workspace/machine-handle.ts";
import { putOnStage } from "./commands.ts";

export async function seek(
  machine: MachineHandle,
  target: { frame?: number; branch?: number; mark?: string },
): Promise<void> {
  machine.yieldToPerson();
  await callOn(machine, "timeline", { op: "seek", ...target, timeBudget: LONG_BUDGET });
}

/** Returns a function that seeks to where a call in the feed ended, if its run is still on a machine. */
export function jumpFor(callId: string): (() => Promise<void>) | undefined {
  const machine = machines.peek().find(({ callEnds }) => callEnds.has(callId));
  const position = machine?.callEnds.get(callId);
  if (!machine || !position) return undefined;
  return () => {
    putOnStage(machine.name);
    return seek(machine, position);
  };
}
