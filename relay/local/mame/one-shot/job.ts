/** A run of one of our own scripts. The other half is lua/one-shot/job.lua. */
import { readFile, rm } from "node:fs/promises";
import { CallError, unknownName } from "../../../../worker/base/errors.ts";
import { gateOf } from "../declare/files.ts";
import type { MameContext } from "../declare/tool.ts";
import { checkSetup } from "../setup/checks.ts";
import type { Setup } from "../setup/setup.ts";
import { chooseLogPath, claimStem, writeScript } from "./files.ts";
import { type Run, runScript, secondsFor } from "./run.ts";

export interface Job {
  script: "ioports" | "trace" | "leaf";
  /** In the files' names. Default: `script`. */
  kind?: string;
  frames: number;
  parameters?: object;
  logPath?: string;
  overwrite?: boolean | undefined;
  timeoutSec?: number;
}

interface Report<Result> {
  frames: number;
  finished?: boolean;
  result?: Result;
  refused?: string | { kind: string; name: string; choices: string[] };
  error?: string;
  secondsNeeded?: number;
}

export async function writeJob({ luaDirectory }: MameContext, setup: Setup, job: Job) {
  const stem = await claimStem(setup, job.kind ?? job.script);
  const logPath = chooseLogPath(setup, stem, job.logPath);
  const parameters = { ...job.parameters, frames: job.frames, logPath };
  return { scriptPath: await writeScript(luaDirectory, job.script, stem, parameters), logPath };
}

async function takeReport<Result>(scriptPath: string): Promise<Report<Result> | undefined> {
  const path = scriptPath.replace(/\.lua$/, ".report.json");
  const report = await readFile(path, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  await rm(path, { force: true });
  return report;
}

function whyUnfinished(report: Report<unknown> | undefined, { frames }: Job): string | undefined {
  if (!report) return 'The script never ran. Check that "mameExe" is MAME, version 0.251 or later.';
  if (report.error) return `Lua error after ${report.frames} frames: ${report.error}`;
  if (report.finished && report.result) return undefined;
  return `The machine stopped after ${report.frames} of ${frames} frames. The log holds what it did until then; ask for fewer frames.`;
}

export async function runJob<Result>(context: MameContext, setup: Setup, job: Job) {
  checkSetup(setup);
  const paths = await writeJob(context, setup, job);
  const attempt = async (seconds: number): Promise<[Run, Report<Result> | undefined]> => [
    await runScript(context, setup, paths.scriptPath, seconds, job.timeoutSec),
    await takeReport(paths.scriptPath),
  ];
  const attempts = async () => {
    const first = await attempt(secondsFor(job.frames));
    // The first limit assumes 60 frames a second, and the script says at once if the screen is too slow for it.
    return first[1]?.secondsNeeded ? attempt(first[1].secondsNeeded) : first;
  };
  const [run, report] = await (job.logPath === undefined
    ? attempts()
    : gateOf(context, job).lend(paths.logPath, attempts));
  const refused = report?.refused;
  if (typeof refused === "string") throw new CallError(`${refused}. Check the arguments.`);
  if (refused) throw unknownName(refused.kind, refused.name, [...new Set(refused.choices)]);
  return {
    fields: { ...run.fields, ...paths },
    /** A log that an earlier run left at the same path does not count. */
    logExists: report !== undefined,
    result: report?.result,
    error: run.error ?? whyUnfinished(report, job),
  };
}
