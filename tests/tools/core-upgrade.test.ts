/** A library is stored on one version of a core, and opened on another. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createStore, setMany } from "idb-keyval";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "../../worker/base/limits.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { keyframes, plays, thumbnails } from "../../worker/engine/storage/records.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { nes } from "../../worker/platforms/nes/index.ts";
import { folderOf, recordsOf } from "../stored/open.ts";
import { demoRom } from "../support/demo.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { crashingAt, fastFrom, movedHeap, newPalette, newStateFormat, upgrade } from "../support/upgrade.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const OLD = nes.core.version;
const NEW = "99.0.0";
const [SCRATCH, SAVED] = [0x14, 0x6000];
const call = tab.session("person");
const step = (frames) => call("frame", { op: "step", frames });
const ram = async () => (await call("memory", { op: "read", region: "ram", length: 256 })).hex;
const upgradeNes = (change, version = NEW) => upgrade(tab, nes.core, version, change);
const checked = async () => (await call("host")).replayCheck;

async function saveInGame(value) {
  await call("memory", { op: "write", address: SCRATCH, hex: value });
  return step(3);
}

async function currentSave() {
  const other = tab.session("onlooker");
  await other("loadMedia", { rom: "probe.nes" });
  return peek(other, SAVED);
}

/** 500 frames of the probe, with a battery save at frame 23 and a mark at frame 400. */
async function playProbe() {
  await tab.playing("person");
  await saveInGame("11");
  await step(377);
  await call("timeline", { op: "mark", name: "late", note: "Keep me" });
  await step(100);
}

/** The demo's picture moves, which the probe's does not. */
async function playDemo() {
  await tab.load(call, "demo.nes", demoRom());
  await step(230);
  await call("input", { op: "press", buttons: ["start"], frames: 2 });
  await step(500 - (await call("host")).frame);
}

/** Runs of the first release have pictures alone. */
async function forgetRamHashes() {
  await tab.workspace.close();
  const stored = await thumbnails.entries();
  await Batch.of((batch) => {
    for (const [key, { ram, ...older }] of stored) thumbnails.put(batch, key, older);
  });
}

test("a core that emulates the same on another heap goes on with runs, states and saves", async () => {
  await playProbe();
  await call("state", { op: "save", name: "here" });
  const before = await ram();
  const other = await tab.playing("agent", "gb");
  await upgradeNes(movedHeap);

  const first = await step(1);
  expect(first).toMatchObject({
    frame: 501,
    replayCheck: { verdict: "matches", playedOn: OLD, matchesUntil: 500 },
  });
  expect((await saveInGame("22")).replayCheck).toBeUndefined();
  expect(await currentSave()).toBe(0x22);
  expect((await call("state", { op: "list" })).states).toMatchObject([{ otherCoreVersion: OLD }]);
  const { notes } = await call("state", { op: "load", name: "here" });
  expect(notes).toEqual([expect.stringContaining(`saved on FCEUmm ${OLD}`)]);
  expect(await ram()).toBe(before);
  await call("state", { op: "save", name: "here" });
  expect((await call("state", { op: "load", name: "here" })).notes).toEqual([]);
  expect((await call("host")).coreVersion).toBe(NEW);
  const untouched = await other("host");
  expect([untouched.frame, untouched.coreVersion, untouched.replayCheck]).toEqual([20, OLD, undefined]);
});

test("a core that emulates differently says where, and the run cannot touch the save or lose a mark", async () => {
  await playProbe();
  const before = await ram();
  const goBack = await upgradeNes(fastFrom(300));

  const { frame, replayCheck } = await call("loadMedia", { rom: "probe.nes", resume: true });
  expect(frame).toBe(240);
  expect(replayCheck).toMatchObject({ verdict: "differs", matchesUntil: 240, differsAt: 360 });
  expect(replayCheck.note).toMatch(/RAM differs at frame 360.*left at frame 500/);
  const sought = await call("timeline", { op: "seek", mark: "late" });
  expect(sought).toMatchObject({ frame: 400, note: "Keep me", replayCheck });
  expect((await saveInGame("66")).batterySave).toMatchObject({ current: false });
  expect(await currentSave()).toBe(0x11);
  await tab.reload();
  expect(await checked()).toEqual(replayCheck);

  const { run } = (await call("host", { op: "list" })).machines.find(({ bound }) => bound);
  await call("loadMedia", { rom: "probe.nes" });
  await step(20);
  expect(await peek(call, SAVED)).toBe(0x11);
  await saveInGame("22");
  expect(await currentSave()).toBe(0x22);

  await goBack();
  expect((await call("loadMedia", { run })).replayCheck.playedOn).toBe(`${OLD} and ${NEW}`);
  await call("timeline", { op: "seek", branch: 0 });
  expect(await ram()).toBe(before);
});

test("no snapshot crosses to another version, even one that boots to the same heap", async () => {
  await tab.playing("person");
  await step(300);
  await tab.workspace.close();
  const { run } = (await call("host", { op: "list" })).machines[0];
  await upgradeNes(fastFrom(10));
  const stale = await keyframes.entries(run);
  expect(stale).not.toEqual([]);
  await call("timeline", { op: "seek", frame: 300 });
  const replayed = await ram();
  // A backup brings old keyframes back.
  await Batch.of((batch) => {
    keyframes.delete(batch, run);
    for (const [key, value] of stale) keyframes.put(batch, key, value);
  });
  await tab.reload();
  expect(await ram()).toBe(replayed);
});

slowTest("a run that was only looked at on a bad version has its place again on the good one", async () => {
  await playProbe();
  const before = await ram();
  const goBack = await upgradeNes(fastFrom(300));
  expect((await call("timeline", { op: "seek", frame: 480 })).replayCheck.verdict).toBe("differs");
  await upgradeNes(undefined, "99.0.1");
  await goBack();
  const status = await call("host");
  expect([status.frame, status.replayCheck, await ram()]).toEqual([500, undefined, before]);
});

test("a core that refuses old states says so, and leaves a machine that works", async () => {
  await playProbe();
  await call("state", { op: "save", name: "old" });
  await call("state", { op: "load", name: "old" });
  await step(50);
  const { base64 } = await call("timeline", { op: "export" });
  await upgradeNes(newStateFormat);

  const { frame, replayCheck } = await call("host");
  expect(frame).toBe(480);
  expect(replayCheck).toMatchObject({ verdict: "differs", differsAt: 500 });
  expect(replayCheck.note).toMatch(/refuses a state/);
  const refusal = new RegExp(`FCEUmm ${NEW} refused the state, which was saved on ${OLD}`);
  await expect(call("timeline", { op: "seek", frame: 520 })).rejects.toThrow(refusal);
  await expect(call("state", { op: "load", name: "old" })).rejects.toThrow(refusal);
  expect((await step(1)).frame).toBe(481);
  expect((await call("state", { op: "list" })).states).toHaveLength(1);
  await call("state", { op: "save", name: "new" });
  await call("state", { op: "load", name: "new" });
  const imported = await call("timeline", { op: "import", base64 });
  expect(imported).toMatchObject({ frame: 480, replayCheck: { differsAt: 500 }, marks: [{ name: "late" }] });
  expect(await currentSave()).toBe(0x11);
});

slowTest("a core that crashes in the replay leaves a machine that works", async () => {
  await playProbe();
  await upgradeNes(crashingAt(300));
  const { frame, replayCheck } = await step(1);
  expect(frame).toBe(241);
  expect(replayCheck.note).toMatch(/the core crashes \(unreachable\) at frame 30\d/);
});

test.each([
  ["matches", movedHeap, { matchesUntil: 500 }],
  ["differs", fastFrom(300), { matchesUntil: 240, differsAt: 360 }],
])("a run with pictures alone shows that it %s", async (verdict, change, frames) => {
  await playDemo();
  await forgetRamHashes();
  await upgradeNes(change);
  expect(await checked()).toMatchObject({ verdict, ...frames });
});

slowTest("a difference on another branch is found, and leaves the machine where it was", async () => {
  await playProbe();
  await call("timeline", { op: "seek", frame: 100 });
  await step(150);
  await upgradeNes(fastFrom(300));
  const replayCheck = { verdict: "differs", branch: 0, matchesUntil: 240, differsAt: 360 };
  expect(await call("timeline")).toMatchObject({ frame: 250, branch: 1, replayCheck });
});

test("a mark whose picture differs is a doubt and no proof", async () => {
  await playDemo();
  await call("timeline", { op: "mark", name: "end" });
  await forgetRamHashes();
  await upgradeNes(fastFrom(485));
  const { verdict, note } = await checked();
  expect([verdict, note]).toEqual(["unknown", expect.stringMatching(/mark at frame 500 differs/)]);
});

test("a battery save shows a difference that no picture does", async () => {
  const rom = Buffer.from(probeRom("nes"));
  // It now saves its frame counter.
  rom[rom.indexOf("a5148515", 0, "hex") + 1] = 0x10;
  await call("loadMedia", { base64: rom.toString("base64") });
  await step(130);
  await forgetRamHashes();
  await upgradeNes(fastFrom(60));
  expect((await checked()).note).toMatch(/battery save differs at frame 130/);
});

slowTest("a core that only draws differently keeps the person's place", async () => {
  await playDemo();
  await upgradeNes(newPalette);
  const { frame, replayCheck } = await call("host");
  expect([frame, replayCheck.verdict]).toEqual([500, "matches"]);
  expect(replayCheck.note).toMatch(/draws frame 120 differently/);
});

slowTest("a check that runs out of time says so, and can be finished", async () => {
  await playProbe();
  await step(1500);
  const { replayCheckMs } = limits;
  onTestFinished(() => Object.assign(limits, { replayCheckMs }));
  Object.assign(limits, { replayCheckMs: 0 });
  await upgradeNes(movedHeap);

  const { frame, replayCheck } = await call("host");
  expect(replayCheck).toMatchObject({ verdict: "unknown", unfinished: true, matchesUntil: frame });
  const verified = await call("timeline", { op: "verify" });
  expect(verified).toMatchObject({ frame: 2000, replayCheck: { verdict: "matches", matchesUntil: 2000 } });
});

test("where nothing can be compared, only a save that goes on from the current one replaces it", async () => {
  await tab.playing("person");
  const other = await tab.playing("agent");
  await other("state", { op: "importSram", base64: Buffer.alloc(8192, 0x11).toString("base64") });
  await tab.workspace.close();
  await Batch.of((batch) => plays.delete(batch));
  await upgradeNes(movedHeap);

  expect((await checked()).note).toMatch(/cannot tell/);
  expect((await saveInGame("66")).batterySave).toMatchObject({ current: false });
  expect(await currentSave()).toBe(0x11);
});

slowTest("files and links from a newer core are checked on an older one", async () => {
  const goBack = await upgradeNes(fastFrom(300));
  await playProbe();
  const [{ base64 }, { link }, state] = [
    await call("timeline", { op: "export" }),
    await call("timeline", { op: "link" }),
    await call("state", { op: "export" }),
  ];
  await call("timeline", { op: "seek", frame: 250 });
  const early = await call("timeline", { op: "link" });
  await goBack();

  const differs = { verdict: "differs", playedOn: NEW, matchesUntil: 240, differsAt: 360 };
  for (const source of [{ base64 }, { link }])
    expect(await call("timeline", { op: "import", ...source })).toMatchObject({
      frame: 500,
      replayCheck: differs,
    });
  const again = await call("timeline", { op: "export" });
  expect((await call("timeline", { op: "import", base64: again.base64 })).replayCheck).toMatchObject(differs);
  const { replayCheck } = await call("timeline", { op: "import", link: early.link });
  expect(replayCheck).toMatchObject({ verdict: "matches", matchesUntil: 250 });
  expect((await call("state", { op: "import", base64: state.base64 })).imported).toBe(true);
});

test("the library and the files that a release stored open on a new core", async () => {
  const file = (name) => readFileSync(join(folderOf(2), name));
  await tab.workspace.close();
  await setMany(recordsOf(2), createStore("romtab", "records"));
  await tab.reload();
  const onNes = (tool, args) => tab.session("agent")(tool, { ...args, machine: "nes" });
  const before = await onNes("timeline");
  await upgradeNes(movedHeap);

  const { replayCheck, ...after } = await onNes("timeline");
  expect(after).toEqual(before);
  expect(replayCheck.verdict).toBe("matches");
  const verdictOf = async (source) =>
    (await call("timeline", { op: "import", ...source })).replayCheck.verdict;
  expect(await verdictOf({ base64: file("plain.romtab-run").toString("base64") })).toBe("matches");
  expect(await verdictOf({ link: String(file("link.txt")) })).toBe("matches");
  // A link of format 1 has nothing to compare a replay with.
  expect(await verdictOf({ link: readFileSync(join(folderOf(1), "link.txt"), "utf8") })).toBe("unknown");
});

slowTest("a backup keeps what is known of a run, and a regression file notes an older state", async () => {
  await playProbe();
  await call("state", { op: "save", name: "here" });
  await call("state", { op: "load", name: "here" });
  await step(2);
  await call("regression", { op: "capture", path: "a.playtest.zip" });
  await upgradeNes(movedHeap);
  await step(1);
  await call("library", { op: "backup", path: "backup.zip" });
  await tab.wipe();
  await call("library", { op: "restore", path: "backup.zip" });
  await call("loadMedia", { rom: "probe.nes", resume: true });
  expect(await checked()).toMatchObject({ verdict: "matches", playedOn: OLD, matchesUntil: 502 });
  const { passed, notes } = await call("regression", { op: "check", path: "a.playtest.zip" });
  expect([passed, notes]).toEqual([true, [expect.stringContaining(`saved on FCEUmm ${OLD}`)]]);
});

slowTest.each(platforms)(
  "a run with a loaded state on $id matches on a new version",
  async ({ id, core }) => {
    await tab.playing("person", id, 250);
    await call("state", { op: "save", name: "a" });
    await step(5);
    await call("state", { op: "load", name: "a" });
    await step(130);
    await upgrade(tab, core, NEW);
    expect(await call("host")).toMatchObject({ frame: 385, replayCheck: { verdict: "matches" } });
  },
);
