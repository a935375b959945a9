/** What is at an address, in a form that is the same for all its mirrors. */

import { byteIn } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { Direction, Instrumentation } from "../../cores/instrumentation/description.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";

/** A hardware register's usual address, or a byte of a region. */
export type Identity = number | string;

/** A write to ROM is one to a mapper, which goes by the address alone. */
export function isMemory(region: Region | undefined, on: Direction): boolean {
  return region !== undefined && region.kind !== "registers" && !(region.kind === "rom" && on === "write");
}

/**
 * Returns the usual address of the hardware register that an access would reach, if the instrumentation sees that port.
 */
export function portOf(
  instrumentation: Instrumentation,
  emulator: Emulator,
  address: number,
  on: Direction,
): number | undefined {
  const { bus } = emulator;
  if (isMemory(bus.find(address)?.region, on)) return undefined;
  const port = instrumentation.portAt ? instrumentation.portAt(address, bus) : address;
  const home = port === undefined ? undefined : (instrumentation.homeOfPort?.(port, on, emulator) ?? port);
  return home !== undefined && instrumentation.isPort(home, on) ? home : undefined;
}

export function identityOf(
  instrumentation: Instrumentation,
  emulator: Emulator,
  address: number,
  on: Direction,
): Identity {
  const found = emulator.bus.find(address);
  return (
    portOf(instrumentation, emulator, address, on) ??
    (found ? byteIn(found.region.name, found.offset) : address)
  );
}
