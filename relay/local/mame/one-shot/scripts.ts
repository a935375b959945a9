/** The tools that run a caller's Lua. */
import { createReadStream } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import * as z from "zod";
import { integer, path } from "../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../worker/base/errors.ts";
import { findFile } from "../../files/disk-file.ts";
import { resolvePath } from "../../files/paths.ts";
import { maxCharacters } from "../declare/fields.ts";
import { gateOf, overwrite } from "../declare/files.ts";
import { type MameContext, mameTool } from "../declare/tool.ts";
import { checkSetup } from "../setup/checks.ts";
import { machineArguments, resolveSetup } from "../setup/resolve.ts";
import type { Setup } from "../setup/setup.ts";
import { MAX_FRAMES, timeoutSec } from "./fields.ts";
import { claimStem, writeScript } from "./files.ts";
import { okOrError, runScript, secondsFor } from "./run.ts";

const MAX_BYTES_PER_CHARACTER = 4;

const HOW_IT_ENDS =
  'It runs until it calls manager.machine:exit(), or for frames / 60 + 5 emulated seconds. A Lua error, even in a callback, gives "ok": false and an "error". The script can do all that a program on this computer can.';

const limits = {
  frames: integer(0, MAX_FRAMES).default(60).describe("Sets the limit on emulated time. Default 60"),
  timeoutSec,
};

async function fileSize(file: string): Promise<number | undefined> {
  const found = await stat(file).catch(() => undefined);
  return found?.isFile() ? found.size : undefined;
}

async function stampOf(file: string): Promise<string | undefined> {
  return (await findFile(file).catch(() => undefined))?.stamp;
}

/** `before` is the file's stamp from before the run, so that a file left by an earlier run does not count. */
async function readArtifact(file: string, before: string | undefined, characters: number) {
  const size = await fileSize(file);
  if (size === undefined || (await stampOf(file)) === before)
    return { artifact: null, notes: [`The script did not write ${file}.`] };
  // One more character is read, as the first may be cut in the middle.
  const start = Math.max(0, size - (characters + 1) * MAX_BYTES_PER_CHARACTER);
  const end = await text(createReadStream(file, { start }));
  if (end.length <= characters) return { artifact: end };
  return {
    artifact: end.slice(-characters),
    artifactTruncated: true,
    notes: [
      `"artifact" is only the end of the file's ${size} bytes. Read the file, or raise "maxCharacters".`,
    ],
  };
}

async function runCallersScript(
  context: MameContext,
  setup: Setup,
  { scriptPath, runnerStem }: { scriptPath: string; runnerStem: string },
  { frames, timeoutSec }: z.output<z.ZodObject<typeof limits>>,
) {
  const runner = await writeScript(context.luaDirectory, "runner", runnerStem, { scriptPath });
  const { fields, error } = await runScript(context, setup, runner, secondsFor(frames), timeoutSec);
  return { ...fields, scriptPath, frames, ...okOrError(error) };
}

export const runLuaScript = mameTool(
  {
    name: "run_lua_script",
    description: `Starts MAME, headless and unthrottled, with a Lua file as its autoboot script. ${HOW_IT_ENDS}`,
    example: { system: "pacman", scriptPath: "script.lua", frames: 600 },
  },
  { scriptPath: path, ...limits, ...machineArguments },
  async (context, args) => {
    const setup = resolveSetup(context, args);
    checkSetup(setup);
    const scriptPath = resolvePath(args.scriptPath, setup.cwd);
    if ((await fileSize(scriptPath)) === undefined)
      throw new CallError(`There is no script ${scriptPath}. Check "scriptPath".`, 404);
    const runnerStem = await claimStem(setup, "runner");
    return runCallersScript(context, setup, { scriptPath, runnerStem }, args);
  },
);

export const runLuaInline = mameTool(
  {
    name: "run_lua_inline",
    description: `Saves Lua in the work directory and starts MAME with it, headless and unthrottled. ${HOW_IT_ENDS}`,
    example: { system: "pacman", lua: "print(emu.gamename()) manager.machine:exit()" },
  },
  {
    lua: z.string().refine((lua) => lua.trim() !== "", "Give some Lua"),
    artifactPath: path
      .optional()
      .describe('A file that the script writes. Its end is returned as "artifact"'),
    maxCharacters: maxCharacters("the artifact", 4000),
    overwrite,
    ...limits,
    ...machineArguments,
  },
  async (context, args) => {
    const setup = resolveSetup(context, args);
    checkSetup(setup);
    const stem = await claimStem(setup, "inline");
    const scriptPath = `${stem}.lua`;
    await writeFile(scriptPath, args.lua);
    const run = () => runCallersScript(context, setup, { scriptPath, runnerStem: `${stem}.runner` }, args);
    if (args.artifactPath === undefined) return { ...(await run()), artifactPath: null, artifact: null };
    const artifactPath = resolvePath(args.artifactPath, setup.cwd);
    const before = await stampOf(artifactPath);
    const result = await gateOf(context, args).lend(artifactPath, run);
    return { ...result, artifactPath, ...(await readArtifact(artifactPath, before, args.maxCharacters)) };
  },
);
