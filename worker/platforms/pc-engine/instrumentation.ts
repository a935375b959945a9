import type { Bus } from "../../base/memory/bus.ts";
import type { Instrumentation, Register, Stopped } from "../../cores/instrumentation/description.ts";
import { and, between, inHeap, inPage, local, u16 } from "../../cores/instrumentation/expressions.ts";
import { namePorts } from "../../cores/instrumentation/port-names.ts";
import { cpuStatics, functions, sites } from "../../cores/mednafen-pce/code.json";
import { statics } from "../../cores/mednafen-pce/layout.json";
import { byVector } from "../shared/interrupt-vectors.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";
import { BANK_SIZE } from "./hucard.ts";
import { PAGE_COUNT, setMpr } from "./memory.ts";
import { readVdc } from "./video-state.ts";

/** The bus's handlers for RAM, backup RAM and cards. */
const HANDLERS = between(functions.busHandlers);
const VDC = [functions.VDC_Write, ...between(functions.vdcAccesses), functions.VDC_CheckAndCommitPending];
const HARDWARE_BANK = 0xff;
/** For each 1 KB of that bank, the address bits that its chip decodes: VDC, VCE, PSG, timer, pad and interrupts. */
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

/** Games map the hardware into page 0, so page 0 counts as hardware even before they have done so. */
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
  flow,
  // The site is where the core masks PC to 16 bits, just before it fetches the opcode.
  instructions: [{ at: sites.retro_run.fetch, pc: u16(cpuStatics.HuCPU.PC) }],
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
  clock,
  stores: [functions.IOWrite, ...HANDLERS, ...VDC],
  // The whole interpreter is inlined in `retro_run`.
  loads: [functions.retro_run, functions.RdMem, ...HANDLERS],
  // The starts of IOWrite, which ST0, ST1 and ST2 reach too, and of IORead.
  ports: [
    { on: "write", size: 1, at: sites.IOWrite, address: offsetInBank, value: local(1) },
    { on: "read", size: 1, at: sites.IORead, address: offsetInBank },
  ],
  isPort: (address) => address < BANK_SIZE,
  homeOfPort,
  portAt,
  masters: [
    // A write to VRAM may have to wait for the VDC.
    { sites: sites.vramStores, starts: [{ at: sites.VDC_Write.data }] },
    { name: "DMA", sites: [sites.vramDmaStore], starts: [{ at: sites.VDC_Write.LENR }] },
    { name: "DMA", sites: [sites.spriteDmaCopy], starts: [{ at: sites.VDC_Write.DVSSR }] },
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
  nameInterrupt: byVector([
    [0xfff6, "IRQ2"],
    [0xfff8, "VDC"],
    [0xfffa, "timer"],
  ]),
  placePicture(core, { scanlines: [top], dots: [left] }, { width, height }) {
    const { x, y } = readVdc(core).display;
    return { scanlines: [top - y, top - y + height - 1], dots: [left - x, left - x + width - 1] };
  },
  limitations: [
    "A hardware register is watched wherever bank $FF is mapped, and always at $0000, where games put it. A read has no value.",
    "A block move is one instruction, and can go on into the next frame.",
    "The MPRs cannot be watched, but a breakpoint's condition can name them.",
  ],
};
