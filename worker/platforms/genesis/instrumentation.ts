/** The 68000 of Genesis Plus GX, for the debugger. */

import { sizes, statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Instrumentation, PortSite } from "../../cores/instrumentation/description.ts";
import { and, u32 } from "../../cores/instrumentation/expressions.ts";
import { registers } from "./m68000.ts";
import { ADDRESS_MASK } from "./memory.ts";
import { CHIP_STORES, comparisons, type Functions, hashPointers } from "./shared-instrumentation.ts";

/** A function for each form of each instruction, and the routines for longs and exceptions that they call. */
const INSTRUCTIONS: Functions = [
  [544, 544],
  [637, 639],
  [765, 766],
  [1691, 1719],
  [4431, 6165],
];
/** Those of them that reach the bus by bytes. The others do so by words, two for a long. */
// biome-ignore format: a table
const BY_BYTES: Functions = [
  [4541, 4543], [4575, 4585], [4626, 4637], [4666, 4676], [4717, 4728], [4759, 4769], [4810, 4818], [4821, 4822],
  [4856, 4867], [4911, 4923], [4949, 4960], [4998, 5006], [5025, 5189], [5209, 5231], [5252, 5261], [5309, 5318],
  [5339, 5348], [5374, 5383], [5415, 5424], [5457, 5465], [5485, 5494], [5539, 5549], [5769, 5899], [5918, 5926],
  [5946, 6001], [6020, 6028], [6048, 6056], [6079, 6134], [6154, 6163],
];
/** m68k_run, which stacks the frame of an address error. */
const RUN = 719;
/** The handlers through which the 68000 reaches the Z80's RAM and the cartridge's. */
const HANDLERS: Functions = [
  [2416, 2419],
  [4366, 4369],
];
/** z80_run, and the handlers through which the Z80 writes and reads. */
const Z80 = { RUN: 642, WRITE: 2361, READ: 2362 } as const;
/** The VDP's copy, its fill, and its transfers from the 68000's bus. */
const DMA: Functions = [[2364, 2368]];
/** Where the VDP's ports call vdp_dma_update, having been told to start. */
const DMA_STARTS = [0xd455f, 0xd4628, 0x2176a5, 0x218a96, 0x218d44];
/** The WASM types of the handlers in the core's map. */
const HandlerType = { READ: 1, WRITE: 2 } as const;

const Hardware = { START: 0xa04000, END: 0xe00000 } as const;
const PSG = 0xc00011;
/** Sega's mapper has eight slots of 512 KB. Each is eight entries of the core's map. */
const Mapper = { SLOTS: 8, SLOT_STRIDE: 8 * sizes.cpu_memory_map } as const;

const listed = (ranges: Functions): number[] =>
  ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => first + n));
const byBytes = new Set(listed(BY_BYTES));
const byWords = listed(INSTRUCTIONS).filter((index) => !byBytes.has(index));

const handlerCalls = (size: 1 | 2, functions: number[]): PortSite[] => [
  { on: "read", size, functions, callType: HandlerType.READ },
  { on: "write", size, functions, callType: HandlerType.WRITE },
];

/** The VDP, the YM2612, the Z80's bank register and the I/O chip each decode only some of the address. */
function homeOfPort(address: number): number {
  if ((address & 0xe700e0) === 0xc00000) {
    const port = address & 0x1f;
    return 0xc00000 | (port < 0x08 ? port & 0x05 : port < 0x18 ? port & 0x19 : port);
  }
  if ((address & 0xff6000) === 0xa04000) return 0xa04000 | (address & 3);
  if ((address & 0xff7f00) === 0xa06000) return 0xa06000;
  return (address & 0xffffe0) === 0xa10000 ? address | 1 : address;
}

const fetchAt = (at: number) => ({ at, expect: "41bcd0fa01", pc: and(u32(statics.m68k.pc), ADDRESS_MASK) });

export const instrumentation: Instrumentation = {
  instructionSet: "68000",
  // The loop of m68k_run, and m68k_set_irq_delay, which runs one more instruction before an interrupt.
  instructions: [fetchAt(0x7d6ca), fetchAt(0x3f4b97)],
  registers,
  stores: [...INSTRUCTIONS, [RUN, RUN], ...HANDLERS, ...CHIP_STORES, [Z80.WRITE, Z80.WRITE]],
  loads: [...INSTRUCTIONS, ...HANDLERS, ...DMA, [Z80.READ, Z80.READ]],
  comparisons,
  ports: [...handlerCalls(1, [...byBytes]), ...handlerCalls(2, byWords)],
  isPort: (address) => address >= Hardware.START && address < Hardware.END,
  homeOfPort,
  masters: [
    { name: "DMA", functions: listed(DMA), starts: DMA_STARTS.map((at) => ({ at, expect: "10ab05" })) },
    { name: "Z80", functions: [Z80.RUN], starts: [] },
  ],
  blindSpots: [
    {
      on: ["pc"],
      covers: ({ region }) => region?.name === "z80ram",
      note: "Only the 68000's instructions are followed, and not the Z80's.",
    },
    {
      on: ["read", "write"],
      covers: ({ port }) => port !== undefined && (port < 0xa10000 || port === PSG),
      note: "The Z80's accesses to the sound chips and to its bank register are not seen.",
      always: true,
    },
  ],
  bankKey: ({ heap }) => hashPointers(heap, statics.m68k.memory_map, Mapper.SLOT_STRIDE, Mapper.SLOTS),
  portNames: {
    10502144: "YM2612_ADDRESS_0",
    10502145: "YM2612_DATA_0",
    10502146: "YM2612_ADDRESS_1",
    10502147: "YM2612_DATA_1",
    10510336: "Z80_BANK",
    10551297: "VERSION",
    10551299: "IO_DATA_1",
    10551301: "IO_DATA_2",
    10551303: "IO_DATA_EXT",
    10551305: "IO_CONTROL_1",
    10551307: "IO_CONTROL_2",
    10551309: "IO_CONTROL_EXT",
    10555648: "Z80_BUS_REQUEST",
    10555904: "Z80_RESET",
    10563825: "SRAM_CONTROL",
    10567680: "TMSS",
    12582912: "VDP_DATA",
    12582914: "VDP_DATA",
    12582916: "VDP_CONTROL",
    12582918: "VDP_CONTROL",
    12582920: "VDP_HV_COUNTER",
    12582929: "PSG",
  },
  limitations: [
    "Only the 68000 is stepped. The Z80's accesses to memory are seen, but not its instructions or its accesses to registers.",
  ],
};
