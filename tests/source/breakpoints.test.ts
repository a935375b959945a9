/** Breakpoints on lines and functions, in each compiler's code and through rebuilds. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Batch } from "../../worker/engine/storage/database.ts";
import { breakpoints } from "../../worker/engine/storage/records.ts";
import { buildingAgent } from "../support/building.ts";
import { DEMO, DEMO_ROM } from "../support/demo.ts";
import { project } from "../support/projects.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { buildProgram, lineOf, loadProgram } from "./program.ts";

const tab = useWorkspace();
const UNOPTIMISED = casesOf([["nes"]], [["pce"], ["gb"], ["sms"], ["gba", "-O0"], ["genesis", "-O0"]]);
const times = (count, ...items) => Array(count).fill(items).flat();
const add = (call, address, more) => call("breakpoint", { op: "add", address, ...more });
const go = (call, op = "continue") => call("breakpoint", { op, ...(op === "continue" && { maxFrames: 10 }) });

/** Loads the program, and stands it where a round is about to begin. */
async function beforeRound(platform, flags) {
  const { call } = await loadProgram(tab, platform, flags ? { flags } : {});
  const { id } = await add(call, lineOf("round-done").at);
  await call("breakpoint", { op: "continue" });
  await call("breakpoint", { op: "remove", id });
  return call;
}

test("a breakpoint on a line of assembly moves to the next code, and is added once", async () => {
  const lines = readFileSync(join(DEMO, "demo.s"), "utf8").split("\n");
  const at = (text) => `demo.s:${lines.findIndex((line) => line.trim().startsWith(text)) + 1}`;
  const call = tab.session("agent", { folder: DEMO });
  await call("loadMedia", { path: DEMO_ROM });
  const source = at("dec lives");
  expect(await add(call, at("lose_life:"))).toMatchObject({
    id: 1,
    on: "pc",
    source,
    notes: [expect.stringMatching(/No code/)],
  });
  expect((await add(call, `C:\\games\\${source}`)).id).toBe(1);
  expect((await call("disasm", { address: source, count: 1 })).lines[0].text).toBe("dec lives");
  for (const [args, reason] of [
    [{ address: "dmeo.s:1" }, /Did you mean "demo.s"/],
    [{ address: "demo.s:99999" }, /no code at line 99999/],
    [{ address: source, on: "write" }, /leave out "on"/],
    [{ address: "lives" }, /Give "on"/],
    [{ address: source, log: "{lives" }, /write it twice/],
    [{ address: source, log: "{livez}" }, /Did you mean "lives"/],
  ])
    await expect(call("breakpoint", { op: "add", ...args })).rejects.toThrow(reason);
  await call("script", { code: "step(30); press('start'); step(750)" });
  const { hit } = await call("breakpoint", { op: "continue" });
  expect(hit).toMatchObject({ breakpoint: 1, source, instruction: "dec lives" });
});

test.for(UNOPTIMISED)(
  "%s: each pass through a line stops once, in its own bank, both ways",
  async ([platform, flags]) => {
    const call = await beforeRound(platform, flags);
    const expected = [
      ...times(3, "loop", "loop-body"),
      "loop",
      ...times(4, "factorial-call"),
      ...times(4, "sum-test"),
      "bank-two-first",
      "round-done",
    ].map((marker) => lineOf(marker).at);
    for (const address of new Set(expected)) await add(call, address);
    const sources = async (count, op) => {
      const found = [];
      while (found.length < count) found.push((await go(call, op)).hit.source);
      return found;
    };
    expect(await sources(expected.length)).toEqual(expected);
    expect(await sources(6, "reverse")).toEqual(expected.slice(-7, -1).reverse());
  },
);

slowTest.for(UNOPTIMISED)(
  "%s: a function stops where its arguments can be read, by a condition too",
  async ([platform, flags]) => {
    const call = await beforeRound(platform, flags);
    await add(call, "factorial", { condition: "n == 3" });
    await add(call, "mix");
    const argumentsAtHit = async () => {
      await go(call);
      return (await call("cpu", { op: "locals" })).frames[0].arguments;
    };
    expect(await argumentsAtHit()).toEqual({ n: 3 });
    expect(await argumentsAtHit()).toEqual({ small: -5, medium: 1000, large: 70000 });
  },
);

slowTest("a line in a bank that is not mapped is listed from its own bank", async () => {
  const call = await beforeRound("nes");
  for (const { at } of [lineOf("bank-one-first"), lineOf("bank-two-first")])
    expect((await call("disasm", { address: at, count: 1 })).lines[0].source).toBe(at);
});

slowTest.for(UNOPTIMISED)(
  "%s: a log prints for frames that were played before it was added",
  async ([platform, flags]) => {
    const call = await beforeRound(platform, flags);
    const { frame } = await call("frame", { op: "step", frames: 3 });
    await add(call, lineOf("sum-add").at, { log: "{{{p->value}}} {p->value:x}", condition: "p->value < 30" });
    await add(call, lineOf("sum-return").at, { log: "{hero.at} {hero.mood} {u8[0x1000000000]}" });
    await add(call, "distance", { log: "distance={distance}" });
    const { messages } = await call("watch", { op: "messages", from: frame - 3 });
    const texts = messages.map(({ text }) => text);
    expect(texts.slice(texts.indexOf("distance=70995")).slice(0, 4)).toEqual([
      "distance=70995",
      "{7} 7",
      "{-2} fffe",
      expect.stringMatching(/^\{x: 297, y: -21\} (ANGRY|5) <.*outside the .* bus.*>$/),
    ]);
    const stepped = await call("frame", { op: "step", frames: 2 });
    expect(stepped.messages.map(({ text }) => text)).toContain("{7} 7");
    await expect(go(call)).rejects.toThrow(/no breakpoint that can stop/);
  },
);

slowTest("GCC: lines that share an address are all told of, and an inlined function stops", async () => {
  const call = await beforeRound("gba");
  const ids = [];
  for (const address of [lineOf("set-up-first").at, lineOf("play-first").at])
    ids.push((await add(call, address)).id);
  expect(await go(call)).toMatchObject({
    source: lineOf("play-first").at,
    hit: { breakpoint: ids[1], also: [ids[0]] },
  });
  await call("breakpoint", { op: "remove" });
  await add(call, "set_up");
  expect((await go(call)).hit).toMatchObject({ on: "pc" });
});

slowTest("a watchpoint through a pointer stays where the pointer led when it was set", async () => {
  const call = await beforeRound("gb");
  const { address } = await add(call, "head->value", { on: "write" });
  await call("memory", { op: "write", address: "head", value: "&nodes[2]" });
  expect((await go(call)).hit).toMatchObject({ address, value: 7 });
});

slowTest("breakpoints follow their lines and names through rebuilds, or say why they cannot", async () => {
  const { files } = await buildProgram("gb");
  const game = project(
    Object.fromEntries(Object.entries(files).filter(([name]) => !name.startsWith("build"))),
  );
  const { call } = buildingAgent(tab, game.folder);
  const original = readFileSync(game.at("main.c"), "utf8");
  const rebuild = (main, op = "reload") => {
    game.write({ "main.c": main });
    return call("build", { op, path: "." });
  };
  const list = async () => (await call("breakpoint")).breakpoints;
  const { machine } = await call("build", { op: "run", path: "." });
  const [store, count] = [lineOf("move-store"), lineOf("tick-count")];
  await add(call, store.at);
  await add(call, count.at);
  await add(call, "shadow");
  const before = await add(call, "hero.at.y", { on: "write", condition: "hero.at.y == -21" });
  await add(call, before.address, { on: "write", condition: "0" });
  // This is how storage format 2 has a breakpoint on a label.
  const { run } = (await call("host", { op: "list" })).machines.find((one) => one.machine === machine);
  const { address, romOffset } = (await call("disasm", { address: "pick", count: 1 })).lines[0];
  const stored = {
    id: 6,
    on: "pc",
    place: { address: Number(address) },
    length: 1,
    romOffset: Number(romOffset),
  };
  await Batch.of((batch) => breakpoints.put(batch, [run, 6], stored));

  await rebuild(`/* Two more\n lines. */\n${original}`);
  expect((await list())[0].source).toBe(`main.c:${store.line + 2}`);

  const edited = original
    .replace("Actor hero;", "uint8_t extra[5];\nActor hero;")
    .replace("    int16_t below;", "    int16_t below;\n    extra[0] = n;\n    extra[1] = n;")
    .replace(/ {4}\+\+calls;.*\n/, "")
    .replaceAll("shadow(", "hide(");
  const { notes } = await rebuild(edited);
  expect(notes.filter((note) => /unbound/.test(note))).toHaveLength(3);
  expect(await list()).toMatchObject([
    { id: 1, source: `main.c:${store.line + 3}` },
    {
      id: 2,
      unbound: expect.stringMatching(/"\+\+calls;.*", is no longer in/),
    },
    { id: 3, name: "shadow", unbound: expect.stringMatching(/Unknown symbol "shadow"/) },
    { id: 4, name: "hero.at.y", length: 2, address: expect.not.stringMatching(before.address) },
    { id: 5, unbound: expect.stringMatching(/held _hero\+2/) },
    { id: 6, name: "_pick" },
  ]);
  const hits = [];
  while (hits.length < 4) hits.push((await call("breakpoint", { op: "continue" })).hit);
  expect(hits.map(({ breakpoint }) => breakpoint)).toEqual([1, 4, 4, 6]);
  expect(hits[3].symbol).toBe("_pick");

  await rebuild(original, "run");
  expect(await list()).toMatchObject(
    [{ source: store.at }, { source: count.at }, { name: "shadow" }, before, {}, {}].map(
      ({ machine, frame, images, ...fields }) => fields,
    ),
  );
  expect((await list()).filter(({ unbound }) => unbound)).toEqual([]);

  // A game that is being played stops at a line that only the new build reaches.
  await call("breakpoint", { op: "remove" });
  await add(call, lineOf("pick-switch").at, { condition: "mood != 5" });
  await call("host", { op: "resume" });
  const waiting = call("breakpoint", { op: "wait" });
  await rebuild(original.replace("hero.mood = ANGRY;", "\nhero.mood = CALM;"));
  expect((await waiting).hit.source).toBe(`main.c:${lineOf("pick-switch").line}`);
});
