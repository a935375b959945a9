/** Which addresses show the same byte. The platform's `locate` is the only judge. */
import type { Bus } from "../../base/memory/bus.ts";

/** Gives the addresses under which to look for a byte's name. The first is the one under which to file it. */
export type Homes = (address: number) => Iterable<number>;

export const NO_MIRRORS: Homes = (address) => [address];

/** ROM repeats by three address lines: the top ones of a 16-bit or a 24-bit bus, or the GBA's wait states. */
const ROM_MIRROR_SHIFTS = [13, 21, 25];

/** The same for all of a byte's mirrors, and undefined where the bus shows no memory. */
export function byteAt(bus: Bus, address: number): string | undefined {
  const found = bus.find(address);
  return found && byteIn(found.region.name, found.offset);
}

export function byteIn(region: string, offset: number): string {
  return `${region} ${offset}`;
}

/** RAM has one usual address. What mirrors ROM or a register can change with the banks, so each keeps its own. */
export function homesOn(machine: { bus: Bus }): Homes {
  return function* (address) {
    const { bus } = machine;
    const found = bus.find(address);
    const usual = (found && bus.addressOf(found.region, found.offset)) ?? address;
    if (found?.region.kind === "registers" && usual !== address) yield address;
    yield usual;
    if (found?.region.name !== "rom") return;
    for (const shift of ROM_MIRROR_SHIFTS) {
      for (let lines = 1; lines < 8; lines++) {
        const other = address ^ (lines << shift);
        if (byteAt(bus, other) === byteIn("rom", found.offset)) yield other;
      }
    }
  };
}
