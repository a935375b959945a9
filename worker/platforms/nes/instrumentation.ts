import type { Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import { and, inHeap, inLocal, inPage, local } from "../../cores/instrumentation/expressions.ts";

/** X6502_Run, which reaches the bus through the handlers of ARead and BWrite. */
const RUN = 674;
/** B4014, which copies a page to the PPU, and X6502_DMW and X6502_DMR, through which DMA reaches those handlers. */
const [SPRITE_DMA, DMA_WRITE, DMA_READ] = [4624, 865, 969];
/** Where X6502_Run fetches a byte of a sample. */
const SAMPLE_READS = [0x6a037, 0x6a069, 0x6a09b, 0x6a0cd];
const [WRITE_TYPE, READ_TYPE] = [0, 3];
const [P_LOCAL, PC_LOCAL] = [0, 1];
/** In FCEUmm's X6502: A, X, Y, S and P. */
const REGISTERS = 4664810;
/** FCEUmm's `Page`, at $8000: what to add to an address to find it in the heap, for each 2 KB. */
const ROM_PAGES = 2183088 + 16 * 4;

const status = inHeap(8, REGISTERS + 4);
const named = (start: number, names: string) =>
  names.split(" ").flatMap((name, at) => (name === "-" ? [] : [[start + at, name]]));

/** Mappers switch 8 KB or more, but for a few that switch 4. Some have ROM at $6000 too. */
function bankKey({ heap }: Stopped): number {
  let key = 0;
  for (let page = -4; page < 16; page += 2)
    key = (Math.imul(key, 31) + (heap.getInt32(ROM_PAGES + page * 4, true) >> 11)) | 0;
  return key;
}

export const instrumentation: Instrumentation = {
  instructionSet: "6502",
  // Where it keeps P for the next interrupt check, just before it fetches the opcode.
  instructions: [
    { at: 0x69e65, expect: "41efdb9c02", pc: and(local(PC_LOCAL), 0xffff), locals: [P_LOCAL, PC_LOCAL] },
  ],
  registers: {
    pc: inLocal(16, PC_LOCAL),
    a: inHeap(8, REGISTERS),
    x: inHeap(8, REGISTERS + 1),
    y: inHeap(8, REGISTERS + 2),
    sp: inPage(0x100, inHeap(8, REGISTERS + 3)),
    p: {
      ...status,
      write(cpu, value) {
        status.write(cpu, value);
        cpu.setLocal(P_LOCAL, value);
      },
    },
  },
  stores: [[0, Number.POSITIVE_INFINITY]],
  loads: [[RUN, RUN]],
  ports: [
    { on: "write", size: 1, functions: [RUN, DMA_WRITE], callType: WRITE_TYPE },
    { on: "read", size: 1, functions: [RUN, DMA_READ], callType: READ_TYPE },
  ],
  // The handlers' own loads are not watched, so every read through one counts.
  isPort: (address, on) => on === "read" || (address >= 0x2000 && (address < 0x6000 || address >= 0x8000)),
  homeOfPort: (address) => (address >= 0x2000 && address < 0x4000 ? address & 0x2007 : address),
  masters: [
    { name: "DMA", functions: [SPRITE_DMA] },
    { name: "sample DMA", sites: SAMPLE_READS.map((at) => ({ at, expect: "10c907" })), starts: [] },
  ],
  hasDummyReads: true,
  bankKey,
  portNames: Object.fromEntries([
    ...named(0x2000, "PPUCTRL PPUMASK PPUSTATUS OAMADDR OAMDATA PPUSCROLL PPUADDR PPUDATA"),
    ...named(
      0x4000,
      "SQ1_VOL SQ1_SWEEP SQ1_LO SQ1_HI SQ2_VOL SQ2_SWEEP SQ2_LO SQ2_HI TRI_LINEAR - TRI_LO TRI_HI NOISE_VOL - NOISE_LO NOISE_HI",
    ),
    ...named(0x4010, "DMC_FREQ DMC_RAW DMC_START DMC_LEN OAMDMA SND_CHN JOY1 JOY2"),
  ]),
  limitations: ["A bank is 16 KB of PRG ROM, whatever the mapper switches."],
};
