/** Short ways to list a console's regions, and their windows on its bus. */

import type { BusWindow, Region } from "../../base/memory/map.ts";

const regionOf =
  (kind: Region["kind"]) =>
  (name: string, description: string, bytes: Uint8Array, address?: Region["address"]): Region => ({
    name,
    description,
    kind,
    bytes,
    address,
  });

export const ramRegion = regionOf("ram");
export const videoRegion = regionOf("video");
export const registerRegion = regionOf("registers");
export const romRegion = regionOf("rom");

/** Returns a window for each region that has one fixed address. It is `size` long, or else as long as the region. */
export function usualWindows(regions: Region[], size?: number): BusWindow[] {
  return regions.flatMap((region) => {
    const start = region.address;
    return typeof start === "number" ? { start, end: start + (size ?? region.bytes.length) - 1, region } : [];
  });
}
