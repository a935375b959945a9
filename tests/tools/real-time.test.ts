import { transfer } from "comlink";
import { expect, test, vi } from "vitest";
import { Pacer } from "../../worker/engine/play/pacer.ts";
import { readHex } from "../support/calls.ts";
import { eventually, personAt } from "../support/person.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const person = personAt(tab);
const [COUNTER, SCRATCH, PAD] = [0x10, 0x14, 0x18];

test("the person's buttons reach a running game, add up across holders, and are let go at a pause", async () => {
  await tab.playing("person");
  await person.call("host", { op: "resume" });
  await person.hold(["right"], 0, "keyboard");
  await person.hold(["A"], 0, "touch");
  await person.hold(["start"], 1);
  await eventually(() => readHex(person.call, PAD, 2)).toBe("8110");
  await person.hold([], 0, "touch");
  await eventually(() => peek(person.call, PAD)).toBe(0x01);
  await person.call("host", { op: "pause" });
  expect((await person.call("host")).held).toEqual([[], []]);
});

test("a tap shorter than a frame counts, and a port that the agent sets during play is left alone", async () => {
  const agent = await tab.playing();
  await person.call("host", { op: "resume" });
  await agent("input", { op: "set", buttons: ["b"], port: 1 });
  await Promise.all([person.hold(["a"]), person.hold([])]);
  await person.watch(3);
  await person.call("host", { op: "pause" });
  expect(await agent("host")).toMatchObject({ held: [[], ["b"]], meanwhile: { personPressed: { a: 1 } } });
});

test("sound is stretched with slow motion, and stops in fast-forward", async () => {
  await tab.playing("person");
  const { port1, port2 } = new MessageChannel();
  const rates = [];
  port1.onmessage = ({ data }) => rates.push(data.rate);
  await person.slot().use((service) => service.attachSpeaker("test", transfer(port2, [port2])));
  await person.call("host", { op: "resume" });
  await eventually(() => rates[0]).toBeGreaterThan(0);
  await person.setSpeed(0.5);
  await eventually(() => rates.at(-1)).toBe(rates[0] / 2);
  await person.setSpeed(8);
  await person.watch(100);
  await eventually(() => rates.at(-1)).toBe(0);
  await expect(person.setSpeed(0)).rejects.toThrow(/not a speed/);
  port1.close();
});

test.each(["nes", "gb"])(
  "on the %s, rewind undoes play exactly, and what follows survives a reload",
  async (platform) => {
    const { counter, scratch } = (await import(`../probes/${platform}/probe.ts`)).default;
    await tab.playing("person", platform, 200);
    const { call } = person;
    const before = await peek(call, counter);
    await call("memory", { op: "write", address: scratch, hex: "42" });
    await call("frame", { op: "step", frames: 5 });
    const frame = await person.rewindTo(195);
    const read = async () => [await person.frame(), await peek(call, counter), await peek(call, scratch)];
    expect(await read()).toEqual([frame, (before + frame - 200) & 0xff, 0]);
    await call("frame", { op: "step", frames: 210 - frame });
    await tab.reload();
    expect(await read()).toEqual([210, (before + 10) & 0xff, 0]);
  },
);

test("rewind stops at power-on, and play goes on from there", async () => {
  await tab.playing("person");
  const before = await peek(person.call, COUNTER);
  expect(await person.rewindTo(0)).toBe(0);
  await person.step([], 20);
  expect(await peek(person.call, COUNTER)).toBe(before);
});

test("an agent's long call gives way to the person, with the frames that it ran", async () => {
  const agent = await tab.playing();
  const progress = () => person.slot().tell((service) => service.yieldToPerson());
  const result = await agent("input", { op: "press", buttons: ["a"], frames: 9_000_000 }, { progress });
  expect(result).toMatchObject({ stopped: "person", frame: 20 + result.framesRun });
  expect(await agent("host")).toMatchObject({ frame: result.frame, held: [[], []] });
});

test("play and its battery save are stored with no pause, and outlive a Worker that is killed", async () => {
  await tab.playing("person");
  await person.call("memory", { op: "write", address: SCRATCH, hex: "42" });
  const start = vi.spyOn(Pacer.prototype, "start");
  await person.call("host", { op: "resume" });
  const slot = person.slot();
  // With no calls, the status changes only when play has been committed.
  await eventually(() => slot.status.value.frame).toBeGreaterThan(25);
  slot.worker.value.end("was killed");
  // Here a Worker is only a channel, whose timers would go on writing to the library.
  start.mock.contexts[0].stop();
  start.mockRestore();
  await tab.reload();
  expect(await person.frame()).toBeGreaterThan(20);
  const agent = tab.session("agent");
  await agent("loadMedia", { rom: "probe" });
  expect(await peek(agent, 0x6000)).toBe(0x42);
});
