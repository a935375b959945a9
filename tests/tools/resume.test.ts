import { expect, test } from "vitest";
import { personAt } from "../support/person.ts";
import { probeRom } from "../support/roms.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const agent = tab.session("agent");
const RESUME = { rom: "probe", resume: true };
const unload = (call) => call("host", { op: "unload" });

async function saveInGame(call, hex) {
  await call("memory", { op: "write", address: 0x14, hex });
  await call("frame", { op: "step" });
}

test("a game resumes where it stopped, and a second machine on it goes its own way", async () => {
  const person = await tab.playing("person");
  await saveInGame(person, "42");
  await unload(person);
  await tab.reload();
  expect((await person("loadMedia", RESUME)).frame).toBe(21);
  await person("loadMedia", { ...RESUME, machine: "other" });
  await saveInGame(person, "43");
  await tab.reload();
  expect([await peek(person, 0x15, { machine: "m2" }), await peek(person, 0x15)]).toEqual([0x42, 0x43]);
});

test("no agent moves the person's place, by resuming it or by running in real time", async () => {
  const person = await tab.playing("person");
  await unload(person);
  const { machine, frame } = await agent("loadMedia", RESUME);
  expect(frame).toBe(20);
  await agent("host", { op: "resume" });
  await personAt(tab, machine).watch(3);
  await agent("host", { op: "pause" });
  expect((await person("loadMedia", RESUME)).frame).toBe(20);
});

test("blankSave neither reads nor replaces the battery save, and an agent's such run is not resumed", async () => {
  await tab.playing();
  await saveInGame(agent, "42");
  await agent("loadMedia", { rom: "probe", blankSave: true });
  expect(await peek(agent, 0x6000)).not.toBe(0x42);
  await agent("frame", { op: "step", frames: 50 });
  await saveInGame(agent, "99");
  await agent("loadMedia", { rom: "probe" });
  expect(await peek(agent, 0x6000)).toBe(0x42);
  expect((await tab.session("person")("loadMedia", RESUME)).frame).toBe(21);
});

test("resume says when it cannot, and when the ROM has been rebuilt since", async () => {
  tab.disk.set("probe.nes", probeRom("nes"));
  await agent("library", { op: "add", path: "probe.nes" });
  await expect(agent("loadMedia", RESUME)).rejects.toThrow(/not been played/);
  await expect(agent("loadMedia", { ...RESUME, blankSave: true })).rejects.toThrow(/not "blankSave"/);
  await expect(agent("loadMedia", { path: "probe.nes", resume: true })).rejects.toThrow(/takes "rom"/);
  await tab.playing();
  tab.disk.set("probe.nes", probeRom("nes").with(0x100, 0x77));
  await agent("library", { op: "add", path: "probe.nes" });
  expect((await agent("loadMedia", RESUME)).notes.join()).toMatch(/earlier revision/);
});
