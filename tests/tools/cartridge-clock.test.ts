import { unzipSync } from "fflate";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { Saver, SEEN, savingEasyFlash } from "../support/c64-media.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const agent = tab.session("agent");
const HOUR_MS = 3_600_000;
/** Where the Game Boy probe copies its clock's registers. */
const [HOURS, DAYS] = [0xc032, 0xc033];

beforeEach(() => vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2031, 4, 5, 12) }));
afterEach(() => vi.useRealTimers());

const wait = (hours) => vi.setSystemTime(Date.now() + hours * HOUR_MS);
const clockOf = async (call) => [await peek(call, DAYS), await peek(call, HOURS)];

async function play(call, more = {}) {
  await call("host", { op: "resume", ...more });
  await call("host", { op: "pause", ...more });
  await call("frame", { op: "step", frames: 3, ...more });
}

async function exportedRun(call, path = "a.romtab-run") {
  await call("timeline", { op: "export", path });
  const run = JSON.parse(Buffer.from(unzipSync(tab.disk.get(path))["run.json"]).toString());
  const events = run.branches.flatMap((branch) => branch.events);
  return { format: run.format, events, clocks: events.filter(({ kind }) => kind === "clock") };
}

/** A person who played, and came back two days and three hours later. */
async function returned() {
  const person = await tab.playing(PERSON_SESSION, "gb");
  await play(person);
  expect(await clockOf(person)).toEqual([0, 0]);
  wait(51.5);
  await tab.reload();
  await play(person);
  return person;
}

test("a person's clock has gone on when they resume, and every copy of the run replays that", async () => {
  const person = await returned();
  expect(await clockOf(person)).toEqual([2, 3]);
  await play(person);
  const { format, clocks } = await exportedRun(person);
  expect([format, clocks.length]).toEqual([3, 2]);
  const { link } = await person("timeline", { op: "link" });
  await person("regression", { op: "capture", path: "a.playtest.json", expect: [`u8[${DAYS}] == 2`] });
  await person("library", { op: "backup", path: "backup.zip" });

  wait(100);
  await tab.wipe();
  await agent("library", { op: "restore", path: "backup.zip" });
  await agent("loadMedia", { rom: "probe.gb", resume: true });
  expect(await clockOf(agent)).toEqual([2, 3]);
  for (const source of [{ path: "a.romtab-run" }, { link }]) {
    await agent("timeline", { op: "import", ...source });
    expect(await clockOf(agent)).toEqual([2, 3]);
  }
  expect(await agent("regression", { op: "check", path: "a.playtest.json" })).toMatchObject({ passed: true });
});

test("it catches up during play, as after the computer has slept, and an agent is told", async () => {
  const person = await tab.playing(PERSON_SESSION, "gb");
  await agent("host", { op: "status" });
  await person("host", { op: "resume" });
  wait(5.5);
  await expect.poll(() => peek(person, HOURS), { timeout: 20_000 }).toBe(5);
  await person("host", { op: "pause" });
  expect((await agent("host", { op: "status" })).meanwhile.events.map(({ kind }) => kind)).toEqual([
    "clock",
    "clock",
  ]);
});

slowTest(
  "no clock moves for an agent, on an agent's machine, in the past, in a replay or without a clock",
  async () => {
    const person = await returned();
    wait(24);
    await play(agent);
    await person("timeline", { op: "seek", frame: 21 });
    await play(person);
    expect((await exportedRun(person)).clocks.length).toBe(2);
    await person("timeline", { op: "import", path: "a.romtab-run" });
    await play(person);
    expect((await exportedRun(person)).clocks.length).toBe(2);

    const other = await tab.playing("other", "gbc");
    await play(person, { machine: (await other("host")).machine });
    expect(await exportedRun(other)).toMatchObject({ clocks: [] });
    for (const platform of ["nes", "gba", "snes"]) {
      await play(await tab.playing(PERSON_SESSION, platform));
      expect(await exportedRun(person)).toMatchObject({ format: 1, clocks: [] });
    }
  },
);

test("time away counts in full after the clock has run ahead", async () => {
  const person = await returned();
  wait(-10);
  await play(person);
  wait(4);
  await play(person);
  expect(await clockOf(person)).toEqual([2, 7]);
});

test("an imported save's clock owes nothing for the time before it came", async () => {
  const person = await returned();
  const save = new Uint8Array(0x8000 + 48).with(0x8000 + 12, 9);
  tab.disk.set("a.sav", save);
  wait(48);
  await person("state", { op: "importSram", path: "a.sav" });
  await play(person);
  expect(await clockOf(person)).toEqual([9, 0]);
});

test("a GBA's calendar is set to the person's own date", async () => {
  const rom = probeRom("gba");
  rom.set(Buffer.from("BPEE"), 0xac);
  tab.disk.set("clock.gba", rom);
  const person = tab.session(PERSON_SESSION);
  await person("loadMedia", { path: "clock.gba" });
  await play(person);
  wait(24);
  await play(person);
  const local = Date.now() - new Date().getTimezoneOffset() * 60_000;
  expect((await exportedRun(person)).clocks.map(({ clock }) => clock)).toEqual([local - 24 * HOUR_MS, local]);
});

slowTest("a hard reset keeps a C64's save, and one that an older run recorded still does not", async () => {
  tab.disk.set("game.crt", savingEasyFlash());
  const call = tab.session("agent");
  await call("loadMedia", { path: "game.crt", coreOptions: { vice_sid_engine: "FastSID" } });
  await call("frame", { op: "step", frames: 20 });
  await call("memory", { op: "write", address: Saver.SCORE, hex: "42" });
  await call("frame", { op: "step", frames: 2 });
  await call("host", { op: "reset", hard: true });
  await call("frame", { op: "step", frames: 20 });
  expect(await peek(call, SEEN)).toBe(0x42);
  const { format, events } = await exportedRun(call);
  expect([format, events.at(-1).keepsAll]).toEqual([3, true]);

  await call("regression", {
    op: "capture",
    path: "a.playtest.json",
    expect: [`u8[${SEEN}] == 0x42`],
    picture: false,
  });
  expect((await call("regression", { op: "check", path: "a.playtest.json" })).passed).toBe(true);
  const older = Buffer.from(tab.disk.get("a.playtest.json"))
    .toString()
    .replace(/,\s*"keepsAll": ?true/, "")
    .replace("== 0x42", "== 0xFF");
  tab.disk.set("a.playtest.json", new Uint8Array(Buffer.from(older)));
  expect((await call("regression", { op: "check", path: "a.playtest.json" })).passed).toBe(true);
});
