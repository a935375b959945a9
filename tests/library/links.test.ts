import { expect, test } from "vitest";
import { base64Of } from "../support/calls.ts";
import { useWorkspace } from "../support/workspace.ts";
import { historyOf, recover, savedAtPowerOn, savedValues, saveInGame } from "./support.ts";

const tab = useWorkspace();
const link = tab.session("guest via link", { role: "agent" });
const SYMBOLS = base64Of("al 00C001 .reset\n");
const SAVE = Buffer.alloc(8192, 7).toString("base64");

const MAKE = [
  ["state", { op: "save", name: "boss" }],
  ["timeline", { op: "mark", name: "bug" }],
  ["symbols", { op: "define", name: "lives", address: 0x17 }],
  ["symbols", { op: "load", base64: SYMBOLS }],
  ["cheats", { op: "apply", code: "0300:01", name: "One" }],
  ["romPatch", { op: "write", offset: 0x9000, hex: "a1" }],
  ["memory", { op: "snapshot", name: "early", address: 0, length: 4 }],
  ["breakpoint", { op: "add", on: "write", address: 0x10 }],
];
const DESTROY = [
  ["state", { op: "save", name: "boss" }],
  ["state", { op: "delete", name: "boss" }],
  ["timeline", { op: "mark", name: "bug" }],
  ["timeline", { op: "unmark", mark: "bug" }],
  ["symbols", { op: "define", name: "lives", address: 0x18 }],
  ["symbols", { op: "remove", name: "lives" }],
  ["symbols", { op: "load", base64: SYMBOLS }],
  ["symbols", { op: "remove", name: "Untitled" }],
  ["cheats", { op: "remove", all: true }],
  ["romPatch", { op: "write", offset: 0x9000, hex: "b1" }],
  ["romPatch", { op: "revert" }],
  ["memory", { op: "snapshot", name: "early", address: 0, length: 4 }],
  ["breakpoint", { op: "remove", id: 1 }],
  ["state", { op: "importSram", base64: SAVE }],
  ["host", { op: "unload", machine: "m1" }],
];

test("a link removes and replaces nothing that others made", async () => {
  const person = await tab.playing("person");
  await saveInGame(person, 9);
  for (const [tool, args] of MAKE) await person(tool, args);
  const [{ id }] = (await historyOf(link)).saves;
  const { undo } = await person("timeline", {
    op: "unmark",
    mark: (await person("timeline", { op: "mark" })).mark,
  });
  const before = await historyOf(person);
  for (const [tool, args] of [
    ...DESTROY,
    ...[id, undo].map((id) => ["library", { op: "recover", id }]),
    ["library", { op: "empty" }],
    ["library", { op: "split", rom: "probe" }],
    ["library", { op: "rename", rom: "probe", title: "Mine" }],
    ["library", { op: "join", rom: "probe", into: "probe" }],
  ])
    await expect(link(tool, args), `${tool} ${args.op}`).rejects.toMatchObject({ status: 403 });
  expect(await historyOf(person)).toEqual(before);

  await person("host", { op: "unload" });
  await link("loadMedia", { rom: "probe" });
  await expect(link("state", { op: "delete", name: "boss" })).rejects.toMatchObject({ status: 403 });
  expect((await link("state", { op: "save", name: "boss" })).undo).toBeUndefined();
  await person("loadMedia", { rom: "probe" });
  expect((await person("state", { op: "load", name: "boss" })).savedAtFrame).toBe(22);
});

test("a link does as it likes with what it made", async () => {
  await (await tab.playing("owner"))("host", { op: "unload" });
  await link("loadMedia", { rom: "probe", machine: "m1" });
  await link("frame", { op: "step", frames: 20 });
  for (const [tool, args] of [...MAKE, ...DESTROY]) await link(tool, args);
  const { removed } = await historyOf(link);
  expect(await recover(link, removed.find(({ kind }) => kind === "cheats").id)).toMatchObject({
    name: "One",
  });
  expect(await savedAtPowerOn(tab)).toBe(7);
});

test("what a link saves, on the person's machine or its own, is kept beside the person's save", async () => {
  const person = await tab.playing("person");
  await saveInGame(person, 9);
  expect((await saveInGame(link, 1)).batterySave.note).toMatch(/a link cannot replace/);
  await link("loadMedia", { rom: "probe" });
  await link("state", { op: "importSram", base64: SAVE });
  expect([await savedAtPowerOn(tab), await savedValues(person)]).toEqual([9, [7, 1, 9]]);
  // The person's game has gone on from their own save, so this displaces nothing.
  expect((await saveInGame(person, 10)).batterySave).toBeUndefined();
  expect(await savedAtPowerOn(tab)).toBe(10);
});
