import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";
import { launched, SYSTEMS } from "./live-support.ts";

const tab = useWorkspace();
const folder = scratchFolder();
cpSync(new URL("port", import.meta.url), folder, { recursive: true });

const TICKS = 400;
const MASH = [["P1 Right"], [], ["P1 Left", "Coin 1"], ["P1 Right"], []];
const mashing = (length) => Array.from({ length }, (_, at) => MASH[at % MASH.length]);
/**
 * The original acts on each input a tick later: Coin at tick 3, Start at 6, and Left from 41. playerX is then 64 + 21, so tick
 * 126 takes it below 0.
 */
const INPUTS = [
  { ticks: 2 },
  { fields: ["Coin 1"], ticks: 2 },
  [],
  ["1 Player Start"],
  ["Coin 1", "P1 Right"],
  { fields: ["P1 Right", "P2 Up"], ticks: 20 },
  { ticks: 13 },
  { fields: ["P1 Left"], ticks: 100 },
  ...mashing(135),
  // At tick 285 the C-Chip wins its race with the 68000, which then gets an input with no delay.
  { fields: ["P1 Right"], ticks: 20 },
  ...mashing(80),
];
const buttons = {
  "P1 Left": "left",
  "p1 right": ["Right"],
  "P2 Up": { port: 1, buttons: "up" },
  "Coin 1": "select",
  "1 Player Start": "start",
};
const fields = [
  { mame: "0xF00000", port: "ticks", size: 2 },
  { mame: "0xF00006", port: "credits", size: 2, count: 2 },
  { mame: "0xF0000A", port: "0x7E0010", size: 2 },
  { mame: "0xF00010", port: "wordVar", size: 2 },
  { mame: "0xF00012", port: "evenByte", count: 2 },
  { mame: "$F00014", port: "longVar", size: 4 },
  { mame: 0xf00020, port: "signature", size: 2, endian: "big" },
  { mame: "0xF00022", port: "countdown", size: 2 },
  { mame: "0xF00003", port: "pad2" },
];

let recorded;
async function record() {
  const { call } = await launched(SYSTEMS[0], 0);
  const args = { addr: 0xf00000, len: 0x28, ticks: TICKS, inputs: INPUTS };
  return readFileSync((await call("mame_capture_game_tick", args)).path);
}

async function twin(...defines) {
  recorded ??= record();
  tab.disk.set("walk.jsonl", await recorded);
  const run = (command, ...args) => execFileSync(command, args, { cwd: folder });
  run("ca65", "-g", ...defines.flatMap((name) => ["-D", name]), "twin.s");
  run("ld65", "-C", "link.cfg", "--dbgfile", "twin.dbg", "-o", "twin.sfc", "twin.o");
  for (const name of ["twin.sfc", "twin.dbg", "twin.s"]) tab.disk.set(name, readFileSync(join(folder, name)));
  const call = tab.session("agent");
  await call("loadMedia", { path: "twin.sfc" });
  const diverge = (more) =>
    call("regression", { op: "diverge", trace: "walk.jsonl", routine: "tick", buttons, fields, ...more });
  return { call, diverge };
}

const MATCHED = { diverged: false, ticksMatched: TICKS };

test("the clean twin matches at every tick, again over a recorded future", async () => {
  const { call, diverge } = await twin();
  const result = await diverge();
  expect(result).toMatchObject({ ...MATCHED, startFrame: 0, inputLead: -1 });
  expect(result.notes).toEqual([expect.stringMatching(/a tick sooner.*With 0 they differ at tick 3/)]);
  expect(await diverge()).toMatchObject({ tick: 0, notes: [expect.stringMatching(/before any tick/)] });

  await call("timeline", { op: "seek", frame: 0 });
  await call("frame", { op: "step", frames: 1 });
  await call("input", { op: "press", buttons: ["left"], frames: 30 });
  await call("timeline", { op: "seek", frame: 0 });
  const saved = Buffer.from(`\uFEFF${String(await recorded).replaceAll("\n", "\r\n")}`);
  expect(await diverge({ trace: undefined, base64: saved.toString("base64") })).toMatchObject(result);
});

test("a planted bug gives its tick, both values and its instruction, and the machine stands there", async () => {
  const { call, diverge } = await twin("NARROW");
  const line = readFileSync(join(folder, "twin.s"), "utf8").split("\n").indexOf("stepLeft:") + 2;
  expect(await diverge()).toMatchObject({
    diverged: true,
    tick: 127,
    ticksMatched: 127,
    field: 2,
    name: "playerX",
    mame: { address: "0xF0000A", value: 0xffff },
    port: { address: "0x7E0010", value: 0x00ff },
    write: { tick: 126, symbol: "stepLeft", instruction: "dec playerX", source: `twin.s:${line}` },
    others: [],
    held: [["left"], []],
    next: { symbol: "tick" },
  });
  await tab.reload();
  expect([await peek(call, "ticks"), await peek(call, "playerX+1")]).toEqual([127, 0]);

  // Mended in memory, it goes on until Right carries into the high byte and Left does not borrow.
  await call("memory", { op: "write", address: "playerX", hex: "ffff" });
  const again = await diverge({ firstTick: 127, inputLead: -1 });
  const ticks = String(await recorded)
    .trim()
    .split("\n")
    .slice(1);
  const xs = ticks.map((tick) => JSON.parse(tick).hex.slice(20, 24));
  const borrow = xs.findIndex((x, at) => at > 127 && x === "ffff" && xs[at - 1] === "0000");
  expect(borrow).toBeGreaterThan(127);
  expect(again).toMatchObject({ tick: borrow, write: { symbol: "stepLeft" } });
});

test("the write is that of the wrong half of a wide value", async () => {
  const { diverge } = await twin("CARRY");
  expect(await diverge()).toMatchObject({
    tick: 101,
    mame: { value: 101 * 0x10001 },
    port: { value: 101 * 0x10001 + 1 },
    write: { tick: 100, symbol: "storeLow" },
  });
});

test("a write that is missing is said to be", async () => {
  const result = await (await twin("FREE")).diverge();
  expect(result).toMatchObject({ tick: 7, field: 1, element: 0, write: { tick: 3, symbol: "addCredit" } });
  expect(result.notes.at(-1)).toMatch(/did not write it in tick 6/);
});

slowTest("a port that ticks in every third frame, from a mirror of its bank, matches", async () => {
  const result = await (await twin("SLOW", "FAST")).diverge({ maxFrames: 5 });
  expect(result).toMatchObject(MATCHED);
  expect(result.frame).toBeGreaterThanOrEqual(3 * TICKS);
});

test("a port that ticks twice a frame is compared at each, and told when buttons cannot follow", async () => {
  const result = await (await twin("TWICE")).diverge({ inputLead: -1 });
  expect(result).toMatchObject({ tick: 4, name: "credits", mame: { value: 1 }, port: { value: 0 } });
  expect(result.notes[0]).toMatch(/Tick 3 began in the same frame/);
});

slowTest("a port's delay in reading its pad is found, unless one is given", async () => {
  expect(await (await twin("LATE")).diverge()).toMatchObject({ ...MATCHED, inputLead: 0, notes: [] });
  const { call, diverge } = await twin("LATE", "LATER");
  const pinned = await diverge({ inputLead: 0 });
  expect(pinned).toMatchObject({ tick: 4, name: "credits" });
  await call("timeline", { op: "seek", frame: pinned.startFrame });
  expect(await diverge()).toMatchObject({ ...MATCHED, inputLead: 1 });
});

test("a bug is not taken for a delay, and every field that differs is listed", async () => {
  const { call, diverge } = await twin("LATE", "NARROW");
  const result = await diverge({ fields: [...fields, { mame: 0xf0000a, port: "playerX+1" }] });
  expect(result).toMatchObject({ tick: 127, inputLead: 0, notes: [], differenceCount: 2 });
  expect(result.others).toMatchObject([{ field: 9, mame: { value: 0xff }, port: { value: 0 } }]);
  expect(await peek(call, "ticks")).toBe(127);
  expect((await call("watch", { op: "lastWrite", address: "playerX" })).write.pc).toBe(result.write.pc);
});

test("a routine that stops coming is a divergence, and one that never comes an error", async () => {
  const { call, diverge } = await twin("HANG");
  await expect(diverge({ routine: "0xF000", maxFrames: 20 })).rejects.toThrow(/0xF000 did not run in 20/);
  expect(await diverge({ maxFrames: 20 })).toMatchObject({
    diverged: true,
    tick: 51,
    startFrame: 0,
    lastRan: { symbol: "hang" },
  });
  expect((await call("input", { op: "layout" })).held.flat()).toEqual([]);
});

slowTest("a call that runs out of time says where to go on", async () => {
  const { diverge } = await twin("SLOW");
  const cut = await diverge({ timeBudget: 0.05, inputLead: -1 });
  expect(cut).toMatchObject({ diverged: false, stopped: "timeBudget", nextTick: cut.ticksMatched });
  expect(await diverge({ firstTick: cut.nextTick, inputLead: -1 })).toMatchObject({
    diverged: false,
    ticksMatched: TICKS - cut.nextTick,
  });
});

test("bad arguments name their fix and move nothing", async () => {
  const { call, diverge } = await twin();
  tab.disk.set("analog.jsonl", Buffer.from(String(await recorded).replace('"Coin 1":1', '"Coin 1":128')));
  for (const [change, message] of [
    [{ buttons: { ...buttons, "Coin 1": 5 } }, /buttons.Coin 1/],
    [{ buttons: { "P1 Left": "left" } }, /does not name: "Coin 1", "1 Player Start"/],
    [{ buttons: { ...buttons, "P1 Left": "lefft" } }, /Did you mean "left"/],
    [{ buttons: { ...buttons, "P1 LEFT": "a" } }, /twice/],
    [{ trace: "analog.jsonl" }, /is 128 at tick 2/],
    [{ fields: [{ mame: 0xf00027, port: 0, size: 2 }] }, /holds 0xF00000 to 0xF00027/],
    [{ fields: [{ mame: "ticks", port: 0 }] }, /must be a number/],
    [{ fields: [{ mame: 0xf00000, port: "tiks" }] }, /Did you mean "ticks"/],
    [{ fields: [{ mame: 0xf00000, port: 0x2139 }] }, /cannot be reached/],
    [{ fields: undefined }, /"fields" is missing/],
    [{ routine: 0x1000000 }, /outside the 65816's bus/],
    [{ firstTick: TICKS }, /has 400 ticks/],
    [{ trace: "twin.s" }, /Line 1 is not/],
    [{ trace: undefined }, /exactly one of "trace", "base64"/],
    [{ other: "twin.sfc" }, /"other" is for comparing two ROMs/],
  ]) {
    await expect(diverge(change)).rejects.toThrow(message);
  }
  await expect(call("regression", { op: "diverge" })).rejects.toThrow(/"other".*"trace"/);
  expect((await call("input", { op: "layout" })).frame).toBe(0);
});
