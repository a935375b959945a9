import { expect, test } from "vitest";
import { personAt } from "../support/person.ts";
import { probeRom } from "../support/roms.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const person = personAt(tab);
const told = async (call) => (await call("host")).meanwhile;

test("the next result says once what the person did, and a failure does not use it up", async () => {
  const agent = await tab.playing();
  expect(await told(agent)).toBeUndefined();
  for (const buttons of [["a"], [], ["a", "up"], ["up"]]) await person.step(buttons, 2);
  await person.step(["start"], 2, 1);
  await person.call("host", { op: "reset" });
  await person.call("playtest", { op: "note", note: "Odd" });
  await expect(agent("state", { op: "load", name: "none" })).rejects.toThrow(/Unknown state/);
  expect((await agent("frame", { op: "step" })).meanwhile).toEqual({
    fromFrame: 20,
    toFrame: 30,
    personPressed: { a: 2, up: 1, "start (port 1)": 1 },
    events: [{ frame: 30, kind: "reset" }],
    notes: [{ frame: 30, note: "Odd" }],
  });
  expect(await told(agent)).toBeUndefined();
});

test("a button that was already down is not counted again", async () => {
  const agent = await tab.playing();
  await person.step(["right"], 2);
  await told(agent);
  await person.step(["right", "a"], 2);
  expect((await told(agent)).personPressed).toEqual({ a: 1 });
});

test("sessions that have only loaded or looked are told too, after a reload", async () => {
  const [owner, guest] = [tab.session("owner"), tab.session("guest")];
  await tab.load(owner, "a.nes", probeRom("nes"));
  await person.step([], 5);
  await guest("host", { machine: "m1" });
  await person.step([], 5);
  await tab.reload();
  expect(await told(owner)).toEqual({ fromFrame: 0, toFrame: 10 });
  expect((await guest("host", { machine: "m1" })).meanwhile).toEqual({ fromFrame: 5, toFrame: 10 });
});

test("a rewind is told once, however the history has branched", async () => {
  const agent = await tab.playing("agent", "nes", 300);
  const first = await person.rewindTo(295);
  await person.step(["b"], 2);
  expect(await told(agent)).toEqual({
    fromFrame: 300,
    toFrame: first + 2,
    rewoundTo: first,
    personPressed: { b: 1 },
  });
  const second = await person.rewindTo(first - 5);
  expect(await told(agent)).toEqual({ fromFrame: first + 2, toFrame: second, rewoundTo: second });
  await person.step([], 3);
  expect(await told(agent)).toEqual({ fromFrame: second, toFrame: second + 3 });
});
