/** Which MAME runs which system, and where: from a call's arguments, then MAME_* variables, then defaults. */
import { join } from "node:path";
import * as z from "zod";
import { resolvePath } from "../files/paths.ts";
import { findMame } from "./setup/executable.ts";
import { mediaArgument } from "./setup/media.ts";
import type { MameContext } from "./tool.ts";

export { mameProgram } from "./setup/command.ts";
export { explainFailure } from "./setup/failures.ts";

const text = z
  .string()
  .max(4096)
  .refine((value) => !value.includes("\0"), "It cannot hold a NUL");

export const machineArguments = {
  mameExe: text.optional().describe("The MAME program. Default: MAME_EXE, or mame on PATH"),
  system: text.optional().describe('Short name, such as "pacman". Default: MAME_SYSTEM'),
  rompath: text.optional().describe('ROM folders, with ";" between. Default: MAME_ROMPATH'),
  cwd: text.optional().describe("Where MAME runs and relative paths start. Default: MAME_CWD"),
  workdir: text.optional().describe("For all that MAME writes. Default: MAME_WORKDIR, or <cwd>/.mame_mcp"),
  media: mediaArgument.optional().describe('Files by slot, such as {"cart": "game.nes"}'),
};

export type MachineArguments = z.output<z.ZodObject<typeof machineArguments>>;

/** Paths are absolute. Nothing here is known to exist, except `executable`. */
export interface Setup {
  /** As it was asked for. */
  mameExe: string;
  executable: string | undefined;
  system: string | undefined;
  /** Folders with ";" between. Without it, the folders in the user's mame.ini are searched. */
  rompath: string | undefined;
  cwd: string;
  workdir: string;
  /** By slot, as given. */
  media: Record<string, string>;
  /** The caller's. */
  env: NodeJS.ProcessEnv;
}

/** `cwd` starts from the caller's directory, and other paths from `cwd`. */
export function resolveSetup(
  { env, directory }: Pick<MameContext, "env" | "directory">,
  args: MachineArguments,
  { rompathFrom = "cwd" }: { rompathFrom?: "cwd" | "workdir" } = {},
): Setup {
  const chosen = (value: string | undefined, variable: string) =>
    value?.trim() || env[variable]?.trim() || undefined;
  const cwd = resolvePath(chosen(args.cwd, "MAME_CWD") ?? ".", directory);
  const workdir = resolvePath(chosen(args.workdir, "MAME_WORKDIR") ?? join(cwd, ".mame_mcp"), cwd);
  const mameExe = chosen(args.mameExe, "MAME_EXE") ?? "mame";
  const rompath = chosen(args.rompath, "MAME_ROMPATH")
    ?.replace(/^"([^"]*)"$/, "$1")
    .split(";")
    .filter((folder) => folder.trim())
    .map((folder) => resolvePath(folder, { cwd, workdir }[rompathFrom]))
    .join(";");
  return {
    mameExe,
    executable: findMame(mameExe, cwd, env),
    system: chosen(args.system, "MAME_SYSTEM")?.toLowerCase(),
    rompath: rompath || undefined,
    cwd,
    workdir,
    media: args.media ?? {},
    env,
  };
}
