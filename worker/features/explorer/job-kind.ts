import type { JobKind } from "../../engine/machine/jobs.ts";
import type { Scout } from "./scout.ts";

export const explorerJob: JobKind<Scout> = {
  name: "explorer",
  load: async (loadCore) => new (await import("./scout.ts")).Scout(loadCore),
};
