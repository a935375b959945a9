/** Builds a project with the installed compilers. A bad request throws, while a compile error goes in the report. */
import { unknownName } from "../../../worker/base/errors.ts";
import type { BuildReport, BuildRequest, Diagnostic } from "../../../worker/base/protocol/build.ts";
import { Gate } from "../files/gate.ts";
import type { RomTest } from "../files/loaded-roms.ts";
import { buildSources } from "./compile/index.ts";
import { locate } from "./diagnostics/locate.ts";
import { readDiagnostics } from "./diagnostics/read.ts";
import { BuildFailure, Job, LIMITS, type Limits, type Product } from "./job/job.ts";
import { inTurn } from "./job/turns.ts";
import { buildWithMake } from "./make/make.ts";
import { findProject } from "./project/project.ts";
import { RECIPES } from "./toolchains/recipes.ts";

export interface BuildOptions {
  /** Relative paths start here. */
  directory?: string;
  signal?: AbortSignal;
  /** The folder that holds `starters` and `runtimes`. */
  dist: URL;
  isLoadedRom?: RomTest | undefined;
  limits?: Partial<Limits>;
}

const LOG_CHARACTERS = 2000;

async function report(job: Job, builtWith: string, product?: Product): Promise<BuildReport> {
  const { folder, notes, log } = job;
  const printed = await locate(readDiagnostics(log), folder, job.scratch);
  const found = [...job.diagnostics, ...printed].map(
    (diagnostic): Diagnostic => (product ? { ...diagnostic, severity: "warning" } : diagnostic),
  );
  const errors = found.filter(({ severity }) => severity === "error");
  const isExplained = product !== undefined || errors.some(({ line }) => line !== undefined);
  if (!product && errors.length === 0)
    errors.push({ severity: "error", message: `${builtWith} failed, and named no error. See the log.` });
  return {
    ok: product !== undefined,
    builtWith,
    folder,
    diagnostics: [...errors, ...found.filter(({ severity }) => severity === "warning")],
    ...(!isExplained && log.trim() && { log: log.trim().slice(-LOG_CHARACTERS) }),
    ...(product ?? { room: [], symbols: [] }),
    compileMs: Math.round(job.compileMs),
    notes,
  };
}

export async function buildProject(given: BuildRequest, options: BuildOptions): Promise<BuildReport> {
  const { directory, signal, dist, limits, isLoadedRom } = options;
  const platform = given.platform?.toLowerCase();
  if (platform !== undefined && !Object.hasOwn(RECIPES, platform))
    throw unknownName("platform", platform, Object.keys(RECIPES));
  const request = { ...given, platform };
  const project = await findProject(request, directory);
  const builtWith = project.kind === "make" ? "make" : (RECIPES[platform ?? ""]?.toolchain.name ?? "");
  return inTurn(project.folder, signal, async () => {
    const job = new Job(project.folder, { ...LIMITS, ...limits }, signal);
    try {
      const building =
        project.kind === "make"
          ? buildWithMake(job, project.makefile, request)
          : buildSources(
              job,
              project.only,
              request,
              dist,
              new Gate({ overwrite: request.overwrite, isLoadedRom }),
            );
      return await report(job, builtWith, await building);
    } catch (error) {
      if (!(error instanceof BuildFailure)) throw error;
      if (error.message) job.diagnostics.unshift({ severity: "error", message: error.message });
      return await report(job, builtWith);
    } finally {
      await job.removeScratch();
    }
  });
}
