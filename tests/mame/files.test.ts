/** What the MAME tools, and MAME itself, write at a caller's path. */
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test } from "vitest";
import { MameHost } from "../../relay/local/mame/host.ts";
import { answerOf } from "../../worker/base/calls/outcome.ts";
import { ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { NES_PROBE, rompath } from "./support.ts";

const SOURCE = "int main(void) {}\n";
let host;
afterEach(() => host.close());

function setUp() {
  const directory = scratchFolder();
  const at = (name) => join(directory, name);
  const dist = pathToFileURL(join(ROOT, "relay/local/mame/"));
  host = new MameHost(
    { dist, idleMs: 60_000 },
    () => {},
    async () => false,
  );
  const caller = { session: "a", role: "owner", directory };
  const call = async (tool, args) => answerOf(await host.call({ tool, args, caller }, {}));
  cpSync(rompath(), at("roms"), { recursive: true });
  return { at, call, machine: { system: "superman", rompath: at("roms") } };
}

test("each tool leaves someone's file alone, replaces it when told to, and then may write it again", async () => {
  const { at, call, machine } = setUp();
  await call("mame_launch", { ...machine, paused: true, stateDirectory: at("states") });
  await call("mame_save_state", { name: "first" });
  await call("mame_inspect", { op: "wav", frames: 60, path: "boot.wav" });
  const path = "main.c";
  const lua =
    'local file = io.open("main.c", "w") file:write(os.clock()) file:close() manager.machine:exit()';
  const frame = async () => (await call("mame_screenshot", {})).frame;
  for (const [tool, args, name = path] of [
    ["mame_screenshot", { path }],
    ["mame_inspect", { op: "read", region: "maincpu", length: 8, path }],
    ["mame_inspect", { op: "tiles", region: "maincpu", preset: "pacman", count: 1, path }],
    ["mame_inspect", { op: "wav", frames: 4, path }],
    ["mame_capture_game_tick", { addr: 0xf00000, len: 2, path }],
    ["mame_save_state", { name: "boss" }, "states/superman/boss.sta"],
    ["get_ioports", { ...machine, logPath: path }],
    ["run_lua_inline", { ...machine, lua, artifactPath: path }],
  ]) {
    const what = `${tool} ${args.op ?? ""}`;
    writeFileSync(at(name), SOURCE);
    const before = await frame();
    await expect(call(tool, args), what).rejects.toThrow(new RegExp(`${at(name)}.*"overwrite": true`));
    expect([readFileSync(at(name), "utf8"), await frame()], what).toEqual([SOURCE, before]);
    const result = await call(tool, { ...args, overwrite: true });
    expect(result.path ?? result.logPath ?? result.artifactPath, what).toBe(at(name));
    expect(readFileSync(at(name), "utf8"), what).not.toBe(SOURCE);
    await call(tool, args);
  }
});

test("no tool replaces a ROM set or a cartridge that MAME has loaded", async () => {
  const { at, call, machine } = setUp();
  await call("mame_launch", { ...machine, paused: true });
  const set = readdirSync(at("roms"), { recursive: true }).findLast((name) => name.startsWith("superman"));
  const replace = (path) => call("mame_screenshot", { path, overwrite: true });
  await expect(replace(join("roms", set))).rejects.toThrow(/loaded ROM/);
  cpSync(NES_PROBE, at("game.nes"));
  await call("mame_launch", { system: "nes", media: { cart: "game.nes" }, paused: true });
  await expect(replace("game.nes")).rejects.toThrow(/loaded ROM/);
});

test("MAME gets a copy of a disk that it could write, and the same copy until the disk changes", async () => {
  const { at, call } = setUp();
  writeFileSync(at("game.fds"), "side A");
  const run = () =>
    call("run_lua_inline", { system: "fds", media: { flop: "game.fds" }, lua: "manager.machine:exit()" });
  const { command, mediaCopies } = await run();
  expect(command[command.indexOf("-flop") + 1]).toBe(mediaCopies.flop);
  expect(mediaCopies.flop.startsWith(at(".mame_mcp"))).toBe(true);
  writeFileSync(mediaCopies.flop, "side A, with a save");
  expect(readFileSync((await run()).mediaCopies.flop, "utf8")).toBe("side A, with a save");
  writeFileSync(at("game.fds"), "side A, rebuilt");
  expect(readFileSync((await run()).mediaCopies.flop, "utf8")).toBe("side A, rebuilt");
});
