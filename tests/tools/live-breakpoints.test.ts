/** Breakpoints in a game that runs in real time. */
import { MessageChannel } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { eventually, personAt } from "../support/person.ts";
import { probesFor } from "../support/probes.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const [COUNTER, SCRATCH, PAD] = [0x10, 0x14, 0x18];
const momentOf = ({ frame, instructionIndex }) => [frame, instructionIndex];

async function resumeToHit(call) {
  await call("host", { op: "resume" });
  return call("breakpoint", { op: "wait" });
}

test.for(probesFor("nes"))("$platform.id: play stops where continue does, and goes on", async (probe) => {
  const { platform, bootFrames, counter, scratch, debug } = probe;
  const call = await tab.playing("agent", platform.id, bootFrames + 5);
  const wanted = ((await peek(call, counter)) + 3) & 0xff;
  const condition = `u8[${counter}] == ${wanted} || u8[${counter}] == ${(wanted + 1) & 0xff}`;
  await call("breakpoint", { op: "add", on: "write", address: counter, condition });
  await call("breakpoint", { op: "add", on: "read", address: scratch, condition });
  await call("breakpoint", { op: "add", on: "pc", address: debug.routine.address, condition });
  const { frame } = await call("host");
  const live = [];
  for (let stop = 0; stop < 5; stop++) live.push(await resumeToHit(call));
  expect(new Set(live.map(({ hit }) => hit.on))).toEqual(new Set(["write", "read", "pc"]));
  expect(await call("timeline")).toMatchObject({ endFrame: live.at(-1).frame, branches: 1 });
  await call("timeline", { op: "seek", frame });
  for (const { frame, instructionIndex, hit, registers } of live)
    expect(await call("breakpoint", { op: "continue" })).toMatchObject({
      frame,
      instructionIndex,
      hit,
      registers,
    });
});

test("a person's play keeps its sound and its buttons across a stop, and a reloaded page says why it stopped", async () => {
  const call = await tab.playing();
  const person = personAt(tab);
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  let samples = 0;
  port1.on("message", (piece) => (samples += piece.samples.length));
  const { transfer } = await import("comlink");
  await person.slot().use((service) => service.attachSpeaker("test", transfer(port2, [port2])));
  await call("breakpoint", { op: "add", on: "write", address: COUNTER, condition: `u8[${PAD}] != 0` });
  await person.call("host", { op: "resume" });
  await eventually(() => samples).toBeGreaterThan(0);
  const waiting = call("breakpoint", { op: "wait" });
  await person.hold(["a"]);
  const first = await waiting;
  expect(first).toMatchObject({ running: false, hit: { breakpoint: 1, on: "write" } });
  expect(person.slot().status.value.hit).toEqual(first.hit);

  // The frame ends with the button that it began with, so the hit neither comes again nor drops out of the past.
  const held = await peek(call, PAD);
  await person.hold(["b"]);
  const second = await resumeToHit(person.call);
  expect(second.frame).toBe(first.frame + 1);
  const back = await call("breakpoint", { op: "reverse" });
  expect([momentOf(back), await peek(call, PAD)]).toEqual([momentOf(first), held]);
  expect((await call("timeline")).branches).toBe(1);

  await tab.reload();
  expect(await call("host")).toMatchObject({ running: false, hit: first.hit });
  await call("cpu", { op: "step" });
  expect((await call("host")).hit).toBeUndefined();
});

slowTest("wait blocks no other call, and breakpoints come and go during play", async () => {
  const call = await tab.playing();
  await call("breakpoint", { op: "add", on: "write", address: COUNTER, log: "{value}" });
  await call("host", { op: "resume" });
  const timedOut = await call("breakpoint", { op: "wait", timeBudget: 0.1 });
  expect(timedOut).toMatchObject({ running: true, hit: null, stopped: "timeBudget" });

  const waiting = call("breakpoint", { op: "wait" });
  await call("breakpoint", { op: "add", on: "read", address: SCRATCH, condition: "value == 7" });
  await personAt(tab).watch(3);
  await call("graphics", { op: "sprites" });
  await call("memory", { op: "write", address: SCRATCH, hex: "07" });
  expect((await waiting).hit).toMatchObject({ breakpoint: 2, value: 7 });
  expect((await call("frame", { op: "step", frames: 5 })).framesRun).toBe(5);

  await call("breakpoint", { op: "remove", id: 2 });
  await call("host", { op: "resume" });
  const untilPaused = call("breakpoint", { op: "wait" });
  await personAt(tab).watch(3);
  await call("host", { op: "pause" });
  expect(await untilPaused).toMatchObject({ running: false, hit: null });
  const readRam = () => call("memory", { op: "read", region: "ram", length: 0x800 });
  const played = await readRam();
  await call("timeline", { op: "seek", frame: 0 });
  await call("timeline", { op: "seek", frame: played.frame });
  expect((await readRam()).hex).toBe(played.hex);
});

slowTest("fast-forward stops at the first hit, and a rewind passes it", async () => {
  const call = await tab.playing();
  const person = personAt(tab);
  await call("breakpoint", { op: "add", on: "write", address: COUNTER, condition: "frame >= 70" });
  await person.setSpeed(8);
  expect((await resumeToHit(call)).frame).toBe(70);
  await call("frame", { op: "step", frames: 10 });
  expect(await person.rewindTo(65)).toBeLessThanOrEqual(65);
  expect((await resumeToHit(call)).frame).toBe(70);
});

slowTest("play from the past stops without the events of the future that it left", async () => {
  const call = await tab.playing();
  await call("memory", { op: "write", address: SCRATCH, hex: "07" });
  await call("frame", { op: "step", frames: 5 });
  await call("timeline", { op: "seek", frame: 20 });
  await call("breakpoint", { op: "add", on: "read", address: SCRATCH });
  expect(await resumeToHit(call)).toMatchObject({ frame: 20, hit: { value: 0 } });
  expect(await peek(call, SCRATCH)).toBe(0);
});

slowTest("a condition that cannot be read stops play and says why", async () => {
  const call = await tab.playing();
  await call("breakpoint", { op: "add", on: "write", address: COUNTER, condition: "u8[0x20000] == 1" });
  expect((await resumeToHit(call)).hit.conditionError).toMatch(/outside the .* bus/);
});
