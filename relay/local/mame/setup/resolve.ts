/** Decides which MAME runs which system, and where. Arguments come first, then MAME_* variables, then defaults. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { resolvePath } from "../../files/paths.ts";
import { isFolder } from "./checks.ts";
import { findMame } from "./executable.ts";

import type { Setup } from "./setup.ts";

const text = z
  .string()
  .max(4096)
  .refine((value) => !value.includes("\0"), "It cannot hold a NUL");

export const machineArguments = {
  mameExe: text.optional().describe("The MAME program. Default: MAME_EXE, or mame on PATH"),
  system: text.optional().describe('Short name, such as "pacman". Default: MAME_SYSTEM, or the live machine'),
  rompath: text.optional().describe('ROM folders, with ";" between. Default: MAME_ROMPATH'),
  cwd: text.optional().describe("Where MAME runs and relative paths start. Default: MAME_CWD"),
  workdir: text.optional().describe("For all that MAME writes. Default: MAME_WORKDIR, or <cwd>/.mame_mcp"),
  media: z
    .record(z.string(), z.string().min(1).max(4096))
    .optional()
    .describe('Files by slot, such as {"cart": "game.nes"}'),
};

export type MachineArguments = z.output<z.ZodObject<typeof machineArguments>>;

interface SetupContext {
  env: NodeJS.ProcessEnv;
  directory: string;
  session?: string;
  live?: { find(session: string): { launch: { setup: Setup } } | undefined };
}

/** A relative folder may be in `cwd` or in the work directory. Every tool searches both, in that order. */
function findRomFolders(rompath: string | undefined, cwd: string, workdir: string): string[] | undefined {
  const folders = (rompath?.replace(/^"([^"]*)"$/, "$1").split(";") ?? [])
    .filter((folder) => folder.trim())
    .flatMap((folder) => {
      const found = [cwd, workdir].map((start) => resolvePath(folder, start)).filter(isFolder);
      return found.length > 0 ? found : [resolvePath(folder, cwd)];
    });
  return folders.length > 0 ? [...new Set(folders)] : undefined;
}

/** The arguments that name the same machine from any directory. */
function argumentsOf({ executable, system, romFolders, cwd, workdir, media }: Setup): MachineArguments {
  const placeOf = (name: string) => (existsSync(resolvePath(name, cwd)) ? resolvePath(name, cwd) : name);
  const places = Object.entries(media).map(([slot, name]) => [slot, placeOf(name)]);
  return {
    mameExe: executable,
    system,
    rompath: romFolders?.join(";"),
    cwd,
    workdir,
    media: Object.fromEntries(places),
  };
}

/**
 * `cwd` starts from the caller's directory, and other paths from `cwd`. Where nothing names a system, the session's
 * live machine fills in what the call leaves out.
 */
export function resolveSetup(
  { env, directory, live, session = "" }: SetupContext,
  args: MachineArguments,
): Setup {
  const running = args.system?.trim() || env.MAME_SYSTEM?.trim() ? undefined : live?.find(session);
  const inherited = running ? argumentsOf(running.launch.setup) : {};
  const chosen = (name: Exclude<keyof MachineArguments, "media">, variable: string) =>
    args[name]?.trim() || inherited[name] || env[variable]?.trim() || undefined;
  const cwd = resolvePath(chosen("cwd", "MAME_CWD") ?? ".", directory);
  const workdir = resolvePath(chosen("workdir", "MAME_WORKDIR") ?? join(cwd, ".mame_mcp"), cwd);
  const mameExe = chosen("mameExe", "MAME_EXE") ?? "mame";
  return {
    mameExe,
    executable: findMame(mameExe, cwd, env),
    system: chosen("system", "MAME_SYSTEM")?.toLowerCase(),
    romFolders: findRomFolders(chosen("rompath", "MAME_ROMPATH"), cwd, workdir),
    cwd,
    workdir,
    media: args.media ?? inherited.media ?? {},
    env,
  };
}
