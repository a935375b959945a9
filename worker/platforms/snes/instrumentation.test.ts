import { beforeAll, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { EVERYWHERE } from "../../cores/instrumentation/tracer.ts";
import { snes } from "./index.ts";

const CODE = 0x7e0100;
let [emulator, tracer, start] = [];

beforeAll(async () => {
  emulator = await boot(
    snes,
    await readBytes(new URL("../../../tests/probes/snes/probe.sfc", import.meta.url)),
  );
  runFrames(emulator, 8);
  start = emulator.snapshot();
  tracer = await emulator.debug.load();
  emulator.debug.watch({});
});

/** Runs code from work RAM up to an endless loop, and gives the registers there. */
function run(code, given, watcher = {}) {
  emulator.restore(start);
  emulator.bus.region("ram").bytes.set([...code, 0x80, 0xfe], CODE & 0xffff);
  let result;
  const instruction = (cpu, index) => {
    if (index === 0) for (const entry of Object.entries({ ...given, pc: CODE })) tracer.setRegister(...entry);
    if (result || cpu.pc !== CODE + code.length) return;
    const values = Object.entries(tracer.instrumentation.registers).map(([name, { read }]) => [
      name,
      read(cpu),
    ]);
    result = { ...Object.fromEntries(values), ...tracer.instrumentation.mode(cpu) };
  };
  emulator.debug.watch({ ...watcher, pcs: EVERYWHERE, instruction });
  emulator.runFrame();
  emulator.debug.watch({});
  return result;
}

test.each([
  ["16-bit ADC # with carry", [0x69, 0xff, 0x7f], { p: 0x05, a: 0 }, { a: 0x8000, p: 0xc4, shortA: false }],
  ["8-bit ADC #", [0x69, 0x01], { p: 0x24, a: 0x12ff }, { a: 0x1200, p: 0x27, shortA: true }],
  ["8-bit INX", [0xe8], { p: 0x14, x: 0x12ff }, { x: 0, shortA: false, shortIndex: true }],
  ["16-bit INY", [0xc8], { p: 0x24, y: 0x12ff }, { y: 0x1300, shortIndex: false }],
  ["LDA through the data bank", [0xad, 0x00, 0x80], { db: 1, a: 0 }, { a: 0xb1 }],
  ["LDA through the direct page", [0xa5, 0x02], { d: 0x10, a: 0 }, { a: 0x34 }],
  ["PHA in emulation mode", [0x48], { e: 1, sp: 0x1f00 }, { sp: 0x1ff, e: 1, shortIndex: true }],
])("%s obeys the registers that were set", (_name, code, given, expected) => {
  expect(run(code, given)).toMatchObject(expected);
});

test.each([
  ["vram", 0x18, 1],
  ["palette", 0x22, 0],
  ["oam", 0x04, 0],
  ["ram", 0x80, 0],
])(
  "DMA into %s is put down to the instruction that starts it, and is not a port's access",
  (name, port, mode) => {
    const put = (address, value) => [0xa9, value, 0x8d, address & 0xff, address >> 8];
    const addresses = [0x2102, 0x2103, 0x2116, 0x2117, 0x2121, 0x2181, 0x2182, 0x2183].flatMap((at) =>
      put(at, 0),
    );
    const channel = [mode, port, 0x00, 0x80, 0x00, 2, 0].flatMap((value, at) => put(0x4300 + at, value));
    const code = [...put(0x2100, 0x80), ...addresses, ...channel, ...put(0x420b, 1)];
    const at = emulator.bus.region(name).bytes.byteOffset;
    const [writers, ports] = [new Set(), []];
    const heap = (_on, address) => address >= at && writers.add(tracer.pc);
    run(code, { p: 0x24 }, { stores: [at, at + 1], heap, port: (_on, address) => ports.push(address) });
    expect([[...writers], ports.length, ports.at(-1)]).toEqual([
      [CODE + code.length - 3],
      code.length / 5,
      0x420b,
    ]);
  },
);
