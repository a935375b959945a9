import { cpuStatics, functions, locals, sites } from "../../cores/fceumm/code.json";
import { statics } from "../../cores/fceumm/layout.json";
import type { BusMaster, Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import { and, inHeap, inLocal, inPage, local } from "../../cores/instrumentation/expressions.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { nmiOrIrq } from "../shared/interrupt-vectors.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";

/** FCEUmm's `Page`, at $8000: what to add to an address to find it in the heap, for each 2 KB. */
const ROM_PAGES = statics.Page + 16 * 4;

const [OAMDMA, SND_CHN, PLAY_SAMPLE] = [0x4014, 0x4015, 0x10];

const PPU: BusMaster = { name: "PPU", functions: [functions.RefreshLine], starts: [], draws: true };

const status = inHeap(8, cpuStatics.X.P);

/** Mappers switch 8 KB or more, but for a few that switch 4. Some have ROM at $6000 too. */
function bankKey({ heap }: Stopped): number {
  let key = 0;
  for (let page = -4; page < 16; page += 2)
    key = (Math.imul(key, 31) + (heap.getInt32(ROM_PAGES + page * 4, true) >> 11)) | 0;
  return key;
}

export const instrumentation: Instrumentation = {
  instructionSet: "6502",
  flow,
  // The site is where the core keeps P for the next interrupt check, just before it fetches the opcode.
  instructions: [
    { at: sites.X6502_Run.fetch, pc: and(local(locals.PC), 0xffff), locals: [locals.P, locals.PC] },
  ],
  registers: {
    pc: inLocal(16, locals.PC),
    a: inHeap(8, cpuStatics.X.A),
    x: inHeap(8, cpuStatics.X.X),
    y: inHeap(8, cpuStatics.X.Y),
    sp: inPage(0x100, inHeap(8, cpuStatics.X.S)),
    p: {
      ...status,
      write(cpu, value) {
        status.write(cpu, value);
        cpu.setLocal(locals.P, value);
      },
    },
  },
  clock,
  stores: "all",
  loads: [functions.X6502_Run],
  // The CPU and DMA reach the bus through the handlers in `ARead` and `BWrite`.
  ports: [
    { on: "write", size: 1, functions: [functions.X6502_Run, functions.X6502_DMW] },
    { on: "read", size: 1, functions: [functions.X6502_Run, functions.X6502_DMR] },
  ],
  // The handlers' own loads are not watched, so every read through one counts.
  isPort: (address, on) => on === "read" || (address >= 0x2000 && (address < 0x6000 || address >= 0x8000)),
  homeOfPort: (address) => (address >= 0x2000 && address < 0x4000 ? address & 0x2007 : address),
  masters: [
    { name: "DMA", functions: [functions.B4014], isStartedBy: (port) => port === OAMDMA },
    {
      name: "sample DMA",
      sites: sites.X6502_Run.sampleReads,
      starts: [],
      isStartedBy: (port, value) => port === SND_CHN && (value & PLAY_SAMPLE) !== 0,
    },
  ],
  hasDummyReads: true,
  bankKey,
  romReads: {
    // `DoLine` fetches the sprites' tiles, and runs the CPU too.
    loads: [functions.CartBR, functions.CartBROB, functions.A2007, functions.RefreshLine, functions.DoLine],
    masters: [PPU, { name: "PPUDATA", functions: [functions.A2007] }],
    chipReaders: { 1: PPU },
  },
  portNames: namePorts(
    Object.fromEntries([
      [0x2000, "PPUCTRL PPUMASK PPUSTATUS OAMADDR OAMDATA PPUSCROLL PPUADDR PPUDATA"],
      [0x4000, "SQ1_VOL SQ1_SWEEP SQ1_LO SQ1_HI SQ2_VOL SQ2_SWEEP SQ2_LO SQ2_HI TRI_LINEAR"],
      [0x400a, "TRI_LO TRI_HI NOISE_VOL"],
      [0x400e, "NOISE_LO NOISE_HI DMC_FREQ DMC_RAW DMC_START DMC_LEN OAMDMA SND_CHN JOY1 JOY2"],
    ]),
    1,
  ),
  nameInterrupt: nmiOrIrq,
  limitations: ["A bank is 16 KB of PRG ROM, whatever the mapper switches."],
};
