/** Reads and reports the place in memory that a call names. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Place } from "../../base/memory/areas.ts";
import { addressOn, locateOn, type Named } from "../../engine/timeline/scope.ts";

export const MOST_WATCHED_BYTES = 1 << 16;

export interface PlaceRequest {
  address?: number | string;
  region?: string;
  offset?: number;
  length?: number;
}

export function optionalPlace(named: Named, { address, region, offset }: PlaceRequest): Place | undefined {
  if (address !== undefined && (region !== undefined || offset !== undefined)) {
    throw new CallError('Give "address", or "region" and "offset", but not both.');
  }
  if (address !== undefined) return { address: addressOn(named, address) };
  if (region !== undefined) return { region, offset: offset ?? 0 };
  if (offset !== undefined)
    throw new CallError('"offset" goes with "region". For the CPU\'s bus, give "address".');
  return undefined;
}

export function requirePlace(named: Named, args: PlaceRequest): Place {
  const place = optionalPlace(named, args);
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
  named: Named,
  args: PlaceRequest,
  isCode = false,
): { place: Place; length: number } {
  const place = requirePlace(named, args);
  const size = args.address === undefined || isCode ? undefined : locateOn(named, args.address).size;
  const length = args.length ?? (size || 1);
  if (length <= MOST_WATCHED_BYTES) return { place, length };
  throw new CallError(
    `That variable has ${length} bytes, and ${MOST_WATCHED_BYTES} can be watched. Name a part of it.`,
  );
}
