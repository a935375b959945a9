/**
 * `format-1-tangled` was stored by commit 0783894. A person saved 9, applied a cheat, made a mark and a state, and then
 * opened a replay link, which took their place. Another game was added under the same name, and became a revision.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createStore, setMany } from "idb-keyval";
import { expect, test } from "vitest";
import { historyOf, savedAtPowerOn, savedValues } from "../library/support.ts";
import { useWorkspace } from "../support/workspace.ts";
import { folderOf, recordsOf } from "./open.ts";

const tab = useWorkspace();
const person = tab.session("person");

async function openLibrary() {
  await setMany(recordsOf("1-tangled"), createStore("romtab", "records"));
  await tab.reload();
  await tab.reload();
}

function restoreBackup() {
  tab.disk.set("backup.zip", new Uint8Array(readFileSync(join(folderOf("1-tangled"), "backup.zip"))));
  return person("library", { op: "restore", path: "backup.zip" });
}

test.each([
  ["library", openLibrary],
  ["backup", restoreBackup],
  ["library with its own backup", () => openLibrary().then(restoreBackup)],
])("all that format 1 had put out of reach in a %s can be reached", async (_, open) => {
  await open();
  const { game, runs, revisions } = await historyOf(person, "game");
  expect(runs).toMatchObject([
    { by: "you", frame: 45, replay: true },
    { by: "you", frame: 40, marks: 1 },
  ]);
  const apart = await person("library", { op: "split", rom: revisions[0].sha1 });
  expect([await savedValues(person, game), await savedAtPowerOn(tab, game)]).toEqual([[9], 9]);
  expect((await person("loadMedia", { rom: apart.id })).notes).toEqual([]);

  await person("loadMedia", { run: runs[1].id });
  expect((await person("timeline")).marks).toMatchObject([{ name: "boss", note: "Hard" }]);
  await person("loadMedia", { rom: game });
  expect((await person("cheats")).cheats).toMatchObject([{ name: "Kept", status: "off" }]);
  expect((await person("state", { op: "load", name: "slot 1" })).savedAtFrame).toBe(40);
});
