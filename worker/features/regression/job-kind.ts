import type { JobKind } from "../../engine/machine/jobs.ts";
import type { RegressionJob } from "./job.ts";

export const regressionJob: JobKind<RegressionJob> = {
  name: "regression",
  load: async (loadCore) => new (await import("./job.ts")).RegressionJob(loadCore),
};
