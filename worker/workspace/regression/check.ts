import type { Answer } from "../../base/calls/declare.ts";
import type { FileInput, Files } from "../../base/calls/files.ts";
import { CallError } from "../../base/errors.ts";
import type { Scenario } from "../../features/regression/format.ts";
import {
  beside,
  openScenarioFile,
  readCompanions,
  type ScenarioFile,
  stemOf,
} from "../../features/regression/scenario-file.ts";
import type { WorkspaceContext } from "../context.ts";
import { isLeftByFailedBuild } from "../projects.ts";
import { answerWith, deadlineOf, type ReportOptions } from "./answer.ts";
import { buildOf, namedRom, type RomFile } from "./builds.ts";
import { runJob } from "./run-job.ts";
import { planUpdate } from "./update.ts";

export interface FileArguments extends ReportOptions, FileInput {
  rom?: string | undefined;
}

/** `replayPath` is for a failing run that is too long for a link. */
export async function openGiven(
  files: Files,
  args: FileArguments,
): Promise<ScenarioFile & { replayPath?: string }> {
  const file = await files.receiveNamed(args, "The file");
  if (file.path === undefined) return openScenarioFile(files, file);
  const replayPath = beside(file.path, `${stemOf(file.path)}.failed.romtab-run`);
  return { ...(await openScenarioFile(files, file)), replayPath };
}

export async function romFor(files: Files, source: ScenarioFile, rom: string | undefined): Promise<RomFile> {
  // The symbol files that the file lists describe its own ROM, and no other.
  if (rom !== undefined) return namedRom(files, rom);
  const romPath = source.scenario.rom;
  const file = await source.read(romPath).catch((error) => {
    if (!(error instanceof CallError) || error.status !== 404) throw error;
    throw new CallError(`${error.message} Build the ROM, or correct "rom" in ${source.name}.`, 404);
  });
  files.protect(file.path);
  return { ...file, neighbours: { romPath, symbolPaths: source.scenario.symbols, read: source.read } };
}

function countChecks({ invariants, steps }: Scenario): number {
  const checking = steps.filter((step) =>
    ["expect", "picture", "until", "responds", "moves"].some((key) => key in step),
  );
  return invariants.length + checking.length;
}

export async function check(
  context: WorkspaceContext,
  args: FileArguments & { update: boolean },
): Promise<Answer> {
  const { files } = context;
  const deadline = deadlineOf(args);
  const source = await openGiven(files, args);
  const { scenario } = source;
  const companions = await readCompanions(source);
  const rom = await romFor(files, source, args.rom);
  const build = await buildOf(rom, scenario, companions);
  const report = await runJob(context, { scenario, companions, build }, deadline);

  if (rom.path !== undefined && (await isLeftByFailedBuild(rom.path)))
    report.notes.unshift("The project's last build here failed, so this ROM may be older than its sources.");
  if (scenario.steps.some((step) => "editRom" in step))
    report.notes.push(
      'This file edits the ROM as it plays, so it tests the ROM with those edits. To test the ROM as it is, take out the "editRom" steps.',
    );
  const checks = countChecks(scenario);
  if (checks === 0) report.notes.push("This file expects nothing, so only a crash of the core can fail it.");
  let updated: string[] | undefined;
  if (args.update) {
    const plan = report.stopped ? "The run did not finish." : planUpdate(source, report.failures);
    if (typeof plan === "string") report.notes.push(`Nothing was updated. ${plan}`);
    else report.failures = [];
    updated = typeof plan === "string" || plan.size === 0 ? [] : await source.write(plan);
  }
  const { passed, ...rest } = await answerWith(context, report, args, source.replayPath);
  return { passed, checks, ...rest, updated, sha1: build.run.sha1 };
}
