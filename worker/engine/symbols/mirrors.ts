import { type Bus, byteAt, byteIn } from "../../base/memory/bus.ts";
import type { MirrorLookup } from "../../formats/symbols/location-index.ts";
import type { Platform } from "../../platforms/contract/platform.ts";

/**
 * Finds an address's mirrors on a machine. RAM has one usual address. Mirrors of ROM and of registers can change with
 * the banks, so the names of those stay at their own addresses.
 */
export function mirrorsOn(machine: { bus: Bus; platform: Platform; rom: Uint8Array }): MirrorLookup {
  const { mirrorLines } = machine.platform.addressMap(machine.rom);
  return function* (address) {
    const { bus } = machine;
    const found = bus.find(address);
    const usual = (found && bus.addressOf(found.region, found.offset)) ?? address;
    if (found?.region.kind === "registers" && usual !== address) yield address;
    yield usual;
    if (found?.region.name !== "rom") return;
    // This steps through every combination of the lines.
    for (let lines = mirrorLines; lines > 0; lines = (lines - 1) & mirrorLines) {
      const other = (address ^ lines) >>> 0;
      if (byteAt(bus, other) === byteIn("rom", found.offset)) yield other;
    }
  };
}
