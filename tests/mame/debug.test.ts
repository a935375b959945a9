import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { debugTools } from "../../relay/local/mame/live/debug/tools.ts";
import { compileExpression } from "../../worker/base/expressions/compile.ts";
import { liveCaller } from "./live-support.ts";
import { NES_PROBE } from "./support.ts";

const { call, context, live, launch, lua, read, run } = liveCaller({ onEnd: afterAll });
const debug = (op, args = {}) => call("mame_debug", { op, ...args });
const word = async (addr) => Number.parseInt(await read(addr, 2), 16);

function launchFresh(system, more = {}) {
  context.session = "own";
  return launch(system, { debug: true, ...more });
}

/** A launch costs far more than a reset, so tests share one MAME for each system. */
async function powerOn(system) {
  context.session = system;
  const mame = live.find(system);
  if (!mame) return launch(system, { debug: true });
  await debug("remove", { all: true });
  await debug("record", { enabled: false });
  await call("mame_send_input", { field: "P1 Right", value: 0 });
  await mame.request("debug_reset");
}

async function runTo(address, more = {}) {
  const { id } = await debug("add", { address, ...more });
  const stop = await debug("continue", { maxFrames: 20 });
  await debug("remove", { id });
  return stop;
}

test("without the launch option, every tool says how to enable it", async () => {
  await launchFresh("pacman", { debug: false });
  const calls = [
    debug("list"),
    debug("step"),
    ...debugTools.slice(1).map(({ name }) => call(name, { targetPc: 0 })),
  ];
  await Promise.all(
    calls.map((made) => expect(made).rejects.toThrow(/mame_launch again with "debug": true/)),
  );
});

describe("breakpoints and watchpoints", () => {
  test("a conditional breakpoint stops in the frame that meets it, once", async () => {
    await powerOn("superman");
    expect(await debug("status")).toMatchObject({ pc: "0x0400", frame: 0, hit: null });
    const { id } = await debug("add", { address: "0x3A9E", condition: "(D7 & 0xFFFF) == 3" });
    expect(await debug("continue")).toMatchObject({
      stopped: "breakpoint",
      hit: { id, pc: "0x3A9E" },
      instruction: "move.w  D7, $f00000.l",
      registers: { D7: 3, SP: 0xf04000 - 6 - 4 - 60 },
      frame: 3,
    });
    expect(await word(0xf00000)).toBe(2);
    expect(await debug("continue", { maxFrames: 2 })).toMatchObject({
      stopped: "maxFrames",
      hit: null,
      frame: 5,
    });
    expect((await debug("list")).points).toMatchObject([{ id, hits: 1, condition: "(D7 & 0xFFFF) == 3" }]);
    expect(await debug("remove", { all: true })).toEqual({ removed: [id] });
  });

  test("a watchpoint names the accessing instruction, its address and its value", async () => {
    await powerOn("superman");
    expect(await runTo(0xf00013, { on: "write", condition: "value == 0x5A" })).toMatchObject({
      stopped: "watchpoint",
      hit: { pc: "0x120A", address: "0xF00013", value: 0x5a, instruction: "move.b  D0, $f00013.l" },
      pc: "0x1210",
    });
    expect(await runTo(0xf00014, { on: "write", length: 4 })).toMatchObject({
      hit: { address: "0xF00014", value: 1 },
      otherHits: [{ address: "0xF00016", value: 1 }],
    });
    expect((await runTo(0xf00000, { on: "read", length: 2 })).hit).toMatchObject({ pc: "0x3A96", value: 1 });
  });

  test("the caller's own reads and writes hit nothing, and the game's stop mame_run_frames", async () => {
    await powerOn("pacman");
    await run(2);
    await debug("add", { on: "access", address: 0x4c04 });
    await call("mame_write_memory", { addr: 0x4c04, hex: "55" });
    await word(0x4c04);
    expect(await run(2)).toEqual({ frame: 4, paused: true });
    await debug("add", { on: "write", address: 0, addressSpace: "io" });
    expect(await run(9)).toMatchObject({ stopped: "debugger" });
    expect((await debug("status")).hit).toMatchObject({ pc: "0x030E", instruction: "out  ($00),a" });
  });

  test("a watchpoint on a busy loop loses no frame", async () => {
    await powerOn("pacman");
    await run(2);
    const seconds = () => lua("return M.time:as_double()");
    const before = await seconds();
    // The idle loop turns about 4,200 times a frame, so this leaves the last few turns.
    await debug("step", { count: 4200 });
    await debug("add", { on: "read", address: 0x101 });
    for (let turn = 0; turn < 60; turn++) expect((await debug("continue")).hit.pc).toBe("0x0100");
    await debug("remove", { all: true });
    const { frame } = await debug("continue", { maxFrames: 1 });
    expect(frame).toBe(4);
    expect(((await seconds()) - before) * 60.606).toBeCloseTo(2, 2);
  });

  test("another CPU has its own registers and memory", async () => {
    await powerOn("superman");
    const device = ":cchip:upd7811";
    const stop = await runTo(0x1401, { on: "write", device, condition: "a == 1 && u8[0] == 0x4C" });
    expect(stop).toMatchObject({ device, hit: { device, value: 1 }, registers: { A: 1 } });
    expect(await debug("step")).toMatchObject({ device: ":maincpu", steps: 1, stopped: "step" });
  });

  test("a condition means what it means on the consoles", async () => {
    await powerOn("pacman");
    await runTo(0x100);
    const bytes = [0xfe, 0x81, 0x23, 0x45, 1, 2];
    await call("mame_write_memory", { addr: 0x4c20, hex: Buffer.from(bytes).toString("hex") });
    const memory = () => ({ endian: "little", readByte: (address) => bytes[address - 0x4c20] });
    for (const text of [
      "s8[0x4C20] * 10 / 3",
      "s16[$4C20] % 7",
      "s24[0x4C20] >> 4",
      "s8[0x4C20] >> 1",
      "u32[0x4C20] << 4",
      "~u8[0x4C21] ^ 0b101",
      "(s8[0x4C20] < 1) + (2 >= -5) + !0 + (3 !== 3)",
      "min(s8[0x4C20], 1) + max(-4, 10) + abs(-7)",
      "bcd16[0x4C22] + digits2[0x4C24] + bcd(0x99)",
      "u8[0x4C24] ? 10 : (2 || 0) && 4",
    ]) {
      const value = compileExpression(text, { memory, names: () => [], lookup() {} })();
      expect((await runTo(0x100, { condition: `(${text}) == ${value}` })).stopped, text).toBe("breakpoint");
      expect((await runTo(0x300, { condition: `(${text}) != ${value}` })).stopped, text).toBe("maxFrames");
    }
  });

  test("text that is not a condition is refused, and nothing of it runs", async () => {
    await powerOn("pacman");
    const file = join(context.directory, "dump.bin");
    for (const [condition, message] of [
      [`1; save ${file},0,1`, /Cannot read|not one expression/],
      [`1},{save ${file},0,1`, /Cannot read/],
      ["1\ngo", /not one expression/],
      ['"1;go"', /not one expression/],
      ["a = 5", /write "=="/],
      ["b@4c00", /Unknown name/],
      ["hll > 1", /Did you mean "hl"/],
      ["value > 1", /Unknown name "value"/],
      ["changed(a)", /"on": "write"/],
      [`${"abs(".repeat(40)}a${")".repeat(40)}`, /too long/],
    ])
      await expect(debug("add", { address: 0x100, condition }), condition).rejects.toThrow(message);
    await expect(debug("step", { device: ":maincpu;go" })).rejects.toThrow(/Did you mean ":maincpu"/);
    await expect(debug("step", { device: ":screen" })).rejects.toThrow(/Unknown CPU/);
    await expect(debug("add", { address: 0x10000 })).rejects.toThrow(/ends at 0xFFFF/);
    await expect(debug("remove", { id: 7 })).rejects.toThrow(/Unknown id/);
    expect((await debug("list")).points).toEqual([]);
    expect(existsSync(file)).toBe(false);
  });
});

describe("stepping", () => {
  test("into, over and out of calls", async () => {
    await powerOn("superman");
    await runTo(0x3ac4);
    expect(await debug("stepOver")).toMatchObject({ stopped: "stepOver", pc: "0x3AC8" });
    expect(await word(0xf00010)).toBe(1);
    expect(await debug("step", { count: 3 })).toMatchObject({ pc: "0x1108", steps: 3, registers: { D0: 3 } });
    expect(await debug("stepOut")).toMatchObject({ stopped: "stepOut", pc: "0x3ACC" });
    await debug("add", { address: 0x1206 });
    expect(await debug("stepOver")).toMatchObject({ stopped: "breakpoint", pc: "0x1206", steps: 0 });
  });

  test("a step from the end of a frame runs one instruction", async () => {
    await launchFresh("nes", { media: { cart: NES_PROBE } });
    await run(5);
    const before = (await debug("history", { count: 3 })).lines;
    await debug("step");
    expect((await debug("history", { count: 4 })).lines.slice(0, 3)).toEqual(before);
    const { hit } = await runTo(0x10, { on: "write" });
    expect(hit.instruction).toBe("inc $10");
  });

  test("a step out that never returns is called off", async () => {
    await powerOn("pacman");
    await runTo(0x100);
    await call("mame_set_reg", { reg: "IFF1", value: 0 });
    expect(await debug("stepOut", { maxFrames: 2 })).toMatchObject({ stopped: "maxFrames", steps: 0 });
    await call("mame_set_reg", { reg: "IFF1", value: 1 });
    expect(await run(3)).toEqual({ frame: 5, paused: true });
  });
});

describe("listings", () => {
  test("disassembly pages, from a work directory with the console's own punctuation", async () => {
    await launchFresh("pacman", { workdir: "Wörk dir, go {(1" });
    expect((await debug("disassemble", { address: 0x200, count: 4 })).lines).toEqual([
      { address: "0x0200", bytes: "3a104c", text: "ld   a,($4C10)" },
      { address: "0x0203", bytes: "c603", text: "add  a,$03" },
      { address: "0x0205", bytes: "32104c", text: "ld   ($4C10),a" },
      { address: "0x0208", bytes: "c9", text: "ret" },
    ]);
    const page = await debug("disassemble", { count: 1000 });
    expect(page).toMatchObject({ count: 1000, truncated: true, lines: { 0: { text: "di" } } });
    expect(JSON.stringify(page).length).toBeLessThan(8000);
  });

  test("history has addresses always, and registers once recording", async () => {
    await powerOn("superman");
    expect((await debug("history")).lines).toEqual([]);
    await runTo(0x1000);
    const plain = await debug("history", { count: 1 });
    expect(plain).toMatchObject({
      lines: [{ pc: "0x3AC4", text: "bsr     $1000" }],
      notes: [expect.any(String)],
    });
    await call("mame_write_memory", { addr: 0xf00010, hex: "0005" });
    await debug("record");
    await runTo(0x1016);
    const { lines } = await debug("history", { count: 99, registers: ["d0"] });
    expect(lines.map(({ pc }) => Number(pc) - 0x1000)).toEqual([0, 6, 8, 10, 12, 14, 16]);
    expect(lines.slice(1).map(({ registers }) => registers)).toEqual(
      [5, 5, 5, 10, 15, 16].map((D0) => ({ D0 })),
    );

    await debug("step", { device: ":audiocpu" });
    await runTo(0x3a9c);
    const long = await debug("history", { count: 1000, skip: 998 });
    expect(long.count).toBe(1000);
    expect(long.lines).toMatchObject([{ pc: "0x3A92" }, { pc: "0x3A96", registers: { SP: 0xf04000 - 70 } }]);
    expect(await debug("record", { enabled: false })).toEqual({ recording: null });
    expect((await debug("history", { count: 1 })).lines).toEqual([
      { pc: "0x3A96", text: "move.w  $f00000.l, D7" },
    ]);
  });
});

describe("running to a PC", () => {
  const ticks = [{ addr: "0xF00000", len: 2 }];

  test("gives the state before and after the matching instruction", async () => {
    await powerOn("superman");
    const target = { targetPc: 0x3a9e, memory: ticks, expectedSp: 0xf04000 - 70 };
    expect(
      await call("mame_run_until_pc_and_step", {
        ...target,
        expectedRegs: { d7: 2 },
        preStepRegs: { D7: 0x77 },
      }),
    ).toMatchObject({
      hit: true,
      frame: 2,
      before: { pc: "0x3A9E", registers: { D7: 0x77 }, memory: [{ hex: "0001" }] },
      after: { pc: "0x3AA4", memory: [{ hex: "0077" }] },
    });
    const missed = await call("mame_run_until_pc_and_step", { ...target, expectedSp: 4, maxFrames: 2 });
    expect(missed).toMatchObject({ hit: false, stopped: "maxFrames", framesRun: 2, before: undefined });
    expect((await debug("list")).points).toEqual([]);
  });

  test("from reset starts at power-on, and keeps breakpoints and inputs working", async () => {
    await powerOn("superman");
    await call("mame_send_input", { field: "P1 Right", value: 1 });
    await run(3);
    await debug("add", { on: "write", address: 0xf0000a, length: 2, condition: "value == 66" });
    const reset = (args) => call("mame_run_from_reset_until_pc_and_step", args);
    await expect(reset({ targetPc: 0x400, expectedRegs: { D9: 1 } })).rejects.toThrow(/Unknown register/);
    expect(await word(0xf00000)).toBe(2);
    expect(await reset({ targetPc: 0x400, memory: [{ addr: 0xf00020, len: 2 }] })).toMatchObject({
      frame: 0,
      before: { memory: [{ hex: "0000" }] },
      after: { memory: [{ hex: "1234" }] },
    });
    expect(await reset({ targetPc: 0x2000 })).toMatchObject({
      hit: false,
      stopped: "watchpoint",
      stoppedBy: { value: 66 },
    });
  });

  test("a trace of 512 instructions comes in pages", async () => {
    await powerOn("pacman");
    const memory = [{ addr: 0x4c00 }];
    const trace = await call("mame_run_from_reset_until_pc_and_trace", {
      targetPc: 0x300,
      count: 512,
      memory,
    });
    expect(trace).toMatchObject({ hit: true, steps: 512, count: 513, truncated: true });
    expect(JSON.stringify(trace).length).toBeLessThan(8000);
    expect(trace.rows.slice(0, 4).map((row) => [row.pc, row.memory[0].hex])).toEqual([
      ["0x0300", "00"],
      ["0x0303", "00"],
      ["0x0304", "00"],
      ["0x0307", "01"],
    ]);
    expect((await debug("rows", { skip: 512 })).rows).toMatchObject([
      { pc: "0x0100", instruction: "jr   $0100" },
    ]);
  });
});
