import { expect, test } from "vitest";
import { demoRom } from "../support/demo.ts";
import { probeRom, rebuiltProbe } from "../support/roms.ts";
import { peek, useWorkspace } from "../support/workspace.ts";
import { historyOf, recover, savedAtPowerOn, saveInGame } from "./support.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const titles = async () => (await call("library")).games.map(({ title }) => title);
const stateNames = async () => (await call("state", { op: "list" })).states.map(({ name }) => name).sort();

async function load(path, bytes) {
  const loaded = await tab.load(call, path, bytes);
  await call("frame", { op: "step", frames: 20 });
  return loaded;
}

test("another game copied over a path is a game of its own, and a rebuild there finds the right one", async () => {
  const first = await load("game.nes", probeRom("nes"));
  await saveInGame(call, 9);
  await call("state", { op: "save", name: "boss" });
  const second = await load("game.nes", demoRom());
  expect(second.notes.join()).toMatch(/not a rebuild of "game".*"game \(2\)"/);
  expect([await titles(), await stateNames()]).toEqual([["game", "game (2)"], []]);
  await expect(call("loadMedia", { rom: "game.nes" })).rejects.toThrow(/names 2 games/);

  expect((await load("game.nes", rebuiltProbe())).game).toBe(first.game);
  expect([await peek(call, 0x6000), await stateNames()]).toEqual([9, ["boss"]]);
  expect((await load("game.nes", demoRom().with(-1, 7))).game).toBe(second.game);
});

test("a rebuild whose code has moved is a revision at its path, and another game elsewhere", async () => {
  const { game } = await load("/a/game.nes", demoRom());
  const moved = demoRom().copyWithin(16 + 0x205, 16 + 0x200, 16 + 0x3000);
  tab.disk.set("/a/game.nes", moved).set("/b/game.nes", demoRom().with(-1, 7));
  expect((await call("library", { op: "add", path: "/a/game.nes" })).id).toBe(game);
  expect(await call("library", { op: "add", path: "/b/game.nes" })).toMatchObject({ title: "game (b)" });
});

test("a hack that was exported is a revision when it comes back as a file, under its own name", async () => {
  const { game, sha1 } = await load("probe.nes", probeRom("nes"));
  await saveInGame(call, 9);
  await call("romPatch", { op: "write", offset: 0x9000, hex: "a1" });
  await call("romPatch", { op: "export", path: "hack.nes" });
  expect((await call("loadMedia", { path: "hack.nes" })).game).toBe(game);
  expect([await peek(call, 0x6000), (await call("romPatch", { op: "create" })).changed]).toEqual([9, 1]);
  expect((await call("loadMedia", { rom: game })).notes.join()).toContain(`${game}:${sha1.slice(0, 10)}`);
  expect((await call("loadMedia", { rom: "probe.nes" })).sha1).toBe(sha1);
  expect((await load("hack.nes", probeRom("gb"))).notes.join()).toMatch(/not a rebuild of "probe"/);
});

test("a state file of the game that used to be at a path is refused", async () => {
  await load("game.nes", probeRom("nes"));
  await call("state", { op: "export", path: "old.state" });
  await load("game.nes", demoRom());
  await expect(call("state", { op: "import", path: "old.state" })).rejects.toThrow(/Load that game first/);
});

test("split gives a revision its own saves, states and runs, and join puts them back, with the machine still loaded", async () => {
  const { game } = await load("probe.nes", probeRom("nes"));
  await saveInGame(call, 1);
  await call("state", { op: "save", name: "old" });
  const { sha1, run } = await load("probe.nes", rebuiltProbe());
  await saveInGame(call, 2);
  await call("state", { op: "save", name: "new" });
  const { undo } = await call("state", { op: "save", name: "new" });

  const apart = await call("library", { op: "split", rom: sha1, title: "Sequel" });
  expect(await call("host")).toMatchObject({ game: apart.id, title: "Sequel", frame: 22 });
  expect([await savedAtPowerOn(tab, game), await savedAtPowerOn(tab, "Sequel")]).toEqual([1, 2]);
  expect(await stateNames()).toEqual(["new"]);
  expect(await historyOf(call, "Sequel")).toMatchObject({ removed: [{ id: undo }], revisions: [{ sha1 }] });
  await expect(call("library", { op: "split", rom: "Sequel" })).rejects.toThrow(/one revision/);
  tab.disk.set("probe.nes", rebuiltProbe(2));
  expect((await call("library", { op: "add", path: "probe.nes" })).id).toBe(apart.id);

  const joined = await call("library", { op: "join", rom: "Sequel", into: game });
  expect(joined).toMatchObject({
    id: game,
    revisions: 3,
    notes: [expect.stringMatching(/another battery save/)],
  });
  await tab.reload();
  expect([await titles(), await stateNames()]).toEqual([["probe"], ["new", "old"]]);
  const { saves, runs } = await historyOf(call);
  expect(runs.map(({ id }) => id)).toContain(run);
  expect(await savedAtPowerOn(tab)).toBe(1);
  await recover(call, saves[0].id);
  await recover(call, undo);
  expect(await savedAtPowerOn(tab)).toBe(2);
});

test("a backup from before a split or a join is restored into the games as they are now", async () => {
  const { game } = await load("probe.nes", probeRom("nes"));
  const { sha1 } = await load("probe.nes", rebuiltProbe());
  await saveInGame(call, 2);
  await call("state", { op: "save", name: "new" });
  const restore = (path) => call("library", { op: "restore", path });
  await call("library", { op: "backup", path: "one.zip" });
  await call("library", { op: "split", rom: sha1, title: "Sequel" });
  await call("state", { op: "delete", name: "new" });
  await restore("one.zip");
  expect(await stateNames()).toEqual(["new"]);
  expect(await historyOf(call, game)).toMatchObject({ saves: [], runs: [{ frame: 20 }], revisions: [{}] });

  await call("library", { op: "backup", path: "two.zip" });
  await call("library", { op: "join", rom: "Sequel", into: game });
  await restore("two.zip");
  expect([await titles(), await stateNames()]).toEqual([["probe"], ["new"]]);
  expect(await historyOf(call)).toMatchObject({ saves: [{}], runs: [{}, {}] });
});

test("a game that is being played goes on through a rename, and only games of one platform join", async () => {
  const person = await tab.playing("person");
  await person("host", { op: "resume" });
  expect(await person("library", { op: "rename", rom: "probe", title: " My game " })).toMatchObject({
    was: "probe",
  });
  await expect
    .poll(() => person("host"), { timeout: 20_000 })
    .toMatchObject({ title: "My game", running: true });
  await load("probe.gb", probeRom("gb"));
  const join = (rom) => call("library", { op: "join", rom, into: "My game" });
  await expect(join("probe.gb")).rejects.toThrow(/cannot be one game/);
  await expect(join("probe.nes")).rejects.toThrow(/already/);
});
