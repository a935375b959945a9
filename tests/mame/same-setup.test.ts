/** Every tool finds the machine that `config_check` describes. */
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findMame } from "../../relay/local/mame/setup/executable.ts";
import { slowTest } from "../support/tier.ts";
import { liveCaller } from "./live-support.ts";
import { MAME_EXE, rompath, writeMameIni } from "./support.ts";

/** A caller with no MAME_ROMPATH, and the sets at `place`. */
function withSetsAt(place) {
  const caller = liveCaller();
  const { directory } = caller.context;
  caller.context.env = { MAME_EXE, HOME: directory };
  mkdirSync(join(directory, place, ".."), { recursive: true });
  symlinkSync(rompath(), join(directory, place));
  return { ...caller, directory };
}

test("a relative rompath launches, and one-shot tools then take the live machine", async () => {
  const { call, lua, directory } = withSetsAt("roms");
  const machine = { system: "pacman", rompath: "roms", workdir: `é "%g]]' ?, {(` };
  expect(await call("config_check", machine)).toMatchObject({ okForMameLaunch: true, notes: [] });
  await call("mame_launch", { ...machine, paused: true, debug: true });
  expect(await call("config_check")).toMatchObject({ system: "pacman", rompath: join(directory, "roms") });
  const ports = await call("get_ioports", { skip: 1, limit: 2 });
  expect(ports).toMatchObject({ ok: true, fields: { length: 2 }, truncated: true, next: 3 });
  expect(ports.logPath).toContain(join(directory, machine.workdir, "pacman_"));

  // These give MAME a path in the work directory.
  expect((await call("mame_debug", { op: "disassemble", count: 1 })).lines[0].text).toBe("di");
  await call("mame_save_state", { name: "one" });
  await call("mame_load_state", { name: "one" });
  expect((await call("mame_inspect", { op: "wav", frames: 4, path: "a.wav" })).seconds).toBeGreaterThan(0);
  expect((await call("mame_screenshot")).frame).toBe(4);

  const version = execFileSync(findMame(MAME_EXE ?? "mame", directory, {}), ["-version"], {
    encoding: "utf8",
  });
  expect(version).toContain(await lua("return emu.app_version()"));
});

for (const [place, machine] of [
  [".mame_mcp/sets", { rompath: "sets" }],
  [".mame_mcp/roms", {}],
  ["configured", {}],
]) {
  slowTest(`live and one-shot tools both find sets in ${place}`, async () => {
    const { call, directory } = withSetsAt(place);
    writeMameIni(directory, directory, "rompath $HOME/configured\n");
    const args = { system: "pacman", ...machine };
    expect((await call("config_check", args)).rompathExists).toBe("rompath" in machine);
    expect((await call("get_ioports", args)).ok).toBe(true);
    expect((await call("mame_launch", { ...args, paused: true })).launched).toBe(true);
  });
}

test("config_check does not approve what a launch refuses", async () => {
  const { call, directory } = withSetsAt("a;b/roms");
  writeFileSync(join(directory, "file"), "");
  for (const [args, problem] of [
    [{ workdir: "file/inside" }, /another "workdir"/],
    [{ media: { cart: "gone.nes" } }, /no file .*gone.nes/],
    [{ cwd: "a;b", workdir: "../out", rompath: "roms" }, /another "rompath"/],
  ]) {
    const { okForMameLaunch, notes } = await call("config_check", { system: "nes", ...args });
    expect([okForMameLaunch, notes[0]]).toEqual([false, expect.stringMatching(problem)]);
    await expect(call("mame_launch", { system: "nes", ...args })).rejects.toThrow(problem);
  }
  expect((await call("config_check", { rompath: "file" })).rompathExists).toBe(false);
});
