/** Picks parts of a machine's memory by a caller's arguments, and names places in it. */
import { CallError } from "../errors.ts";
import { formatAddress } from "../hex.ts";
import { type Bus, readSpan, type Span } from "./bus.ts";
import type { Area } from "./search.ts";

export type Place = { address: number } | { region: string; offset: number };

/** Without a length, a place in a region reaches to the region's end. */
export function spansAt(bus: Bus, place: Place, length: number | undefined): Span[] {
  if ("address" in place) {
    if (length === undefined) throw new CallError('Give "length" with "address".');
    return bus.spansAt(place.address, length);
  }
  const rest = Math.max(1, bus.region(place.region).bytes.length - place.offset);
  return [bus.spanIn(place.region, place.offset, length ?? rest)];
}

/** Copies the bytes at a place or, without one, all RAM. */
export function copyAreas(bus: Bus, place: Place | undefined, length: number | undefined): Area[] {
  if (!place && length !== undefined) throw new CallError('Give "address" or "region" with "length".');
  const allRam = bus.regions
    .filter(({ kind }) => kind === "ram")
    .map((region) => ({ region, offset: 0, length: region.bytes.length }));
  const spans = place ? spansAt(bus, place, length) : allRam;
  return spans.map((span) => ({ name: span.region.name, offset: span.offset, bytes: readSpan(span) }));
}

/** Names a byte by its bus address if it is mapped now. It adds the region and offset unless the region never moves. */
export function describePlace(
  bus: Bus,
  name: string,
  offset: number,
): { address?: string; region?: string; offset?: string } {
  const region = bus.region(name);
  const address = bus.addressOf(region, offset);
  const inRegion = { region: name, offset: formatAddress(offset) };
  if (address === undefined) return inRegion;
  return { address: formatAddress(address), ...(typeof region.address === "number" ? {} : inRegion) };
}
