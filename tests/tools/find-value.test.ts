import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadProgram } from "../source/program.ts";
import { demoRom } from "../support/demo.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const COUNTERS = readFileSync(new URL("../source/game-data/counters.c", import.meta.url), "utf8");

/** Gives `find` the values that `shown` makes of how many times the game has counted, at three frames. */
async function counting(platform) {
  const { call } = await loadProgram(tab, platform, { starter: true, files: { "main.c": COUNTERS } });
  const moments = [];
  for (const frames of [60, 45, 70]) {
    const { frame } = await call("input", {
      op: "sequence",
      steps: [
        { buttons: [platform === "sms" ? "1" : platform === "pce" ? "i" : "a"], frames },
        { frames: 15 },
      ],
    });
    moments.push({ frame, count: await peek(call, "level") });
  }
  const find = (shown, more) =>
    call("memory", {
      op: "find",
      values: moments.map(({ frame, count }) => ({ frame, value: shown(count) })),
      ...more,
    });
  return { call, find };
}

/** Two of the compilers put an underscore before a name. */
const named = (name) => expect.stringMatching(new RegExp(`^_?${name}$`));

const ALL = ["nes", "gb", "sms", "pce", "snes", "genesis", "gba"];

slowTest.for(ALL)("%s: the variable comes before its copy and its look-alike", async (platform) => {
  const { call, find } = await counting(platform);
  const state = async () => [await call("timeline"), await call("memory", { op: "read", address: "noise" })];
  const before = await state();
  const { matches, notes } = await find((count) => 9 - count);
  expect(await state()).toEqual(before);
  expect(matches.slice(0, 2)).toMatchObject([
    { symbol: named("lives"), type: "u8" },
    { symbol: named("lives_shown"), evidence: expect.stringContaining(`a copy of ${matches[0].address}`) },
  ]);
  expect(notes).toBeUndefined();
  expect(matches[0].writer).toEqual(
    (await call("watch", { op: "lastWrite", address: matches[0].address, changed: true })).write,
  );
  // Its high byte has been zero all along.
  const [score] = (await find((count) => 7 + 31 * count, { address: "score", length: 2 })).matches;
  expect(score).toMatchObject({ symbol: named("score"), type: "u16" });
});

slowTest.for(["nes", "genesis"])("%s: each encoding is found and named", async (platform) => {
  const { call, find } = await counting(platform);
  const first = async (shown) => (await find(shown)).matches[0];
  expect(await first((count) => 700 + 3100 * count)).toMatchObject({
    symbol: named("score"),
    encoding: "The screen shows it times 100.",
  });
  const { matches } = await find((count) => count + 1, { address: "level", length: 1 });
  expect(matches).toMatchObject([
    { symbol: named("level"), type: "u8", encoding: "The screen shows it plus 1." },
  ]);
  expect(await first((count) => 17 * count)).toMatchObject({
    symbol: named("label"),
    type: "uint8_t[5]",
    encoding: "3 digits, the highest first, 2 bytes apart, with 0 as 0xB0 and 1 as 0xB1.",
  });
  const count = await peek(call, "level");
  for (const [symbol, type, shown] of [
    ["coins", "digits3", (count) => 40 + 7 * count],
    ["fuel", "bcd", (count) => 80 - 3 * count],
  ]) {
    const match = await first(shown);
    expect(match).toMatchObject({ symbol: named(symbol), type });
    await call("symbols", { op: "define", name: `my_${symbol}`, address: match.address, type });
    expect(JSON.stringify(await call("memory", { op: "evaluate", expressions: [`my_${symbol}`] }))).toContain(
      `${shown(count)}`,
    );
  }
  await call("symbols", { op: "define", name: "text", address: "label", type: "uint8_t[5]" });
});

test("three calls find the demo's lives and their writer, and bad values say what to do", async () => {
  const call = tab.session("agent");
  await tab.load(call, "demo.nes", demoRom());
  const steps = [{ frames: 60 }, { buttons: ["start"], frames: 2 }, { frames: 70 }];
  const { pictured, images } = await call("input", { op: "sequence", steps, sheet: 3 });
  expect([pictured, images.length]).toEqual([[1, 67, 132], 1]);
  const find = (...values) =>
    call("memory", { op: "find", values: values.map(([frame, value]) => ({ frame, value })) });
  expect((await find([67, 3], [132, 2])).matches[0]).toMatchObject({
    address: "0x0017",
    type: "u8",
    writer: { value: 2 },
  });
  expect(await find([67, 31337], [132, 4242])).toMatchObject({
    matches: [],
    notes: [expect.stringMatching(/No place/)],
  });
  await expect(find([67, 3], [133, 2])).rejects.toThrow("has frames 0 to 132");
  await expect(find([67, 3], [68, 3])).rejects.toThrow("different values");

  const broad = await call("memory", { op: "search", value: 0 });
  expect(broad).toMatchObject({ next: 5, regions: [{ region: "ram" }, { region: "sram" }] });
  expect(broad.regions[0].count + broad.regions[1].count).toBe(broad.count);
  expect((await call("memory", { op: "matches" })).matches).toHaveLength(50);
});

slowTest("two places that fit alike come with the picture that tells them apart", async () => {
  const call = await tab.playing();
  for (const [address, hex] of [
    [0x300, "05"],
    [0x310, "05"],
    [0x300, "04"],
    [0x310, "04"],
  ]) {
    await call("memory", { op: "write", address, hex });
    await call("frame", { op: "step", frames: 30 });
  }
  const found = await call("memory", {
    op: "find",
    values: [
      { frame: 75, value: 5 },
      { frame: 140, value: 4 },
    ],
  });
  expect(found.matches[0]).toMatchObject({
    address: "0x0300",
    writer: null,
    setBy: expect.stringContaining("frame 80"),
  });
  expect(found.notes[0]).toContain("frame 110, where 4 means 0x0300 and 5 means 0x0310");
  expect(found.images).toHaveLength(1);
});
