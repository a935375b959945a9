import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseTickTrace } from "../../worker/base/protocol/tick-trace.ts";
import { launched, liveCaller, SYSTEMS } from "./live-support.ts";

const [superman, pacman, nes] = SYSTEMS;
const TICK = "mame_capture_game_tick";
const PACMAN_TRIGGER = { triggerAddress: 0x4c00, access: "write", pcLow: 0x300, pcHigh: 0x310 };
const word = (hex, at) => Number.parseInt(hex.slice(at * 2, at * 2 + 4), 16);
const traceAt = (path) => parseTickTrace(readFileSync(path, "utf8"));

test("a tick is captured inside the tick routine", async () => {
  const { call, read } = await launched(superman);
  const before = word(await read(0xf00000, 2), 0);
  const tick = await call(TICK, { addr: 0xf00000, len: 2, nth: 3 });
  expect(Object.keys(tick)).toEqual(["hit", "registers", "hex", "frame", "pc"]);
  expect(tick).toMatchObject({ hit: true, frame: 22, pc: tick.registers.PC, registers: { CURPC: 0x3a96 } });
  // Under the 60 bytes are a return address and the interrupt's frame.
  expect(tick.registers.SP + 60 + 4 + 6).toBe(0xf04000);
  expect([word(tick.hex, 0), word(await read(0xf00000, 2), 0)]).toEqual([before + 2, before + 3]);

  expect(await call(TICK, { addr: 0, len: 1, pcLow: 0, pcHigh: 1, maxFrames: 30 })).toEqual({ hit: false });
  expect(await call("mame_session_status")).toMatchObject({ paused: true, frame: 53 });
  const oddByte = { triggerAddress: 0xf00013, triggerLen: 1, access: "write", maxFrames: 3, addr: 0, len: 1 };
  expect((await call(TICK, { ...oddByte, pcLow: 0x3a92 })).notes[0]).toMatch(
    /PC at 0x12[0-9A-F]{2}, outside/,
  );
  expect((await call(TICK, oddByte)).registers.CURPC).toBe(0x120a);
  const twice = await call(TICK, { triggerAddress: 0xf00010, triggerLen: 4, addr: 0, len: 1, nth: 2 });
  expect(twice.notes[0]).toMatch(/PC at 0x100., 0x110., and each access counted/);
});

test("hundreds of ticks go to one file, the same in every run", async () => {
  const inputs = [[], ["Coin 1"], { fields: ["P1 Right"], ticks: 100 }, { ticks: 10 }, ["P1 Left"]];
  const record = async () => {
    const { call } = await launched(superman, 0);
    return call(TICK, { address: "0xF00000", length: 12, ticks: 300, inputs, path: "traces/a run.jsonl" });
  };
  const [first, second] = await Promise.all([record(), record()]);
  expect(first).toMatchObject({ hit: true, ticks: 300, complete: true });
  const text = readFileSync(first.path, "utf8");
  expect(readFileSync(second.path, "utf8")).toBe(text);

  const { header, ticks } = parseTickTrace(`\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(header).toMatchObject({
    system: "superman",
    address: 0xf00000,
    length: 12,
    endian: "big",
    trigger: { pcLow: 0x3a92 },
  });
  expect(ticks.map(({ hex }) => word(hex, 0))).toEqual([...Array(300).keys()]);
  const held = [0, 1, 2, 101, 102, 112, 113].map((at) => Object.keys(ticks[at].inputs).join());
  expect(held).toEqual(["", "Coin 1", "P1 Right", "P1 Right", "", "P1 Left", ""]);
  expect([word(first.hex, 6), word(first.hex, 10)]).toEqual([1, 64 + 100 - 1]);

  const lines = text.split("\n");
  expect(() => parseTickTrace(lines.toSpliced(5, 1).join("\n"))).toThrow(/Line 6.*tick 4 should come next/);
  expect(() => parseTickTrace(text.slice(0, -20))).toThrow(/Line 301.*not JSON/);
  expect(() => parseTickTrace(text.replace('"version":1', '"version":2'))).toThrow(/Line 1.*"version"/);
});

test.each([
  ["pacman", pacman, PACMAN_TRIGGER],
  ["nes", nes, { triggerAddress: 0x10 }],
])("each tick of %s acts on its own inputs", async (_, game, trigger) => {
  const { call, read, run } = await launched(game);
  const held = [true, false, true, true, false, false, true];
  const inputs = held.map((isHeld) => (isHeld ? [game.button] : []));
  const { path } = await call(TICK, { ...trigger, addr: game.pad, len: 1, nth: 3, ticks: 8, inputs });
  const { ticks } = traceAt(path);
  expect(ticks.map(({ frame }) => frame)).toEqual([22, 23, 24, 25, 26, 27, 28, 29]);
  expect(ticks.map(({ inputs }) => game.button in inputs)).toEqual([...held, false]);
  expect(ticks.slice(1).map(({ hex }) => hex === game.pressed)).toEqual(held);
  await run(2);
  expect(await read(game.pad)).toBe("00");
});

test("a trace that fails or is cut short says so, and spoils no other", async () => {
  const { call, context, mame } = await launched(pacman);
  const args = { ...PACMAN_TRIGGER, addr: 0x4c00, len: 2, path: "t.jsonl" };
  const cut = await call(TICK, { ...args, ticks: 100_000, timeout: 0.1 });
  expect(cut).toMatchObject({ complete: false, stopped: "timeBudget" });
  const { frame } = mame;
  for (const [change, message] of [
    [{ inputs: [["P1 Rihgt"]] }, /Did you mean "P1 Right"/],
    [{ inputs: [["Lives"]] }, /is a switch/],
    [{ inputs: [[], []], ticks: 1 }, /covers 2 ticks/],
    [{ triggerAddress: undefined }, /Give "triggerAddress"/],
    [{ triggerAddress: 0xf00000 }, /trigger 0xF00000 is outside/],
    [{ len: 0x10000 }, /outside the program space/],
    [{ len: 0x4000, ticks: 100_000 }, /at most/],
    [{ path: "." }, /Cannot write/],
  ]) {
    await expect(call(TICK, { ...args, ...change })).rejects.toThrow(message);
  }
  expect(mame.frame).toBe(frame);
  expect((await call(TICK, { ...args, triggerAddress: 0x4d00, maxFrames: 2 })).hit).toBe(false);
  expect(traceAt(cut.path).ticks).toHaveLength(cut.ticks);
  expect(readdirSync(context.directory).sort()).toEqual([".mame_mcp", "t.jsonl"]);
});

test("Superman is driven to gameplay with no arguments but credits", async () => {
  const { call, read } = liveCaller();
  await call("mame_launch", { system: "superman" });
  const result = await call("mame_drive_to_gameplay", { credits: 3 });
  expect(result).toEqual({ booted: true, gameplay: true, tick_pc: 0x3a9c, frame: expect.any(Number) });
  expect(await read(0xf00006, 4)).toBe("00020001");
});

test("another game is driven by its own addresses", async () => {
  const { call, mame } = await launched(pacman);
  const drive = (args) =>
    call("mame_drive_to_gameplay", { ...PACMAN_TRIGGER, idlePcLow: 0x100, idlePcHigh: 0x102, ...args });
  expect(await drive()).toEqual({ booted: true, gameplay: true, tick_pc: 0x307, frame: 20 + 60 + 1 });
  const missed = await drive({ triggerAddress: 0x4d00, confirmFrames: 5 });
  expect([missed, mame.frame]).toEqual([
    { booted: true, gameplay: false, tick_pc: null, frame: null },
    82 + 65,
  ]);
  await expect(drive({ idlePcLow: 0x818, idlePcHigh: 0x81c, bootFrames: 25 })).rejects.toThrow(
    /0x0818-0x081C in 25 frames; the last PC was 0x0100/,
  );
  await expect(call("mame_drive_to_gameplay")).rejects.toThrow(/Give "idlePcLow" and "idlePcHigh"/);
  await expect(drive({ start: "Start" })).rejects.toThrow(/Unknown input field "Start"/);
});
