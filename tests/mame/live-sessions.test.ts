import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { slowTest } from "../support/tier.ts";
import { launched, liveCaller, SYSTEMS } from "./live-support.ts";
import { MAME_EXE, rompath } from "./support.ts";

const [, pacman] = SYSTEMS;
const LONG_WAIT = { timeout: 30_000 };
const isAlive = (mame) => {
  try {
    return process.kill(mame.bridge.pid, 0);
  } catch {
    return false;
  }
};

test("a launch runs freely until it is paused, and leaves nothing behind", async () => {
  const { call, context, live, heard } = liveCaller();
  await expect(call("mame_pause")).rejects.toThrow(/Call mame_launch first/);
  expect(await call("mame_session_stop")).toEqual({ stopped: true });
  const workdir = join(context.directory, ".mame_mcp");
  expect(await call("mame_launch", { system: "superman" })).toEqual({
    launched: true,
    workdir,
    pong: true,
    gamename: "Superman (World)",
  });
  const mame = live.require("test");
  await expect.poll(() => mame.frame, LONG_WAIT).toBeGreaterThan(50);
  expect((await call("mame_session_status")).paused).toBe(false);
  expect((await call("mame_read_memory", { addr: 0xf00020, len: 2 })).hex).toBe("1234");

  expect(await call("mame_pause")).toEqual({ paused: true });
  const { frame } = await call("mame_session_status");
  await sleep(100);
  expect(await call("mame_session_status")).toMatchObject({ paused: true, frame });
  expect(await call("mame_resume")).toEqual({ paused: false });
  await expect.poll(() => mame.frame, LONG_WAIT).toBeGreaterThan(frame);

  await call("mame_session_stop");
  expect([isAlive(mame), heard.at(-1), heard.includes(frame)]).toEqual([false, "ended", true]);
  expect(readdirSync(context.directory)).toEqual([".mame_mcp"]);
  expect(readdirSync(workdir).filter((name) => name.startsWith("live-"))).toEqual([]);
});

test("a failed launch says why and keeps the old MAME; a good one replaces it", async () => {
  const { call, context, mame } = await launched(pacman);
  await expect(call("mame_launch", { system: "pacmam" })).rejects.toThrow(/no system "pacmam"/);
  await expect(call("mame_launch", { system: "galaga" })).rejects.toThrow(/ROM set "galaga" is missing/);
  await expect(call("mame_launch", { system: "pacman", mameExe: "no-mame" })).rejects.toThrow(
    /MAME was not found/,
  );
  await expect(call("mame_launch", { system: "pacman", bootWait: 0.01 })).rejects.toThrow(/Raise "bootWait"/);
  expect((await call("mame_session_status")).frame).toBe(20);

  context.env = { MAME_EXE, MAME_SYSTEM: "superman", MAME_WORKDIR: "my work" };
  mkdirSync(join(context.directory, "my work"));
  symlinkSync(rompath(), join(context.directory, "my work/roms"));
  await call("mame_launch", { stateDirectory: "states" });
  await call("mame_save_state", { name: "one" });
  expect(readdirSync(join(context.directory, "my work/states/superman"))).toEqual(["one.sta"]);
  expect(isAlive(mame)).toBe(false);
});

test("sessions in one work directory keep apart, up to the cap", async () => {
  const { callWith, live } = liveCaller({ maxLive: 2 });
  const [a, b, c] = ["a", "b", "c"].map((session) => callWith({ session }));
  const launch = (call) => call("mame_launch", { system: "pacman", paused: true });
  const launches = await Promise.allSettled([a, b, c].map(launch));
  expect(launches.map(({ reason }) => reason?.status)).toEqual([undefined, undefined, 429]);
  await Promise.all([a("mame_run_frames", { n: 10 }), b("mame_run_frames", { n: 30 })]);
  await Promise.all([a("mame_save_state", { name: "a" }), b("mame_save_state", { name: "b" })]);
  await a("mame_session_stop");
  await launch(c);
  await c("mame_load_state", { name: "a" });
  const mames = ["b", "c"].map((session) => live.require(session));
  expect(mames.map(({ frame }) => frame)).toEqual([30, 10]);
  await live.close();
  expect(mames.map(isAlive)).toEqual([false, false]);
});

test("calls queue; a long one reports, lets the page in and can be cancelled", async () => {
  const { call, callWith, run, mame, read } = await launched(pacman);
  expect((await Promise.all([run(300), run(1), run(2)])).map(({ frame }) => frame)).toEqual([320, 321, 323]);

  const [control, reports] = [new AbortController(), []];
  const cancellable = callWith({ signal: control.signal, progress: (report) => reports.push(report) });
  const long = cancellable("mame_run_frames", { n: 1e7 });
  await mame.setInput("P1 Right", 1);
  expect((await mame.picture()).height).toBe(288);
  await expect.poll(() => reports, LONG_WAIT).toContainEqual({ done: expect.any(Number), total: 1e7 });
  expect((await call("mame_session_status")).paused).toBe(false);
  control.abort(new Error("cancelled"));
  await expect(long).rejects.toThrow("cancelled");
  expect(await read(pacman.pad)).toBe(pacman.pressed);
  await expect(call("mame_run_frames", { n: 1e7, timeout: 0.05 })).rejects.toThrow(
    /Only \d+ of 10000000 frames/,
  );

  const ended = expect(run(1e7)).rejects.toThrow(/was stopped/);
  await call("mame_session_stop");
  await ended;
});

test("a MAME that nobody calls is paused, and then sleeps", async () => {
  const { call, live } = liveCaller({ idleMs: 100 });
  await call("mame_launch", { system: "pacman" });
  const mame = live.require("test");
  await expect.poll(() => mame.isRunning, LONG_WAIT).toBe(false);
  const cpuTicks = () =>
    readFileSync(`/proc/${mame.bridge.pid}/stat`, "utf8").split(" ").slice(13, 15).join();
  const usesCpu = async () => cpuTicks() !== (await sleep(300).then(cpuTicks));
  if (process.platform === "linux") await expect.poll(usesCpu, LONG_WAIT).toBe(false);
});

test("a person's play is never faster than the machine", async () => {
  const { mame } = await launched(pacman, 0);
  const started = performance.now();
  mame.setPace("realTime");
  await expect.poll(() => mame.frame, LONG_WAIT).toBeGreaterThan(15);
  await mame.pause();
  expect(mame.frame).toBeLessThan(((performance.now() - started) / 1000) * 61 + 3);
  expect(mame.isRunning).toBe(false);
});

slowTest("a MAME that hangs or exits is reported, and can be launched again", async () => {
  const { call, lua, mame, heard } = await launched(pacman);
  const code = 'os.execute("sleep 60")';
  await expect(call("mame_exec_lua_live", { code, timeout: 0.01 })).rejects.toThrow(/did not answer/);
  await mame.ended;
  await expect(call("mame_pause")).rejects.toThrow(/did not answer.*mame_launch/);
  expect([isAlive(mame), heard.at(-1)]).toEqual([false, "ended"]);
  await call("mame_launch", { system: "pacman" });
  await expect(lua("os.exit(0)")).rejects.toThrow(/MAME has exited/);
});

test("a debugger stop serves calls and is not a frame", async () => {
  const { call, lua, run, mame } = await launched(pacman, 5, { debug: true });
  expect(mame.frame).toBe(5);
  await lua("M.devices[':maincpu'].debug:bpset(0x200, '', '')");
  expect(await run(10)).toEqual({ frame: 5, paused: true, stopped: "debugger", framesRun: 0 });
  expect((await call("mame_get_regs")).registers.PC).toBe(0x200);
  await call("mame_resume");
  await expect.poll(() => mame.isRunning, LONG_WAIT).toBe(false);
  expect([mame.frame, mame.bridge.atStop]).toEqual([6, true]);
  await call("mame_save_state", { name: "stopped" });
  await lua("M.debugger:command('bpclear')");
  await run(10);
  await call("mame_load_state", { name: "stopped" });
  expect(mame.frame).toBeLessThan(8);
});
