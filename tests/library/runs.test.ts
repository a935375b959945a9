import { expect, test } from "vitest";
import { runs } from "../../worker/engine/storage/records.ts";
import { personAt } from "../support/person.ts";
import { peek, useWorkspace } from "../support/workspace.ts";
import { historyOf, recover, savedAtPowerOn, savedValues, saveInGame } from "./support.ts";

const tab = useWorkspace();
const resumedAt = async () => {
  const call = tab.session("resuming");
  const { frame } = await call("loadMedia", { rom: "probe", resume: true });
  await call("host", { op: "unload" });
  return frame;
};

test.each(["link", "file", "history"])(
  "someone else's run, from a %s, takes neither the person's machine, place nor save",
  async (source) => {
    const stranger = await tab.playing("stranger", "nes", 100);
    const { link } = await stranger("timeline", { op: "link" });
    await stranger("timeline", { op: "export", path: "bug.run" });
    const [{ id: run }] = (await historyOf(stranger)).runs;
    const person = await tab.playing("person");
    await saveInGame(person, 9);
    const open = () =>
      source === "history"
        ? person("loadMedia", { rom: "probe", run })
        : person("timeline", { op: "import", ...(source === "link" ? { link } : { path: "bug.run" }) });

    expect(await open()).toMatchObject({ machine: "m3", frame: 100 });
    expect((await saveInGame(person, 4)).batterySave.note).toMatch(/replay/);
    await person("host", { op: "pause" });
    expect(await open()).toMatchObject({ machine: "m3", frame: 100 });
    expect([(await person("host", { machine: "m2" })).frame, await resumedAt()]).toEqual([22, 22]);
    expect([await savedAtPowerOn(tab), await savedValues(person)]).toEqual([9, [4, 9]]);
  },
);

test("a state saved in a replay does not take the place of the person's own", async () => {
  const { link } = await (await tab.playing("stranger", "nes", 100))("timeline", { op: "link" });
  const person = await tab.playing("person");
  const saveAndUnload = async () => {
    await person("state", { op: "save", name: "slot 1" });
    await person("host", { op: "unload" });
  };
  await saveAndUnload();
  await person("timeline", { op: "import", link });
  await saveAndUnload();
  await person("loadMedia", { rom: "probe" });
  expect((await person("state", { op: "load", name: "slot 1" })).savedAtFrame).toBe(20);
});

test("a place that a power-on left is listed with its marks, and opens where it was left", async () => {
  const person = await tab.playing("person", "nes", 50);
  await person("timeline", { op: "mark", name: "boss" });
  await person("loadMedia", { rom: "probe" });
  await person("loadMedia", { rom: "probe" });
  await person("frame", { op: "step", frames: 5 });
  const listed = (await historyOf(person)).runs;
  expect(listed).toMatchObject([
    { frame: 5, by: "you", resumes: true, machine: "m1" },
    { frame: 50, marks: 1 },
  ]);
  const { id } = listed[1];
  expect(await person("loadMedia", { rom: "probe", run: id })).toMatchObject({ frame: 50, run: id });
  await person("frame", { op: "step" });
  expect([(await person("timeline")).marks[0].name, await resumedAt()]).toEqual(["boss", 51]);
  await expect(person("loadMedia", { rom: "probe", run: "gone" })).rejects.toThrow(/Unknown run.*history/);
  await expect(person("loadMedia", { run: id, blankSave: true })).rejects.toThrow(/not "blankSave"/);
  await expect(recover(person, id)).rejects.toThrow(/Open it with loadMedia/);
});

test("an agent that opens the person's run plays on a copy", async () => {
  const person = await tab.playing("person");
  await person("host", { op: "unload" });
  const agent = tab.session("agent");
  const [{ id, by }] = (await historyOf(agent)).runs;
  const { run } = await agent("loadMedia", { run: id });
  await agent("frame", { op: "step", frames: 7 });
  expect(by).toBe("the person");
  expect((await historyOf(agent)).runs).toMatchObject([
    { id: run, frame: 27 },
    { id, frame: 20, resumes: true },
  ]);
});

test("trimming never deletes what a person played, on an agent's machine either, and names what would have to go", async () => {
  const agent = await tab.playing();
  await personAt(tab).step(["a"], 3);
  await tab.playing("person");
  await tab.playing("agent");
  for (const session of ["person", "agent"]) await tab.playing(session);
  const ids = async () => (await runs.values()).sort((a, b) => a.startedAt - b.startedAt).map(({ id }) => id);
  const [takenOver, played, , ...loaded] = await ids();
  const overflow = await tab.workspace.trim(0);
  expect(overflow.runs.map(({ id }) => id)).toEqual([takenOver, played]);
  expect(await ids()).toEqual([takenOver, played, ...loaded]);

  const { undo } = await agent("library", { op: "remove", run: played });
  expect((await tab.workspace.trim(0)).runs).toHaveLength(1);
  await recover(agent, undo);
  await agent("loadMedia", { run: played });
  expect(await peek(agent, 0x12)).toBe(0x34);
  await expect(agent("library", { op: "remove", run: loaded[0] })).rejects.toThrow(/is loaded on m2/);
});

test("a restore brings in a run that has gone on since, and a mark that was erased since", async () => {
  const person = await tab.playing("person");
  await person("timeline", { op: "mark", name: "boss" });
  await person("library", { op: "backup", path: "all.zip" });
  await person("timeline", { op: "unmark", mark: "boss" });
  await person("library", { op: "empty" });
  const restore = () => person("library", { op: "restore", path: "all.zip" });
  await restore();
  expect((await person("timeline")).marks).toMatchObject([{ name: "boss" }]);
  await person("frame", { op: "step", frames: 9 });
  await restore();
  await restore();
  expect((await historyOf(person)).runs).toMatchObject([{ frame: 29, resumes: true }, { frame: 20 }]);
});

test("a long history is paged within a result's size", async () => {
  const call = await tab.playing();
  for (let count = 0; count < 70; count++) await call("timeline", { op: "mark", name: "again" });
  const first = await call("library", { op: "history", rom: "probe" });
  const rest = await call("library", { op: "history", rom: "probe", skip: first.next, limit: 100 });
  expect(JSON.stringify(first).length).toBeLessThan(8000);
  expect(new Set([...first.removed, ...rest.removed].map(({ id }) => id)).size).toBe(69);
});
