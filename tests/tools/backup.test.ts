import { unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { runs, states } from "../../worker/engine/storage/records.ts";
import { base64Of } from "../support/calls.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const person = tab.session("person");
const restore = (more = {}) => person("library", { op: "restore", path: "all.zip", ...more });
const resume = () => person("loadMedia", { rom: "probe", resume: true });
const stateNames = async () => (await person("state", { op: "list" })).states.map(({ name }) => name).sort();

/** Leaves `hex` in the battery save and in the state "boss". */
async function progress(hex) {
  await person("memory", { op: "write", address: 0x14, hex });
  await person("frame", { op: "step" });
  await person("state", { op: "save", name: "boss" });
}

async function backUp() {
  await tab.playing("person", "nes", 300);
  await progress("42");
  return person("library", { op: "backup", path: "all.zip" });
}

async function storedSave() {
  await person("loadMedia", { rom: "probe" });
  return peek(person, 0x6000);
}

test("a wiped library comes back whole: games, states, battery save and the place to resume", async () => {
  await tab.playing("agent", "gb");
  const gb = (await person("library")).games[0].id;
  await tab.playing("person", "nes", 300);
  await progress("42");
  const { game } = await person("host");
  const before = await person("library");
  expect((await person("library", { op: "backup", path: "all.zip" })).games).toBe(2);
  await tab.wipe();
  expect(await restore()).toEqual({ games: 2, notes: [] });
  expect(await person("library")).toEqual(before);
  expect((await person("loadMedia", { rom: gb, resume: true })).frame).toBe(20);
  expect((await person("loadMedia", { rom: game, resume: true })).frame).toBe(301);
  await person("loadMedia", { rom: game });
  expect([
    await peek(person, 0x6000),
    (await person("state", { op: "load", name: "boss" })).savedAtFrame,
  ]).toEqual([0x42, 301]);
  const [{ picture }] = await states.values();
  expect(picture.buffer.byteLength, "a record must not drag the whole backup along").toBe(picture.length);
});

test("a merge keeps both states of a name and the battery save that is here, however often it is done", async () => {
  await backUp();
  await tab.wipe();
  await person("loadMedia", { path: "probe.nes", machine: "elsewhere" });
  await person("frame", { op: "step", frames: 20 });
  await progress("77");
  expect((await restore()).notes.join()).toMatch(/another battery save.*"boss \(restored\)"/);
  await restore();
  expect(await stateNames()).toEqual(["boss", "boss (restored)"]);
  await person("state", { op: "load", name: "boss (restored)" });
  expect(await peek(person, 0x15)).toBe(0x42);
  await person("state", { op: "load", name: "boss" });
  expect(await storedSave()).toBe(0x77);
});

test("overwrite takes the backup's battery save and place, even in a run that has gone on here", async () => {
  await backUp();
  await progress("77");
  await person("host", { op: "unload" });
  await restore({ overwrite: true });
  await restore({ overwrite: true });
  expect(await runs.keys()).toHaveLength(2);
  expect((await resume()).frame).toBe(301);
  expect([await peek(person, 0x15), await storedSave()]).toEqual([0x42, 0x42]);
});

test("a backup that was unpacked and zipped again in a folder restores", async () => {
  await backUp();
  const files = Object.entries(unzipSync(tab.disk.get("all.zip")));
  const again = files.flatMap(([name, bytes]) => [
    [`My backup/${name}`, bytes],
    [`__MACOSX/My backup/${name.replace(/[^/]+$/, "._$&")}`, Uint8Array.of(0, 5)],
  ]);
  tab.disk.set("all.zip", zipSync(Object.fromEntries(again)));
  await tab.wipe();
  await restore();
  expect(await storedSave()).toBe(0x42);
});

test("a damaged backup is refused with its cause, and nothing of it is restored", async () => {
  await backUp();
  const whole = tab.disk.get("all.zip");
  const files = unzipSync(whole);
  const rom = Object.keys(files).find((name) => name.startsWith("roms/"));
  const flipped = (name) => zipSync({ ...files, [name]: files[name].with(99, ~files[name][99]) });
  await tab.wipe();
  for (const [bytes, message] of [
    [whole.slice(0, whole.length >> 1), /cut off/],
    [flipped("records.msgpack"), /checksum/],
    [flipped(rom), /ROM of "probe" is missing or changed/],
    [zipSync({ ...files, "backup.json": Buffer.from('{"format":99,"checksum":""}') }), /Update romtab/],
    [zipSync({ [rom]: files[rom] }), /not a romtab backup/],
    [new Uint8Array(), /not a romtab backup/],
  ]) {
    tab.disk.set("all.zip", bytes);
    await expect(restore()).rejects.toThrow(message);
  }
  expect([(await person("library")).games, await runs.keys()]).toEqual([[], []]);
});

test.each(["backup", "restore"])("an agent link cannot %s", async (op) => {
  await expect(tab.session("guest", { role: "agent" })("library", { op })).rejects.toMatchObject({
    status: 403,
  });
});

test("variables and loaded symbols come back from a backup", async () => {
  const call = await tab.playing();
  await call("symbols", { op: "define", name: "score", address: 0x300, type: "u8" });
  await call("symbols", { op: "load", base64: base64Of("al 00C001 .reset\n") });
  await call("library", { op: "backup", path: "names.zip" });
  await tab.wipe();
  await call("library", { op: "restore", path: "names.zip" });
  await call("loadMedia", { rom: "probe" });
  expect((await call("symbols")).symbols.map(({ name }) => name).sort()).toEqual(["reset", "score"]);
});
