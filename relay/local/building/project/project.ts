/** Works out whether a request's path is a Makefile project, a folder of sources or a single source. */
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { CallError, quote } from "../../../../worker/base/errors.ts";
import type { BuildRequest } from "../../../../worker/base/protocol/build.ts";
import { resolvePath, whereRelativePathsStart } from "../../files/paths.ts";

/** GNU make looks for these names in this order. */
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const ANY_MAKEFILE = /^(gnu)?makefile(\.|$)|\.(mk|mak|make)$/i;
export const SOURCE = /\.(c|s|asm|a65|s65|ca65|z80)$/i;

export type Project = { folder: string } & (
  | { kind: "make"; makefile: string }
  | { kind: "sources" /** Where one file is built, and not the whole folder. */; only?: string }
);

async function makefileIn(folder: string): Promise<string | undefined> {
  const names = await readdir(folder);
  return MAKEFILES.find((name) => names.includes(name)) ?? names.find((name) => /^makefile$/i.test(name));
}

export async function findProject({ path, platform }: BuildRequest, directory?: string): Promise<Project> {
  if (path.trim() === "") throw new CallError('"path" is empty. Give a folder, a Makefile or a source file.');
  const given = resolvePath(path, directory);
  const stats = await stat(given).catch(() => undefined);
  if (!stats)
    throw new CallError(
      `There is no such file or folder: ${JSON.stringify(given.slice(0, 1000))}.${whereRelativePathsStart([path], directory)}`,
      404,
    );
  const folder = await realpath(stats.isDirectory() ? given : dirname(given));
  const makefile = await makefileIn(folder);
  if (stats.isDirectory()) return makefile ? { kind: "make", folder, makefile } : { kind: "sources", folder };
  const name = basename(given);
  if (ANY_MAKEFILE.test(name)) return { kind: "make", folder, makefile: name };
  if (!SOURCE.test(name))
    throw new CallError(
      `${quote(name)} is not a Makefile, C or assembly. Give one of those, or the project's folder.`,
    );
  if (makefile && platform === undefined) return { kind: "make", folder, makefile };
  return { kind: "sources", folder, only: join(folder, name) };
}
