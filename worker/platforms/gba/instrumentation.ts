/** mGBA's ARM7TDMI. Every access of the CPU, DMA and the BIOS goes through one of eight functions. */
import type {
  Expression,
  InstructionSite,
  Instrumentation,
  PortSite,
} from "../../cores/instrumentation/description.ts";
import { and, local, or, shiftLeft, subtract, u32 } from "../../cores/instrumentation/expressions.ts";
import { portNames } from "./ports.ts";
import { CORE, Field, isThumb, registers } from "./registers.ts";

/** `GBALoad8` and its kin. */
const Load = { BYTE: 683, HALF: 1345, WORD: 1344, MULTIPLE: 3065, EEPROM: 1782 } as const;
const Store = { BYTE: 850, HALF: 1168, WORD: 3062, MULTIPLE: 3063, EEPROM: 1783 } as const;

/** `_dmaEvent`, `GBADMAWriteCNT_HI` and `GBASwi16`, which holds the calls that the core does not run as ARM code. */
const Func = { DMA: 3060, DMA_CONTROL: 1164, BIOS_CALL: 1761 } as const;
/** Where `struct GBA` has `memory.activeDMA`. */
const ACTIVE_DMA = 2928;
const DMA_ENABLE = 0x8000;
const BIOS_SIZE = 0x4000;

const IO_AREA = 0x04;
/** The local that holds the address: in a single access, and as a multiple one goes along. */
const [ADDRESS, CURSOR] = [1, 5];
/** The local that holds the value of a single store. */
const STORED = 2;
/** `GBAIOWrite32`, `GBAIOWrite`, and the end of the block that calls `GBAIORead`. */
const [CALL_WRITE_WORD, CALL_WRITE_HALF, AFTER_READ] = ["10e104", "10ae06", "0b"];

/** The unrolled calls of `GBAIOWrite32` in `GBAStoreMultiple`, for r0 to r14. */
const STM_SITES = [
  0x225d8b, 0x225dec, 0x225e4d, 0x225eae, 0x225f0f, 0x225f70, 0x225fd2, 0x226034, 0x226096, 0x2260f8,
  0x22615a, 0x2261bc, 0x22621e, 0x226281, 0x2262e4,
];
/** Those for an empty list and for r15. */
const STM_PC_SITES = [0x225d2a, 0x22633e];
/** The unrolled reads in `GBALoadMultiple`, each with the locals that hold its two halves. */
const LDM_SITES = [
  [0x2296be, 7, 3],
  [0x22976f, 11, 8],
  [0x22980d, 11, 8],
  [0x2298ab, 11, 8],
  [0x229949, 12, 7],
] as const;

/** Where `ARMRunLoop` takes an opcode from the prefetch queue. */
const fetch = (at: number, size: number): InstructionSite => ({
  at,
  expect: "200028029c02",
  pc: subtract(u32(local(CORE), Field.R15), size),
  locals: [CORE],
});

const port =
  (on: "read" | "write", size: 1 | 2 | 4, expect: string, address = ADDRESS) =>
  (at: number, value: Expression): PortSite => ({
    on,
    size,
    at,
    expect,
    address: and(local(address), -size),
    value,
  });
const halves = (low: number, high: number) => or(local(low), shiftLeft(local(high), 16));
const storeMultiple = port("write", 4, CALL_WRITE_WORD, CURSOR);
const loadMultiple = port("read", 4, AFTER_READ, CURSOR);

export const instrumentation: Instrumentation = {
  instructionSet: "arm",
  instructions: [fetch(0x19a648, 4), fetch(0x19a751, 2)],
  registers,
  mode: (cpu) => ({ thumb: isThumb(cpu) }),
  stores: [...Object.values(Store), Func.BIOS_CALL].map((index) => [index, index]),
  loads: Object.values(Load).map((index) => [index, index]),
  comparisons: {
    functions: [Store.BYTE, Store.HALF, Store.WORD, Store.MULTIPLE],
    regions: ["palette", "vram", "oam"],
  },
  // These are at the callers, because the core's handlers of registers call one another.
  ports: [
    port("read", 1, "0c07")(0x06a89a, local(6)),
    port("read", 2, AFTER_READ)(0x108144, local(5)),
    port("read", 4, AFTER_READ)(0x1079c4, halves(4, 5)),
    ...LDM_SITES.map(([at, low, high]) => loadMultiple(at, halves(low, high))),
    port("write", 1, "200141ffffff07")(0x08ba93, local(STORED)),
    port("write", 2, CALL_WRITE_HALF)(0x0cdf03, local(STORED)),
    port("write", 4, CALL_WRITE_WORD)(0x224f01, local(STORED)),
    ...STM_SITES.map((at) => storeMultiple(at, local(6))),
    ...STM_PC_SITES.map((at) => storeMultiple(at, local(3))),
  ],
  isPort: (address) => address >>> 24 === IO_AREA,
  masters: [
    {
      name: "DMA",
      functions: [Func.DMA],
      channel: u32(local(1), ACTIVE_DMA),
      starts: [{ entry: Func.DMA_CONTROL, channel: local(1), when: and(local(2), DMA_ENABLE) }],
    },
    { name: "BIOS", functions: [Func.BIOS_CALL], isActive: (_, pc) => pc < BIOS_SIZE },
  ],
  portNames,
  limitations: ["Changing the T bit of `cpsr` costs one step, which stays at the same address."],
};
