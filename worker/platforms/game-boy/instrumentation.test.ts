import { beforeAll, expect, test } from "vitest";
import { tracedFrames } from "../../../tests/support/traced-frames.ts";
import { gbc } from "./index.ts";

const CODE = 0xc100;
let instrumented;

beforeAll(async () => {
  instrumented = await tracedFrames(gbc, 15);
});

const poke = (address, bytes) => {
  const [{ region, offset }] = instrumented.emulator.bus.spansAt(address, 1);
  region.bytes.set(bytes, offset);
};
/** A watcher that runs these bytes first thing in the frame. */
const running = (bytes, registers = {}) => ({
  callbacks: () => [
    {
      instruction: 0,
      run() {
        poke(CODE, [...bytes, 0x18, 0xfe]);
        for (const [name, value] of Object.entries({ ...registers, pc: CODE }))
          instrumented.tracer.setRegister(name, value);
      },
    },
  ],
});

test.each([
  ["add a, b", 0x80],
  ["adc a, b", 0x88],
  ["sbc a, b", 0x98],
  ["and b", 0xa0],
  ["inc b", 0x04],
  ["dec b", 0x05],
  ["nop", 0x00],
])("after %s, f is what the CPU itself pushes", (_, opcode) => {
  for (const [a, b, f] of [
    [0x0f, 0x01, 0x00],
    [0xf0, 0x0f, 0xf0],
    [0x00, 0x10, 0x50],
    [0x80, 0x80, 0xa0],
  ]) {
    // push af; pop de
    const [before, after, , last] = instrumented.trace(4, {}, running([opcode, 0xf5, 0xd1], { a, b, f }));
    expect([before.f, after.f, after.a]).toEqual([f, last.e, last.d]);
  }
});

test("each way to reach a register is seen once, with its value", () => {
  const seen = [];
  // SCY by ldh [n], ldh [c] and [hl], each written and read back, then the ROM bank.
  const code = [0xe0, 0x42, 0xf0, 0x42, 0x3c, 0xe2, 0xf2, 0x3c, 0x77, 0x7e, 0xea, 0x00, 0x20];
  instrumented.watch({
    ...running(code, { a: 1, c: 0x42, h: 0xff, l: 0x42 }),
    port: (on, address, _, value) => seen.push([on, address, value]),
  });
  const scrolls = [1, 2, 3].flatMap((value) => [
    ["write", 0xff42, value],
    ["read", 0xff42, value],
  ]);
  expect(seen).toEqual([...scrolls, ["write", 0x2000, 3]]);
});

test("the bank key follows the mapper", () => {
  const keys = [];
  // Banks 2, 3 and 2: ld [hl], a; ld [hl], b; ld [hl], a
  const instruction = (cpu) => keys.push(instrumented.tracer.instrumentation.bankKey(cpu));
  instrumented.watch({
    ...running([0x77, 0x70, 0x77, 0x00], { a: 2, b: 3, h: 0x20, l: 0 }),
    pcs: [CODE + 1, CODE + 3],
    instruction,
  });
  expect(keys.map((key) => key === keys[0])).toEqual([true, false, true]);
});

test.each([
  ["palette", 2, [0x3e, 0x02, 0xe0, 0x68, 0xe0, 0x69]],
  ["palette", 66, [0x3e, 0x02, 0xe0, 0x6a, 0xe0, 0x6b]],
  ["wave", 2, [0xe0, 0x32]],
  ["oam", 2, [0x3e, 0xc0, 0xe0, 0x46]],
  ["hram", 2, [0xe0, 0x82]],
  ["vram", 2, [0xaf, 0xe0, 0x51, 0xe0, 0x52, 0xe0, 0x53, 0xe0, 0x54, 0xe0, 0x55]],
])("a store to %s at %i is seen", (name, offset, code) => {
  const at =
    instrumented.emulator.bus.regions.find((region) => region.name === name).bytes.byteOffset + offset;
  const stores = [];
  instrumented.watch({ ...running(code), stores: [at, at], heap: (_, address) => stores.push(address) });
  expect(stores).toContain(at);
});
