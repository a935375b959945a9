import { createStore, keys } from "idb-keyval";
import { afterEach, expect, test, vi } from "vitest";
import { base64Of, step } from "../support/calls.ts";
import { peek, useWorkspace } from "../support/workspace.ts";
import { historyOf, recover, savedAtPowerOn, savedValues, saveInGame } from "./support.ts";

const tab = useWorkspace();
const DAY_MS = 24 * 60 * 60_000;
const stateFrame = async (call, more = {}) =>
  (await call("state", { op: "load", name: "boss", ...more })).savedAtFrame;

afterEach(() => vi.useRealTimers());

function trimAfter(days, budget = Number.POSITIVE_INFINITY) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * DAY_MS });
  return tab.workspace.trim(budget);
}

test("a state that is saved over or deleted comes back, and so does the one that it then replaces", async () => {
  const call = await tab.playing();
  expect((await call("state", { op: "save", name: "boss" })).undo).toBeUndefined();
  await step(call, 5);
  const { undo } = await call("state", { op: "save", name: "boss" });
  expect((await historyOf(call)).removed).toMatchObject([
    { id: undo, kind: "state", name: "boss", by: "you" },
  ]);
  const swapped = await recover(call, undo);
  expect(await stateFrame(call)).toBe(20);
  await expect(recover(call, undo)).rejects.toThrow(/may be back already/);
  await recover(call, swapped.undo);
  await recover(call, (await call("state", { op: "delete", name: "boss" })).undo);
  expect(await stateFrame(call)).toBe(25);
});

test("an agent's state does not replace the one of that name that the person left, and both can be loaded", async () => {
  const person = await tab.playing("person");
  await person("state", { op: "save", name: "boss" });
  await person("host", { op: "unload" });
  const agent = await tab.playing("agent", "nes", 30);
  await agent("state", { op: "save", name: "boss" });
  await person("loadMedia", { rom: "probe" });
  expect((await agent("state", { op: "list" })).states).toMatchObject([
    { savedBy: "m2", alsoSavedBy: ["m1"] },
  ]);
  expect([
    await stateFrame(person),
    await stateFrame(agent),
    await stateFrame(agent, { savedBy: "m1" }),
  ]).toEqual([20, 30, 20]);
});

test("undoing a save over the state of an unloaded machine puts that state back in use", async () => {
  const call = await tab.playing("person");
  await call("state", { op: "save", name: "boss" });
  await call("host", { op: "unload" });
  await tab.playing("person", "nes", 30);
  const swapped = await recover(call, (await call("state", { op: "save", name: "boss" })).undo);
  expect(await stateFrame(call)).toBe(20);
  await recover(call, swapped.undo);
  expect(await stateFrame(call)).toBe(30);
});

test("marks, names, symbol files and a playtest's remark come back on a machine that is loaded", async () => {
  const call = await tab.playing();
  await call("timeline", { op: "mark", name: "bug", note: "First" });
  await call("symbols", { op: "define", name: "lives", address: 0x17, type: "u8" });
  await call("symbols", { op: "load", base64: base64Of("al 00C001 .reset\n") });
  await call("playtest", { op: "open", prompt: "Try" });
  await call("playtest", { op: "stop", note: "Too hard" });
  const look = async () => [
    (await call("timeline")).marks,
    (await call("symbols")).symbols,
    (await call("playtest", { op: "status" })).remark,
  ];
  const before = await look();
  for (const [tool, args] of [
    ["timeline", { op: "unmark", mark: "bug" }],
    ["timeline", { op: "mark", name: "bug", note: "Second" }],
    ["symbols", { op: "remove", name: "lives" }],
    ["symbols", { op: "define", name: "lives", address: 0x18 }],
    ["symbols", { op: "remove", name: "Untitled" }],
    ["playtest", { op: "open", prompt: "Again" }],
  ]) {
    const { undo } = await call(tool, args);
    expect(await look()).not.toEqual(before);
    await recover(call, undo);
    expect(await look()).toEqual(before);
  }
});

test("reverted and overwritten ROM edits come back live, beside later edits", async () => {
  const call = await tab.playing();
  const write = (offset, hex) => call("romPatch", { op: "write", offset, hex });
  const live = async () =>
    (await call("memory", { op: "read", region: "rom", offset: 0x9000, length: 3 })).hex;
  const original = await live();
  expect((await write(0x9000, "a1a2")).undo).toBeUndefined();
  const reverted = await call("romPatch", { op: "revert" });
  expect(await live()).toBe(original);
  await write(0x9002, "a3");
  expect(await recover(call, reverted.undo)).toMatchObject({ recovered: "romEdits", live: true });
  expect(await live()).toBe("a1a2a3");
  await recover(call, (await write(0x9001, "ffff")).undo);
  expect(await live()).toBe("a1a2a3");
});

test("an edit that was written over comes back after a boot, and the run before keeps its edits and marks", async () => {
  const call = await tab.playing();
  const { run } = (await call("host", { op: "list" })).machines[0];
  const edited = async () => (await call("romPatch", { op: "read", offset: 0x9000, length: 3 })).hex;
  await call("romPatch", { op: "write", offset: 0x9000, hex: "112233" });
  const { undo } = await call("romPatch", { op: "write", offset: 0x9000, hex: "aabb" });
  await call("timeline", { op: "mark" });
  expect((await call("romPatch", { op: "boot" })).notes.join()).toContain(run);
  expect(await recover(call, undo)).toMatchObject({ live: true, undo: expect.any(String) });
  expect(await edited()).toBe("112233");
  await call("loadMedia", { run });
  expect(await edited()).toBe("aabb33");
});

test("a save replaces only the state that its name meant", async () => {
  const [ann, bob] = [await tab.playing("ann"), await tab.playing("bob", "nes", 30)];
  for (const call of [ann, bob]) await call("state", { op: "save", name: "boss" });
  await bob("host", { op: "unload" });
  await ann("state", { op: "save", name: "boss" });
  await bob("loadMedia", { rom: "probe" });
  expect([await stateFrame(bob), (await historyOf(bob)).removed]).toMatchObject([30, [{ frame: 20 }]]);
});

test("the cheat list belongs to the game, and only switching is an event", async () => {
  const call = await tab.playing();
  const listed = async () => (await call("cheats")).cheats.map(({ name, status }) => `${name} ${status}`);
  await call("cheats", { op: "apply", code: "0300:01", name: "One", enabled: false });
  expect((await call("timeline")).index).toBe(0);
  await call("cheats", { op: "apply", code: "0301:02", name: "Two" });
  expect(await listed()).toEqual(["Two on", "One off"]);
  await call("loadMedia", { rom: "probe" });
  expect(await listed()).toEqual(["One off", "Two off"]);
  await call("cheats", { op: "apply", name: "Two" });
  await step(call, 20);
  expect(await peek(call, 0x301)).toBe(2);
  const { undo } = await call("cheats", { op: "remove", all: true });
  expect(await listed()).toEqual([]);
  await recover(call, undo);
  expect(await listed()).toEqual(["One off", "Two off"]);
});

async function removedGame() {
  const call = await tab.playing();
  await saveInGame(call, 9);
  await call("state", { op: "save", name: "boss" });
  await call("library", { op: "backup", path: "all.zip" });
  await call("host", { op: "unload" });
  return { call, ...(await call("library", { op: "remove", rom: "probe" })) };
}

test("a removed game comes back whole on its 29th day, beside the same ROM added afresh", async () => {
  const { call, removed, undo } = await removedGame();
  for (const rom of [undefined, "probe", removed])
    expect((await call("library", { op: "history", rom })).removed).toMatchObject([
      { id: undo, kind: "game" },
    ]);
  const fresh = await call("loadMedia", { path: "probe.nes" });
  expect([await savedValues(call, fresh.game), fresh.notes.join()]).toEqual([
    [],
    expect.stringContaining(undo),
  ]);
  await trimAfter(29, 0);
  expect((await recover(call, undo)).notes.join()).toMatch(/same ROM/);
  expect((await call("loadMedia", { rom: removed, resume: true })).frame).toBe(22);
  expect([await stateFrame(call), await savedAtPowerOn(tab, removed)]).toEqual([22, 9]);
});

test("restoring a backup of a removed game takes it out of the bin, and a backup leaves the bin out", async () => {
  const { call } = await removedGame();
  await call("library", { op: "backup", path: "none.zip" });
  await call("library", { op: "restore", path: "all.zip" });
  expect(await historyOf(call)).toMatchObject({
    removed: [],
    runs: [{ frame: 22 }],
    saves: [{ current: true }],
  });
  await tab.wipe();
  await call("library", { op: "restore", path: "none.zip" });
  await call("loadMedia", { path: "probe.nes" });
  expect(await historyOf(call)).toMatchObject({ saves: [], runs: [{ frame: 0 }] });
});

test.each([
  ["30 days", () => trimAfter(30)],
  ["emptying", (call) => call("library", { op: "empty" })],
])("after %s nothing is left of a removed game", async (_, erase) => {
  await erase((await removedGame()).call);
  const kinds = new Set((await keys(createStore("romtab", "records"))).map(([kind]) => kind));
  expect([...kinds].filter((kind) => !["receipt", "setting", "probedCore"].includes(kind))).toEqual([]);
});

test("age takes only the saves that their own run went on from", async () => {
  const person = await tab.playing("person");
  await person("state", { op: "save", name: "boss" });
  for (const value of [1, 2]) await saveInGame(person, value);
  await stateFrame(person);
  for (const value of [3, 4]) await saveInGame(person, value);
  await trimAfter(29);
  expect(await savedValues(person)).toEqual([4, 3, 2, 1]);
  await trimAfter(2);
  expect(await savedValues(person)).toEqual([4, 2]);
});

test("short of space, only the states that an agent saved over its own leave the bin early", async () => {
  for (const session of ["agent", "person"]) {
    const call = await tab.playing(session);
    for (const _ of [1, 2]) await call("state", { op: "save", name: session });
  }
  await trimAfter(0, 0);
  expect((await historyOf(tab.session("agent"))).removed).toMatchObject([{ name: "person" }]);
});
