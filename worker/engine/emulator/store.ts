/** Makes the writes that a journal holds. */

import { type Bus, writeRegion } from "../../base/memory/bus.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Access } from "../../platforms/contract/access.ts";

/** In place of a region's name: the offset is an address, and the write is the CPU's. */
export const BUS = "bus";

export interface Poke {
  region: string;
  offset: number;
  bytes: Uint8Array;
  /** The hardware acts on it. Without this it is a plain store, which is all that RAM needs. */
  acts?: true | undefined;
}

/** `busOf` gives the bus as it is at the time. Banks may have moved afterwards. */
export function store(access: Access, core: Core, busOf: () => Bus, poke: Poke, stopped?: Stopped): void {
  const { offset, bytes, acts } = poke;
  // Inside a frame the core is running, and sees to this itself.
  if (acts && !stopped && access.setUp?.isDue(core)) access.setUp.run(core);
  const target = { core, bus: busOf(), stopped };
  if (acts && poke.region === BUS) {
    access.writePort(target, offset, bytes);
    return;
  }
  const { region } = target.bus.spanIn(poke.region, offset, bytes.length);
  const writer = acts && access.writers[region.name];
  if (writer) writer(target, region, offset, bytes);
  else writeRegion(region, offset, bytes);
}
