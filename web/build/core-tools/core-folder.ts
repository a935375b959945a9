/** Reads and writes the files in a core's folder, `worker/cores/<core>/`. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { CoreDescription } from "../../../worker/cores/libretro/description.ts";
import type { Changes } from "../../../worker/cores/prepare/prepare.ts";
import type { Anchors, Values } from "./anchors.ts";

type Tree = number | { [name: string]: Tree };

const VALUE_FILES = ["layout.json", "code.json"];

const urlOf = ({ name }: CoreDescription, file: string) =>
  new URL(`../../../worker/cores/${name.replaceAll("_", "-")}/${file}`, import.meta.url);
const readJson = (core: CoreDescription, file: string) => JSON.parse(readFileSync(urlOf(core, file), "utf8"));

function writeJson(core: CoreDescription, file: string, contents: unknown): void {
  const path = fileURLToPath(urlOf(core, file));
  writeFileSync(path, JSON.stringify(contents, undefined, 2));
  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  execFileSync(process.execPath, [biome, "format", "--write", path]);
}

/** Calls `visit` with each number in a tree and its dotted name, and puts the result in its place. */
function mapLeaves(tree: Tree, visit: (name: string, value: number) => number, path: string[] = []): Tree {
  if (typeof tree === "number") return visit(path.join("."), tree);
  for (const [key, child] of Object.entries(tree)) tree[key] = mapLeaves(child, visit, [...path, key]);
  return tree;
}

export function readValues(core: CoreDescription): Values {
  const values: Values = {};
  for (const file of VALUE_FILES) mapLeaves(readJson(core, file), (name, value) => (values[name] = value));
  return values;
}

export function writeValues(core: CoreDescription, values: Values): void {
  for (const file of VALUE_FILES)
    writeJson(
      core,
      file,
      mapLeaves(readJson(core, file), (name, old) => values[name] ?? old),
    );
}

export const readAnchors = (core: CoreDescription): Anchors => readJson(core, "anchors.json");
export const writeAnchors = (core: CoreDescription, anchors: Anchors) =>
  writeJson(core, "anchors.json", anchors);

/** All that `prepareBinary` is to do to a core. */
export async function changesOf(core: CoreDescription): Promise<Changes> {
  const { insertions, printTaps, tapSites } = await import(urlOf(core, "insertions.ts").href);
  const sites = Object.entries(readValues(core)).flatMap(([name, at]) =>
    name.startsWith("sites.") ? [at] : [],
  );
  const { functions } = readJson(core, "code.json");
  return { insertions, printTaps, tapSites, sites, functions, taps: core.taps, exposed: core.exposed };
}
