import { machines } from "../../../tab/focus.ts";
import { currentWorkspace } from "../../../tab/person.ts";
import { type Loaded, useAsync } from "../../../ui/use-async.ts";

/** Reads the library again when it changes, and when a machine commits or an agent goes idle, as that changes runs. */
export function useLibrary<Value>(read: () => Promise<Value>, inputs: unknown[] = []): Loaded<Value> {
  const activity = machines.value.map((machine) =>
    machine.isAgentAtWork.value ? "at work" : machine.changes.value,
  );
  return useAsync(read, [currentWorkspace().changes.value, activity.join(), ...inputs]);
}
