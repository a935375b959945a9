import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseCall } from "../../worker/base/calls/declare.ts";
import { scratchFolder } from "../support/scratch.ts";
import { buildSets, NES_PROBE } from "./sets/build.ts";

export { NES_PROBE };
export const LUA_DIRECTORY = fileURLToPath(new URL("../../relay/local/mame/lua", import.meta.url));

/** Another MAME to test in place of the installed one. The relays that tests start inherit it. */
export const { MAME_EXE } = process.env;

let sets = "";

/** Holds `superman` and `pacman`. Their variables are at the top of their sources, in sets/. */
export function rompath() {
  if (!existsSync(sets)) sets = buildSets(scratchFolder());
  return sets;
}

/** Calls `tools` in this process, from a new directory. `overrides` go into the context: `live`, `env`... */
export function mameCaller(tools, overrides = {}) {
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
    const tool = tools.find((candidate) => candidate.name === name);
    const { op, args } = parseCall(tool, raw);
    return op.run(context, args);
  }
  return { call, context };
}
