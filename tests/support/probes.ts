import { isFull } from "./tier.ts";

const hardware = import.meta.glob("../probes/*/hardware.ts", { eager: true });

/** What each folder's probe.ts and hardware.ts say. */
export const probes = Object.entries(
  import.meta.glob("../probes/*/probe.ts", { eager: true, import: "default" }),
).map(([path, probe]) => ({ ...probe, ...hardware[path.replace(/probe\.ts$/, "hardware.ts")] }));

export const probeOf = (id) => probes.find(({ platform }) => platform.id === id);

/** Those of the platforms named, or all in the full run. */
export function probesFor(...ids) {
  return probes.filter(({ platform }) => isFull || ids.includes(platform.id));
}
