/** Runs MAME to its end. */
import { CallError, messageOf } from "../../../../worker/base/errors.ts";
import { runProgram } from "../../subprocess/program.ts";
import type { MameContext } from "../declare/tool.ts";
import { mameProgram } from "../setup/command.ts";
import { exitCode, explainFailure } from "../setup/failures.ts";
import type { Setup } from "../setup/setup.ts";

const TAIL_CHARACTERS = 8000;
const MARGIN_SECONDS = 5;
const START_UP_SECONDS = 30;
const PROGRESS_MS = 2000;

/**
 * Returns the `fields` that every one-shot tool's result has, and an `error` with the cause and fix if the run failed.
 * Throws if MAME cannot start or runs out of time.
 */
export async function runMame(context: MameContext, setup: Setup, options: string[], timeoutSec: number) {
  const program = await mameProgram(setup, options);
  let done = 0;
  const reporter = setInterval(() => {
    done += PROGRESS_MS / 1000;
    context.progress({ done, total: timeoutSec });
  }, PROGRESS_MS);
  const finished = await runProgram(program, timeoutSec * 1000, context.signal)
    .catch((error) => {
      context.signal.throwIfAborted();
      throw new CallError(`MAME could not be started: ${messageOf(error)}. Check "mameExe" and MAME_EXE.`);
    })
    .finally(() => clearInterval(reporter));
  const error = explainFailure(setup, finished);
  if (finished.timedOut) throw new CallError(`${error} The limit, "timeoutSec", was ${timeoutSec}.`, 504);
  const fields = {
    command: program.command,
    cwd: program.cwd,
    returnCode: exitCode(finished),
    stdoutTail: finished.stdout.slice(-TAIL_CHARACTERS),
    stderrTail: finished.stderr.slice(-TAIL_CHARACTERS),
    ...(finished.stdout.length > TAIL_CHARACTERS && { stdoutTruncated: true }),
    ...(finished.stderr.length > TAIL_CHARACTERS && { stderrTruncated: true }),
  };
  return { fields, error };
}

export function secondsFor(frames: number): number {
  return Math.floor(frames / 60) + MARGIN_SECONDS;
}

/** Runs MAME until the script exits or `seconds` of emulated time have passed. */
export function runScript(
  context: MameContext,
  setup: Setup,
  script: string,
  seconds: number,
  timeoutSec = seconds + START_UP_SECONDS,
) {
  const options = ["-seconds_to_run", String(seconds), "-autoboot_delay", "0", "-autoboot_script", script];
  return runMame(context, setup, options, timeoutSec);
}

export function okOrError(error: string | undefined): { ok: boolean; error?: string } {
  return error === undefined ? { ok: true } : { ok: false, error };
}
