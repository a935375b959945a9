import { slots } from "../../../tab/focus.ts";
import { currentRoom } from "../../../tab/person.ts";
import { type Loaded, useAsync } from "../../../ui/use-async.ts";

/** Reads the library again when it changes, and when a machine stops or an agent has rested, as their runs are in it. */
export function useLibrary<Value>(read: () => Promise<Value>, inputs: unknown[] = []): Loaded<Value> {
  const activity = slots.value.map((slot) => (slot.isAgentAtWork.value ? "at work" : slot.changes.value));
  return useAsync(read, [currentRoom().changes.value, activity.join(), ...inputs]);
}
