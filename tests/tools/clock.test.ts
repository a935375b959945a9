/** The cycles that each core counts and where it has the beam, against the consoles' manuals and their own counters. */
import { beforeAll, describe, expect, test } from "vitest";
import { EVERYWHERE } from "../../worker/cores/instrumentation/tracer.ts";
import { minus } from "../../worker/features/debugger/cycles.ts";
import { boot, runFrames } from "../support/cores.ts";
import { sm83 } from "../support/machine-code.ts";
import { probeOf, probesFor } from "../support/probes.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { timing } from "../support/timing.ts";
import { useWorkspace } from "../support/workspace.ts";

/** A probe on the instrumented core. Each use starts from the same frame. */
async function timed({ platform, bootFrames, program }, coreOptions = {}, frames = bootFrames) {
  const emulator = await boot(platform, probeRom(platform.id), coreOptions);
  runFrames(emulator, frames);
  const start = emulator.snapshot();
  const tracer = await emulator.debug.load();

  /** Returns the totals of each frame. */
  function play(count, watcher = {}) {
    emulator.restore(start);
    emulator.debug.watch(watcher);
    return Array.from({ length: count }, () => {
      emulator.runFrame();
      return { cycles: tracer.cycles, idle: tracer.idle };
    });
  }

  /** Runs `code` after `setup`, with interrupts off, and tells the `visitor` as the code starts and ends. */
  function run({ setup = [], code, repeats = false }, count, visitor = {}) {
    const nmiOff = platform.id === "nes" ? program.cpu.put(0x2000, 0) : [];
    const prelude = [...program.cpu.quiet, ...nmiOff, ...setup];
    const [first, end] = [program.origin + prelude.length, program.origin + prelude.length + code.length];
    let [isLoaded, isInside] = [false, false];
    return play(count, {
      pcs: EVERYWHERE,
      port: (...access) => isInside && visitor.port?.(...access),
      instruction(cpu) {
        if (!isLoaded) {
          const [{ region, offset }] = emulator.bus.spansAt(program.origin, 1);
          for (const [at, byte] of [...prelude, ...code, ...program.cpu.stop].entries())
            region.bytes[(offset + at) ^ Number(platform.id === "genesis")] = byte;
          if (platform.id === "gba") tracer.setRegister("cpsr", 0x9f);
          tracer.setRegister("pc", program.origin);
          isLoaded = true;
        }
        if (cpu.pc === end && isInside) {
          isInside = false;
          visitor.end?.(cpu);
          if (repeats) tracer.setRegister("pc", first);
        }
        if (cpu.pc === first && !isInside) {
          isInside = true;
          visitor.start?.();
        }
      },
    });
  }

  /** Where the cycles go while the code runs, and whether a frame ends meanwhile. */
  function measure(piece, count = 8) {
    const marks = [];
    const mark = () => marks.push({ totals: tracer.totals, frameStart: tracer.totalCycles - tracer.cycles });
    run(piece, count, { start: mark, end: mark });
    const [from, to] = marks;
    return { ...minus(to.totals, from.totals), crossesFrames: to.frameStart > from.frameStart };
  }

  return { emulator, tracer, play, run, measure };
}

const sum = (frames, total) => frames.reduce((all, frame) => all + frame[total], 0);
/** A frame ends between two instructions, so a run of frames can be out by the length of one. */
const LONGEST_INSTRUCTION = 70;

function expectFrames({ play, tracer }, cycles, scanlines) {
  expect(Math.abs(sum(play(20), "cycles") - 20 * cycles)).toBeLessThan(LONGEST_INSTRUCTION);
  expect(tracer.frameShape.scanlines).toBe(scanlines);
}

describe.each(probesFor("nes"))("$platform.id", (probe) => {
  const {
    frame,
    regions = [],
    loop,
    counters = [],
    accumulator = "a",
    wait,
    dma,
    interrupt,
  } = timing[probe.platform.id];
  let machine;
  beforeAll(async () => {
    machine = await timed(probe);
  });

  test("frames have the console's cycles and scanlines", () => expectFrames(machine, ...frame));

  slowTest.for(regions)("so do they with %j", async ([options, ...expected]) => {
    expectFrames(await timed(probe, options, probe.bootFrames + 120), ...expected);
  });

  test("a loop takes the cycles of the CPU's manual, across a frame's end", () => {
    expect(machine.measure(loop)).toMatchObject({ own: loop.cycles, idle: 0, crossesFrames: true });
  });

  test("the beam keeps step with the cycles, at instructions and at ports", () => {
    const { tracer, play } = machine;
    const seen = [];
    const see = () => seen.push({ cycles: tracer.totalCycles, ...tracer.beam });
    play(3, { pcs: EVERYWHERE, instruction: see, port: see });
    const { scanlines, dots } = tracer.frameShape;
    const whole = scanlines * dots;
    const drifts = seen.map(({ cycles, scanline, dot }) => {
      const moved = (scanline - seen[0].scanline) * dots + dot - seen[0].dot;
      const drift = Math.abs(moved - ((cycles - seen[0].cycles) * whole) / frame[0]) % whole;
      return Math.min(drift, whole - drift);
    });
    // The Genesis's dots are the most uneven.
    expect(drifts.reduce((a, b) => Math.max(a, b))).toBeLessThan(probe.platform.id === "genesis" ? 8 : 3);
  });

  test.for(counters)("the beam is where register $address says", ({ code, address, gives, mask }) => {
    const { tracer, run } = machine;
    const { dots } = tracer.frameShape;
    const samples = [];
    let beam;
    run({ code, repeats: true }, 2, {
      port(on, port) {
        if (on === "read" && port === address) beam = tracer.beam;
      },
      end(cpu) {
        // A counter moves on a few cycles before or after its line starts.
        const isClear = beam.dot > dots / 40 && beam.dot < dots - dots / 40;
        const value = tracer.instrumentation.registers[accumulator].read(cpu) & mask;
        if (isClear && gives(beam) !== undefined) samples.push({ ...beam, value });
      },
    });
    expect(new Set(samples.map(({ value }) => value)).size).toBeGreaterThan(1);
    expect(samples.filter((sample) => sample.value !== (gives(sample) & mask)).slice(0, 5)).toEqual([]);
  });

  test.runIf(probe.debug.routine.inInterrupt || wait?.code.at(-1) === 0x76)(
    "the game wakes as the vertical blank starts",
    () => {
      const { tracer, play } = machine;
      const { address } = probe.debug.routine;
      const lines = [];
      play(3, { pcs: [address, address], instruction: () => lines.push(tracer.beam.scanline) });
      expect(lines).toHaveLength(3);
      for (const line of lines) expect([0, 1, 2]).toContain(line - tracer.frameShape.vblank);
    },
  );

  test.runIf(wait)("a halted CPU is idle", () => {
    const { cycles, idle } = machine.run(wait, 3).at(-1);
    expect(idle / cycles).toBeCloseTo(wait.share, 3);
  });

  test.runIf(dma)("the time of a DMA is stolen, and none of it is the instructions' own", () => {
    const program = (stores) => ({
      code: [...stores.flatMap((store) => probe.program.cpu.put(...store)), ...(dma.after ?? [])],
    });
    const without = machine.measure(program(dma.stores.with(-1, dma.instead)), 3);
    const { own, stolen } = machine.measure(program(dma.stores), 3);
    expect(own).toBe(without.own);
    expect(stolen).toBeGreaterThanOrEqual(dma.cycles);
    expect(stolen).toBeLessThanOrEqual(dma.cycles * (1 + (dma.refresh ?? 0)));
  });

  test.runIf(interrupt)("entering an interrupt is not counted to the instruction before it", () => {
    const { tracer, play } = machine;
    const steps = [];
    let last;
    play(4, {
      pcs: EVERYWHERE,
      instruction({ pc }) {
        if (last) steps.push({ pc: last.pc, ...minus(tracer.totals, last.totals) });
        last = { pc, totals: tracer.totals };
      },
    });
    const interrupted = steps.filter((step) => step.interrupt !== 0);
    expect(interrupted.length).toBeGreaterThanOrEqual(3);
    for (const step of interrupted) {
      expect(step.interrupt).toBeGreaterThanOrEqual(interrupt[0]);
      expect(step.interrupt).toBeLessThanOrEqual(interrupt.at(-1));
      const usual = steps.filter((other) => other.pc === step.pc && other.interrupt === 0);
      expect(usual.map(({ own }) => own)).toContain(step.own);
    }
  });

  slowTest("time runs forward from power-on, and through a reset", async () => {
    const { emulator, tracer } = await timed(probe, {}, 0);
    const steps = [];
    let last = Number.NEGATIVE_INFINITY;
    const instruction = () => {
      if (tracer.totalCycles < last) steps.push([last, tracer.totalCycles]);
      last = tracer.totalCycles;
    };
    emulator.debug.watch({ pcs: EVERYWHERE, instruction });
    for (let count = 0; count < 8; count++) {
      if (count === 4) emulator.debug.current.core.reset();
      emulator.runFrame();
      if (tracer.cycles < 0 || tracer.cycles > 8 * frame[0]) steps.push(tracer.cycles);
    }
    expect([steps, last > frame[0]]).toEqual([[], true]);
  });
});

slowTest("a Game Boy Color at double speed has twice the cycles for the same dots", async () => {
  const { run, measure, tracer } = await timed(probeOf("gbc"));
  const setup = [...sm83.put(0xffff, 0), ...sm83.put(0xff00, 0x30), ...sm83.put(0xff4d, 1), 0x10, 0];
  const { loop, counters } = timing.gbc;
  expect(measure({ ...loop, setup }).own).toBe(loop.cycles);
  const lines = [];
  const frames = run({ setup, code: counters[0].code, repeats: true }, 5, {
    port: (_, __, ___, value) =>
      tracer.beam.dot > 8 && tracer.beam.dot < 440 && lines.push((tracer.beam.scanline % 153) - value),
  });
  expect(new Set(lines)).toEqual(new Set([0]));
  expect(Math.abs(frames.at(-1).cycles - 2 * 70_224)).toBeLessThan(LONGEST_INSTRUCTION);
});

slowTest("a PC Engine at its low speed has a quarter of the cycles in a frame", async () => {
  const { run, measure } = await timed(probeOf("pce"));
  const [CSL, CSH, NOP] = [0x54, 0xd4, 0xea];
  expect(measure({ ...timing.pce.loop, setup: [CSL] }).own).toBe(timing.pce.loop.cycles);
  expect(measure({ code: [NOP, CSL, NOP, CSH, NOP] }).own).toBe(2 + 3 + 2 + 3 + 2);
  expect(Math.abs(run({ code: [CSL] }, 3).at(-1).cycles - (455 * 262) / 4)).toBeLessThan(8);
});

slowTest.for([
  ["gb", 2 ** 31],
  ["lynx", 0xf0000000],
  ["gba", 2 ** 32],
])(
  "frames keep their length on the %s as the core's count passes %d",
  { timeout: 300_000 },
  async ([id, limit]) => {
    const [cycles, scanlines] = timing[id].frame;
    const machine = await timed(probeOf(id), {}, Math.floor(limit / cycles) - 10);
    expectFrames(machine, cycles, scanlines);
  },
);

describe("the cpu tool", () => {
  const tab = useWorkspace();

  test("gives the time where the CPU stands, and what each instruction and a routine took", async () => {
    const call = await tab.playing();
    const cpu = (op, more) => call("cpu", { op, ...more });
    // `ldx #3`, then `dex` and `bne`, and `rts`.
    await call("memory", { op: "write", address: 0x400, hex: "a203cad0fd60" });
    expect(await cpu("call", { address: 0x400 })).toMatchObject({ instructions: 8, cycles: 22 });
    const before = await cpu("setReg", { reg: "pc", value: 0x400 });
    expect(before).toMatchObject({ cycle: 0, scanline: 240 });
    const { lines, cycles } = await cpu("trace", { count: 7 });
    expect([cycles, lines.map((line) => line.cycles)]).toEqual([16, [2, 2, 3, 2, 3, 2, 2]]);
    expect(await cpu("read")).toMatchObject({ cycle: 16, scanline: 240, dot: before.dot + 3 * 16 });
    expect((await cpu("trace", { count: 7, back: true })).lines).toEqual(lines);
  });

  test("counts an interrupt apart from the routine that it broke into", async () => {
    const call = await tab.playing();
    // `dec $0410` and `bne`, 256 times, and `rts`.
    await call("memory", { op: "write", address: 0x400, hex: "ce1004d0fb60".padEnd(34, "0") });
    const { cycles, interrupts, otherCycles } = await call("cpu", { op: "call", address: 0x400 });
    expect([cycles, interrupts]).toEqual([256 * 9 - 1 + 6, 1]);
    expect(otherCycles.interrupt).toBeGreaterThan(100);
  });

  slowTest("gives no scanline while the Game Boy's LCD is off", async () => {
    const call = await tab.playing("agent", "gbc");
    expect(await call("cpu", { op: "step" })).toMatchObject({ scanline: 144 });
    await call("memory", { op: "write", address: 0xff40, hex: "00" });
    expect(await call("cpu", { op: "step" })).toMatchObject({ scanline: null, dot: null });
  });
});
