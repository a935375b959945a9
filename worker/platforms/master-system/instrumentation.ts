/** The Z80 of Genesis Plus GX, for the debugger. */

import { cpuStatics, functions, locals, sites } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type {
  Direction,
  Expression,
  Instrumentation,
  PortSite,
  Register,
  Site,
} from "../../cores/instrumentation/description.ts";
import { and, between, inHeap, local, or, u8 } from "../../cores/instrumentation/expressions.ts";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import { CHIP_STORES, comparisons, hashPointers, placePicture } from "../genesis/shared-instrumentation.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";

const { Z80 } = cpuStatics;
/** The smallest banks are 8 KB, or eight pointers. The first 1 KB never moves, so each slot's second is used. */
const Slots = { FIRST: statics.z80_readmap + 4, STRIDE: 8 * 4, COUNT: 6 } as const;

const [RAM_START, SEGA_MAPPER] = [0xc000, 0xfffc];

/** The console decodes only the low byte of a port's address. */
function ioPort(on: Direction, site: Site, port: Expression, value = 0): PortSite {
  return { on, size: 1, ...site, address: or(and(port, 0xff), IO_SPACE), value: local(value) };
}

/** Only bits 7, 6 and 0 of a port are decoded, but for the Game Gear's own ports and the FM chip's. */
function homeOfPort(address: number, on: Direction, { platform }: { platform: { id: string } }): number {
  const port = address - IO_SPACE;
  if (port < 0 || (port <= 6 && platform.id === "gg") || (port >= 0xc0 && on === "write") || port === 0xf2)
    return address;
  const home = ([0x3e, 0x7e, 0xbe, 0xdc][port >> 6] as number) | (port & 1);
  return IO_SPACE + (home === 0x7e && on === "write" ? 0x7f : home);
}

const pc: Register = {
  bits: 16,
  read: (cpu) => cpu.local(locals.z80_run.pc) & 0xffff,
  write(cpu, value) {
    cpu.setLocal(locals.z80_run.pc, value);
    cpu.heap.setUint16(statics.Z80.pc, value, true);
    // Otherwise the next interrupt would step over a HALT that is no longer there.
    cpu.heap.setUint8(Z80.halt, 0);
  },
};

/** The core increments all eight bits of `r`, and keeps the true bit 7 in `r2`. */
const r: Register = {
  bits: 8,
  read: ({ heap }) => (heap.getUint8(Z80.r) & 0x7f) | (heap.getUint8(Z80.r2) & 0x80),
  write({ heap }, value) {
    heap.setUint8(Z80.r, value);
    heap.setUint8(Z80.r2, value & 0x80);
  },
};

const PORT_NAMES: Record<number, string> = {
  0: "GG_START",
  6: "GG_STEREO",
  62: "MEMORY_CONTROL",
  63: "IO_CONTROL",
  126: "V_COUNTER",
  127: "PSG",
  190: "VDP_DATA",
  191: "VDP_CONTROL",
  220: "IO_PORT_A",
  221: "IO_PORT_B",
  240: "YM2413_ADDRESS",
  241: "YM2413_DATA",
  242: "AUDIO_CONTROL",
};

const NMI_HANDLER = 0x66;

export const instrumentation: Instrumentation = {
  instructionSet: "z80",
  flow,
  // In z80_run, before the program counter moves past the opcode.
  instructions: [
    { at: sites.z80_run.fetch, pc: and(local(locals.z80_run.pc), 0xffff), locals: [locals.z80_run.pc] },
  ],
  registers: {
    pc,
    a: inHeap(8, Z80.a),
    f: inHeap(8, Z80.f),
    bc: inHeap(16, Z80.bc),
    de: inHeap(16, Z80.de),
    hl: inHeap(16, Z80.hl),
    ix: inHeap(16, Z80.ix),
    iy: inHeap(16, Z80.iy),
    sp: inHeap(16, Z80.sp),
    af2: inHeap(16, Z80.af2),
    bc2: inHeap(16, Z80.bc2),
    de2: inHeap(16, Z80.de2),
    hl2: inHeap(16, Z80.hl2),
    i: inHeap(8, Z80.i),
    r,
    im: inHeap(8, Z80.im),
    iff1: inHeap(8, Z80.iff1),
    iff2: inHeap(8, Z80.iff2),
  },
  clock,
  stores: [...between(functions.mappers), ...CHIP_STORES],
  loads: [],
  comparisons,
  ports: [
    // Every access but a fetch goes through a mapper's handler. ROM has no heap address in any region, so reads go by bus address.
    ...functions.mapperReaders.map((entry): PortSite => ({ entry, on: "read", size: 1, address: local(0) })),
    ...functions.mapperWriters.map(
      (entry): PortSite => ({ entry, on: "write", size: 1, address: local(0), value: local(1) }),
    ),
    ...functions.z80PortWriters.map((entry) => ioPort("write", { entry }, local(0), 1)),
    // These sites come just after each form of IN has read its byte.
    ...sites.in_n.map((at, nth) =>
      ioPort("read", { at }, local(locals.in_n.port[nth] ?? 0), locals.in_n.value[nth]),
    ),
    ...sites.in_c.map((at, nth) => ioPort("read", { at }, u8(Z80.bc), locals.in_c.value[nth])),
  ],
  isPort: (address, on) => on === "read" || address < RAM_START || address >= SEGA_MAPPER,
  homeOfPort,
  bankKey: ({ heap }) => hashPointers(heap, Slots.FIRST, Slots.STRIDE, Slots.COUNT),
  romReads: { loads: functions.mapperReaders },
  portNames: Object.fromEntries(Object.entries(PORT_NAMES).map(([port, name]) => [IO_SPACE + +port, name])),
  readPortNames: { [IO_SPACE + 0x7f]: "H_COUNTER" },
  nameInterrupt: ({ pc }) => (pc === NMI_HANDLER ? "NMI" : "IRQ"),
  placePicture,
  limitations: [
    "Each round of LDIR, OTIR and the like, and of a HALT that waits, counts as an instruction.",
    "An I/O port is watched at 0x10000 plus its number.",
    "A write to Sega's mapper is also one to the RAM beneath it, as on the console.",
  ],
};
