/** The tool in a real workspace, with the relay's real builder, compilers and disk. */
import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { buildingAgent } from "../support/building.ts";
import { readHex } from "../support/calls.ts";
import { DEMO_ROM } from "../support/demo.ts";
import { probePath, probeRom, rebuiltProbe } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const SOON = { timeout: 30_000, interval: 50 };
const tab = useWorkspace();

function setUp(options) {
  const folder = scratchFolder();
  const { call, watchCalls } = buildingAgent(tab, folder, options);
  return { folder, call, watchCalls, status: () => call("build", { op: "status" }) };
}

/** As vim and others save: to another file, which is then renamed. */
function save(path, content) {
  writeFileSync(`${path}.tmp`, content);
  renameSync(`${path}.tmp`, path);
}

function edit(path, from, to) {
  const text = readFileSync(path, "utf8");
  expect(text).toMatch(from);
  save(path, text.replace(from, to));
}

test("a starter is built, broken, mended and edited in place", async () => {
  const { folder, call, status, watchCalls } = setUp();
  const main = join(folder, "game/main.c");
  await call("build", { op: "scaffold", platform: "NES", path: "game" });
  const first = await call("build", { op: "run", path: "game", frames: 120 });
  expect(first).toMatchObject({ ok: true, frame: 120, verify: { drawing: true, pollingInput: true } });
  expect(first.images).toHaveLength(1);
  expect(first.room.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["rom", "ram"]));
  const start = await peek(call, "_hero_y");
  await call("input", { op: "press", buttons: ["down"], frames: 8 });
  await call("timeline", { op: "mark", name: "walked" });
  const before = await call("host");
  expect(await peek(call, "_hero_y")).toBe(start + 16);

  edit(main, "++ticks;", "++tocks;");
  const line =
    readFileSync(main, "utf8")
      .split("\n")
      .findIndex((text) => text.includes("tocks")) + 1;
  const failed = await call("build", { op: "watch" }).catch((error) => error);
  expect(failed.message).toContain(`main.c:${line}`);
  expect(failed.details).toMatchObject({ watching: true, diagnostics: [{ file: "main.c", line }] });
  await expect(call("build", { op: "run" })).rejects.toThrow(/nothing was loaded/);
  expect(await call("host")).toEqual(before);

  edit(main, /SPEED 2([\s\S]*)tocks/, "SPEED 1$1ticks");
  await expect.poll(() => watchCalls.length, SOON).toBe(1);
  expect(await status()).toMatchObject({ ok: true, watching: true, frame: before.frame });
  expect(await peek(call, "_hero_y")).toBe(start + 8);
  expect((await call("timeline")).marks.map(({ name }) => name)).toEqual(["walked"]);
  expect((await call("library", { op: "list" })).games).toMatchObject([{ id: first.game, revisions: 2 }]);
  const { pictures } = await tab.workspace.registry.named(first.machine).use((service) => service.overview());
  expect(pictures.filter(Boolean), "the scrubber has its pictures again").not.toEqual([]);

  expect(await call("build", { op: "reload", screenshot: true })).toMatchObject({
    changed: false,
    images: [{}],
  });
  expect(await call("build", { op: "run" })).toMatchObject({
    machine: first.machine,
    game: first.game,
    frame: 0,
  });
  // What the builds wrote was not taken for a save.
  expect(watchCalls).toHaveLength(1);
});

test("two starters in two folders are two games, however either is rewritten", async () => {
  const { folder, call } = setUp();
  const games = [];
  for (const path of ["one", "two"]) {
    await call("build", { op: "scaffold", platform: "nes", path });
    games.push(await call("build", { op: "run", path }));
    expect((await call("state", { op: "list" })).states).toEqual([]);
    await call("state", { op: "save", name: path });
  }
  expect(games[1].notes.join()).toMatch(/has the same ROM, but is another project's/);
  expect(games.map(({ title }) => title)).toEqual(["game", "game (two)"]);
  expect((await call("loadMedia", { path: games[1].rom })).game).toBe(games[1].game);
  save(join(folder, "one/Makefile"), `game.nes: FORCE\n\tcp ${probePath("nes")} $@\nFORCE:\n`);
  expect((await call("build", { op: "run", path: "one" })).game).toBe(games[0].game);
  expect((await call("state", { op: "list" })).states).toMatchObject([{ name: "one" }]);
});

test("another game copied over a watched ROM starts from power-on, as a game of its own", async () => {
  const { folder, call, watchCalls } = setUp();
  save(join(folder, "game.nes"), rebuiltProbe(1));
  const { game } = await call("build", { op: "watch", path: "game.nes" });
  await call("frame", { op: "step", frames: 10 });
  save(join(folder, "game.nes"), readFileSync(DEMO_ROM));
  await expect.poll(() => watchCalls.length, SOON).toBe(1);
  expect(await call("host")).toMatchObject({ frame: 0, game: expect.not.stringMatching(game) });
});

test("a wrong checksum is mended on disk and in the machine", async () => {
  const { folder, call } = setUp();
  const good = probeRom("gb");
  const bad = good.with(0x14d, good[0x14d] ^ 1);
  writeFileSync(join(folder, "linked.dat"), bad);
  writeFileSync(join(folder, "Makefile"), "game.gb: linked.dat\n\tcp linked.dat game.gb\n");
  const { sha1, notes } = await call("build", { op: "run", path: "." });
  expect(notes.join()).toMatch(/checksum/);
  expect([sha1, sha1Hex(readFileSync(join(folder, "game.gb")))]).toEqual([sha1Hex(good), sha1Hex(good)]);
});

test("without --build nothing is run or written, and the error says how to turn it on", async () => {
  const { folder, call, status } = setUp({ mayBuild: false });
  writeFileSync(join(folder, "Makefile"), "all:\n\ttouch ran\n");
  for (const op of ["run", "reload", "watch", "scaffold"])
    await expect(call("build", { op, path: ".", platform: "nes" }), op).rejects.toThrow("romtab.js --build");
  await expect(call("platform", { op: "toolchains" })).rejects.toThrow("romtab.js --build");
  expect(() => readFileSync(join(folder, "ran"))).toThrow(/ENOENT/);
  expect((await status()).watching).toBe(false);
});

test("a watched ROM is followed through a half-written file, a removal and a rename, until it is stopped", async () => {
  const { folder, call, status, watchCalls } = setUp({ mayBuild: false });
  const path = join(folder, "game.nes");
  copyFileSync(probePath("nes"), path);
  await call("loadMedia", { path });
  await call("input", { op: "press", buttons: ["right"], frames: 30 });
  const ram = () => readHex(call, 0, 64);
  const [{ frame, sha1 }, played] = [await call("build", { op: "watch" }), await ram()];

  writeFileSync(path, rebuiltProbe(1).subarray(0, 5000));
  await expect.poll(() => watchCalls.at(-1)?.error, SOON).toMatch(/cut off/);
  expect(await status()).toMatchObject({ frame, sha1, watching: true });
  appendFileSync(path, rebuiltProbe(1).subarray(5000));
  await expect.poll(status, SOON).toMatchObject({ frame, sha1: sha1Hex(rebuiltProbe(1)) });
  rmSync(path);
  save(path, rebuiltProbe(2));
  await expect.poll(status, SOON).toMatchObject({ frame, sha1: sha1Hex(rebuiltProbe(2)), building: false });
  expect(await ram()).toBe(played);

  await call("build", { op: "unwatch" });
  save(path, rebuiltProbe(3));
  await setTimeout(400);
  expect(await status()).toMatchObject({ watching: false, sha1: sha1Hex(rebuiltProbe(2)) });
  await expect(call("build", { op: "unwatch" })).rejects.toThrow(/Nothing is being watched/);
});

test("a watch takes a short ROM where the one before it was short too", async () => {
  const { folder, call, status } = setUp({ mayBuild: false });
  const path = join(folder, "game.nes");
  writeFileSync(path, probeRom("nes").with(-101, 1).subarray(0, -100));
  const { sha1 } = await call("loadMedia", { path });
  await call("build", { op: "watch" });
  save(path, probeRom("nes").with(-101, 2).subarray(0, -100));
  await expect.poll(async () => (await status()).sha1, SOON).not.toBe(sha1);
});

test("a watch ends with its machine, and with its session", async () => {
  const { folder, call, status, watchCalls } = setUp();
  const path = join(folder, "game.nes");
  save(path, rebuiltProbe(1));
  await call("build", { op: "watch", path });
  await call("host", { op: "unload" });
  save(path, rebuiltProbe(2));
  await expect.poll(() => watchCalls.at(-1)?.value.watching, SOON).toBe(false);
  expect(tab.workspace.registry.handles.value).toEqual([]);

  const person = await tab.playing("person");
  tab.disk.clear();
  save(path, probeRom("nes"));
  expect(await call("build", { op: "watch", path })).toMatchObject({
    machine: (await person("host")).machine,
  });
  await tab.workspace.endSession("agent");
  expect((await status()).watching).toBe(false);
});

test("another game of the same file name gets none of this one's inputs, and a mistaken path is forgotten", async () => {
  const { folder, call, status } = setUp();
  const [mine, other] = [join(folder, "game.nes"), join(scratchFolder(), "game.nes")];
  save(mine, rebuiltProbe(1));
  save(other, rebuiltProbe(2));
  const { game } = await call("loadMedia", { path: mine });
  await call("frame", { op: "step", frames: 10 });
  const loaded = await call("build", { op: "watch", path: other });
  expect(loaded.frame).toBe(0);
  expect(loaded.game).not.toBe(game);

  writeFileSync(join(folder, "notes.txt"), "Not a ROM");
  await expect(call("build", { op: "watch", path: "notes.txt" })).rejects.toThrow();
  await expect(call("build", { op: "run", path: "none-such" })).rejects.toThrow(/no such file or folder/);
  await expect(call("build", { op: "run", path: mine })).rejects.toThrow(/use loadMedia/);
  expect(await status()).toMatchObject({ path: other, watching: true });
});
