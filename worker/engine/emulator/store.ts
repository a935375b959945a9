/** Makes the writes that a journal holds. */

import { writeRegion } from "../../base/memory/bus.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Access } from "../../platforms/contract/access.ts";
import type { Poke } from "../journal/journal.ts";
import type { Instance } from "./instance.ts";

/** A poke with this as its region has an address as its offset, and is written as the CPU would write it. */
export const BUS = "bus";

export function store(access: Access, instance: Instance, poke: Poke, stopped?: Stopped): void {
  const { core } = instance;
  const { offset, bytes, acts } = poke;
  // Inside a frame the core is running, and sets itself up.
  if (acts && !stopped && access.setUp?.isDue(core)) {
    access.setUp.run(core);
    core.revision++;
  }
  const target = { core, bus: instance.bus, stopped };
  if (acts && poke.region === BUS) access.writePort(target, offset, bytes);
  else {
    const { region } = target.bus.spanIn(poke.region, offset, bytes.length);
    const writer = acts && access.writers[region.name];
    if (writer) writer(target, region, offset, bytes);
    else writeRegion(region, offset, bytes);
  }
  core.revision++;
}
