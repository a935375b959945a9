import type { Bus } from "../../base/memory/bus.ts";
import type { Instrumentation, Register, Stopped } from "../../cores/instrumentation/description.ts";
import { and, inHeap, inPage, local, u16 } from "../../cores/instrumentation/expressions.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { cpuStatics } from "../../cores/mednafen-pce/code.json";
import { statics } from "../../cores/mednafen-pce/layout.json";
import { BANK_SIZE } from "./hucard.ts";
import { PAGE_COUNT, setMpr } from "./mpr.ts";

type Functions = [first: number, last: number];

/** retro_run, with the whole interpreter inlined. */
const RUN: Functions = [2420, 2420];
const READ_MEMORY: Functions = [548, 548];
/** From IOWrite on: the bus's handlers for hardware, RAM, backup RAM and cards. */
const HANDLERS: Functions = [2375, 2405];
/** The VDC's ports and DMA, and the function that finishes a write which had to wait. */
const VDC: Functions[] = [
  [1652, 1656],
  [1306, 1306],
];
/** Each copy of the store that ends a write to VRAM, which may have had to wait for the VDC. */
// biome-ignore format: a table
const VRAM_STORES = [
  0x07423b, 0x0742eb, 0x0744e7, 0x074b18, 0x0756eb, 0x0f44c0, 0x0f455d, 0x179cdd, 0x179f73, 0x17a000, 0x17a683, 0x17a7bd,
];
const HARDWARE_BANK = 0xff;
/** By each 1 KB of that bank, the bits of an address that its chip decodes: VDC, VCE, PSG, timer, pad and interrupts. */
const DECODED = [0x03, 0x07, 0x0f, 0x01, 0x00, 0x03];
/** A SuperGrafx has a second VDC and their mixer there too. */
const DECODED_BY_SUPERGRAFX = 0x1f;
const STACK_PAGE = 0x2100;
const INTERRUPTS_OFF = 0x04;

const status = inHeap(8, cpuStatics.HuCPU.P);
const offsetInBank = and(local(0), BANK_SIZE - 1);

function mpr(page: number): Register {
  return {
    ...inHeap(8, statics.HuCPU.MPR + page),
    write: ({ heap }, bank) => setMpr(heap, page, bank),
  };
}

function homeOfPort(port: number, _on: unknown, { bus }: { bus: Bus }): number {
  const isWide = port < 0x400 && bus.region("ram").bytes.length > BANK_SIZE;
  return port & (~0x3ff | (isWide ? DECODED_BY_SUPERGRAFX : (DECODED[port >> 10] ?? 0x3ff)));
}

/** Games put the hardware in page 0, so that page stands for it before they have, too. */
function portAt(address: number, bus: Bus): number | undefined {
  const page = Math.floor(address / BANK_SIZE);
  return page === 0 || bus.region("mpr").bytes[page] === HARDWARE_BANK ? address % BANK_SIZE : undefined;
}

function bankKey({ heap }: Stopped): number {
  const low = Math.imul(heap.getInt32(statics.HuCPU.MPR, true), 0x9e3779b1);
  const high = Math.imul(low ^ (low >>> 15) ^ heap.getInt32(statics.HuCPU.MPR + 4, true), 0x85ebca6b);
  return high ^ heap.getUint8(statics.HuCSF2Latch);
}

export const instrumentation: Instrumentation = {
  instructionSet: "huc6280",
  // Where it cuts PC to 16 bits, just before it fetches the opcode.
  instructions: [{ at: 0x2178a6, expect: "419c95a001419c95", pc: u16(cpuStatics.HuCPU.PC) }],
  registers: {
    pc: inHeap(16, cpuStatics.HuCPU.PC),
    a: inHeap(8, cpuStatics.HuCPU.A),
    x: inHeap(8, cpuStatics.HuCPU.X),
    y: inHeap(8, cpuStatics.HuCPU.Y),
    sp: inPage(STACK_PAGE, inHeap(8, cpuStatics.HuCPU.S)),
    p: {
      ...status,
      write(cpu, value) {
        status.write(cpu, value);
        cpu.heap.setInt32(cpuStatics.HuCPU.PIMaskCache, value & INTERRUPTS_OFF ? 0 : -1, true);
      },
    },
    ...Object.fromEntries(Array.from({ length: PAGE_COUNT }, (_, page) => [`mpr${page}`, mpr(page)])),
  },
  stores: [HANDLERS, ...VDC],
  loads: [RUN, READ_MEMORY, [HANDLERS[0] + 1, HANDLERS[1]]],
  // The starts of IOWrite, which ST0, ST1 and ST2 reach too, and of IORead.
  ports: [
    { on: "write", size: 1, at: 0x210f8e, expect: "2000410a", address: offsetInBank, value: local(1) },
    { on: "read", size: 1, at: 0x210411, expect: "200041ff3f", address: offsetInBank },
  ],
  isPort: (address) => address < BANK_SIZE,
  homeOfPort,
  portAt,
  // VDC::Write starts each: by the data port, by LENR and by DVSSR.
  masters: [
    {
      sites: VRAM_STORES.map((at) => ({ at, expect: "3b01" })),
      starts: [{ at: 0x179870, expect: "20004101" }],
    },
    {
      name: "DMA",
      sites: [{ at: 0x17a5d4, expect: "3b0100" }],
      starts: [{ at: 0x179ad5, expect: "20004101" }],
    },
    {
      name: "DMA",
      sites: [{ at: 0x0743a7, expect: "fc0a" }],
      starts: [{ at: 0x179ae6, expect: "20004101" }],
    },
  ],
  hasDummyReads: true,
  runsAcrossFrames: true,
  bankKey,
  portNames: namePorts(
    Object.fromEntries([
      [0x0000, "VDC_SELECT"],
      [0x0002, "VDC_DATA_LO VDC_DATA_HI"],
      [0x0400, "VCE_CONTROL"],
      [0x0402, "VCE_ADDRESS_LO VCE_ADDRESS_HI VCE_DATA_LO VCE_DATA_HI"],
      [0x0800, "PSG_CHANNEL PSG_VOLUME PSG_FREQ_LO PSG_FREQ_HI PSG_CONTROL PSG_BALANCE PSG_WAVE PSG_NOISE"],
      [0x0808, "PSG_LFO_FREQ PSG_LFO_CONTROL"],
      [0x0c00, "TIMER_COUNT TIMER_CONTROL"],
      [0x1000, "JOYPAD"],
      [0x1402, "IRQ_MASK IRQ_STATUS"],
    ]),
    1,
  ),
  limitations: [
    "A hardware register is watched wherever bank $FF is mapped, and always at $0000, where games put it. A read has no value.",
    "A block move is one instruction, and can go on into the next frame.",
    "The MPRs cannot be watched, but a breakpoint's condition can name them.",
  ],
};
