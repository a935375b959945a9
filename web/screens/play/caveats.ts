import { effect } from "@preact/signals";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { slots } from "../../tab/focus.ts";
import { offer } from "../../ui/toasts.tsx";
import type { Slot } from "../../workspace/machine-handle.ts";

/** Tells the person what did not go as on the console in a game that they play. An agent reads it in its results. */
export function tellOfCaveats(): void {
  const told = new WeakMap<Slot, string>();
  effect(() => {
    for (const slot of slots.value) {
      const { caveat } = slot.status.value;
      const isPersons = (slot.driver.value ?? slot.record.owner) === PERSON_SESSION;
      if (!caveat || !isPersons || told.get(slot) === caveat) continue;
      told.set(slot, caveat);
      offer(`${slot.run.title}: ${caveat}`, {}, { stays: true });
    }
  });
}
