import { effect } from "@preact/signals";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { machines } from "../../tab/focus.ts";
import { offer } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

/** Tells the person where a game that they play differs from the real console. An agent reads that in its results. */
export function tellOfCaveats(): void {
  const told = new WeakMap<MachineHandle, string>();
  effect(() => {
    for (const machine of machines.value) {
      const { caveat } = machine.status.value;
      const isPersons = (machine.driver.value ?? machine.record.owner) === PERSON_SESSION;
      if (!caveat || !isPersons || told.get(machine) === caveat) continue;
      told.set(machine, caveat);
      offer(`${machine.run.title}: ${caveat}`, {}, { stays: true });
    }
  });
}
