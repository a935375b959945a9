/** What is at an address, in a form that is the same for all its mirrors. */
import type { Emulator } from "../machine/emulator.ts";
import type { Region } from "../memory/map.ts";
import type { Direction, Probes } from "../probes/description.ts";
import { byteIn } from "../symbols/mirrors.ts";

/** A hardware register's usual address, or a byte of a region. */
export type Identity = number | string;

/** A write to ROM is one to a mapper, which goes by the address alone. */
export function isMemory(region: Region | undefined, on: Direction): boolean {
  return region !== undefined && region.kind !== "registers" && !(region.kind === "rom" && on === "write");
}

/** The usual address of the hardware register that an access would reach, if port sites hear of it. */
export function portOf(
  probes: Probes,
  emulator: Emulator,
  address: number,
  on: Direction,
): number | undefined {
  const { bus } = emulator;
  if (isMemory(bus.find(address)?.region, on)) return undefined;
  const port = probes.portAt ? probes.portAt(address, bus) : address;
  const home = port === undefined ? undefined : (probes.homeOfPort?.(port, on, emulator) ?? port);
  return home !== undefined && probes.isPort(home, on) ? home : undefined;
}

export function identityOf(probes: Probes, emulator: Emulator, address: number, on: Direction): Identity {
  const found = emulator.bus.find(address);
  return portOf(probes, emulator, address, on) ?? (found ? byteIn(found.region.name, found.offset) : address);
}
