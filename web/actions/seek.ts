import { slots } from "../tab/focus.ts";
import { callOn } from "../tab/person.ts";
import type { Slot } from "../workspace/machine-handle.ts";
import { putOnStage } from "./commands.ts";

const NO_HURRY = 600;

export async function seek(
  slot: Slot,
  target: { frame?: number | undefined; branch?: number; mark?: string },
): Promise<void> {
  slot.yieldToPerson();
  await callOn(slot, "timeline", { op: "seek", ...target, timeBudget: NO_HURRY });
}

/** How to stand where a call of the feed ended, if its run is still on a machine. */
export function jumpFor(callId: string): (() => Promise<void>) | undefined {
  const slot = slots.peek().find(({ moments }) => moments.has(callId));
  const position = slot?.moments.get(callId);
  if (!slot || !position) return undefined;
  return () => {
    putOnStage(slot.name);
    return seek(slot, position);
  };
}
