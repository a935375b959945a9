import { beforeAll, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { EVERYWHERE } from "../../cores/instrumentation/tracer.ts";
import { c64 } from "./index.ts";

const CODE = 0xc000;
const word = (address) => [address & 0xff, address >> 8];
const store = (address, value) => [0xa9, value, 0x8d, ...word(address)];
const load = (address) => [0xad, ...word(address)];
/** Until the low byte of the raster line is `line`. */
const waitFor = (line) => [0xa9, line, 0xcd, 0x12, 0xd0, 0xd0, 0xfb];
let [emulator, tracer, start] = [];

beforeAll(async () => {
  emulator = await boot(
    c64,
    await readBytes(new URL("../../../tests/probes/c64/probe.prg", import.meta.url)),
  );
  runFrames(emulator, 165);
  start = emulator.snapshot();
  tracer = await emulator.debug.load();
  emulator.debug.watch({});
}, 60_000);

/** Runs the code from the start of a frame. Gives its accesses of RAM and ports, and the registers at its end. */
function run(code, registers = {}) {
  emulator.restore(start);
  const ram = emulator.bus.region("ram").bytes;
  const end = CODE + code.length;
  ram.set([...code, 0x4c, ...word(end)], CODE);
  const result = { accesses: [] };
  const note = (on, what, address) => result.accesses.push(`${on} ${what} ${address.toString(16)}`);
  emulator.debug.watch({
    pcs: EVERYWHERE,
    stores: [ram.byteOffset + 2, ram.byteOffset + 0xffff],
    instruction(cpu, index) {
      if (index === 0)
        for (const entry of Object.entries({ ...registers, pc: CODE })) tracer.setRegister(...entry);
      if (cpu.pc !== end || result.registers) return;
      const all = Object.entries(tracer.instrumentation.registers);
      result.registers = Object.fromEntries(all.map(([name, { read }]) => [name, read(cpu)]));
    },
    heap: (on, at) => at > ram.byteOffset + 1 && note(on, "ram", at - ram.byteOffset),
    port: (on, address) => note(on, "port", address),
  });
  emulator.runFrame();
  emulator.debug.watch({});
  return result;
}

test("a write to any page of RAM is seen once, whichever bank the VIC-II has", () => {
  const addresses = Array.from({ length: 256 }, (_, page) => page * 256 + 0xff).filter(
    (at) => at >> 12 !== 0xc,
  );
  for (const bank of [0, 1, 2, 3]) {
    const writes = addresses.flatMap((address) => store(address, 1));
    const { accesses } = run([...store(0xdd00, bank), ...store(1, 0x34), ...writes]);
    expect(accesses.slice(2)).toEqual(addresses.map((address) => `write ram ${address.toString(16)}`));
  }
});

test("each page of I/O is a port only while it is banked in", () => {
  const pages = [0xd0, 0xd1, 0xd2, 0xd3, 0xd4, 0xd5, 0xd6, 0xd7, 0xdc, 0xdd, 0xde, 0xdf];
  const code = pages.flatMap((page) => [...store(page * 256 + 8, 0), ...load(page * 256 + 8)]);
  const names = pages.map((page) => `${page.toString(16)}08`);
  expect(run([...code, ...store(1, 0x34), ...code]).accesses).toEqual([
    ...names.flatMap((name) => [`write port ${name}`, `read port ${name}`]),
    "write port 1",
    ...names.map((name) => `write ram ${name}`),
  ]);
});

test.each([0xb7, 0x7c])("registers can be set, and P of %i is what PHP pushes", (p) => {
  // PHP, INX, DEY, DEY, PLA, PHA, PLP.
  const { registers } = run([0x08, 0xe8, 0x88, 0x88, 0x68, 0x48, 0x28], { p, x: 5, y: 9, sp: 0x180 });
  expect(registers).toMatchObject({ a: p, x: 6, y: 7, sp: 0x180 });
  expect(registers.p | 0x10).toBe(p);
});

test("the raster line is the one that the game reads", () => {
  expect(run(waitFor(200)).registers.raster).toBe(200);
});

test("collisions and interrupt flags can be read without clearing them", () => {
  const sprites = [0, 1].flatMap((sprite) => [
    ...store(0x07f8 + sprite, 0x80),
    ...store(0xd000 + sprite * 2, 90),
    ...store(0xd001 + sprite * 2, 120),
  ]);
  // Only the first two of three overlap each other and the probe's box.
  run([...store(0x2000, 0xff), ...sprites, ...store(0xd015, 7), ...store(0xd019, 0x0f)]);
  runFrames(emulator, 1);
  const peek = () => [0xd01e, 0xd01f, 0xd05e].map((address) => emulator.bus.readByte(address));
  expect([peek(), peek(), emulator.bus.readByte(0xd019) & 6]).toEqual([[3, 3, 3], [3, 3, 3], 6]);
});
