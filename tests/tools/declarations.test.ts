/** C types that a user declares, on a ROM that has none. */
import { strFromU8, strToU8 } from "fflate";
import { expect, test } from "vitest";
import { slowTest } from "../support/tier.ts";
import { usePlayingAgent } from "../support/workspace.ts";

const { tab, call } = usePlayingAgent();
const symbols = (op, args) => call("symbols", { op, ...args });
const values = async (...expressions) => (await call("memory", { op: "evaluate", expressions })).values;

const HEADER = `#define COINS 2
enum Kind { GOLD = 1, SILVER };
struct Coin { uint8_t x; int8_t y; };
typedef struct { struct Coin coins[COINS]; enum Kind kind; } Level;
`;

async function layLevel() {
  await call("memory", { op: "write", address: "0x600", hex: "01ff02fe0200" });
  tab.disk.set("level.h", strToU8(HEADER));
  const declared = await symbols("declare", { path: "level.h" });
  await symbols("define", { name: "level", address: "0x600", type: "Level" });
  return declared;
}

test("a struct is declared, laid over an address, refined, and kept", async () => {
  expect(await layLevel()).toMatchObject({
    types: [
      { name: "enum Kind", size: 2 },
      { name: "struct Coin", size: 2 },
      { name: "Level", size: 6 },
    ],
    constants: 3,
  });
  expect(
    await call("memory", { op: "evaluate", expressions: ["level", "level.kind", "COINS"] }),
  ).toMatchObject({
    values: [
      {
        coins: [
          { x: 1, y: -1 },
          { x: 2, y: -2 },
        ],
        kind: "SILVER",
      },
      2,
      2,
    ],
    details: [{ type: "Level", address: "0x0600", size: 6 }, { type: "enum Kind", shown: "SILVER" }, null],
  });
  expect(await call("memory", { op: "read", address: "level" })).toMatchObject({ hex: "01ff02fe0200" });
  expect((await symbols("list")).symbols).toMatchObject([
    { name: "level", cType: "Level", summary: "{coins: [{x: 1, y: -1}, {x: 2, y: -2}], kind: SILVER}" },
  ]);
  expect((await symbols("types", { query: "lev" })).types).toMatchObject([
    { name: "Level", file: "level.h", members: ["+0 struct Coin coins[2]", "+4 enum Kind kind"] },
  ]);

  const { undo } = await symbols("declare", { source: "struct Coin { u8 both[1]; };" });
  await tab.reload();
  expect(await values("level.coins", "sizeof level")).toEqual([[{ both: [1] }, { both: [255] }], 4]);
  await call("library", { op: "recover", id: undo });
  expect(await values("level.coins[1].y")).toEqual([-2]);

  const removed = await symbols("remove", { name: "struct Coin" });
  expect(removed.notes).toEqual([expect.stringContaining('"level", "Level" used what is now gone')]);
  await expect(values("level.kind")).rejects.toThrow(
    '"level" has the type "Level", which is no longer known',
  );
  expect((await symbols("list")).symbols).toMatchObject([{ name: "level", missing: true }]);
  await call("library", { op: "recover", id: removed.undo });
  expect(await values("level.kind")).toEqual([2]);
});

slowTest("declarations travel in a header, a regression file and a backup", async () => {
  await layLevel();
  await symbols("declare", { source: "struct Unused { u8 a; };" });
  await call("regression", { op: "capture", path: "level.playtest.json", picture: false });
  const file = JSON.parse(strFromU8(tab.disk.get("level.playtest.json")));
  expect(file).toMatchObject({
    declarations: { length: 3 },
    variables: { level: { address: "0x0600", type: "Level" } },
  });
  expect(file.steps).toContainEqual({ expect: "level.coins[1].y", equals: -2 });
  expect(await call("regression", { op: "check", path: "level.playtest.json" })).toMatchObject({
    passed: true,
  });

  await call("library", { op: "backup", path: "all.zip" });
  await symbols("export", { path: "out.h" });
  await symbols("remove", { name: "level" });
  await symbols("remove", { name: "level.h" });
  expect((await symbols("types")).types).toMatchObject([{ name: "struct Unused" }]);
  expect(await symbols("declare", { path: "out.h" })).toMatchObject({ variables: ["level"] });
  expect(await values("level.coins[COINS - 1].x")).toEqual([2]);

  await tab.wipe();
  await tab.playing();
  await symbols("declare", { source: "struct Unused { u16 mine; };" });
  await call("library", { op: "restore", path: "all.zip" });
  expect(await values("sizeof level", "sizeof(Unused)")).toEqual([6, 2]);
});

test("a mistake is refused with its cause, and changes nothing", async () => {
  await layLevel();
  for (const [op, args, message] of [
    [
      "declare",
      { source: "struct A { u8 a; };\nstruct B { Levle l; };" },
      'Line 2: Unknown type "Levle". Did you mean "Level"?',
    ],
    [
      "declare",
      { source: "enum Metal { IRON, GOLD };" },
      '"GOLD" is declared both by "enum Kind" and by "enum Metal"',
    ],
    ["declare", { source: "struct Coin { Level inside; };" }, 'In "struct Coin"'],
    ["declare", { source: "// nothing" }, "declares no type"],
    ["define", { name: "a", address: 0, type: "struct Cion" }, 'Did you mean "struct Coin"?'],
    ["define", { name: "a", address: 0, type: "u9" }, 'Unknown type "u9"'],
    ["define", { name: "a", type: "Level" }, 'Give an "address"'],
    ["define", { name: "a", address: 0, type: "Level", endian: "big" }, 'takes no "endian"'],
    ["define", { name: "a", address: "0xFFFC", type: "Level" }, "outside the 2A03's bus"],
  ])
    await expect(symbols(op, args)).rejects.toThrow(message);
  expect((await symbols("types")).count).toBe(4);
  const { notes } = await symbols("declare", { source: "#ifdef PAL\n#endif\nextern Level next;" });
  expect(notes).toEqual([
    expect.stringContaining('"PAL" not defined'),
    expect.stringContaining('No address is known for "next"'),
  ]);
});

test("a value is written by the type of its place", async () => {
  await layLevel();
  const write = (address, value) => call("memory", { op: "write", address, value });
  await symbols("define", { name: "score", address: "0x610", type: "BCD16", endian: "big" });
  for (const [address, value] of [
    ["level.kind", "GOLD"],
    ["score", 1234],
    ["*(int16_t *)0x612", -2],
  ])
    await write(address, value);
  expect(await values("level.kind", "u32[0x610]")).toEqual([1, 0xfffe3412]);
  await expect(write("0x600", 1)).rejects.toThrow("has no type");
  await expect(write("level", 1)).rejects.toThrow("one part of it at a time");
});

slowTest("a large value is cut, and says where", async () => {
  const result = await call("memory", {
    op: "evaluate",
    expressions: ["*(u8 (*)[0x800])0", "*(u16 (*)[0x400])0"],
  });
  expect(result).toMatchObject({
    truncated: true,
    notes: [expect.stringMatching(/cut at "\(\*\(u8 .*\[\d+\]"/)],
  });
  expect(result.values.map((value) => value.at(-1))).toEqual(["…", "…"]);
  expect(JSON.stringify(result).length).toBeLessThan(8000);
});

slowTest("a sum with a pointer counts elements in a regression file too", async () => {
  await symbols("define", { name: "p", address: "0x600", type: "u16 *" });
  await call("memory", { op: "write", address: "p", value: 0x300 });
  await call("regression", { op: "capture", path: "p.playtest.json", expect: ["p + 1"], picture: false });
  const file = JSON.parse(strFromU8(tab.disk.get("p.playtest.json")));
  expect(file.steps.at(-1)).toEqual({ expect: "p + 1", equals: 0x302 });
  expect(await call("regression", { op: "check", path: "p.playtest.json" })).toMatchObject({ passed: true });
});

test("a header on disk brings those that it includes, and what cannot be read is noted", async () => {
  const game = `#include "parts/level.h"
#include "absent.h"
#if PAL
#define LINES 312
#endif
struct Broken { sprite_t s; };
__at(0x600) Level level;
__at(0x610) uint8_t frame;`;
  tab.disk.set("src/game.h", strToU8(game));
  tab.disk.set("src/parts/level.h", strToU8(HEADER));
  await symbols("declare", { source: "#define PAL 1" });
  expect(await symbols("declare", { path: "src/game.h" })).toMatchObject({
    variables: ["level"],
    notes: [/"absent.h"/, /Line 6: Unknown type "sprite_t"/, /"frame" was left out/].map((note) =>
      expect.stringMatching(note),
    ),
  });
  await symbols("define", { name: "level", type: "Level[2]" });
  expect(await values("&level[1].kind", "LINES")).toEqual([0x60a, 312]);

  for (const kind of ["Old", "New"]) {
    tab.disk.set("src/game.h", strToU8(`#ifndef GAME\n#define GAME 1\nenum ${kind} { GOLD };\n#endif`));
    await symbols("declare", { path: "src/game.h" });
  }
  expect((await symbols("types")).types.map(({ name }) => name)).toEqual(["PAL", "GAME", "enum New"]);
});
