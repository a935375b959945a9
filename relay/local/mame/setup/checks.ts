import { accessSync, constants, existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { CallError, messageOf, quote } from "../../../../worker/base/errors.ts";
import type { Setup } from "./setup.ts";

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Whether it is a folder that can be written in, or one could be made there. */
function canHoldFiles(path: string): boolean {
  if (!existsSync(path) && dirname(path) !== path) return canHoldFiles(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return isFolder(path);
  } catch {
    return false;
  }
}

function punctuationProblem(folder: string, argument: string): string | undefined {
  if (!/;|\$[\w{]/.test(folder)) return undefined;
  return `MAME reads ";" in a path as a separator and "$" as a variable, so it cannot use ${folder}. Give another "${argument}".`;
}

export function systemProblem(system: string | undefined): string | undefined {
  if (system === undefined) return 'No system is set. Give "system", such as "pacman", or set MAME_SYSTEM.';
  if (/^[a-z\d_]{1,32}$/.test(system)) return undefined;
  return `${quote(system)} is not a system's short name, which has only letters, digits and "_", such as "pacman". \`mame -listfull\` lists them.`;
}

/** Lists every problem that keeps MAME from starting, each with its fix. */
export function setupProblems(setup: Setup): string[] {
  const { mameExe, executable, system, romFolders = [], cwd, workdir } = setup;
  return [
    !executable &&
      `MAME was not found as ${quote(mameExe)}. Install it (Debian: apt-get install mame; macOS: brew install mame), or give its path as "mameExe" or MAME_EXE.`,
    systemProblem(system),
    !isFolder(cwd) && `There is no folder ${cwd}. Check "cwd" and MAME_CWD.`,
    !canHoldFiles(workdir) && `No folder can be written at ${workdir}. Give another "workdir".`,
    punctuationProblem(workdir, "workdir"),
    ...romFolders.filter(isFolder).map((folder) => punctuationProblem(folder, "rompath")),
  ].filter((problem) => typeof problem === "string");
}

export function checkSetup(setup: Setup): asserts setup is Setup & { executable: string; system: string } {
  const problems = setupProblems(setup);
  if (problems.length > 0) throw new CallError(problems.join(" "));
}

export async function makeWorkdir({ workdir }: Setup): Promise<void> {
  await mkdir(workdir, { recursive: true }).catch((error) => {
    throw new CallError(`The work directory cannot be made: ${messageOf(error)}. Give another "workdir".`);
  });
}
