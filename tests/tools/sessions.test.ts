import { expect, test } from "vitest";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const list = async (call) => (await call("host", { op: "list" })).machines;

test("two agents never clobber each other", async () => {
  const [ann, bob] = [await tab.playing("ann"), await tab.playing("bob", "nes", 30)];
  for (const call of [ann, bob]) await call("state", { op: "save", name: "start" });
  await expect(bob("loadMedia", { rom: "probe", machine: "m1" })).rejects.toThrow(/not this session's/);
  await bob("loadMedia", { rom: "probe" });
  expect((await ann("state", { op: "load", name: "start" })).savedAtFrame).toBe(20);
  expect(await list(ann)).toMatchObject([
    { machine: "m1", frame: 20, owner: "you", bound: true },
    { machine: "m2", frame: 0, owner: "another session", bound: false },
  ]);
  await expect(tab.session("new")("host")).rejects.toThrow(/No ROM loaded.*m1 \(probe\), m2/);
});

test("an agent with no machine joins the person's game, and never replaces it", async () => {
  await tab.playing("person");
  const agent = tab.session("agent");
  expect(await agent("frame", { op: "step" })).toMatchObject({ machine: "m1", frame: 21 });
  await expect(agent("host", { op: "unload" })).rejects.toThrow(/the person's/);
  expect((await agent("loadMedia", { rom: "probe" })).machine).toBe("m2");
  expect((await list(agent))[0].frame).toBe(21);
});

test("calls sent together run in order, behind the load", async () => {
  const call = tab.session("agent");
  tab.disk.set("a.nes", probeRom("nes"));
  const results = await Promise.all([
    call("loadMedia", { path: "a.nes" }),
    ...[1, 2, 3].map((frames) => call("frame", { op: "step", frames })),
  ]);
  expect(results.map(({ frame }) => frame)).toEqual([0, 1, 3, 6]);
});

test("a call sent again returns its first result, even after a reload", async () => {
  const call = await tab.playing();
  const first = await call("frame", { op: "stepAndShot", frames: 5 }, { id: "once" });
  await tab.reload();
  expect(await call("frame", { op: "stepAndShot", frames: 5 }, { id: "once", resend: true })).toEqual(first);
  expect((await call("host")).frame).toBe(25);
});

test("a fork goes its own way from the same moment", async () => {
  const call = await tab.playing();
  await call("memory", { op: "write", address: 0x14, hex: "01" });
  expect(await call("host", { op: "fork", name: "copy" })).toEqual({
    machine: "copy",
    from: "m1",
    frame: 20,
  });
  await call("frame", { op: "step", frames: 4, machine: "copy" });
  expect([await peek(call, 0x15), await peek(call, 0x15, { machine: "copy" })]).toEqual([0, 1]);
});

test("ending a session ends its machines, and their names are not used again", async () => {
  const call = await tab.playing("gone");
  await tab.workspace.endSession("gone");
  await tab.reload();
  await expect(call("host")).rejects.toThrow(/No ROM loaded/);
  expect((await call("loadMedia", { rom: "probe" })).machine).toBe("m2");
  await call("host", { op: "unload" });
  await call("library", { op: "remove", rom: "probe" });
  expect((await call("library")).games).toEqual([]);
});

slowTest("at most eight Workers are live, and a parked machine wakes where it was", async () => {
  const sessions = await Promise.all(
    Array.from({ length: 10 }, (_, index) => tab.playing(`s${index}`, "nes", 20 + index)),
  );
  expect(tab.workspace.pool.size).toBe(8);
  const counters = await Promise.all(sessions.map((call) => peek(call, 0x10)));
  expect(counters.map((counter) => counter - counters[0])).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  tab.workspace.pool.parkAfter(50);
  await expect
    .poll(async () => new Set((await list(sessions[0])).map(({ state }) => state)), { timeout: 20_000 })
    .toEqual(new Set(["parked"]));
});

test("a machine runs by itself only between resume and pause", async () => {
  const call = await tab.playing();
  const before = await peek(call, 0x10);
  await call("host", { op: "resume" });
  await expect.poll(async () => (await call("host")).frame, { timeout: 20_000 }).toBeGreaterThan(25);
  const { frame } = await call("host", { op: "pause" });
  await tab.reload();
  expect(await call("host")).toMatchObject({ frame, running: false });
  expect(await peek(call, 0x10)).toBe((before + frame - 20) & 0xff);
});

test("an agent link cannot remove a game", async () => {
  await expect(
    tab.session("guest", { role: "agent" })("library", { op: "remove", rom: "x" }),
  ).rejects.toMatchObject({ status: 403 });
});
