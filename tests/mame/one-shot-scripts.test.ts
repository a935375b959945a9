import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slowTest } from "../support/tier.ts";
import { mameCaller } from "./support.ts";

const { call, context } = mameCaller();
const inline = (lua, args) => call("run_lua_inline", { system: "pacman", lua, ...args });
const SPACE = 'manager.machine.devices[":maincpu"].spaces.program';

test("run_lua_script runs a file with a BOM and CRLF for frames / 60 + 5 seconds", async () => {
  const scriptPath = join(context.directory, "my script.lua");
  const hook = "(emu.add_machine_stop_notifier or emu.register_stop)";
  writeFileSync(
    scriptPath,
    `\ufeffkept = ${hook}(function()\r\n print("ticks", ${SPACE}:read_u16(0x4C00))\r\nend)\r\n`,
  );
  const result = await call("run_lua_script", {
    system: "pacman",
    scriptPath: "my script.lua",
    frames: "0x78",
  });
  expect(result).toMatchObject({ ok: true, returnCode: 0, scriptPath, frames: 120, cwd: context.directory });
  // Seven seconds at 60.6 Hz end in frame 425, and the first frame has no tick.
  expect(result.stdoutTail).toContain("ticks\t424\n");
  await expect(call("run_lua_script", { system: "pacman", scriptPath: "gone.lua" })).rejects.toThrow(
    "no script",
  );
});

test("run_lua_inline returns the ends of the output and of the artifact, even one left open", async () => {
  const lua = `kept = io.open("out.txt", "w") kept:write(("é"):rep(500000), "end")
    io.write(("x"):rep(9000)) manager.machine:exit()`;
  const result = await inline(lua, { artifactPath: "out.txt" });
  expect(result).toMatchObject({ ok: true, frames: 60, artifactPath: join(context.directory, "out.txt") });
  expect(result.artifact).toBe(`${"é".repeat(3997)}end`);
  expect(result.stdoutTail).toHaveLength(8000);
  expect(result).toMatchObject({ artifactTruncated: true, stdoutTruncated: true });
  expect(result.stderrTruncated).toBeUndefined();
  expect(result.notes[0]).toMatch(/1000003 bytes.*"maxCharacters"/);
  expect(result.scriptPath).toMatch(/pacman_inline_\d{8}_\d{6}\.lua$/);
  expect(readFileSync(result.scriptPath, "utf8")).toBe(lua);

  const failed = await inline("error('boom')", { artifactPath: "out.txt" });
  expect(failed).toMatchObject({ ok: false, artifact: null, error: expect.stringMatching(/\.lua:1: boom/) });
});

slowTest("calls at the same moment share no file, and none sees MAME's crash on exit", async () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const results = await Promise.all(
    names.map((name) => inline(`print("I am ${name}") manager.machine:exit()`)),
  );
  expect(results).toMatchObject(
    names.map((name) => ({
      ok: true,
      returnCode: 0,
      stdoutTail: expect.stringContaining(`I am ${name}`),
      artifactPath: null,
      artifact: null,
    })),
  );
});

test("a hard reset is not the end of the run", async () => {
  const lua = `_G.boots = (_G.boots or 0) + 1 print("boot " .. _G.boots)
    if _G.boots == 1 then manager.machine:hard_reset() else manager.machine:exit() end`;
  expect(await inline(lua)).toMatchObject({ ok: true, stdoutTail: expect.stringContaining("boot 2") });
});

test("a script's taps see and change accesses", async () => {
  const lua = `local space = ${SPACE}
    reader = space:install_read_tap(0x4C00, 0x4C00, "r", function() return 0x41 end)
    writer = space:install_write_tap(0x4C00, 0x4C00, "w", function(_, data)
      if data ~= 0 then print("wrote", data) manager.machine:exit() end
    end)`;
  expect(await inline(lua)).toMatchObject({ ok: true, stdoutTail: expect.stringContaining("wrote\t66") });
});

test.each([
  ["in the syntax", "\nprint(", /\.lua:2: unexpected symbol/],
  ["in a frame callback", "emu.register_frame_done(function() error('boom') end)", /\.lua:1: boom/],
  [
    "in a tap",
    `kept = ${SPACE}:install_write_tap(0x4C00, 0x4C00, "t", function() error("boom") end)`,
    /\.lua:1: boom/,
  ],
  ["that the script signals", "os.exit(7)", /exited with code 7/],
])("an error %s gives its cause", async (_, lua, error) => {
  expect(await inline(lua)).toMatchObject({ ok: false, error: expect.stringMatching(error) });
});

test("an endless loop is ended by its timeout, or by cancelling", async () => {
  await expect(inline("while true do end", { timeoutSec: 1 })).rejects.toThrow(
    /timed out.*"timeoutSec", was 1/,
  );
  const cancelled = mameCaller({ signal: AbortSignal.timeout(300) });
  await expect(
    cancelled.call("run_lua_inline", { system: "pacman", lua: "while true do end" }),
  ).rejects.toThrow(/abort/);
  await expect(inline(" \n")).rejects.toThrow("Give some Lua");
});
