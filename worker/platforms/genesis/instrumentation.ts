/** The 68000 of Genesis Plus GX, for the debugger. */

import { holds } from "../../base/bytes.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { readValue } from "../../base/memory/reader.ts";
import { functions, sites } from "../../cores/genesis-plus-gx/code.json";
import { sizes, statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Instrumentation, PortSite, Stopped } from "../../cores/instrumentation/description.ts";
import { and, between, u32 } from "../../cores/instrumentation/expressions.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";
import { registers } from "./m68000.ts";
import { ADDRESS_MASK } from "./memory.ts";
import { CHIP_STORES, comparisons, hashPointers, placePicture } from "./shared-instrumentation.ts";

const Hardware = { START: 0xa04000, END: 0xe00000 } as const;
const [YM2612, PSG] = [0xa04000, 0xc00011];
/** The header of a cartridge with Sega's Virtua Processor has "SV" here. */
const SVP_MARK = 0x1c8;
/** Each run lists registers that are two bytes apart. */
const WORD_PORTS = [
  [0xa06000, "Z80_BANK"],
  [0xa10001, "VERSION IO_DATA_1 IO_DATA_2 IO_DATA_EXT IO_CONTROL_1 IO_CONTROL_2 IO_CONTROL_EXT"],
  [0xa11100, "Z80_BUS_REQUEST"],
  [0xa11200, "Z80_RESET"],
  [0xa130f1, "SRAM_CONTROL"],
  [0xa14000, "TMSS"],
  [0xc00000, "VDP_DATA VDP_DATA VDP_CONTROL VDP_CONTROL VDP_HV_COUNTER"],
  [PSG, "PSG"],
];
/** Sega's mapper has eight slots of 512 KB. Each is eight entries of the core's map. */
const Mapper = { SLOTS: 8, SLOT_STRIDE: 8 * sizes.cpu_memory_map } as const;

/** The core has a function for each form of each instruction, and helpers for longs and exceptions. */
const INSTRUCTIONS = [...functions.m68kHelpers, ...between(...functions.m68kInstructions)];
const BY_BYTES = between(...functions.m68kByteInstructions);
/** The other instructions access the bus by words, and use two for a long. */
const BY_WORDS = INSTRUCTIONS.filter((index) => !BY_BYTES.includes(index));
const HANDLERS = between(functions.z80RamHandlers, functions.sramHandlers);
const DMA = between(functions.vdpDma);

const handlerCalls = (size: 1 | 2, callers: number[]): PortSite[] => [
  { on: "read", size, functions: callers },
  { on: "write", size, functions: callers },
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

const fetchAt = (at: number) => ({ at, pc: and(u32(statics.m68k.pc), ADDRESS_MASK) });

const LEVELS: Record<number, string> = { 2: "external", 4: "HBlank", 6: "VBlank" };
/** The vector of level 1 follows this one. */
const SPURIOUS_VECTOR = 0x60;

/** An interrupt raises the mask in SR to its level. Anything else that leaves the code is an exception. */
function nameInterrupt(cpu: Stopped, bus: Bus): string {
  const level = ((registers.sr?.read(cpu) ?? 0) >> 8) & 7;
  const handler = readValue(bus, SPURIOUS_VECTOR + 4 * level, 4, "unsigned") & ADDRESS_MASK;
  return (handler === cpu.pc && LEVELS[level]) || "exception";
}

export const instrumentation: Instrumentation = {
  instructionSet: "68000",
  flow,
  // The loop of m68k_run, and m68k_set_irq_delay, which runs one more instruction before an interrupt.
  instructions: [fetchAt(sites.m68k_run.fetch), fetchAt(sites.m68k_set_irq_delay.fetch)],
  registers,
  clock,
  // `m68k_run` itself stacks the frame of an address error.
  stores: [...INSTRUCTIONS, functions.m68k_run, ...HANDLERS, ...CHIP_STORES, functions.z80_memory_w],
  loads: [...INSTRUCTIONS, ...HANDLERS, ...DMA, functions.z80_memory_r],
  comparisons,
  ports: [...handlerCalls(1, BY_BYTES), ...handlerCalls(2, BY_WORDS)],
  isPort: (address) => address >= Hardware.START && address < Hardware.END,
  homeOfPort,
  masters: [
    { name: "DMA", functions: DMA, starts: sites.vdp_dma_update.calls.map((at) => ({ at })) },
    { name: "Z80", functions: [functions.z80_run], starts: [] },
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
  romReads: {
    blindSpots: (bus) => [
      holds(bus.region("rom").bytes, SVP_MARK, "SV") &&
        "What the SVP runs and reads from the ROM is not seen.",
    ],
  },
  portNames: {
    ...namePorts({ [YM2612]: "YM2612_ADDRESS_0 YM2612_DATA_0 YM2612_ADDRESS_1 YM2612_DATA_1" }, 1),
    ...namePorts(Object.fromEntries(WORD_PORTS), 2),
  },
  nameInterrupt,
  placePicture,
  limitations: [
    "Only the 68000 is stepped. The Z80's accesses to memory are seen, but not its instructions or its accesses to registers.",
  ],
};
