/** Code that points the stack pointer at its data, and puts it back. */
import { expect } from "vitest";
import { probeOf } from "../support/probes.ts";
import { slowTest } from "../support/tier.ts";
import { buildTimed } from "../support/timed.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

slowTest("an NMI that copies with pulls stays open until it returns", async () => {
  const call = tab.session("agent", { folder: buildTimed(true, "borrowing.s").folder });
  await call("loadMedia", { path: "timed.nes" });
  await call("frame", { op: "step", frames: 20 });
  const { functions, overrunFrames } = await call("watch", { op: "profile", frames: 10 });
  const row = (name) => functions.find(({ symbol }) => symbol === name);
  expect(row("copy")).toMatchObject({ calls: 10, totalCycles: 370 });
  expect(row("nmi")).toMatchObject({ calls: 10, interrupt: true, totalCycles: 310 + 370 });
  expect(overrunFrames).toBe(0);
  expect((await call("watch", { op: "events", kind: "interrupt" })).events).toMatchObject([{ name: "NMI" }]);

  const cpu = (op) => call("cpu", { op });
  async function runTo(address) {
    const { id } = await call("breakpoint", { op: "add", on: "pc", address });
    await call("breakpoint", { op: "continue" });
    await call("breakpoint", { op: "remove", id });
  }
  await runTo("upload");
  expect((await cpu("stepOver")).next.symbol).toBe("after");
  await runTo("copy");
  expect((await cpu("stepOut")).next.symbol).toBe("after");
  await runTo("unrolled");
  expect((await cpu("callStack")).calls.map(({ routine }) => routine.symbol)).toEqual([
    "copy",
    "nmi",
    "wait",
  ]);
  expect((await cpu("stepOut")).next.symbol).toBe("after");
});

const little = (value) => Buffer.from([value & 0xff, (value >> 8) & 0xff]).toString("hex");
const long = (value) => value.toString(16).padStart(8, "0");

/**
 * Each program sets its stack at `at(0x80)`, and calls a routine at `at(0x20)` for ever. That stores the pointer, sets it
 * to `at(0xa0)`, pulls, jumps, and puts the pointer back and returns.
 */
const PROGRAMS = {
  gb: (at, word = (offset) => little(at(offset))) => ({
    main: `31${word(0x80)} cd${word(0x20)} 18fb`,
    routine: `08${word(0x90)} 31${word(0xa0)} e1 1800 31${word(0x7e)} c9`,
  }),
  sms: (at, word = (offset) => little(at(offset))) => ({
    main: `31${word(0x80)} cd${word(0x20)} 18fb`,
    routine: `ed73${word(0x90)} 31${word(0xa0)} e1 1800 ed7b${word(0x90)} c9`,
  }),
  genesis: (at) => ({
    main: `4ff9${long(at(0x80))} 4eb9${long(at(0x20))} 60f8`,
    routine: `2c4f 4ff9${long(at(0xa0))} 201f 60000002 2e4e 4e75`,
  }),
};

slowTest.for(Object.keys(PROGRAMS))("%s: a routine that copies with pulls stays open", async (id) => {
  const { bootFrames, program } = probeOf(id);
  const call = await tab.playing("agent", id, bootFrames + 10);
  const cpu = (op, args) => call("cpu", { op, ...args });
  const at = (offset) => program.origin + offset;
  const { main, routine } = PROGRAMS[id](at);
  const write = (address, hex) => call("memory", { op: "write", address, hex: hex.replaceAll(" ", "") });
  await write(at(0), Buffer.from(program.cpu.quiet).toString("hex") + main);
  await write(at(0x20), routine);
  await cpu("setReg", { reg: "pc", value: at(0) });
  await call("frame", { op: "step", frames: 10 });

  const { functions } = await call("watch", { op: "profile", frames: 1 });
  const { calls, instructions } = functions.find(({ pc }) => Number(pc) === at(0x20));
  expect(instructions / calls).toBeCloseTo(6, 1);

  await call("breakpoint", { op: "add", on: "pc", address: at(0x20) });
  await call("breakpoint", { op: "continue" });
  for (const steps of [0, 4]) {
    const start = await cpu("read");
    if (steps > 0) await cpu("step", { count: steps });
    expect(Number((await cpu("callStack", { frames: 1 })).calls[0].routine.pc)).toBe(at(0x20));
    expect((await cpu("stepOut")).instructionIndex).toBe(start.instructionIndex + 6);
    await cpu("step", { count: 2 });
  }
  await cpu("stepBack");
  const { instructionIndex } = await cpu("read");
  expect((await cpu("stepOver")).instructionIndex).toBe(instructionIndex + 7);
});
