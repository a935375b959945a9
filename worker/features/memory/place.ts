/** Reads and reports the place in memory that a call names. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Place } from "../../base/memory/areas.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import { addressOn } from "../../engine/timeline/scope.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";

export interface PlaceRequest {
  address?: number | string;
  region?: string;
  offset?: number;
  length?: number;
}

export function optionalPlace(
  timeline: Timeline,
  { address, region, offset }: PlaceRequest,
): Place | undefined {
  if (address !== undefined && (region !== undefined || offset !== undefined)) {
    throw new CallError('Give "address", or "region" and "offset", but not both.');
  }
  if (address !== undefined) return { address: addressOn(timeline, address) };
  if (region !== undefined) return { region, offset: offset ?? 0 };
  if (offset !== undefined)
    throw new CallError('"offset" goes with "region". For the CPU\'s bus, give "address".');
  return undefined;
}

export function requirePlace(timeline: Timeline, args: PlaceRequest): Place {
  const place = optionalPlace(timeline, args);
  if (!place) throw new CallError('Give "address", or "region" with an optional "offset".');
  return place;
}

export function placeFields(place: Place): Record<string, string> {
  return "address" in place
    ? { address: formatAddress(place.address) }
    : { region: place.region, offset: formatAddress(place.offset) };
}

/** A place with its length, which by default is the size of the variable that it names. */
export function watchedPlace(
  timeline: Timeline,
  args: PlaceRequest,
  isCode = false,
): { place: Place; length: number } {
  const type =
    typeof args.address === "string" && !isCode ? timeline.symbols.get(args.address)?.type : undefined;
  return { place: requirePlace(timeline, args), length: args.length ?? VALUE_TYPES[type ?? ""]?.size ?? 1 };
}
