/** Builds a project with the installed compilers. A request that makes no sense throws; code that does not build is reported. */
import { CallError, unknownName } from "../../worker/calls/errors.ts";
import type { BuildReport, BuildRequest } from "../../worker/protocol/build.ts";
import { readDiagnostics } from "./diagnostics.ts";
import { BuildFailure, Job, LIMITS, type Limits, type Product } from "./job.ts";
import { buildWithMake } from "./make.ts";
import { findProject } from "./project.ts";
import { RECIPES } from "./recipes.ts";
import { inTurn } from "./turns.ts";

export interface BuildOptions {
  /** Relative paths start here. */
  directory?: string;
  signal?: AbortSignal;
  /** The folder that holds `starters` and `runtimes`. */
  dist: URL;
  limits?: Partial<Limits>;
}

export async function buildProject(request: BuildRequest, options: BuildOptions): Promise<BuildReport> {
  const platform = request.platform?.toLowerCase();
  if (platform !== undefined && !Object.hasOwn(RECIPES, platform))
    throw unknownName("platform", platform, Object.keys(RECIPES));
  const project = await findProject(request, options.directory);
  if (project.kind !== "make") throw new CallError("There is no Makefile.");
  const job = new Job(project.folder, { ...LIMITS, ...options.limits }, options.signal);
  let product: Product | undefined;
  try {
    product = await inTurn(project.folder, options.signal, () =>
      buildWithMake(job, project.makefile, { ...request, platform }),
    );
  } catch (error) {
    if (!(error instanceof BuildFailure)) throw error;
  }
  const { folder, notes, compileMs, log } = job;
  return {
    ok: Boolean(product),
    builtWith: "make",
    folder,
    diagnostics: readDiagnostics(log),
    log: product ? undefined : log.slice(-2000),
    room: [],
    symbols: [],
    ...product,
    notes,
    compileMs: Math.round(compileMs),
  };
}
