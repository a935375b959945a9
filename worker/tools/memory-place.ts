import * as z from "zod";
import { address, integer } from "../base/calls/fields.ts";
import { CallError } from "../base/errors.ts";
import { formatAddress } from "../base/hex.ts";
import { limits } from "../base/limits.ts";
import type { Place } from "../base/memory/areas.ts";
import { addressOn } from "../engine/timeline/scope.ts";
import type { Timeline } from "../engine/timeline/timeline.ts";

export const placeArguments = {
  address: address.optional().describe('A number, "$C06C" or name+offset'),
  region: z.string().optional().describe('A name from op "regions"'),
  offset: integer(0, limits.romBytes).optional().describe("In the region. Default 0"),
  length: integer(1, limits.romBytes).optional().describe("In bytes"),
};

interface PlaceArguments {
  address?: number | string;
  region?: string;
  offset?: number;
}

export function optionalPlace(
  timeline: Timeline,
  { address, region, offset }: PlaceArguments,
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

export function requirePlace(timeline: Timeline, args: PlaceArguments): Place {
  const place = optionalPlace(timeline, args);
  if (!place) throw new CallError('Give "address", or "region" with an optional "offset".');
  return place;
}

export function placeFields(place: Place): Record<string, string> {
  return "address" in place
    ? { address: formatAddress(place.address) }
    : { region: place.region, offset: formatAddress(place.offset) };
}
