import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";
import * as z from "zod";
import { CallError, quote, unknownName } from "../../../../worker/base/errors.ts";
import { limits } from "../../../../worker/base/limits.ts";
import { followLinks } from "../../files/disk-file.ts";
import { isInside } from "../../files/paths.ts";
import { gateOf, overwrite } from "../declare/files.ts";
import type { MameTool } from "../declare/tool.ts";
import { keepReplacedState } from "../nvram/replaced-states.ts";
import type { LiveMame } from "../session/live-mame.ts";
import { liveTool } from "./live-tool.ts";
import { problemWith } from "./state-file.ts";

const EXTENSION = ".sta";

const name = z.string().min(1).describe("The file is <stateDirectory>/<system>/<name>.sta");

function folderOf(mame: LiveMame): string {
  return join(mame.launch.stateDirectory, mame.system);
}

function pathOf(mame: LiveMame, name: string): string {
  return isAbsolute(name) ? name : resolve(folderOf(mame), name + EXTENSION);
}

/** A state in the work directory belongs to MAME, so it can be replaced without "overwrite". */
async function isWorkFile({ launch }: LiveMame, path: string): Promise<boolean> {
  const target = await followLinks(path).catch(() => path);
  return target.endsWith(EXTENSION) && isInside(await followLinks(launch.setup.workdir), target);
}

/** MAME sees only this file, since it gives `%` in a name a meaning and does not write atomically. */
function scratchState(mame: LiveMame): string {
  return join(mame.launch.scratch, `state${EXTENSION}`);
}

async function takeState(mame: LiveMame): Promise<{ bytes: Buffer; secondsRun: number; supported: boolean }> {
  const path = scratchState(mame);
  const saved = await mame.request<{ secondsRun: number; supported: boolean }>("save", { path });
  return { ...saved, bytes: await readFile(path) };
}

async function readState(mame: LiveMame, name: string): Promise<Buffer> {
  const path = pathOf(mame, name);
  const file = await stat(path).catch(() => undefined);
  if (file?.isFile() && file.size <= limits.fileBytes) return readFile(path);
  if (file) throw new CallError(`${path} is not a MAME save state.`);
  const files = await readdir(folderOf(mame)).catch(() => []);
  const known = files
    .filter((file) => file.endsWith(EXTENSION))
    .map((file) => file.slice(0, -EXTENSION.length));
  throw new CallError(`${unknownName("state", name, known).message} There is no ${path}.`, 404);
}

const saveState = liveTool(
  {
    name: "mame_save_state",
    description: "Save the live MAME's state. The file is complete when the call returns.",
    example: { name: "level1" },
  },
  { name, overwrite },
  async (context, { name, overwrite }) => {
    const { mame } = context;
    const path = pathOf(mame, name);
    const { stateDirectory, setup } = mame.launch;
    if (!isInside(stateDirectory, path) && !isInside(setup.workdir, path)) {
      throw new CallError(
        `The state ${quote(name)} would be outside the work directory. Give a plain name, or launch with another "stateDirectory".`,
      );
    }
    const gate = gateOf(context, { overwrite: overwrite || (await isWorkFile(mame, path)) });
    // The path is checked first, because saving can advance the machine.
    await gate.check(path);
    const { bytes, secondsRun, supported } = await takeState(mame);
    const replaced = await keepReplacedState(path);
    await gate.write([{ path, bytes }]);
    const notes = [
      secondsRun > 0 && `The machine ran for ${secondsRun.toPrecision(3)} s more before MAME could save it.`,
      !supported && "MAME does not promise that this system's states are complete.",
    ].filter(Boolean);
    return { saved: name, path, ...(replaced && { replaced }), ...(notes.length > 0 && { notes }) };
  },
);

const loadState = liveTool(
  {
    name: "mame_load_state",
    description:
      "Load a state into the live MAME. It is loaded when the call returns, and a missing or corrupt one is an error. The picture follows with the next frame.",
    example: { name: "level1" },
  },
  { name },
  async ({ mame }, { name }) => {
    const state = await readState(mame, name);
    const problem = await problemWith(state, (await takeState(mame)).bytes);
    if (problem)
      throw new CallError(`Cannot load ${pathOf(mame, name)}: ${problem}. Load another, or save it anew.`);
    await writeFile(scratchState(mame), state);
    await mame.request("load", { path: scratchState(mame) });
    mame.onChange();
    return { loaded: name };
  },
);

export const stateTools: MameTool[] = [saveState, loadState];
