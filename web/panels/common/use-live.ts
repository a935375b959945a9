import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../worker/base/errors.ts";
import { owner } from "../../tab/tab.ts";
import type { Loaded } from "../../ui/use-async.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

const REFRESH_MS = 200;

/** Changes with all that is stored of a machine. An undo changes that through the library, and not through the machine. */
export function storedVersion(machine: MachineHandle): string {
  return `${machine.changes.peek()} ${owner.peek()?.workspace.changes.peek()}`;
}

/** Reads a machine again whenever it has moved, a few times a second at most and one reading at a time. */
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
