import type { PortSite, Probes, Site, Stopped } from "../../probes/description.ts";
import { and, local, or, shiftLeft, u8, u32 } from "../../probes/expressions.ts";
import { mapEntry } from "./heap.ts";
import { portNames } from "./ports.ts";
import { Cpu, mode, registers } from "./registers.ts";

/** Snes9x's functions of these names. */
const Func = {
  GET_BYTE: 465,
  GET_WORD: 467,
  SET_BYTE: 485,
  SET_WORD: 495,
  SET_PPU: 522,
  DO_DMA: 920,
  SET_CPU: 1029,
} as const;

/** The start of each window that the SA-1, the S-DD1 or the SPC7110 can switch. */
const SWITCHED = [0x008000, 0x208000, 0x808000, 0xa08000, 0xc00000, 0xd00000, 0xe00000, 0xf00000].map(
  mapEntry,
);

const only = (index: number): [number, number] => [index, index];
/** DMA shares the CPU's handlers, so its addresses are moved off the bus, where `isPort` drops them. */
const cpuAddress = (parameter: number) => or(local(parameter), shiftLeft(u8(Cpu.IS_IN_DMA), 24));
const reader = (site: Site): PortSite => ({ ...site, on: "read", size: 1, address: cpuAddress(0) });
const writer = (site: Site): PortSite => ({
  ...site,
  on: "write",
  size: 1,
  address: cpuAddress(1),
  value: local(0),
});

function bankKey({ heap }: Stopped): number {
  let key = 0;
  for (const entry of SWITCHED) key = (Math.imul(key, 31) + (heap.getInt32(entry, true) >> 15)) | 0;
  return key;
}

export const probes: Probes = {
  instructionSet: "65816",
  // In S9xMainLoop, where it loads the base from which to fetch the opcode.
  instructions: [{ at: 0x3107f7, expect: "41a8cfc400280200", pc: and(u32(Cpu.PC), 0xffffff) }],
  registers,
  mode,
  stores: [Func.SET_BYTE, Func.SET_WORD, Func.SET_PPU, Func.DO_DMA, Func.SET_CPU].map(only),
  loads: [Func.GET_BYTE, Func.GET_WORD].map(only),
  // The starts of S9xSetPPU, S9xSetCPU, S9xGetPPU and S9xGetCPU.
  ports: [
    writer({ at: 0x5e0b8, expect: "41c6cfc4002d0000" }),
    writer({ at: 0xbdd91, expect: "2003200141ff8301" }),
    reader({ at: 0x65a9b, expect: "2001200041f8ff03" }),
    reader({ at: 0xf3351, expect: "2001200041ff8301" }),
  ],
  // Between them is the SA-1's RAM.
  isPort: (address) => (address >= 0x2000 && address < 0x3000) || (address >= 0x4000 && address < 0x5000),
  bankKey,
  portNames,
  limitations: [
    "Only the 65816 is followed: what the SPC700, the SA-1, the Super FX and other coprocessors run, read and write is not seen.",
    "A hardware register's access is given in bank $00, a byte at a time. A read has no value.",
    "What DMA and HDMA write to memory is put down to the instruction that ran last. Their accesses to registers, and most of their reads, are not seen.",
    "Each byte of MVN and MVP, and each round of a WAI that waits, counts as an instruction.",
  ],
};
