/** What a new user meets first: the starters, built with each compiler and debugged by their C names. */
import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { scaffold } from "../../relay/local/building/scaffold.ts";
import { buildingAgent } from "../support/building.ts";
import { BUILDING, project } from "../support/projects.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const PLATFORMS = ["gb", "sms", "nes", "gba", "genesis"];

/** `load` builds the starter with some text before its `main`, and a statement at the start of the game. */
async function starter(platform) {
  const game = project({}, "meadow");
  await scaffold(platform, game.folder, BUILDING);
  const { call } = buildingAgent(tab, game.folder);
  const main = readFileSync(game.at("main.c"), "utf8");
  const load = async (text = "", statement = "") => {
    game.write({
      "main.c": main.replace(/^\w+ main\(/m, `${text}\n$&`).replace("screen_on();", `$& ${statement}`),
    });
    const report = await game.build();
    expect(report).toMatchObject({ ok: true });
    await call("loadMedia", { path: report.rom });
  };
  const evaluate = (...expressions) => call("memory", { op: "evaluate", expressions });
  return { game, call, load, evaluate, values: async (...texts) => (await evaluate(...texts)).values };
}

slowTest.each(PLATFORMS)("%s: a #define is known wherever its value is sure", async (platform) => {
  const { game, call, load, values } = await starter(platform);
  game.write({
    "other.c": "#define SAME 5\n#define DIFFERS 1\n#define HALF_SURE 1\nint other(void) { return 1; }\n",
  });
  await load(`
#define SAME 5
#define DIFFERS 2
#define DERIVED ((uint8_t)(-CELL) | GEM)
#ifndef DEFAULTED
#define DEFAULTED 3
#endif
#define ON_DEFAULT (DEFAULTED + 1)
#ifdef HARD
#define LIVES 1
#else
#define LIVES 3
#define HALF_SURE 1
#endif
#define TWICE 1
#undef TWICE
#define TWICE 2
#define ALL (~0u)`);
  await call("input", { op: "sequence", steps: [{ buttons: ["right"], frames: 60 }] });
  expect(await values("pad & PAD_RIGHT", "CELL", "SAME", "DERIVED", "LONGEST_LABEL")).toEqual([
    8, 16, 5, 241, 40,
  ]);
  for (const name of ["DIFFERS", "DEFAULTED", "ON_DEFAULT", "LIVES", "HALF_SURE", "TWICE", "ALL"])
    await expect(values(name)).rejects.toThrow(/Unknown name.*symbols op "declare"/);

  const file = JSON.parse(readFileSync(game.at("game.playtest.json"), "utf8"));
  game.write({ "named.playtest.json": JSON.stringify({ ...file, steps: [{ expect: "PAD_RIGHT == 8" }] }) });
  expect(await call("regression", { op: "check", path: game.at("named.playtest.json") })).toMatchObject({
    passed: true,
  });
});

slowTest.each(["gb", "nes", "gba"])(
  "%s: a new build wins over what was declared from its files",
  async (platform) => {
    const { game, call, load, evaluate, values } = await starter(platform);
    const walker = (trail, more) =>
      `#define TRAIL ${trail}\nstruct walker { ${more} uint8_t x, trail[TRAIL]; } walker = {7};`;
    await load(walker(6, ""));
    await call("symbols", { op: "declare", path: game.at("main.c") });
    await call("symbols", { op: "declare", source: "struct pair { struct walker a, b; };" });
    await load(walker(4, "uint8_t id;"));
    await call("frame", { op: "step", frames: 30 });
    const fresh = await evaluate(
      "TRAIL",
      "sizeof(struct walker)",
      "sizeof(struct pair)",
      "*(struct walker *)&walker",
    );
    expect(fresh.values).toEqual([4, 6, 12, { id: 7, x: 0, trail: [0, 0, 0, 0] }]);
    expect(fresh.notes).toBeUndefined();
    expect((await call("symbols", { op: "types", query: "walker" })).types).toMatchObject([
      { own: true, error: expect.stringContaining("not used") },
      { name: "struct walker", size: 6 },
    ]);

    await call("symbols", {
      op: "declare",
      source: "#define TRAIL 9\n#define CELL 16\nstruct walker { uint8_t x; };",
    });
    await call("symbols", { op: "define", name: "both", address: "walker", type: "struct pair" });
    for (const text of ["TRAIL", "sizeof(struct walker)", "sizeof(struct pair)", "both.a.x"])
      expect((await evaluate(text)).notes).toEqual([expect.stringContaining("declared differently")]);
    expect(await values("TRAIL", "sizeof(struct walker)")).toEqual([9, 1]);
    expect((await evaluate("CELL")).notes).toBeUndefined();
  },
);

slowTest.each(PLATFORMS)("%s: the globals are the game's own, and text shows as text", async (platform) => {
  const { call, load, values } = await starter(platform);
  await load('char title[sizeof hero_x + 2] = "abc";');
  await call("input", { op: "sequence", steps: [{ frames: 60 }, { buttons: ["right"], frames: 40 }] });
  const { variables, notes } = await call("cpu", { op: "variables", globals: true, limit: 200 });
  const names = variables.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["score", "level", "debug_number::line"]));
  expect(names.filter((name) => !/^[a-z]/.test(name))).toEqual([]);
  expect(notes).toBeUndefined();
  expect(await values("debug_number::line", "title")).toEqual(["Took a gem. Score: 1", "abc"]);
});

slowTest("a __naked function's argument is known", async () => {
  const { call, load } = await starter("gb");
  await load("", 'debug_print("hello");');
  await call("breakpoint", { op: "add", address: "debug_print" });
  await call("breakpoint", { op: "continue" });
  expect((await call("cpu", { op: "variables" })).variables).toMatchObject([
    { name: "text", summary: expect.stringContaining('"hello"') },
  ]);
});

slowTest.each(["gb", "sms", "gba"])("%s: a local in a register can be set", async (platform) => {
  const { game, call, load, values } = await starter(platform);
  game.write({
    "other.c": `#include <stdint.h>
int16_t kept;
int32_t wide;
void keep(int16_t amount) {
  kept = amount + 1;
}
void widen(int8_t small) {
  wide = small;
}
`,
  });
  await load("void keep(int16_t amount); void widen(int8_t small);", "keep(300); widen(-5);");
  const write = (address, more) => call("memory", { op: "write", address, ...more });
  for (const address of ["keep", "widen"]) await call("breakpoint", { op: "add", address });
  await call("breakpoint", { op: "continue" });
  await expect(write("amount", { hex: "0100" })).rejects.toThrow('Give a "value"');
  await expect(write("amount", { value: 40000 })).rejects.toThrow("does not fit");
  expect(await write("amount", { value: "-2 * amount" })).toMatchObject({ registers: {}, length: 2 });
  expect(await values("amount")).toEqual([-600]);
  await call("breakpoint", { op: "continue" });
  await write("small", { value: 9 });
  await call("frame", { op: "step", frames: 2 });
  expect(await values("kept", "wide")).toEqual([-599, 9]);
});

slowTest.each(["gb", "gba", "genesis"])(
  "%s: a loop's counter is set in its own frame only",
  async (platform) => {
    const { game, call, load, values } = await starter(platform);
    game.write({
      "other.c": `#include <stdint.h>
void note(uint8_t value);
void count(uint8_t end) {
  uint8_t i;
  for (i = 0; i != end; i += 3) {
    note(i);
  }
}
`,
    });
    await load(
      "uint8_t total; void note(uint8_t value) { total += value; } void count(uint8_t end);",
      "count(30);",
    );
    await call("breakpoint", { op: "add", address: "other.c:6", condition: "i == 3" });
    await call("breakpoint", { op: "continue" });
    expect(await call("memory", { op: "write", address: "i", value: 24 })).toHaveProperty("registers");
    await call("breakpoint", { op: "add", address: "note" });
    await call("breakpoint", { op: "continue" });
    // The 68000 leaves an argument on the stack, where any frame's can be set.
    const address = platform === "genesis" ? "i" : "end";
    await expect(call("memory", { op: "write", address, value: 0, depth: 1 })).rejects.toThrow("Step out");
    await call("frame", { op: "step", frames: 2 });
    expect(await values("total")).toEqual([24 + 27]);
  },
);

slowTest("a source's name is tidied, and its text is still found", async () => {
  const { game, call } = await starter("nes");
  const { rom, symbols } = await game.build();
  const path = symbols.find((name) => name.endsWith(".dbg"));
  writeFileSync(
    path,
    readFileSync(path, "utf8").replace('name="main.c"', String.raw`name=".\build/.././main.c"`),
  );
  await call("loadMedia", { path: rom });
  expect((await call("symbols", { op: "source" })).files).toContain("main.c");
  expect((await call("symbols", { op: "source", name: "main.c" })).lines[1]).toContain("meadow");
});
