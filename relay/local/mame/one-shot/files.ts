/** The files of one run, in the work directory. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CallError, messageOf } from "../../../../worker/base/errors.ts";
import { resolvePath } from "../../files/paths.ts";
import { isFolder, makeWorkdir, systemProblem } from "../setup/checks.ts";
import type { Setup } from "../setup/setup.ts";

function timestamp(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "_");
}

/**
 * Claims `<system>_<kind>_<YYYYMMDD_HHMMSS>` by creating its .lua file, and returns that path with
 * no extension. Later calls in the same second, from any process, get `_2`, `_3` and so on.
 */
export async function claimStem(setup: Setup, kind: string): Promise<string> {
  const { system = "nosystem", workdir } = setup;
  const problem = systemProblem(system);
  if (problem) throw new CallError(problem);
  await makeWorkdir(setup);
  const first = join(workdir, `${system}_${kind}_${timestamp()}`);
  for (let count = 1; ; count++) {
    const stem = count === 1 ? first : `${first}_${count}`;
    try {
      await writeFile(`${stem}.lua`, "", { flag: "wx" });
      return stem;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") continue;
      throw new CallError(`Cannot write in ${workdir}: ${messageOf(error)}. Give another "workdir".`);
    }
  }
}

export function chooseLogPath({ cwd }: Setup, stem: string, given?: string): string {
  if (given === undefined) return `${stem}.log`;
  const path = resolvePath(given, cwd);
  if (isFolder(path)) throw new CallError(`${path} is a folder. Give a file's name as "logPath".`);
  return path;
}

/** Joins the entry module and those that it requires, so that the script runs with no other Lua file. */
async function bundle(luaDirectory: string, entry: string): Promise<string> {
  const modules = new Set([entry]);
  const sources: string[] = [];
  for (const name of modules) {
    const source = await readFile(`${join(luaDirectory, ...name.split("."))}.lua`, "utf8");
    for (const [, required = ""] of source.matchAll(/require\("([\w.-]+)"\)/g)) modules.add(required);
    sources.unshift(name === entry ? source : `package.preload["${name}"] = function()\n${source}end\n`);
  }
  return sources.join("\n");
}

/** Writes `<stem>.lua`, which is the same for every call, and `<stem>.json`, which holds the call's data. */
export async function writeScript(
  luaDirectory: string,
  name: string,
  stem: string,
  parameters: object,
): Promise<string> {
  await writeFile(`${stem}.json`, JSON.stringify(parameters));
  await writeFile(`${stem}.lua`, await bundle(luaDirectory, `one-shot.${name}`));
  return `${stem}.lua`;
}
