import { isFull } from "./tier.ts";

export const probes = Object.values(
  import.meta.glob("../probes/*/probe.ts", { eager: true, import: "default" }),
);

/** Those of the platforms named, or all in the full run. */
export function probesFor(...ids) {
  return probes.filter(({ platform }) => isFull || ids.includes(platform.id));
}
