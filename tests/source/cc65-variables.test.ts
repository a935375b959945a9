import { join } from "node:path";
import { expect, test } from "vitest";
import { buildingAgent } from "../support/building.ts";
import { project } from "../support/projects.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { CC65_FILES } from "./cc65.ts";
import { buildProgram, lineOf, loadProgram } from "./program.ts";

const tab = useWorkspace();

/** Runs to a marked line, and returns each frame's function with its variables. */
async function framesAt(call, marker, sources = undefined) {
  const { at } = lineOf(marker, sources);
  const { id } = await call("breakpoint", { op: "add", address: at });
  await call("breakpoint", { op: "continue" });
  await call("breakpoint", { op: "remove", id });
  const { frames } = await call("cpu", { op: "locals" });
  expect(frames[0].source).toBe(at);
  return frames.map((frame) => [
    frame.function,
    { ...frame.arguments, ...frame.locals, ...frame.unavailable },
  ]);
}

const valuesOf = async (call, ...expressions) =>
  (await call("memory", { op: "evaluate", expressions })).values;

test.for(
  casesOf(
    [["nes", undefined]],
    [
      ...["", "-O", "-Oirs -Cl", "-O --all-cdecl"].map((flags) => ["nes", flags]),
      ...["snes", "pce"].flatMap((id) => [undefined, "", "-O -Cl"].map((flags) => [id, flags])),
    ],
  ),
)("on %s with flags %j, the program has its known values at its lines", async ([id, flags]) => {
  const { call, loaded } = await loadProgram(tab, id, { flags });
  expect(loaded.notes.join()).not.toMatch(/no text|no types/);
  const recursion = await framesAt(call, "factorial-base");
  expect(recursion.slice(0, 7).map(([name, { n }]) => [name, n])).toEqual([
    ...[1, 2, 3, 4, 5].map((n) => ["factorial", n]),
    ["play", undefined],
    ["main", undefined],
  ]);
  for (const [marker, name, variables] of [
    ["mix-store", "mix", { small: -5, medium: 1000, large: 70000, sum: 995, wide: 70995 }],
    ["move-store", "move", { actor: expect.any(String), dx: -3, before: { x: 300, y: -20 } }],
    ["shadow-inner", "shadow", { depth: 3, value: 23, inner: 7 }],
    ["shadow-after", "shadow", { depth: 3, value: 4 }],
    ["pick-return", "pick", { mood: "ANGRY", picked: 5 }],
    ["sum-return", "sum_list", { p: expect.stringMatching(/^0x0+$/), total: 35 }],
    ["bank-one-return", "bank_one", { n: 40, first: 41 }],
    ["bank-two-return", "bank_two", { n: 40, second: 42 }],
    ["tick-return", "tick", { calls: 101 }],
  ])
    expect((await framesAt(call, marker))[0]).toEqual([name, variables]);
  const flagged = { is_alive: 1, level: 5, keys: 9 };
  expect(await valuesOf(call, "hero", "coins[1]", "packed.bytes", "head->next->value")).toEqual([
    { at: { x: 297, y: -21 }, speed: -3, lives: 200, mood: "ANGRY", flags: flagged, name: "Al" },
    { x: 20, y: -2 },
    [0x34, 0x12],
    -2,
  ]);
  expect(await valuesOf(call, "main::counter", "list::counter", "tick::calls", "ASLEEP")).toEqual([
    11, -22, 101, 6,
  ]);
});

test.for(
  casesOf(
    [["nes", undefined]],
    [
      ["nes", ""],
      ["snes", undefined],
      ["pce", undefined],
    ],
  ),
)("on %s with flags %j, cc65's own conventions give their known values", async ([id, flags]) => {
  const { call } = await loadProgram(tab, id, { flags, files: CC65_FILES });
  const at = (marker) => framesAt(call, marker, CC65_FILES);
  const main = ["main", { round: 0 }];
  expect((await at("variadic")).slice(0, 2)).toMatchObject([
    ["add_all", { count: 1, start: 100, sum: 100 }],
    main,
  ]);
  expect((await at("inner")).slice(0, 3)).toEqual([
    ["inner", { a: -301, b: 7, step: { dx: -1, dy: 7, dz: 3 } }],
    ["outer", { kept: 21, plain: 5, doubled: 42, small: 9 }],
    main,
  ]);
  expect((await at("cdecl"))[0]).toEqual(["subtract", { from: 100000, amount: -30 }]);
  expect((await at("second-pointer"))[0]).toEqual(["call_pointers", { seed: 5, first: 10 }]);
  expect((await at("through-pointer")).slice(0, 2)).toEqual([
    ["multiply", { a: 10, b: 3 }],
    ["call_pointers", { seed: 5, first: 10 }],
  ]);
  expect((await at("large"))[0][1].after).toBe(-7);
  expect((await at("deep"))[0][1]).toEqual({
    greeting: "Hi",
    table: [4, 5],
    calls: 50,
    wide: -1,
    deep: [-8, 9],
  });

  const inAssembly = await at("finish");
  expect(inAssembly.slice(0, 3)).toEqual([["finish", {}], ["_add_three", {}], main]);
  // C declares the first two, and only the assembler knows the others.
  expect(await valuesOf(call, "tilt", "heights", "squares", "handlers[1] == finish")).toEqual([
    -2,
    [10, -3],
    [1, 4, 900],
    1,
  ]);
  await expect(valuesOf(call, "mixed[0]")).rejects.toThrow();
  expect((await at("macro"))[0][0]).toBe("_add_three");
});

slowTest("a state that is loaded has no history, and its stack is still known", async () => {
  const { call } = await loadProgram(tab, "nes", { starter: true });
  await call("frame", { op: "step", frames: 80 });
  const stack = async () =>
    (await call("cpu", { op: "locals" })).frames.map(({ function: name, source, locals }) => [
      name,
      source,
      locals,
    ]);
  const replayed = await stack();
  await call("state", { op: "save", name: "here" });
  await call("state", { op: "load", name: "here" });
  expect(replayed.map(([name]) => name)).toContain("main");
  expect((await stack()).slice(1)).toEqual(replayed.slice(1));
});

slowTest("stepping goes from a switch straight to its case", async () => {
  const { call } = await loadProgram(tab, "nes");
  await framesAt(call, "pick-switch");
  expect(await call("cpu", { op: "stepLine" })).toMatchObject({ source: lineOf("pick-angry").at });
});

test("without its sources, a variable has its size and no sign", async () => {
  const { files, folder, rom } = await buildProgram("nes", { flags: undefined });
  for (const name of ["build/game.nes", "build/game.dbg"]) tab.disk.set(join(folder, name), files[name]);
  const call = tab.session("agent");
  await call("loadMedia", { path: rom });
  expect((await framesAt(call, "mix-store"))[0][1]).toEqual({
    small: "bytes fb",
    medium: "bytes e803",
    large: "bytes 70110100",
    sum: "bytes e303",
    wide: "bytes 53150100",
  });
  expect(await call("memory", { op: "evaluate", expressions: ["chill"] })).toMatchObject({
    values: [251],
    notes: [expect.stringContaining("write s8[_chill]")],
  });
});

slowTest.for(["c64", "lynx", "atari7800"])(
  "a %s build with no Makefile has its variables",
  async (platform) => {
    const sources = {
      "main.c": `struct { signed char x; long miles; } hero = {-4, 70000};
      int twice(int n)
      {
          int result = n * 2;
          return result + hero.x; /* @return */
      }
      void main(void)
      {
          unsigned char turn = 7;
          for (;;) hero.miles = twice(turn);
      }`,
    };
    const { call } = buildingAgent(tab, project(sources).folder);
    await call("build", { op: "run", path: ".", platform });
    expect((await framesAt(call, "return", sources)).slice(0, 2)).toEqual([
      ["twice", { n: 7, result: 14 }],
      ["main", { turn: 7 }],
    ]);
    expect(await valuesOf(call, "hero")).toEqual([{ x: -4, miles: 70000 }]);
  },
);
