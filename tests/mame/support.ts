import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { mameTools } from "../../relay/local/mame/tools.ts";
import { parseCall } from "../../worker/base/calls/declare.ts";
import { scratchFolder } from "../support/scratch.ts";
import { buildSets, NES_PROBE } from "./sets/build.ts";

export { NES_PROBE };
export const LUA_DIRECTORY = fileURLToPath(new URL("../../relay/local/mame/lua", import.meta.url));

/** Another MAME to test in place of the installed one. The relays that tests start inherit it. */
export const { MAME_EXE } = process.env;

let sets = "";

/** Returns a folder with our own `superman` and `pacman`. Their sources, in sets/, start with their variables. */
export function rompath() {
  if (!existsSync(sets)) sets = buildSets(scratchFolder());
  return sets;
}

/** Calls the MAME tools in this process, from a new directory. `overrides` go into their context. */
export function mameCaller(overrides = {}) {
  const context = {
    session: "test",
    directory: scratchFolder(),
    luaDirectory: LUA_DIRECTORY,
    signal: new AbortController().signal,
    progress() {},
    isLoadedRom: async () => false,
    ...overrides,
    env: { MAME_EXE, ...(overrides.env ?? { MAME_ROMPATH: rompath() }) },
  };
  async function call(name, raw = {}) {
    const tool = mameTools.find((candidate) => candidate.name === name);
    const { op, args } = parseCall(tool, raw);
    return op.run(context, args);
  }
  return { call, context };
}

/** Writes mame.ini both in the home folder and where MAME runs, as builds differ in where they look. */
export function writeMameIni(home, cwd, text) {
  mkdirSync(join(home, ".mame"));
  for (const folder of [join(home, ".mame"), cwd]) writeFileSync(join(folder, "mame.ini"), text);
}
