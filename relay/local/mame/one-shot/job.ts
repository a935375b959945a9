/** A job is one run of a built-in Lua script, in a MAME of its own. Its Lua side is lua/one-shot/job.lua. */
import { readFile, rm } from "node:fs/promises";
import { CallError, unknownName } from "../../../../worker/base/errors.ts";
import { gateOf } from "../declare/files.ts";
import type { MameContext } from "../declare/tool.ts";
import { checkSetup } from "../setup/checks.ts";
import { type MachineArguments, resolveSetup } from "../setup/resolve.ts";
import type { Setup } from "../setup/setup.ts";
import { chooseLogPath, claimStem, writeScript } from "./files.ts";
import { runScript, secondsFor } from "./run.ts";

export interface Job {
  script: "ioports" | "trace" | "leaf";
  /** Goes into the names of the job's files. It defaults to `script`. */
  kind?: string;
  frames: number;
  parameters?: object;
}

type JobArguments = MachineArguments & { logPath?: string; overwrite?: boolean; timeoutSec?: number };

interface Report<Result> {
  frames: number;
  finished?: boolean;
  result?: Result;
  refused?: string | { kind: string; name: string; choices: string[] };
  error?: string;
  secondsNeeded?: number;
}

export async function writeJob({ luaDirectory }: MameContext, setup: Setup, job: Job, givenLogPath?: string) {
  const stem = await claimStem(setup, job.kind ?? job.script);
  const logPath = chooseLogPath(setup, stem, givenLogPath);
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

export async function runJob<Result>(context: MameContext, args: JobArguments, job: Job) {
  const setup = resolveSetup(context, args);
  checkSetup(setup);
  const paths = await writeJob(context, setup, job, args.logPath);
  const attempt = async (seconds: number) => ({
    run: await runScript(context, setup, paths.scriptPath, seconds, args.timeoutSec),
    report: await takeReport<Result>(paths.scriptPath),
  });
  const attempts = async () => {
    const first = await attempt(secondsFor(job.frames));
    // The first limit assumes 60 frames a second. On a slower screen the script exits at once and asks for more.
    return first.report?.secondsNeeded ? attempt(first.report.secondsNeeded) : first;
  };
  const { run, report } = await (args.logPath === undefined
    ? attempts()
    : gateOf(context, args).lend(paths.logPath, attempts));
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
