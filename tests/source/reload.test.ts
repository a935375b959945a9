/** What a reload does to a run's writes, and to the hit that its machine stands at. */
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { buildingAgent } from "../support/building.ts";
import { project } from "../support/projects.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { buildProgram, lineOf } from "./program.ts";

const tab = useWorkspace();

/** Runs the test program with more variables, which it never writes. `rebuild` gives it others. */
async function running(platform, variables) {
  const { files } = await buildProgram(platform, platform === "gba" ? { flags: "-O0" } : {});
  const game = project(
    Object.fromEntries(Object.entries(files).filter(([name]) => !name.startsWith("build"))),
  );
  const { call } = buildingAgent(tab, game.folder);
  const original = readFileSync(game.at("main.c"), "utf8");
  const rebuild = (declarations, edit = (text) => text, op = "reload") => {
    game.write({ "main.c": edit(original.replace("Actor hero;", `${declarations} Actor hero;`)) });
    return call("build", { op, path: "." });
  };
  await rebuild(variables, undefined, "run");
  const step = (frames) => call("frame", { op: "step", frames });
  await step(30);
  const write = (address, value) => call("memory", { op: "write", address, value });
  const read = async (...expressions) => (await call("memory", { op: "evaluate", expressions })).values;
  return { call, rebuild, step, write, read };
}

slowTest.for(["gb", "nes", "pce", "sms", "gba", "genesis"])(
  "%s: writes follow their variables, members and targets, or are named and left out",
  async (platform) => {
    const { call, rebuild, step, write, read } = await running(
      platform,
      `uint8_t score; uint8_t gone; uint8_t wide; uint8_t row[4]; uint8_t *chosen;
       struct pair { uint8_t a; uint16_t b; } pairs[2];`,
    );
    const oldRun = (await call("host", { op: "list" })).machines[0].run;
    const oldPlaces = await read("+&score", "+&gone", "+&row[3]");
    const values = { score: 41, gone: 1, wide: 2, "row[1]": 3, "row[3]": 4, chosen: "&score" };
    for (const [name, value] of Object.entries(values)) await write(name, value);
    const [size] = await read("sizeof(pairs[1])");
    await call("memory", { op: "write", address: "pairs[1]", hex: "05".repeat(size) });
    await call("timeline", { op: "mark", name: "written" });
    await step(2);
    await call("cpu", { op: "step", count: 20 });
    await write("pairs[0].b", 700);
    await step(3);

    const moved = `uint8_t lives; uint8_t score; uint16_t wide; uint8_t row[2]; uint8_t *chosen;
      struct pair { uint16_t b; uint8_t c; uint8_t a; } pairs[2]; uint8_t last;`;
    const { notes } = await rebuild(moved);
    const expected = [0, 41, 0, [0, 3], 1, { b: 700, c: 0, a: 0 }, { b: 0x505, c: 0, a: 5 }, 0];
    const names = ["lives", "score", "wide", "row", "+(chosen == &score)", "pairs[0]", "pairs[1]", "last"];
    expect(await read(...names)).toEqual(expected);
    expect(notes.find((note) => /leaves out/.test(note))).toMatch(
      /gone \(.*not have it.*wide \(.*another type.*row\[3\] \(/,
    );
    expect(notes.join()).not.toMatch(/no symbol names/);

    await rebuild(`uint8_t first[3]; ${moved}`);
    expect(await read(...names)).toEqual(expected);
    await call("timeline", { op: "seek", mark: "written" });
    expect(await read("pairs[1].a", "pairs[0].b")).toEqual([5, 0]);
    // On the Genesis these builds have one ROM, and so one set of names.
    await call("loadMedia", { run: oldRun });
    expect(await read(...oldPlaces.map((address) => `u8[${address}]`))).toEqual([41, 1, 4]);
  },
);

slowTest("registers, stack slots and cheats are left out, and other branches raise no warning", async () => {
  const { call, rebuild, step, write, read } = await running("gb", "uint8_t score;");
  await call("memory", { op: "write", address: 0xd800, hex: "01" });
  await step(1);
  await call("timeline", { op: "seek", frame: 20 });
  const [address] = await read("+&score");
  await call("cheats", { op: "apply", code: `${Number(address).toString(16)}:09` });
  await call("breakpoint", { op: "add", address: lineOf("shadow-outer").at });
  await call("breakpoint", { op: "continue" });
  await write("value", 99);
  await call("cpu", { op: "setReg", reg: "b", value: 1 });
  await step(2);
  const { notes } = await rebuild("uint8_t lives; uint8_t score;");
  expect(notes.join()).toMatch(/cheat .*score is now at.*on the stack.*register b/);
  expect(notes.join()).not.toMatch(/may not suit/);
  expect(await read("lives", "score")).toEqual([0, 0]);

  await call("timeline", { op: "seek", branch: 0 });
  expect((await rebuild("uint8_t score;")).notes.join()).toMatch(/no symbol names \(0xD800\).*may not suit/i);
});

slowTest.for(["gb", "nes", "gba"])("%s: the machine stays at its hit through reloads", async (platform) => {
  const { call, rebuild, read } = await running(platform, "");
  const { at, line } = lineOf("loop-body");
  await call("breakpoint", { op: "add", address: at });
  do await call("breakpoint", { op: "continue" });
  while ((await read("i"))[0] !== 0);
  const { frame } = await call("breakpoint", { op: "continue" });

  expect((await rebuild("/* A\n comment.\n */")).changed).toBe(false);
  const source = `main.c:${line + 2}`;
  expect((await call("host")).hit.source).toBe(source);
  expect(await call("breakpoint", { op: "status" })).toMatchObject({ source, hit: { source } });

  await tab.reload();
  const again = await rebuild("uint8_t lives;\n");
  expect(again).toMatchObject({ changed: true, frame, hit: { breakpoint: 1, source: `main.c:${line + 1}` } });
  expect((await call("breakpoint", { op: "status" })).hit).toEqual(again.hit);
  expect(await read("i")).toEqual([1]);

  const without = await rebuild("", (text) => text.replace(/.*@loop-body.*\n/, ""));
  expect(without.hit).toBeUndefined();
  expect(without.notes.join()).toMatch(/stood at breakpoint 1.*start of that frame/);
});

slowTest("a session removes only its own breakpoints, and no id is given twice", async () => {
  const { call, rebuild } = await running("gb", "");
  const { machine } = await call("host");
  const other = (args) => tab.session("other")("breakpoint", { ...args, machine });
  const add = async () => (await call("breakpoint", { op: "add", address: "pick" })).id;
  await other({ op: "add", address: "mix" });
  expect(await add()).toBe(2);
  expect((await call("breakpoint")).breakpoints.map(({ by }) => by)).toEqual(["another session", undefined]);
  expect(await call("breakpoint", { op: "remove" })).toMatchObject({
    removed: [2],
    left: [1],
    notes: [expect.stringMatching(/give its "id"/)],
  });
  expect((await call("breakpoint", { op: "remove", id: 1 })).removed).toEqual([1]);
  const restarts = [
    () => {},
    () => rebuild("uint8_t lives;"),
    () => tab.reload(),
    () => call("build", { op: "run", path: ".", machine }),
  ];
  for (const [at, restart] of restarts.entries()) {
    await restart();
    expect(await add()).toBe(3 + at);
    await expect(other({ op: "remove", id: 1 })).rejects.toThrow(/no breakpoint 1/);
    expect((await call("breakpoint", { op: "remove" })).left).toBeUndefined();
  }
});
