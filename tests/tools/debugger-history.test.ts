/** What the debugger does to a machine's history, and what it refuses. These do not depend on the core. */
import { expect, test, vi } from "vitest";
import { instrument } from "../../worker/cores/instrumentation/rewrite.ts";
import { instrumentationOf, instrumentedBinary } from "../../worker/engine/emulator/instrumented-core.ts";
import nes from "../probes/nes/probe.ts";
import { loadCore } from "../support/cores.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

vi.mock("../../worker/cores/instrumentation/rewrite.ts", { spy: true });

const tab = useWorkspace();
const call = tab.session("agent");
const { counter, scratch, echo } = nes;
const lastWrite = (address, more) => call("watch", { op: "lastWrite", address, ...more });

/** Stands between the load of `scratch` and the store to `echo`, with both changed. */
async function changedInside() {
  await tab.playing();
  await call("breakpoint", { op: "add", on: "read", address: scratch });
  await call("breakpoint", { op: "continue" });
  await call("cpu", { op: "setReg", reg: "A", value: 0x77 });
  await call("memory", { op: "write", address: scratch, hex: "33" });
}

async function view() {
  const { frame, instructionIndex, registers } = await call("cpu");
  const { hex } = await call("memory", { op: "read", address: 0, length: 0x800 });
  const { branch, branches, endFrame } = await call("timeline");
  return { frame, instructionIndex, registers, hex, branch, branches, endFrame };
}

test("writes inside a frame, the position and breakpoints survive a reload, and the first two an export", async () => {
  await changedInside();
  const inside = await view();
  await call("timeline", { op: "export", path: "run" });
  const goesOn = async () => {
    expect(await view()).toEqual(inside);
    await call("frame", { op: "step" });
    expect([await peek(call, echo), await peek(call, scratch)]).toEqual([0x77, 0x33]);
  };
  await tab.reload();
  await goesOn();
  await tab.reload();
  expect(await peek(call, echo)).toBe(0x77);
  expect((await call("breakpoint")).breakpoints).toMatchObject([{ id: 1, on: "read" }]);
  await tab.wipe();
  await call("timeline", { op: "import", path: "run", rom: "probe.nes" });
  await goesOn();
});

test("a write at an earlier instruction replaces those after it", async () => {
  await changedInside();
  await call("cpu", { op: "stepBack", count: 2 });
  expect(await peek(call, scratch)).toBe(0);
  await call("memory", { op: "write", address: 0x300, hex: "01" });
  await call("frame", { op: "step" });
  expect([await peek(call, scratch), await peek(call, echo), await peek(call, 0x300)]).toEqual([0, 0, 1]);
  expect((await lastWrite(scratch)).setBy).toBeUndefined();
});

test("a state saved inside a frame says that it holds the frame's start, and lastWrite stops at its loading", async () => {
  await changedInside();
  const inside = await view();
  for (const args of [
    { op: "save", name: "inside" },
    { op: "export", path: "state" },
  ])
    expect((await call("state", args)).notes).toEqual([expect.stringContaining("start of frame 20")]);
  expect(await view()).toEqual(inside);
  await call("frame", { op: "step", frames: 2 });
  expect((await call("state", { op: "save", name: "between" })).notes).toBeUndefined();

  await call("state", { op: "load", name: "inside" });
  expect(await lastWrite(counter)).toMatchObject({ write: null, setBy: "a loaded state at frame 22" });
  await call("frame", { op: "step", frames: 3 });
  expect(await peek(call, scratch)).toBe(0);
  expect((await lastWrite(scratch)).setBy).toBe("a loaded state at frame 22");
  expect((await lastWrite(counter)).write.frame).toBe(24);
});

test("lastWrite crosses keyframes, keeps to maxFrames, and tells a hardware register's changes", async () => {
  await tab.playing();
  await call("memory", { op: "write", address: scratch, hex: "09" });
  await call("frame", { op: "step", frames: 400 });
  expect((await lastWrite(echo, { changed: true })).write).toMatchObject({ frame: 20, value: 9 });
  expect(await lastWrite(echo, { changed: true, maxFrames: 100 })).toMatchObject({
    write: null,
    searchedTo: 320,
  });
  expect((await lastWrite(counter, { length: 2 })).write.value).toBe(
    (await call("memory", { op: "evaluate", expressions: [`u16[${counter}]`] })).values[0],
  );

  // The strobe is set and cleared in every frame.
  expect((await lastWrite(0x4016, { changed: true })).write).toMatchObject({ frame: 419, value: 0 });
  const { write } = await lastWrite(0x2009);
  expect(write).toMatchObject({ address: "0x2009", instruction: expect.stringMatching(/PPUMASK|2001/) });
  expect(write.frame).toBeLessThan(20);
});

test("a read of ROM counts though its instruction lies in the same range", async () => {
  await tab.playing();
  const ranges = [{ address: 0xc000, length: 0x1000, on: "read" }];
  const { accesses } = await call("watch", { op: "log", ranges, frames: 1 });
  // The indexed store reads its address too, but only as a dummy.
  expect(accesses.map(({ instruction, count }) => [instruction.slice(0, 3), count])).toEqual([["lda", 1]]);
});

test("a cancelled or failed call leaves the machine and its core as they were", async () => {
  await changedInside();
  await call("frame", { op: "step", frames: 1500 });
  await call("cpu", { op: "step", count: 30 });
  await call("cpu", { op: "setReg", reg: "y", value: 5 });
  const before = await view();
  const only = async (condition) => {
    await call("breakpoint", { op: "remove" });
    await call("breakpoint", { op: "add", on: "write", address: counter, condition });
  };
  const cancelled = async (tool, args) => {
    const id = `${tool} ${args.op}`;
    await expect(call(tool, args, { id, progress: () => tab.workspace.cancel(id) })).rejects.toThrow(
      /cancelled/,
    );
    expect(await view()).toEqual(before);
  };
  await only("value > 255");
  await cancelled("breakpoint", { op: "continue", maxFrames: 1_000_000 });
  await cancelled("breakpoint", { op: "reverse" });
  await cancelled("watch", { op: "lastWrite", address: 0x700 });

  // This fails some frames on.
  const condition = `(u8[${counter}] & 7) == 0 && u8[0x10000]`;
  await expect(call("runUntil", { condition })).rejects.toThrow(/outside the .* bus/);
  expect(await view()).toEqual(before);
  const was = await peek(call, counter);
  await call("frame", { op: "step", frames: 3 });
  await call("cpu", { op: "step", count: 30 });
  expect(await peek(call, counter)).toBe((was + 3) & 0xff);
});

test("a time budget stops a search in a good state", async () => {
  await tab.playing();
  await call("breakpoint", { op: "add", on: "write", address: 0x700 });
  const { stopped, hit, frame, framesRun } = await call("breakpoint", {
    op: "continue",
    maxFrames: 1_000_000,
    timeBudget: 0.3,
  });
  expect([stopped, hit, frame]).toEqual(["timeBudget", null, 20 + framesRun]);
});

test("what cannot be done is refused, with the reason", async () => {
  await tab.playing();
  const add = { op: "add", on: "write", address: counter };
  for (const [tool, args, error] of [
    ["breakpoint", { op: "continue" }, /no breakpoint/],
    ["breakpoint", { op: "remove", id: 3 }, /no breakpoint 3/],
    ["breakpoint", { ...add, condition: "vlaue > 1" }, /value/],
    ["breakpoint", { ...add, address: 0x12345 }, /outside the CPU's bus/],
    ["breakpoint", { ...add, on: "pc", address: 0x12345 }, /outside the CPU's bus/],
    ["breakpoint", { op: "add", on: "pc", region: "rom" }, /needs "address"/],
    ["breakpoint", { op: "add", on: "write", region: "rom", offset: 1 }, /cannot be seen/],
    ["breakpoint", { op: "add", on: "read", region: "oam", length: 4 }, /cannot be seen/],
    ["watch", { op: "lastWrite", region: "chr" }, /cannot be seen/],
    ["watch", { op: "lastWrite", address: 0, length: 5, changed: true }, /up to 4 bytes/],
    ["watch", { op: "log", ranges: [{ address: 0 }], from: 21 }, /only at frame 20/],
    ["watch", { op: "log", ranges: [{ address: 0 }], from: 1, frames: 1 }, /not both/],
  ])
    await expect(call(tool, args), JSON.stringify(args)).rejects.toThrow(error);
  expect((await call("breakpoint")).breakpoints).toEqual([]);
  await call("timeline", { op: "seek", frame: 10, instruction: 1_000_000 });
  await expect(call("cpu")).rejects.toThrow(/This frame has \d+ instructions/);
});

test("a core is rewritten once for all Workers, and again when its description changes", async () => {
  const { name } = nes.platform.core;
  const [plain, instrumentation] = [await loadCore(name), await instrumentationOf(nes.platform)];
  instrument.mockClear();
  // Each Worker has its own copy of the description.
  for (const copy of [{ ...instrumentation }, { ...instrumentation }])
    await instrumentedBinary(name, plain, copy);
  expect(instrument).toHaveBeenCalledTimes(1);
  await instrumentedBinary(name, plain, { ...instrumentation, ports: [] });
  expect(instrument).toHaveBeenCalledTimes(2);
});
