/** The 68000 of Genesis Plus GX, for the debugger. */
import type { PortSite, Probes } from "../../probes/description.ts";
import { and, u32 } from "../../probes/expressions.ts";
import { HeapAddress } from "./heap.ts";
import { ADDRESS_MASK, PC, registers } from "./m68000.ts";
import { CHIP_STORES, type Functions, hashPointers } from "./shared-probes.ts";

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
/** The WASM types of the handlers in the core's map. */
const HandlerType = { READ: 1, WRITE: 2 } as const;

const Hardware = { START: 0xa04000, END: 0xe00000 } as const;
/** Sega's mapper has eight slots of 512 KB. Each is eight entries of the core's map, of 20 bytes each. */
const Mapper = { BANK_SIZE: 0x80000, SLOTS: 8, SLOT_STRIDE: 8 * 20 } as const;

const listed = (ranges: Functions): number[] =>
  ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => first + n));
const byBytes = new Set(listed(BY_BYTES));
const byWords = listed(INSTRUCTIONS).filter((index) => !byBytes.has(index));

const handlerCalls = (size: 1 | 2, functions: number[]): PortSite[] => [
  { on: "read", size, functions, callType: HandlerType.READ },
  { on: "write", size, functions, callType: HandlerType.WRITE },
];

const fetchAt = (at: number) => ({ at, expect: "41bcd0fa01", pc: and(u32(PC), ADDRESS_MASK) });

export const probes: Probes = {
  instructionSet: "68000",
  // The loop of m68k_run, and m68k_set_irq_delay, which runs one more instruction before an interrupt.
  instructions: [fetchAt(0x7d6ca), fetchAt(0x3f4b97)],
  registers,
  stores: [...INSTRUCTIONS, [RUN, RUN], ...HANDLERS, ...CHIP_STORES],
  loads: [...INSTRUCTIONS, ...HANDLERS],
  ports: [...handlerCalls(1, [...byBytes]), ...handlerCalls(2, byWords)],
  isPort: (address) => address >= Hardware.START && address < Hardware.END,
  bankKey: ({ heap }) => hashPointers(heap, HeapAddress.M68K_MAP, Mapper.SLOT_STRIDE, Mapper.SLOTS),
  bankOf: (offset, rom) =>
    rom.length > Mapper.SLOTS * Mapper.BANK_SIZE ? Math.floor(offset / Mapper.BANK_SIZE) : 0,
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
    "Only the 68000 is debugged. The Z80's instructions, and its writes to RAM, are not seen.",
    "An access to a long is seen as two words, as on the bus.",
    "Reads by DMA are not seen.",
    "A DMA that goes on after the instruction that started it is put down to whichever instruction ran last.",
  ],
};
