/**
 * The instrumented cores, below the tools. A probe's `debug` says what its source implies:
 *
 *   counterWriter   the bytes, in hex, that start the instruction which stores `counter`
 *   scratchReader   those of an instruction that reads `scratch` in every frame
 *   portWrite       [address, value] of a write to a hardware register in every frame
 *   portRead        the address of one that is read in every frame
 *   copied          a register that holds `scratch` when `echo` is stored
 *   stack           [least, most] that sp is in
 *   regions         [name, offset, hex] of memory that libretro hides
 */
import { hex } from "@scure/base";
import { beforeAll, describe, expect, test } from "vitest";
import { readRegion, readSpan, writeRegion } from "../worker/base/memory/bus.ts";
import { EVERYWHERE } from "../worker/cores/instrumentation/tracer.ts";
import { screenHash } from "../worker/formats/pictures/picture.ts";
import { boot, runFrames } from "./support/cores.ts";
import { probesFor } from "./support/probes.ts";
import { probeRom } from "./support/roms.ts";

describe.each(
  probesFor("nes", "gb", "gba", "snes", "genesis", "sms").filter(
    ({ platform }) => platform.cpus[0].instrumentation,
  ),
)("$platform.id", ({ platform, bootFrames, counter, scratch, echo, debug }) => {
  let [emulator, tracer, start] = [];
  const bytesAt = (address, length) =>
    hex.encode(Uint8Array.from({ length }, (_, at) => emulator.bus.readByte(address + at)));
  const registersOf = (cpu) =>
    Object.fromEntries(
      Object.entries(tracer.instrumentation.registers).map(([name, { read }]) => [name, read(cpu)]),
    );
  const heapAddress = (address) => {
    const [{ region, offset }] = emulator.bus.spansAt(address, 1);
    return region.bytes.byteOffset + (region.wordSwapped ? offset ^ 1 : offset);
  };
  const frame = (watcher) => {
    emulator.restore(start);
    emulator.debug.watch(watcher);
    emulator.runFrame();
    emulator.debug.watch({});
  };
  const accessors = (address, kind) => {
    const [at, found] = [heapAddress(address), []];
    const note = () => found.push({ pc: tracer.pc, index: tracer.count - 1 });
    const on = kind === "stores" ? "write" : "read";
    frame({
      [kind]: [at, at],
      heap: (_, from, size) => from + size > at && note(),
      port: (way, port) => way === on && port === address && note(),
    });
    return found;
  };

  beforeAll(async () => {
    emulator = await boot(platform, probeRom(platform.id));
    runFrames(emulator, bootFrames);
    const [{ region, offset }] = emulator.bus.spansAt(scratch, 1);
    writeRegion(region, offset, Uint8Array.of(0x5a));
    start = emulator.snapshot();
    tracer = await emulator.debug.load();
    emulator.debug.watch({});
  });

  test("the instrumented core gives the same RAM and pictures as the plain one", () => {
    const play = (isInstrumented) => {
      const stores = [heapAddress(counter), heapAddress(counter)];
      emulator.debug.watch(isInstrumented ? { stores, port() {} } : undefined);
      emulator.restore(start);
      runFrames(emulator, 20);
      return [
        screenHash(emulator.picture()),
        ...emulator.bus.regions
          .filter(({ kind }) => kind === "ram")
          .map((region) => hex.encode(readRegion(region))),
      ].join();
    };
    expect(play(false) === play(true)).toBe(true);
  });

  test("a write and a read are each put down to the very instruction", () => {
    const writers = accessors(counter, "stores");
    expect(writers.length).toBeGreaterThan(0);
    for (const { pc } of writers)
      expect(bytesAt(pc, debug.counterWriter.length / 2)).toBe(debug.counterWriter);
    expect(
      accessors(scratch, "loads").map(({ pc }) => bytesAt(pc, debug.scratchReader.length / 2)),
    ).toContain(debug.scratchReader);
  });

  test("hardware registers' accesses are seen", () => {
    const seen = new Set();
    frame({
      port: (on, address, _, value) => seen.add(on === "write" ? `${address} ${value}` : String(address)),
    });
    expect([...seen]).toEqual(expect.arrayContaining([debug.portWrite.join(" "), String(debug.portRead)]));
  });

  test("registers are right in the middle of a frame, and can be changed there", () => {
    const [{ index, pc }] = accessors(echo, "stores");
    const before = (change) => {
      let registers;
      const instruction = (cpu, at) => {
        if (at !== index) return;
        registers = registersOf(cpu);
        change();
      };
      frame({ pcs: EVERYWHERE, instruction });
      return registers;
    };
    const registers = before(() => tracer.setRegister(debug.copied, 0x77));
    expect([registers.pc, registers[debug.copied] & 0xff, emulator.bus.readByte(echo)]).toEqual([
      pc,
      0x5a,
      0x77,
    ]);
    expect(registers.sp >= debug.stack[0] && registers.sp <= debug.stack[1], `sp is ${registers.sp}`).toBe(
      true,
    );

    // Sent back to the counter's instruction, the CPU goes on from there just as it did the first time.
    const [writer] = accessors(counter, "stores");
    const path = [];
    const instruction = (cpu, at) => {
      if (at === index) tracer.setRegister("pc", writer.pc);
      path[at] = cpu.pc;
    };
    frame({ pcs: EVERYWHERE, instruction });
    const plain = [];
    frame({ pcs: EVERYWHERE, instruction: (cpu) => plain.push(cpu.pc) });
    expect([plain.length, path[index + 1]]).toEqual([tracer.count, plain[writer.index + 1]]);
  });

  test("frozen at an instruction, the bus shows that moment, and the core runs again afterwards", () => {
    const [{ index }] = accessors(counter, "stores").slice(-1);
    emulator.restore(start);
    emulator.debug.watch(undefined);
    const values = [index, index + 1, index].map(
      (instruction) => emulator.debug.freezeAt({ instruction }) && emulator.bus.readByte(counter),
    );
    expect([(values[1] - values[0]) & 0xff, values[2]]).toEqual([1, values[0]]);
    emulator.debug.watch({});
  });

  test("hidden memory holds what the source put there", () => {
    frame({});
    expect(debug.regions.length).toBeGreaterThan(0);
    for (const [name, offset, expected] of debug.regions)
      expect(hex.encode(readSpan(emulator.bus.spanIn(name, offset, expected.length / 2))), name).toBe(
        expected,
      );
  });
});
