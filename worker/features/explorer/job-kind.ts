import type { JobKind } from "../../engine/machine/jobs.ts";
import type { ExplorerJob } from "./job.ts";

export const explorerJob: JobKind<ExplorerJob> = {
  name: "explorer",
  load: async (loadCore) => new (await import("./job.ts")).ExplorerJob(loadCore),
};
