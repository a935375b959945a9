/** The tools that say what is installed and what a machine has. */
import * as z from "zod";
import { ONLY_OP } from "../../../../worker/base/calls/declare.ts";
import { pageFrom, paging } from "../../../../worker/base/calls/paging.ts";
import { messageOf } from "../../../../worker/base/errors.ts";
import { overwrite } from "../declare/files.ts";
import { type MameTool, mameTool } from "../declare/tool.ts";
import { isFolder, setupProblems } from "../setup/checks.ts";
import { mediaOptions } from "../setup/media.ts";
import { machineArguments, resolveSetup } from "../setup/resolve.ts";
import { defaultRomFolder } from "../setup/search-paths.ts";
import type { Setup } from "../setup/setup.ts";
import { logPath, timeoutSec } from "./fields.ts";
import { runJob } from "./job.ts";
import { okOrError, runMame } from "./run.ts";

export const ping: MameTool = {
  name: "ping",
  description:
    'Checks that the MAME tools answer, without starting MAME. Returns "echo", or else all its arguments.',
  example: { echo: "hello" },
  ops: {
    [ONLY_OP]: {
      args: z.looseObject({ echo: z.unknown().optional().describe("Any value") }),
      run: (_, args) => ({ pong: true, echo: args.echo ?? args }),
    },
  },
};

function mediaProblems({ media, cwd }: Setup): string[] {
  try {
    mediaOptions(media, cwd);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

export const configCheck = mameTool(
  {
    name: "config_check",
    description:
      "Shows which MAME, system and folders the arguments and the MAME_* variables give, with a note on each thing that is missing. Starts nothing and writes nothing.",
    example: { system: "pacman", rompath: "roms" },
  },
  machineArguments,
  (context, args) => {
    const setup = resolveSetup(context, args);
    const { mameExe, executable, system = null, romFolders, cwd, workdir } = setup;
    const problems = [...setupProblems(setup), ...mediaProblems(setup)];
    const absent = romFolders?.filter((folder) => !isFolder(folder));
    const romNotes = absent?.map(
      (folder) => `There is no ROM folder ${folder}. Check "rompath" and MAME_ROMPATH.`,
    );
    return {
      mameExe,
      mameExeResolved: executable ?? null,
      mameExeExists: executable !== undefined,
      system,
      rompath: romFolders?.join(";") ?? null,
      rompathExists: absent?.length === 0,
      cwd,
      cwdExists: isFolder(cwd),
      workdir,
      okForMameLaunch: problems.length === 0,
      notes: [
        ...problems,
        ...(romNotes ?? [
          `No "rompath" or MAME_ROMPATH is set, so ${defaultRomFolder(setup)} and the folders in mame.ini are searched.`,
        ]),
      ],
    };
  },
);

export const auditRomset = mameTool(
  {
    name: "audit_romset",
    description:
      'Checks a system\'s ROM files with `mame -verifyroms`. "stdoutTail" names each file that is wrong or missing. MAME still runs a set whose only fault is its checksums.',
    example: { system: "pacman", rompath: "roms" },
  },
  { ...machineArguments, timeoutSec: timeoutSec.describe("Wall-clock limit. Default 60") },
  async (context, args) => {
    const setup = { ...resolveSetup(context, args), media: {} };
    const { fields, error } = await runMame(context, setup, ["-verifyroms"], args.timeoutSec ?? 60);
    const isBad = /^romset .* is bad/m.test(fields.stdoutTail);
    const bad = `The ROM set "${setup.system}" has wrong or missing files, which "stdoutTail" names. Replace them with those for this version of MAME.`;
    return { ...fields, ...okOrError(error && isBad ? bad : error) };
  },
);

export const getIoports = mameTool(
  {
    name: "get_ioports",
    description:
      "Starts MAME and lists the system's inputs and DIP switches, by the names that mame_send_input and inputSchedule take.",
    example: { system: "pacman" },
  },
  {
    ...machineArguments,
    logPath,
    overwrite,
    timeoutSec: timeoutSec.describe("Wall-clock limit. Default 30"),
    ...paging,
  },
  async (context, args) => {
    const { fields, result, error } = await runJob<{ fields: { port: string; field: string }[] }>(
      context,
      { ...args, timeoutSec: args.timeoutSec ?? 30 },
      { script: "ioports", frames: 0 },
    );
    const inputs = result?.fields.map(({ port, field }) => ({ port, field })) ?? [];
    // A page holds as many inputs as fit in a result, which is enough for all of an arcade machine's.
    const take = (skip: number) => inputs.slice(skip, skip + (args.limit ?? inputs.length));
    const { items, position } = pageFrom(inputs.length, take, args);
    return { ...fields, fields: items, ...position, ...okOrError(error) };
  },
);
