import { isFull } from "./tier.ts";

export const probes = Object.values(
  import.meta.glob("../probes/*/probe.ts", { eager: true, import: "default" }),
);

/** Those of the platforms named, or all in the full run. */
export function probesFor(...ids) {
  return probes.filter(({ platform }) => isFull || ids.includes(platform.id));
}

/** All but the C64's, whose core costs several times as much, or all in the full run. */
export const quickProbes = probes.filter(({ platform }) => isFull || platform.id !== "c64");
