/** Writes a starter: a small game with all that it needs to be built and tested. */
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { CallError, messageOf, quote } from "../../../worker/base/errors.ts";
import { STARTERS } from "./starter-list.ts";
import { RECIPES } from "./toolchains/recipes.ts";

export interface Scaffolded {
  path: string;
  /** The files' names, relative to `path`. */
  files: string[];
  notes: string[];
}

export const STARTER_PLATFORMS = Object.keys(STARTERS);

/** Each layer adds its part to this file. */
const README = "README.md";
/** A folder that is open in an editor may have this file already, and then keeps its own. */
const EDITOR_SETTINGS = ".vscode/launch.json";

/** A later layer's file replaces an earlier one's. `{{name}}` in a file stands for one of `values`. */
async function readStarter(dist: URL, layers: string[], values: Record<string, string>) {
  const contents = new Map<string, string>();
  for (const layer of ["shared", ...layers]) {
    const folder = new URL(`starters/${layer}/`, dist);
    for (const entry of await readdir(folder)) {
      const name = entry === dirname(EDITOR_SETTINGS) ? EDITOR_SETTINGS : entry;
      const template = await readFile(new URL(name, folder), "utf8");
      const text = template.replace(/\{\{(\w+)\}\}/g, (all, key) => values[key] ?? all);
      contents.set(name, name === README && contents.has(name) ? `${contents.get(name)}\n${text}` : text);
    }
  }
  return contents;
}

/** Names are compared without case, as many disks do. A GNUmakefile clashes too, because make would prefer it. */
async function refuseClashes(folder: string, names: string[]): Promise<void> {
  const wanted = new Set([...names, "GNUmakefile"].map((name) => name.toLowerCase()));
  const taken = (await readdir(folder)).filter((name) => wanted.has(name.toLowerCase()));
  if (taken.length === 0) return;
  throw new CallError(
    `${folder} already has ${taken.join(", ")}. Nothing was written. Choose another folder, or move what is in the way.`,
    409,
  );
}

async function writeAll(folder: string, contents: Map<string, string>): Promise<void> {
  const written: string[] = [];
  try {
    await mkdir(folder, { recursive: true });
    await refuseClashes(folder, [...contents.keys()]);
    for (const [name, text] of contents) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), text, { flag: "wx" });
      written.push(name);
    }
  } catch (error) {
    // Half a starter would be in the way of the next try.
    for (const name of written) await rm(join(folder, name), { force: true });
    if (error instanceof CallError) throw error;
    throw new CallError(`Cannot write the starter to ${folder}: ${messageOf(error)}`);
  }
}

/** `dist` is the folder that holds `starters`. */
export async function scaffold(platform: string, folder: string, dist: URL): Promise<Scaffolded> {
  const [starter, recipe] = Object.hasOwn(STARTERS, platform) ? [STARTERS[platform], RECIPES[platform]] : [];
  if (!starter || !recipe)
    throw new CallError(
      `There is no starter for ${quote(platform)}. These platforms have one: ${STARTER_PLATFORMS.join(", ")}.`,
    );
  const { layers, values } = starter;
  const { header, isNot } = values;
  const rom = `build/game.${recipe.ending}`;
  const contents = await readStarter(dist, layers, { ...values, rom });
  if (existsSync(join(folder, EDITOR_SETTINGS))) contents.delete(EDITOR_SETTINGS);
  await writeAll(folder, contents);
  return {
    path: folder,
    files: [...contents.keys()].sort(),
    notes: [
      `This is not ${isNot}, and none of their functions exist here. ${header} names the hardware's registers, and console.h has the few functions that main.c uses.`,
      `make writes ${rom} with its symbols, and game.playtest.json is a regression file for it. The picture is up by frame 60.`,
    ],
  };
}
