import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { writes as nes } from "../probes/nes/hardware.ts";
import { step } from "../support/calls.ts";
import { writesIn } from "../support/hardware.ts";
import { colourAt } from "../support/probe.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");

async function write(text) {
  let result;
  for (const args of writesIn(text)) result = await call("memory", { op: "write", ...args });
  return result;
}
const screen = async () => decodePng((await call("frame", { op: "screenshot", scale: 1 })).images[0].bytes);
const box = async () => colourAt(await screen(), 68, 68);
const backdrop = async () => colourAt(await screen(), 20, 60);

async function exported() {
  await call("timeline", { op: "export", path: "run" });
  return JSON.parse(strFromU8(unzipSync(tab.disk.get("run"))["run.json"]));
}

async function imported(run) {
  tab.disk.set("other", zipSync({ "run.json": strToU8(JSON.stringify(run)) }));
  await call("timeline", { op: "import", path: "other" });
}

test("a result says what a write did not do, and when a read is not the game's", async () => {
  await tab.playing();
  expect(await write("0014=05")).toEqual({
    machine: expect.anything(),
    frame: 20,
    address: "0x0014",
    length: 1,
  });
  expect(await write("palette@1=d2")).toMatchObject({ readsBack: "12" });
  expect(await write("2002=01")).toMatchObject({ readsBack: expect.not.stringMatching("01") });
  await expect(write("4018=01")).rejects.toThrow(/cannot be reached/);
  await expect(write("C000=01")).rejects.toThrow(/use romPatch.*"region": "bus" and "offset": "0xC000"/);
  expect((await write("bus@C000=01")).notes).toEqual([expect.stringContaining("The ROM is unchanged")]);
  expect(await peek(call, 0x8000)).toBe(0xb1);

  const writeOnly = [expect.stringContaining("write-only")];
  expect((await call("memory", { op: "read", address: 0x4000, length: 1 })).notes).toEqual(writeOnly);
  expect((await call("memory", { op: "evaluate", expressions: ["u8[0x2000]"] })).notes).toEqual(writeOnly);
  expect(await call("memory", { op: "read", address: 0x2002, length: 1 })).not.toHaveProperty("notes");
  expect(await call("memory", { op: "evaluate", expressions: ["u8[0x14]"] })).not.toHaveProperty("notes");
});

test("a write that acts replays from a light keyframe, after a reload, and in an exported run", async () => {
  await tab.playing("agent", "nes", 64);
  await write("0014=05");
  expect((await exported()).format).toBe(1);
  await write(`${nes.pictures.OAMDMA[0]} ${nes.pictures.PPUSCROLL[0]} palette@10=12`);
  await step(call, 3);
  const played = await screen();
  expect(colourAt(played, 20, 60)).toBe("blue");
  await call("timeline", { op: "seek", frame: 30 });
  expect(await backdrop()).toBe("red");
  await call("timeline", { op: "seek", frame: 67 });
  expect(await screen()).toEqual(played);
  await tab.reload();
  expect(await screen()).toEqual(played);
  const run = await exported();
  expect(run.format).toBe(3);
  await imported(run);
  expect(await screen()).toEqual(played);
});

test("a poke or a cheat that was stored without acts stays a plain store", async () => {
  await tab.playing("agent", "sms");
  await write("palette@0=3000");
  await call("cheats", { op: "apply", code: "palette@02:30" });
  await step(call);
  expect([await backdrop(), await box()]).toEqual(["blue", "blue"]);

  const path = "/game/a.playtest.json";
  tab.disk.set("/game/probe", tab.disk.get("probe.sms"));
  await call("regression", { op: "capture", path, rom: "/game/probe", picture: true });
  const run = await exported();
  expect(await call("regression", { op: "check", path })).toMatchObject({ passed: true });

  const withoutActs = (json) => JSON.stringify(json, (key, value) => (key === "acts" ? undefined : value));
  const captured = JSON.parse(strFromU8(tab.disk.get(path)));
  for (const [at, { acts, ...plain }] of captured.steps.entries()) {
    if (!acts) continue;
    tab.disk.set(path, strToU8(JSON.stringify({ ...captured, steps: captured.steps.with(at, plain) })));
    const { failures, notes = [] } = await call("regression", { op: "check", path });
    expect(failures).toMatchObject([{ kind: "picture" }]);
    expect(notes.join().includes('"acts": true')).toBe("poke" in plain);
  }
  expect(captured.steps.filter(({ acts }) => acts)).toHaveLength(2);

  await imported({ ...JSON.parse(withoutActs(run)), format: 2 });
  expect([await backdrop(), await box()]).toEqual(["red", "green"]);
  expect((await call("memory", { op: "read", region: "palette", length: 4 })).hex).toBe("30003000");
});

test("a script's writes act", async () => {
  await tab.playing();
  await call("script", { code: "write(0x2000, 0x82); step(1)" });
  expect(await box()).toBe("red");
});

test("a write inside a frame acts there, and is not taken for the game's", async () => {
  await tab.playing();
  await call("cpu", { op: "step", count: 3 });
  await write("2000=82");
  expect(await peek(call, 0x2000)).toBe(0x82);
  await step(call, 2);
  expect(await box()).toBe("red");
  const byCall = { write: null, setBy: "a memory write call at frame 20" };
  expect(await call("watch", { op: "lastWrite", address: 0x2000 })).toMatchObject(byCall);
  await imported(await exported());
  expect(await box()).toBe("red");
});

slowTest("a write before the GBA's first frame lasts, through a replay too", async () => {
  await tab.playing("agent", "gba", 1);
  await call("timeline", { op: "seek", frame: 0 });
  await write("2000100=5a");
  await step(call, 6);
  await imported(await exported());
  expect(await peek(call, 0x02000100)).toBe(0x5a);
  expect(await peek(call, 0x02000001)).toBe(0xe7);
});

slowTest("on the C64 a write under ROM reaches RAM, and says so", async () => {
  await tab.playing("agent", "c64", 5);
  expect((await write("E000=5a")).notes).toEqual([expect.stringContaining("RAM under it")]);
  expect((await call("memory", { op: "read", region: "ram", offset: 0xe000, length: 1 })).hex).toBe("5a");
  const { notes } = await call("script", { code: "write(0xA000, 1); write(0xA001, 1)" });
  expect(notes).toEqual([expect.stringContaining("RAM under it")]);
});
