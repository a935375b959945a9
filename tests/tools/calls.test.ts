import { afterAll, describe, expect, test } from "vitest";
import { probesFor } from "../support/probes.ts";
import { openWorkspace } from "../support/workspace.ts";

const tab = openWorkspace();
afterAll(() => tab.workspace?.close());
/** What `addTwice` makes of 3, with a signature of 0x1234. */
const [ONCE, TWICE] = [3 + 0x34, 3 + 2 * 0x34];

describe.for(probesFor("nes", "sms", "pce", "genesis", "gba").map((probe) => [probe.platform.id, probe]))(
  "%s",
  ([id, probe]) => {
    const { routine, copied } = probe.debug;
    const entry = routine.address + Number(routine.thumb ?? false);
    const lowByte = probe.signature + Number(probe.platform.cpus[0].endian === "big");
    let call;
    const cpu = (op, args) => call("cpu", { op, ...args });
    const pcOf = ({ registers }) => Number(registers.pc);
    const sumOf = ({ registers }) => registers[copied] & 0xff;
    const at = (list, address) => list.find(({ pc }) => Number(pc) === address);
    const listing = async (address, count) => (await call("disasm", { address, count })).lines;

    /** At the first instruction of `addTwice`, or so many after it. */
    async function enter(steps = 0) {
      if (!call) {
        await tab.wipe();
        call = await tab.playing("agent", id, probe.bootFrames + 10);
        await call("breakpoint", { op: "add", on: "pc", address: routine.address });
      }
      const { hit } = await call("breakpoint", { op: "continue", maxFrames: 3 });
      expect(Number(hit.pc)).toBe(routine.address);
      return steps > 0 ? cpu("step", { count: steps }) : cpu("read");
    }
    // Thumb saves lr first, and its call is two steps.
    const [toCall, toInner] = routine.thumb ? [1, 3] : [0, 1];
    const calls = async () =>
      (await listing(entry, 3)).slice(toCall, toCall + 2).map(({ address }) => Number(address));

    test("stepOver runs a call to its end, and any other instruction alone", async () => {
      await enter(toCall);
      const first = await cpu("stepOver");
      expect([first.reached, pcOf(first), sumOf(first)]).toEqual([true, (await calls())[1], ONCE]);
      expect(sumOf(await cpu("stepOver"))).toBe(TWICE);
      const inner = await enter(toInner);
      expect((await cpu("stepOver")).instructionIndex).toBe(inner.instructionIndex + 1);
    });

    test("callStack lists the open calls, and stepOut ends them one by one", async () => {
      const start = await enter();
      await cpu("step", { count: toInner + 1 });
      const stack = await cpu("callStack", { frames: 2 });
      const [inner, outer, handler] = stack.calls;
      const [first, second] = await calls();
      expect(stack.depth).toBe(routine.inInterrupt ? 3 : 2);
      expect([inner.routine.pc, inner.calledFrom.pc, outer.routine.pc].map(Number)).toEqual([
        routine.inner,
        first,
        routine.address,
      ]);
      expect(pcOf(await cpu("stepOut"))).toBe(second);
      const out = await cpu("stepOut");
      const [, afterCall] = await listing(outer.calledFrom.pc, 2);
      expect([out.registers.pc, sumOf(out)]).toEqual([afterCall.address, TWICE]);
      expect(out.instructionIndex - start.instructionIndex).toBe(routine.instructions);
      if (routine.inInterrupt) expect((await cpu("stepOut")).registers.pc).toBe(handler.interrupted.pc);
      else expect((await cpu("stepOut", { maxFrames: 2 })).reached).toBe(false);
    });

    test("a trace back gives what the trace forward did, across a frame's start too", async () => {
      const start = await enter();
      const count = routine.instructions;
      const { lines } = await cpu("trace", { count });
      expect(lines[0].registers).toEqual(start.registers);
      expect(lines.filter(({ pc }) => Number(pc) === routine.inner).map(sumOf)).toEqual([3, ONCE]);
      const end = await cpu("read");
      expect((await cpu("trace", { count, back: true })).lines).toEqual(lines);
      expect(await cpu("read")).toEqual(end);
      await cpu("stepBack", { count: end.instructionIndex + 5 });
      const across = await cpu("trace", { count: 10 });
      expect([across.frame, across.instructionIndex]).toEqual([end.frame, 5]);
      expect((await cpu("trace", { count: 10, back: true })).lines).toEqual(across.lines);
    });

    test("call gives a routine's outputs, and leaves the machine as it was", async () => {
      await enter(routine.instructions);
      const look = () =>
        Promise.all([
          cpu("read"),
          call("timeline"),
          call("memory", { op: "read", address: probe.counter, length: 16 }),
        ]);
      const before = await look();
      const result = await cpu("call", {
        address: entry,
        registers: { [copied]: 10 },
        write: [{ address: lowByte, hex: "07" }],
        read: [{ address: lowByte }],
      });
      expect(result).toMatchObject({
        returned: true,
        instructions: routine.instructions,
        memory: [{ hex: "07" }],
      });
      expect(sumOf(result)).toBe(24);
      expect(await look()).toEqual(before);
      await call("frame", { op: "step", frames: 1 });
      expect(await cpu("call", { address: entry })).toMatchObject({
        returned: true,
        instructions: routine.instructions,
      });
    });

    test("disasm lists the code, who calls it, and the routines that ran", async () => {
      await enter();
      const lines = await listing(entry, routine.thumb ? 8 : 6);
      expect(lines.map(({ bytes }) => bytes).join("")).toHaveLength(routine.bytes * 2);
      expect(lines[toCall].text).toMatch(new RegExp(`^(jsr|call|bsr|bl)\\b.*${routine.inner.toString(16)}$`));
      await call("frame", { op: "step", frames: 1 });
      const { xrefs } = await call("disasm", { op: "xrefs", address: routine.inner, frames: 3 });
      expect(xrefs.map(({ pc, kind, count }) => [Number(pc), kind, count])).toEqual(
        (await calls()).map((pc) => [pc, "call", 3]),
      );
      expect((await call("disasm", { op: "xrefs", address: entry, frames: 1 })).xrefs).toMatchObject([
        // The ARM loads the address first.
        ...(routine.thumb ? [{ kind: "data" }] : []),
        { kind: "call" },
      ]);
      const { frame } = await cpu("read");
      const { functions } = await call("disasm", { op: "functions", from: frame - 3 });
      expect([at(functions, routine.address).calls, at(functions, routine.inner).calls]).toEqual([3, 6]);
      const hasInterrupts = routine.inInterrupt || ["gb", "gbc"].includes(id);
      expect(functions.filter(({ interrupt }) => interrupt).map(({ calls }) => calls)).toEqual(
        hasInterrupts ? [3] : [],
      );
    });

    test("coverage and the profile count what ran", async () => {
      await enter();
      await call("frame", { op: "step", frames: 1 });
      const { ranges } = await call("watch", { op: "coverage", frames: 1 });
      const covering = ranges.filter(
        ({ pc, length }) =>
          Number(pc) <= routine.address && Number(pc) + length === routine.address + routine.bytes,
      );
      expect(covering).toHaveLength(routine.inRam ? 0 : 1);
      const { functions, instructions, lastFrames } = await call("watch", { op: "profile", frames: 2 });
      expect(at(functions, routine.inner)).toMatchObject({ calls: 4, instructions: 12 });
      expect(at(functions, routine.address)).toMatchObject({
        calls: 2,
        instructions: 2 * (routine.instructions - 6),
      });
      expect(lastFrames[0] + lastFrames[1]).toBe(instructions);
    });
  },
);
