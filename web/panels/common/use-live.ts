import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../worker/base/errors.ts";
import { owner } from "../../tab/tab.ts";
import type { Loaded } from "../../ui/use-async.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

const REFRESH_MS = 200;

/** Returns a value that changes whenever the machine's stored data does, including by an undo in the library. */
function storedVersion(machine: MachineHandle): string {
  return `${machine.changes.peek()} ${owner.peek()?.workspace.changes.peek()}`;
}

/** Calls `read` whenever the machine has changed, at most a few times a second and never twice at once. */
export function useLive<Value>(
  machine: MachineHandle,
  read: () => Promise<Value>,
  inputs: unknown[],
  refreshMs = REFRESH_MS,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    let isCurrent = true;
    const watch = async () => {
      for (let seen = ""; isCurrent; await new Promise((resolve) => setTimeout(resolve, refreshMs))) {
        const moment = `${machine.status.peek().frame} ${storedVersion(machine)}`;
        if ((moment === seen && !machine.isRunning) || (seen !== "" && document.hidden)) continue;
        seen = moment;
        const next = await read().then(
          (value) => ({ value }),
          (error) => ({ error: messageOf(error) }),
        );
        if (isCurrent) setLoaded(next);
      }
    };
    void watch();
    return () => {
      isCurrent = false;
    };
  }, [machine, ...inputs]);
  return loaded;
}

/** Calls `read` again only after a call has stored something, and not as the game plays. */
export function useStored<Value>(
  machine: MachineHandle,
  read: () => Promise<Value>,
  inputs: unknown[],
): Loaded<Value> {
  const last = useRef<{ key: unknown[]; result: Promise<Value> } | undefined>(undefined);
  const readIfChanged = () => {
    const key = [storedVersion(machine), ...inputs];
    if (!last.current?.key.every((part, at) => part === key[at])) last.current = { key, result: read() };
    return last.current.result;
  };
  return useLive(machine, readIfChanged, inputs);
}
