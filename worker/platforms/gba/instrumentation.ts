/** mGBA's ARM7TDMI. Every access of the CPU, DMA and the BIOS goes through one of eight functions. */

import { viewOf } from "../../base/bytes.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type {
  Direction,
  Expression,
  InstructionSite,
  Instrumentation,
  PortSite,
} from "../../cores/instrumentation/description.ts";
import { and, local, or, shiftLeft, subtract, u32 } from "../../cores/instrumentation/expressions.ts";
import { cpuFields, functions, locals, sites } from "../../cores/mgba/code.json";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";
import { EWRAM } from "./multiboot.ts";
import { portNames } from "./ports.ts";
import { CORE, isThumb, registers } from "./registers.ts";

const DMA_ENABLE = 0x8000;
const BIOS_SIZE = 0x4000;

const IO_AREA = 0x04;
/** The parameters of `GBALoad8`, `GBAStore8` and their wider kin. */
const [ADDRESS, STORED] = [1, 2];
const STORES = [functions.GBAStore8, functions.GBAStore16, functions.GBAStore32, functions.GBAStoreMultiple];
const LOADS = [functions.GBALoad8, functions.GBALoad16, functions.GBALoad32, functions.GBALoadMultiple];

/** Where `ARMRunLoop` takes an opcode from the prefetch queue. */
const fetch = (at: number, size: number): InstructionSite => ({
  at,
  pc: subtract(u32(local(CORE), cpuFields.ARMCore.pc), size),
  locals: [CORE],
});

function port(on: Direction, size: 1 | 2 | 4, at: number, value: Expression, address = ADDRESS): PortSite {
  return { on, size, at, address: and(local(address), -size), value };
}
const halves = (low = 0, high = 0) => or(local(low), shiftLeft(local(high), 16));
const { GBALoadMultiple: ldm, GBAStoreMultiple: stm } = locals;

/** These are the bits of IE and IF. */
const INTERRUPTS =
  "VBlank HBlank VCount timer0 timer1 timer2 timer3 serial DMA0 DMA1 DMA2 DMA3 keypad cartridge".split(" ");
const [IE, IF] = [0x200, 0x202];

function nameInterrupt(_cpu: unknown, bus: Bus): string | undefined {
  const io = viewOf(bus.region("io").bytes);
  const pending = io.getUint16(IE, true) & io.getUint16(IF, true);
  return INTERRUPTS.filter((_, bit) => pending & (1 << bit)).join(" and ") || undefined;
}

export const instrumentation: Instrumentation = {
  instructionSet: "arm",
  flow,
  instructions: [fetch(sites.ARMRunLoop.arm, 4), fetch(sites.ARMRunLoop.thumb, 2)],
  registers,
  clock,
  mode: (cpu) => ({ thumb: isThumb(cpu) }),
  stores: [...STORES, functions.GBASavedataWriteEEPROM, functions.GBASwi16],
  loads: [...LOADS, functions.GBASavedataReadEEPROM],
  comparisons: { functions: STORES, regions: ["palette", "vram", "oam"] },
  // The sites are in the callers, because the core's register handlers call one another.
  ports: [
    port("read", 1, sites.io.GBALoad8, local(locals.GBALoad8.value)),
    port("read", 2, sites.io.GBALoad16, local(locals.GBALoad16.value)),
    port("read", 4, sites.io.GBALoad32, halves(locals.GBALoad32.low, locals.GBALoad32.high)),
    // The compiler has unrolled the loops of the multiple accesses.
    ...sites.io.GBALoadMultiple.map((at, nth) =>
      port("read", 4, at, halves(ldm.low[nth], ldm.high[nth]), ldm.address),
    ),
    port("write", 1, sites.io.GBAStore8, local(STORED)),
    port("write", 2, sites.io.GBAStore16, local(STORED)),
    port("write", 4, sites.io.GBAStore32, local(STORED)),
    ...sites.io.GBAStoreMultiple.r0_r14.map((at) => port("write", 4, at, local(stm.value), stm.address)),
    ...sites.io.GBAStoreMultiple.pc.map((at) => port("write", 4, at, local(stm.pc), stm.address)),
  ],
  isPort: (address) => address >>> 24 === IO_AREA,
  masters: [
    {
      name: "DMA",
      functions: [functions._dmaEvent],
      channel: u32(local(1), cpuFields.GBA.activeDMA),
      starts: [{ entry: functions.GBADMAWriteCNT_HI, channel: local(1), when: and(local(2), DMA_ENABLE) }],
    },
    // `GBASwi16` holds the calls that the core does not run as ARM code.
    { name: "BIOS", functions: [functions.GBASwi16], isActive: (_, pc) => pc < BIOS_SIZE },
  ],
  romReads: { loadAddress: EWRAM },
  portNames,
  nameInterrupt,
  limitations: ["Changing the T bit of `cpsr` costs one step, which stays at the same address."],
};
