/** Builds a project into a ROM that is ready to load. */

import { equalBytes } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import type { BuildReport } from "../../base/protocol/build.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import { prepareRom } from "../../engine/media/prepare-rom.ts";
import type { WorkspaceContext } from "../context.ts";
import type { RomToAdd } from "../library/add-rom.ts";
import { type Project, updateProject } from "../projects.ts";
import { askBuilder } from "./ask-builder.ts";
import { buildFailure } from "./report.ts";

const PROGRESS_MS = 2000;

export interface BuiltRom {
  prepared: RomToAdd;
  /** The ROM's path. */
  path: string;
  /** A watched ROM that was built elsewhere has no report. */
  report?: BuildReport;
}

async function runCompiler(context: WorkspaceContext, project: Project): Promise<BuildReport> {
  const { path, platform, target, output } = project;
  const settings = { platform, target, output };
  const { overwrite } = context.files;
  let ticks = 0;
  // This stays under 1, because progress must never fall and a count of frames may follow.
  const ticker = setInterval(() => context.progress({ done: 1 - 1 / ++ticks, total: 1 }), PROGRESS_MS);
  const report = await askBuilder(context, { op: "build", path, ...settings, overwrite }).finally(() =>
    clearInterval(ticker),
  );
  await updateProject(project, () => ({ ...settings, lastBuild: { ...report, at: Date.now() } }));
  if (!report.ok) throw buildFailure(report);
  return report;
}

/** Returns no product where the build names no ROM, as after `make clean`. */
export async function compile(
  context: WorkspaceContext,
  project: Project,
): Promise<{ report: BuildReport; builtRom?: BuiltRom }> {
  const built = await runCompiler(context, project);
  if (built.rom === undefined) return { report: built };
  const file = await context.files.read(built.rom);
  const prepared = await prepareRom(file, { platform: project.platform });
  const { rom } = prepared;
  const { bytes, notes } = await withFixedChecksums(rom.platform, rom.bytes);
  if (notes.length > 0) {
    // A copier's header stays where it is.
    const start = file.bytes.length - bytes.length;
    if (!built.isRomNew)
      notes.push(`This build did not write ${quote(file.name)}, so its checksums are right only as loaded.`);
    else if (start >= 0 && equalBytes(file.bytes.subarray(start), rom.bytes)) {
      const mended = new Uint8Array(file.bytes);
      mended.set(bytes, start);
      await context.files.write(file.path, mended, { isRom: true, isEdit: true });
    } else notes.push(`${quote(file.name)} is not a plain image, so its checksums are right only as loaded.`);
  }
  const report = { ...built, notes: [...built.notes, ...notes] };
  // The ROM is identified again, since notes about its old checksums no longer apply.
  const mended =
    notes.length > 0 ? await prepareRom({ ...file, bytes }, { platform: rom.platform.id }) : prepared;
  const target = [project.target, project.output].join(" ").trim() || undefined;
  const toAdd = { ...mended, project: project.path, target };
  return { report, builtRom: { prepared: toAdd, path: file.path, report } };
}

export function noRom({ notes }: BuildReport): CallError {
  const advice = 'Name it in "output", or give "load": false.';
  return new CallError(
    ["The build ended well, but no ROM of it was found.", ...notes, advice].join(" "),
    404,
  );
}

/** Builds a project of sources, or reads one that is a ROM. `platform` is used if the ROM's content does not show it. */
export async function buildOrRead(
  context: WorkspaceContext,
  project: Project,
  platform?: string,
): Promise<BuiltRom> {
  if (project.kind === "rom") {
    const file = await context.files.read(project.path);
    return { prepared: await prepareRom(file, { platform: project.platform ?? platform }), path: file.path };
  }
  const { report, builtRom } = await compile(context, project);
  if (!builtRom) throw noRom(report);
  return builtRom;
}
