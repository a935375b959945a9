/** What a name means, on the real toolchains' output. */
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scaffold } from "../../relay/local/building/scaffold.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { definitions } from "../../worker/engine/storage/records.ts";
import { buildingAgent } from "../support/building.ts";
import { BUILDING, project } from "../support/projects.ts";
import { probePath } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

function setUp(files = {}) {
  const game = project({ "notes.txt": "", ...files });
  const { call } = buildingAgent(tab, game.folder);
  const evaluate = (...expressions) => call("memory", { op: "evaluate", expressions });
  return {
    ...game,
    call,
    evaluate,
    values: async (...expressions) => (await evaluate(...expressions)).values,
    resolve: (name) => call("symbols", { op: "resolve", name }),
    nameAt: async (address) => (await call("symbols", { op: "resolve", address })).name,
    read: (name) => readFileSync(game.at(name), "utf8"),
    shell: (command) => execSync(command, { cwd: game.folder, stdio: "pipe" }),
  };
}

const MAIN_C = `
signed char dx = -3;
short depth = -300;
unsigned short score = 513;
unsigned char table[3] = {7, 8, 9}, slot = 2, *cursor = table + 1;
struct { char a, b; } pair = {1, 2};
const unsigned char limit = 99;
const signed char gravity = -2;
static volatile unsigned short timer = 1000;
unsigned short other(void);
void first(void) { if (score == 1) slot = 0; }
static void __NOINLINE physics(void) { if (timer == 5) timer = dx + depth; }
void main(void) { for (;;) { first(); physics(); other(); } }
`;
const OTHER_C =
  "static volatile unsigned short timer = 2000;\nunsigned short other(void) { return timer; }\n";

async function checkC(platform, noInline = "") {
  const game = setUp({ "main.c": MAIN_C.replace("__NOINLINE", noInline), "other.c": OTHER_C });
  const { call, evaluate, values, resolve, nameAt } = game;
  await call("build", { op: "run", path: ".", platform });
  await call("frame", { op: "step", frames: 30 });
  const address = async (name) => Number((await resolve(name)).address);
  expect(await values("score", "slot", "limit", "main::timer", "other::timer", "&score", "physics")).toEqual([
    513,
    2,
    99,
    1000,
    2000,
    await address("score"),
    await address("physics"),
  ]);
  expect(await values("u8[table + 2]", "u8[table + u8[slot]]", "cursor - &table")).toEqual([9, 9, 1]);
  expect(await call("runUntil", { condition: "score >= 514", maxFrames: 2 })).toMatchObject({ met: false });
  for (const name of ["table", "pair"])
    await expect(evaluate(`${name} == 1`)).rejects.toThrow("is not one number");
  for (const text of ["u8[table + slot]", "u8[table + slot * 2]"])
    await expect(evaluate(text)).rejects.toThrow("For its value, write u8[slot]");
  await expect(evaluate("timer")).rejects.toThrow("Unknown name");
  expect(await nameAt("physics+4")).toMatch(/^_?physics\+4$/);
  return game;
}

async function checkTypes(platform, noInline) {
  const game = await checkC(platform, noInline);
  const result = await game.evaluate("dx", "depth");
  expect([result.values, result.notes]).toEqual([[-3, -300], undefined]);
  return game;
}

test("SDCC: a name from C means its value, by the compiler's type", async () => {
  const { evaluate } = await checkTypes("gb");
  expect(await evaluate("gravity")).toMatchObject({ values: [-2], details: [{ type: "signed char" }] });
});

slowTest("GCC: a name from C means its value, by the compiler's type", async () => {
  const { call, evaluate, values, read, at } = await checkTypes("gba", "__attribute__((noinline))");
  expect(await values("table[1]", "pair.b", "*cursor")).toEqual([8, 2, 8]);
  await expect(evaluate("table[1].x")).rejects.toThrow("is not a struct or a union");
  const condition = { op: "add", on: "write", address: "depth", condition: "value < 0" };
  await expect(call("breakpoint", condition)).rejects.toThrow('"value" is never below 0');
  expect((await call("watch", { op: "profile", frames: 2 })).functions.map(({ symbol }) => symbol)).toContain(
    "main",
  );

  const withStatic = async (routine, value) => {
    const code = `void ${routine}(void) { static volatile short phase = ${value}; phase += 0; }\n`;
    writeFileSync(at("main.c"), code + read("main.c").replace("first();", `first(); ${routine}();`));
    await call("build", { op: "reload" });
  };
  await withStatic("aging", -11);
  await call("symbols", { op: "define", name: "age", address: "aging::phase" });
  await withStatic("wobble", 22);
  expect(await values("age", "wobble::phase")).toEqual([-11, 22]);
  expect((await call("watch", { op: "lastWrite", address: "age" })).write).toMatchObject({ signed: -11 });

  await call("regression", { op: "capture", path: "a.playtest.json", picture: false });
  writeFileSync(at("main.c"), "broken");
  await expect(call("build", { op: "reload" })).rejects.toThrow("The build failed");
  expect((await call("regression", { op: "check", path: "a.playtest.json" })).notes[0]).toMatch("older than");
});

slowTest("a name means its value in breakpoints, charts, searches, scripts and comparisons", async () => {
  const { call, at } = await checkTypes("gb");
  const chart = await call("timeline", { op: "chart", expressions: ["depth"] });
  expect(chart.series[0].last).toBe(-300);
  const code = 'write("depth", -301); return [read("depth"), evaluate("depth")]';
  expect((await call("script", { code })).result).toEqual([-301, -301]);
  const searched = await call("explore", { goal: "depth == -301 && LCDC == u8[0xFF40]" });
  expect(searched.goalReached).toBe(true);
  await call("symbols", { op: "define", name: "deep", address: "depth" });
  const rom = at("build/game.gb");
  expect(
    await call("regression", { op: "diverge", other: rom, expressions: ["deep", "score"] }),
  ).toMatchObject({
    diverged: false,
  });
  await call("breakpoint", {
    op: "add",
    address: "physics",
    on: "pc",
    condition: "depth == -301 && pc == physics",
  });
  expect(JSON.stringify(await call("breakpoint", { op: "continue", maxFrames: 2 }))).toContain(
    '"symbol":"_physics"',
  );
});

test("cc65: a name from C means its value, by the type in its source", async () => {
  const { values } = await checkC("nes");
  expect(await values("depth", "dx < 0")).toEqual([-300, 1]);
});

for (const platform of ["sms", "genesis", "pce", "snes", "c64", "lynx", "atari7800"])
  slowTest(`${platform}: a name from C means its value`, async () => {
    const game = setUp({ "main.c": MAIN_C.replace("__NOINLINE", ""), "other.c": OTHER_C });
    await game.call("build", { op: "run", path: ".", platform });
    await game.call("runUntil", { condition: "score == 513 && other::timer == 2000", maxFrames: 900 });
    const main = Number((await game.resolve("main")).address);
    expect(await game.values("score", "limit", "main")).toEqual([513, 99, main]);
    await expect(game.evaluate("table == 1")).rejects.toThrow("is not one number");
  });

slowTest("the Game Boy starter's registers, constants, types and statics", async () => {
  const { folder, call, evaluate, values, nameAt } = setUp();
  await scaffold("gb", folder, BUILDING);
  expect(await call("build", { op: "run", path: "." })).toMatchObject({
    symbolFiles: ["game.noi"],
    notes: [],
  });
  await call("frame", { op: "step", frames: 60 });
  const [lcdc] = await values("u8[0xFF40]");
  expect(await values("u8[LCDC]", "LCDC", "hero_y", "HRAM")).toEqual([lcdc, lcdc, 64, 0x80]);
  expect((await evaluate("hero_x")).notes).toBeUndefined();
  expect([await nameAt("try_step+9"), await nameAt(0xcf23)]).toEqual(["_try_step+9", null]);
});

test("SDCC without --debug: constants, hardware registers, and no name for a static", async () => {
  const game = setUp({
    "main.c": MAIN_C.replace("__NOINLINE", "")
      .replace("other();", "")
      .replace("unsigned short other(void);", ""),
    "names.s": "LCDC == 0x40\nHRAM == 0x80\nP1 == 0\n.area _CODE\n.area _INITIALIZER\n.area _DATA\n",
    Makefile: `main.gb:
\tsdasgb -o names.rel names.s
\tsdcc -msm83 -c main.c
\tsdcc -msm83 --no-std-crt0 --code-loc 0x200 --data-loc 0xC000 -o main.ihx names.rel main.rel
\tmakebin -Z main.ihx main.gb
`,
  });
  const { call, evaluate, values, nameAt } = game;
  const built = await call("build", { op: "run", path: "." });
  expect(built.symbolFiles).toEqual(["main.noi"]);
  expect([...built.notes, ...(await call("loadMedia", { path: "main.gb" })).notes].join()).not.toMatch(
    /\.sym/,
  );
  await expect(call("symbols", { op: "load", path: "main.sym" })).rejects.toThrow("Give the .noi");

  const [lcdc] = await values("u8[0xFF40]");
  expect(await values("u8[LCDC]", "u8[0xFF00 + LCDC]", "LCDC", "&LCDC", "HRAM", "P1", "&SCY")).toEqual([
    lcdc,
    lcdc,
    lcdc,
    0xff40,
    0x80,
    0,
    0xff42,
  ]);
  await expect(evaluate("u8[HRAM]")).rejects.toThrow("is the constant 0x0080");
  await expect(call("memory", { op: "read", address: "HRAM" })).rejects.toThrow("is the constant");
  expect((await evaluate("HRAM > 0")).notes[0]).toMatch("reads no memory");
  expect((await evaluate("score")).notes[0]).toMatch("taken as one byte");
  const inCode = (name) =>
    0x200 + Number.parseInt(new RegExp(`${name}\\s+(\\w+)`).exec(game.read("main.sym"))[1], 16);
  const [physics, limit] = [inCode("_physics"), inCode("_limit")];
  const names = await Promise.all([0x40, limit - 1, limit, physics].map(nameAt));
  expect(names).toEqual([null, `_first+${limit - 0x201}`, "_limit", null]);
});

const nesSource = (before = "", name = "score") => `.segment "HEADER"
.byte "NES", $1a, 1, 0
.zeropage
${before}
${name}: .res 2
buffer: .res 8
.code
reset: lda #0
  sta ${name}+1
  lda #7
  sta ${name}
  lda #<buffer
  sta buffer
@wait: jmp @wait
.segment "VECTORS"
.word reset, reset, reset
`;
const nesProject = (flags) => ({
  "game.s": nesSource(),
  "link.cfg": `MEMORY { Z: start=16, size=240, file=""; H: start=0, size=16, fill=yes; P: start=$C000, size=$4000, fill=yes; }
SEGMENTS { ZEROPAGE: load=Z, type=zp; HEADER: load=H; CODE: load=P; VECTORS: load=P, start=$FFFA; }`,
  Makefile: `game.nes: game.s\n\tca65 -g game.s\n\tld65 -C link.cfg ${flags} -o game.nes game.o\n`,
});
const MOVED = nesSource("first: .res 3");

test("a variable, and a file that captured it, follow a symbol that moves, and fail when it goes", async () => {
  const { call, write, read, values, evaluate } = setUp(nesProject("-Ln labels.txt --dbgfile dbg.txt"));
  const rebuild = async (source) => {
    write({ "game.s": source });
    const built = await call("build", { op: "run", path: "." });
    await call("frame", { op: "step", frames: 3 });
    return built;
  };
  const check = (path, more) => call("regression", { op: "check", path, ...more });
  const { symbolFiles, game } = await rebuild(nesSource());
  expect(symbolFiles).toEqual(["dbg.txt", "labels.txt"]);
  expect((await call("build", { op: "run", path: "." })).symbolFiles).toEqual(symbolFiles);
  await call("frame", { op: "step", frames: 3 });
  await call("symbols", { op: "define", name: "points", address: "score", type: "u16" });
  await call("symbols", { op: "define", name: "high", address: "points+1", type: "u8" });
  // This is how storage format 1 kept a name that was defined by a symbol.
  await Batch.of((batch) =>
    definitions.put(batch, [game, "stored"], { name: "stored", address: 0x10, type: "u8" }),
  );
  await call("memory", { op: "write", address: "score+1", hex: "01" });
  for (const path of ["a.playtest.json", "a.zip"])
    await call("regression", { op: "capture", path, expect: ["points", "score > 0"], picture: false });
  expect(JSON.parse(read("a.playtest.json"))).toMatchObject({
    format: 2,
    symbols: ["dbg.txt"],
    variables: { points: { address: "score", type: "u16" } },
    steps: [{ frames: 3 }, { poke: "score+1" }, { expect: "points", equals: 263 }, { expect: "score > 0" }],
  });

  await rebuild(MOVED);
  await tab.reload();
  expect(await values("points", "&points", "&high", "&stored")).toEqual([7, 0x13, 0x14, 0x13]);
  for (const path of ["a.playtest.json", "a.zip"]) expect(await check(path)).toMatchObject({ passed: true });
  await expect(check("a.zip", { rom: "game.nes" })).rejects.toThrow('Unknown symbol "score"');

  const numbered = {
    rom: "game.nes",
    symbols: ["dbg.txt"],
    steps: [{ frames: 3 }, { expect: "x", equals: 7 }],
  };
  write({ "b.json": JSON.stringify({ ...numbered, variables: { x: { address: "0x10", type: "u8" } } }) });
  expect(await check("b.json", { update: true })).toMatchObject({
    updated: [],
    failures: [{ message: expect.stringContaining('now in "first"') }],
  });

  await rebuild(nesSource("first: .res 5", "total"));
  await expect(evaluate("points")).rejects.toThrow('follows "score", which this build');
  expect((await call("symbols", { own: true })).symbols[0]).toMatchObject({
    follows: "score",
    missing: true,
  });
  await expect(check("a.playtest.json", { update: true })).rejects.toThrow('Unknown symbol "score"');
});

test("check points out an older file that relied on an address", async () => {
  const { call, write, shell } = setUp(nesProject("--dbgfile game.dbg"));
  shell("make");
  const check = (format, expression, more) => {
    const steps = [{ frames: 3 }, { expect: expression }];
    write({ "a.json": JSON.stringify({ format, rom: "game.nes", steps, ...more }) });
    return call("regression", { op: "check", path: "a.json" });
  };
  expect(await check(1, "score > 0", { variables: { score: { address: "0x0010" } } })).toMatchObject({
    passed: false,
    failures: [
      { step: 2, message: expect.stringContaining('relies on the address of "score", and so tests nothing') },
    ],
  });
  for (const format of [1, undefined])
    expect(await check(format, "u8[buffer] == buffer")).toMatchObject({
      passed: true,
      notes: [expect.stringContaining('relies on the address of "buffer"')],
    });
  const unsaid = await check(undefined, "score == 7");
  expect([unsaid.passed, unsaid.notes[0]]).toEqual([true, expect.stringContaining("write &score")]);
});

test("a file that was loaded by hand is reloaded or kept at the next build", async () => {
  const { call, write, shell, values } = setUp({ ...nesProject(""), "mine.txt": "R:0300:flag\n" });
  const link = "ca65 -g game.s -o b.o && ld65 -C link.cfg -Ln ../labels.txt -o ../b.bin b.o";
  await call("build", { op: "run", path: "." });
  shell(link);
  for (const path of ["../labels.txt", "mine.txt"]) await call("symbols", { op: "load", path });
  write({ "game.s": MOVED });
  shell(link);
  expect((await call("build", { op: "reload" })).notes.slice(-2)).toEqual([
    expect.stringMatching(/^Kept "mine.txt" from the build before. It has not changed/),
    'Reloaded "labels.txt", which has changed.',
  ]);
  expect(await values("&score", "&flag")).toEqual([0x13, 0x300]);
});

slowTest(
  "where a program runs from RAM and its labels have no kinds, its instructions tell code from data",
  async () => {
    const { call, shell, evaluate } = setUp({
      "a.s":
        ".word $0801\n.org $0801\nstart: jsr tick\nloop: bne loop\ntick: inc count\nrts\ncount: .byte 0\n",
      "link.cfg": "MEMORY { M: start=$7FF, size=$100; } SEGMENTS { CODE: load=M; }",
    });
    shell("ca65 -g a.s && ld65 -C link.cfg -Ln a.lbl -o a.prg a.o");
    await call("loadMedia", { path: "a.prg", platform: "c64" });
    await call("frame", { op: "step", frames: 1 });
    await call("memory", { op: "write", address: "count", hex: "2a" });
    expect((await evaluate("tick", "count")).values).toEqual([0x806, 42]);
    expect((await evaluate("loop")).notes[0]).toMatch('whether "loop" is code or data');
  },
);

slowTest("a reload keeps word of an address error, and says when it replaces another game", async () => {
  const source = (at) => `void main(void) { for (;;) *(volatile short *)${at} = 1; }\n`;
  const { call, at } = setUp({ "main.c": source("0xFF1000") });
  await call("loadMedia", { path: probePath("nes") });
  const first = await call("build", { op: "reload", path: ".", platform: "genesis" });
  expect(first.notes.join()).toMatch("This is another game");
  await call("frame", { op: "step", frames: 30 });
  writeFileSync(at("main.c"), source("(0xFF1000 | *(volatile char *)0x1F0 | 1)"));
  await call("build", { op: "reload" });
  const [latest, earlier] = (await call("build", { op: "status" })).reloads;
  expect([latest.caveats, earlier.caveats]).toEqual([[expect.stringContaining("address error")], undefined]);
});
