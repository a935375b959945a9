/** C expressions on the types that each compiler records, through every tool that takes an expression or an address. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { casesOf, slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";
import { buildProgram, lineOf, loadProgram } from "./program.ts";

const tab = useWorkspace();

/** Stops where a round has just ended, so that every variable has its known value. */
async function afterRound(platform, options) {
  const program = await loadProgram(tab, platform, options);
  const { call } = program;
  await call("runUntil", { condition: "s16[results] == 120" });
  await call("breakpoint", { op: "add", address: lineOf("round-done").at });
  await call("breakpoint", { op: "continue" });
  // SDCC records no type for a `const`.
  await call("symbols", { op: "declare", source: "extern const uint8_t primes[4];" });
  const evaluate = (...expressions) => call("memory", { op: "evaluate", expressions });
  return { ...program, evaluate, values: async (...expressions) => (await evaluate(...expressions)).values };
}

test.for(casesOf(["gb"], ["nes", "sms", "gba", "genesis", "snes", "pce"]))(
  "%s: members, elements and pointers",
  async (platform) => {
    const { call, evaluate, values } = await afterRound(platform);
    const {
      values: [hero, coins],
      details,
    } = await evaluate("hero", "coins", "head->next", "1 + 1");
    expect(hero).toMatchObject({
      at: { x: 297, y: -21 },
      speed: -3,
      lives: 200,
      flags: { is_alive: 1, level: 5, keys: 9 },
    });
    expect(coins).toEqual([1, 2, 3].map((n) => ({ x: 10 * n, y: -n })));
    expect(details.slice(1)).toMatchObject([
      { type: "struct point[3]", size: 12 },
      { type: "struct node *", shown: expect.stringMatching(/^0x/) },
      null,
    ]);
    expect(
      await values(
        "head->next->value",
        "coins[hero.flags.is_alive + 1].y",
        "primes[3]",
        "head->next == &nodes[1]",
        "head->next->next - nodes",
        "((struct point *)&coins)[1].x",
        "packed.whole",
      ),
    ).toEqual([-2, -3, 7, 1, 2, 20, 0x1234]);
    await expect(evaluate("head->next->next->next->value")).rejects.toThrow("is a null pointer");

    expect(await call("memory", { op: "read", address: "coins[1]" })).toMatchObject({ length: 4 });
    const written = await call("watch", { op: "lastWrite", address: "head->next->value" });
    expect(written.write.source).toBe(`list.c:${lineOf("link-first").line + 2}`);
    expect(written.write).toMatchObject({
      member: expect.stringMatching(/^_?nodes\[1\]\.value$/),
      signed: -2,
    });
    await expect(call("watch", { op: "lastWrite", address: "hero.flags.level" })).rejects.toThrow(
      "is a bit field",
    );

    for (const [address, value] of [
      ["hero.flags.level", 2],
      ["coins[2].y", "hero.at.x - 300"],
      ["head", "&nodes[2]"],
    ])
      await call("memory", { op: "write", address, value });
    expect(await values("hero.flags", "coins[2]", "head->value")).toEqual([
      { is_alive: 1, level: 2, keys: 9 },
      { x: 30, y: -3 },
      30,
    ]);
    await expect(call("memory", { op: "write", address: "hero.speed", value: 128 })).rejects.toThrow(
      "does not fit",
    );
    await expect(call("memory", { op: "write", address: "primes[0]", value: 1 })).rejects.toThrow("romPatch");
  },
);

slowTest("a 68000's pointer reaches RAM whatever its top byte is", async () => {
  const { call, values } = await afterRound("genesis");
  await call("memory", { op: "write", address: "head", value: "(unsigned long)&nodes[1] | 0xE0000000" });
  expect(await values("head >> 24", "head->value", "head == &nodes[1]", "head - nodes")).toEqual([
    0xe0, -2, 1, 1,
  ]);
  expect(await peek(call, "head->value+1")).toBe(0xfe);
});

slowTest("charts, scripts, searches, cheats and regression files take the compiler's types", async () => {
  const { call, rom } = await loadProgram(tab, "gba");
  await call("frame", { op: "step", frames: 10 });
  const chart = await call("timeline", { op: "chart", expressions: ["coins[1]", "head->value"], from: 0 });
  expect(chart.series.map(({ expression, first, last }) => [expression, first, last])).toEqual([
    ["coins[1].x", 0, 20],
    ["coins[1].y", 0, -2],
    ["head->value", null, 7],
  ]);
  const code = `write("hero.flags.keys", 3); return [evaluate("coins[0]"), read("hero.flags"), read("head->next->value")]`;
  expect((await call("script", { code })).result).toEqual([
    { x: 10, y: -1 },
    { is_alive: 1, level: 5, keys: 3 },
    -2,
  ]);
  await expect(call("script", { code: `until("hero")` })).rejects.toThrow("is not one number");
  expect(await call("cheats", { op: "make", address: "coins[1].x", value: 5 })).toMatchObject({ size: 2 });

  const invariants = ["hero.mood == ANGRY && ((struct node *)head)->value == 7"];
  const goal = "head->next->value == -2 && changed(rounds)";
  const explored = await call("explore", {
    invariants,
    goal,
    cells: ["coins"],
    frames: 60,
    seed: 1,
    workers: 1,
  });
  expect(explored.findings.map(({ kind }) => kind)).toEqual(["goal"]);

  // The symbols are loaded by hand and then gone, so the file has to carry the types that it uses.
  await call("frame", { op: "step" });
  for (const path of [...tab.disk.keys()]) if (path !== rom) tab.disk.delete(path);
  const path = rom.replace(/\.gba$/, ".playtest.json");
  await call("regression", {
    op: "capture",
    path,
    expect: ["coins[2]", "sizeof(Actor)"],
    invariants,
    picture: false,
  });
  const file = JSON.parse(new TextDecoder().decode(tab.disk.get(path)));
  expect(file.steps).toContainEqual({ expect: "coins[2].y", equals: -3 });
  expect(Object.keys(file.lastKnown.symbols)).toEqual(["coins", "hero", "head"]);
  file.steps.push({ poke: "head->next->value", hex: "0900" }, { expect: "head->next->value", equals: 9 });
  tab.disk.set(path, new TextEncoder().encode(JSON.stringify(file)));
  expect(await call("regression", { op: "check", path })).toMatchObject({ passed: true });
});

slowTest("a name for a member, and a type over a symbol, follow them through a rebuild", async () => {
  const { call, evaluate, values, files, folder, rom } = await afterRound("gb");
  await call("symbols", { op: "declare", source: "struct halves { u8 low, high; };" });
  await call("symbols", { op: "define", name: "depth", address: "coins[1].y" });
  await call("symbols", { op: "define", name: "packed", type: "struct halves" });
  expect(await values("depth", "&depth - &coins", "packed.high")).toEqual([-2, 6, 0x12]);
  const header = new TextDecoder().decode(files["program.h"]).replace("int16_t x, y;", "int16_t x, gap, y;");
  const rebuilt = await buildProgram("gb", { files: { "program.h": header } });
  for (const [name, bytes] of Object.entries(rebuilt.files)) tab.disk.set(join(folder, name), bytes);
  await call("loadMedia", { path: rom });
  await call("frame", { op: "step", frames: 30 });
  expect(await values("depth", "&depth - &coins", "packed.high")).toEqual([-2, 10, 0x12]);
  await call("symbols", { op: "define", name: "coins", type: "struct halves[6]" });
  expect((await evaluate("coins[0].low")).notes).toEqual([
    expect.stringContaining("has 18 bytes in this build"),
  ]);
});
