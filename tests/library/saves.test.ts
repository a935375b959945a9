import { expect, test } from "vitest";
import { step } from "../support/calls.ts";
import { eventually, personAt } from "../support/person.ts";
import { peek, useWorkspace } from "../support/workspace.ts";
import { hexOf, historyOf, recover, savedAtPowerOn, savedValues, saveInGame } from "./support.ts";

const tab = useWorkspace();
const saveFile = (value) => Buffer.alloc(8192, value).toString("base64");

/** Saves 3 by frame 22, with a state "early", and then 9. */
async function savedTwice(session) {
  const call = await tab.playing(session);
  await saveInGame(call, 3);
  await call("state", { op: "save", name: "early" });
  await step(call, 5);
  expect((await saveInGame(call, 9)).batterySave).toBeUndefined();
  return call;
}

test.each(["person", "agent"])("for the %s, going back does not change the save", async (session) => {
  const call = await savedTwice(session);
  for (const goBack of [
    () => call("state", { op: "load", name: "early" }),
    () => call("timeline", { op: "seek", frame: 24, branch: 0 }),
    () => call("host", { op: "reset", hard: true }),
    () => call("script", { code: "const s = save(); write(0x14, 5); step(2); restore(s); step(1)" }),
    () => call("script", { code: "write(0x14, 5); step(2); throw 1" }).catch(() => {}),
    () => call("frame", { op: "verify" }),
  ]) {
    await goBack();
    await step(call);
    expect([await peek(call, 0x6000), await savedValues(call)]).toEqual([3, [9, 3]]);
  }
  await tab.reload();
  await step(call);
  expect(await savedAtPowerOn(tab)).toBe(9);
});

test("a save that is made before going back in the same call is kept", async () => {
  const call = await tab.playing();
  await call("script", {
    code: "write(0x14, 5); step(2); const s = save(); write(0x14, 6); step(2); restore(s)",
  });
  expect(await savedValues(call)).toEqual([5]);
});

test("a save made from an older state says what it displaced, which one call brings back", async () => {
  const person = await savedTwice("person");
  await person("state", { op: "load", name: "early" });
  const { batterySave } = await saveInGame(person, 4);
  expect(batterySave).toMatchObject({ current: true, note: expect.stringMatching(/displaced/) });
  expect(personAt(tab).slot().saveNews.value).toMatchObject({ displaced: batterySave.displaced });
  expect((await saveInGame(person, 5)).batterySave).toBeUndefined();
  expect((await person("host", { op: "reset" })).currentSave).toBeUndefined();
  const { undo } = await recover(person, batterySave.displaced);
  for (const [tool, op] of [
    ["host", "reset"],
    ["state", "exportSram"],
  ])
    expect((await person(tool, { op })).currentSave).toBe(batterySave.displaced);
  expect(await savedAtPowerOn(tab)).toBe(9);
  await recover(person, undo);
  expect(await savedAtPowerOn(tab)).toBe(5);
});

test("an earlier fork's save is kept beside, and that is said once", async () => {
  const call = await tab.playing();
  await saveInGame(call, 3);
  await call("host", { op: "fork", name: "fork" });
  await saveInGame(call, 9);
  expect((await saveInGame(call, 4, { machine: "fork" })).batterySave).toMatchObject({ current: false });
  expect((await saveInGame(call, 5, { machine: "fork" })).batterySave).toBeUndefined();
  expect([await savedAtPowerOn(tab), await savedValues(call)]).toEqual([9, [5, 4, 9, 3]]);
});

test("an agent advances the person's save only from that save", async () => {
  const person = await savedTwice("person");
  const [early, late] = [tab.session("early"), await tab.playing("late")];
  await early("loadMedia", { rom: "probe" });
  await early("state", { op: "load", name: "early" });
  expect((await saveInGame(early, 4)).batterySave.note).toMatch(/did not play on from/);
  expect(await savedAtPowerOn(tab)).toBe(9);
  await saveInGame(late, 10);
  expect(await savedAtPowerOn(tab)).toBe(10);
  expect((await saveInGame(person, 11)).batterySave.displaced).toBeDefined();
  expect(await savedValues(person)).toEqual([11, 10, 4, 9, 3]);
});

test("a ticking cartridge clock on an idle machine is not a save", async () => {
  const [person, idle] = [await tab.playing("person", "gb"), await tab.playing("idle", "gb")];
  await saveInGame(person, 9, {}, 0xc014);
  await step(idle, 200);
  await step(person, 200);
  expect([await savedValues(person), await savedAtPowerOn(tab, "probe", 0xa000)]).toEqual([[9], 9]);
});

test("an imported save becomes current, offers the reset, and outlasts play that writes over it", async () => {
  const person = await savedTwice("person");
  const imported = await person("state", { op: "importSram", base64: saveFile(7) });
  expect([imported.notes.join(), imported.batterySave.current]).toEqual([
    expect.stringMatching(/Reset/),
    true,
  ]);
  await saveInGame(person, 8);
  expect(await savedValues(person)).toEqual([8, 7, 9, 3]);
  await person("memory", { op: "write", address: 0x14, hex: "63" });
  await person("state", { op: "importSram", base64: saveFile(7), reset: true });
  await step(person, 20);
  expect([await peek(person, 0x6000), await savedAtPowerOn(tab)]).toEqual([7, 7]);
});

test("a file that is not a save is refused, and the save stays", async () => {
  const call = await savedTwice("agent");
  await call("frame", { op: "screenshot", path: "shot.sav" });
  tab.disk.set("note.sav", Buffer.from("hi\n"));
  for (const path of ["shot.sav", "note.sav"]) {
    await expect(call("state", { op: "importSram", path })).rejects.toThrow(/not a battery save/);
    await expect(call("loadMedia", { rom: "probe", saveRam: path })).rejects.toThrow(/not a battery save/);
  }
  expect(await savedValues(call)).toEqual([9, 3]);
});

test("what a blankSave run saves is kept beside", async () => {
  const call = await savedTwice("agent");
  await call("loadMedia", { rom: "probe", blankSave: true });
  await step(call, 20);
  expect((await saveInGame(call, 1)).batterySave).toMatchObject({ current: false });
  expect([await savedAtPowerOn(tab), await savedValues(call)]).toEqual([9, [1, 9, 3]]);
});

test("a game that saves in every call keeps a thinned history, with its first and last", async () => {
  const call = await tab.playing();
  for (let value = 1; value <= 60; value++)
    await call("memory", { op: "write", address: 0x6000, hex: hexOf(value) });
  const values = await savedValues(call);
  expect([values.length, values[0], values[1], values.at(-1)]).toEqual([25, 60, 59, 1]);
});

test("a save that the game wrote over at once is flagged, and is thinned before a whole one", async () => {
  const call = await tab.playing();
  for (const value of [1, 2]) {
    await saveInGame(call, value);
    await step(call, 100);
  }
  for (let value = 10; value < 40; value++) await saveInGame(call, value);
  const flags = (await historyOf(call)).saves.map(({ mayBePartial }) => !!mayBePartial);
  expect([(await savedValues(call)).slice(-2), flags.slice(0, 2), flags.slice(-2)]).toEqual([
    [2, 1],
    [false, true],
    [false, false],
  ]);
});

test("what an agent's game saves in real time is told at its next call", async () => {
  const agent = await tab.playing();
  await saveInGame(await tab.playing("person"), 9);
  await agent("memory", { op: "write", address: 0x14, hex: "04" });
  await agent("host", { op: "resume" });
  await eventually(() => savedValues(agent)).toEqual([4, 9]);
  expect((await agent("host", { op: "pause" })).batterySave).toMatchObject({ current: false });
  expect((await agent("host")).batterySave).toBeUndefined();
});

test("a restore keeps both saves, and either can be made current", async () => {
  const person = await savedTwice("person");
  await person("library", { op: "backup", path: "all.zip" });
  await tab.wipe();
  await saveInGame(await tab.playing("person"), 1);
  const { otherSaves } = await person("library", { op: "restore", path: "all.zip" });
  await person("library", { op: "restore", path: "all.zip" });
  expect([await savedAtPowerOn(tab), await savedValues(person)]).toEqual([1, [1, 9, 3]]);
  await recover(person, otherSaves[0].id);
  expect(await savedAtPowerOn(tab)).toBe(9);
  expect((await historyOf(person)).saves.map(({ current }) => !!current)).toEqual([false, true, false]);
});
