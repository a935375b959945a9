export const probes = Object.values(
  import.meta.glob("../probes/*/probe.ts", { eager: true, import: "default" }),
);
