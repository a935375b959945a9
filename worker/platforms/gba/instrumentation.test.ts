import { beforeAll, expect, test } from "vitest";
import { tracedFrames } from "../../../tests/support/traced-frames.ts";
import { gba } from "./index.ts";

const SCROLL = 0x08000300;
const THUMB = 0x20;
let watch;
let trace;

beforeAll(async () => {
  ({ watch, trace } = await tracedFrames(gba, 5));
});

test("registers' accesses are seen once each, in every width and with their values", () => {
  const seen = [];
  watch({ port: (on, address, size, value) => seen.push([on, address - 0x04000000, size, value]) });
  expect(seen.filter(([, offset]) => offset !== 6)).toEqual([
    ["write", 0x10, 4, 1],
    ["write", 0x14, 4, 2],
    ["write", 0x18, 4, 3],
    ["write", 0x1c, 2, 3],
    ["write", 0x1e, 1, 3],
    ["read", 1, 1, 4],
    ["read", 0, 4, 0x404],
    ["read", 0, 4, 0x404],
    ["read", 0x130, 2, 0x3ff],
  ]);
});

test("cpsr switches to Thumb and back", () => {
  const { cpsr, pc } = trace(1)[0];
  const steps = trace(8, {
    0: { cpsr: cpsr | THUMB, pc: SCROLL + 2 },
    3: { pc: SCROLL + 8 },
    4: { cpsr: cpsr & ~THUMB, pc: 0x080000c0 },
  });
  expect(pc).toBeLessThan(SCROLL);
  expect(steps.map(({ pc, cpsr }) => [pc - 0x08000000, cpsr & THUMB])).toEqual([
    [0x302, THUMB],
    [0x302, THUMB],
    [0x304, THUMB],
    [0x308, THUMB],
    [0xc0, 0],
    [0xc0, 0],
    [0xc4, 0],
    [0xc8, 0],
  ]);
  expect(steps[4]).toMatchObject({ r0: 3, r2: 1, r3: 2 });
});

test("cpsr brings out the registers of another mode", () => {
  const [system, irq, fiq, back] = trace(4, {
    0: { r8: 8 },
    1: { cpsr: 0x92 },
    2: { cpsr: 0xd1, r8: 9 },
    3: { cpsr: 0x1f },
  });
  expect([system.sp, irq.sp, back.sp]).toEqual([0x03007f00, 0x03007fa0, 0x03007f00]);
  expect([irq.r8, fiq.r8, back.r8]).toEqual([8, 9, 8]);
});
