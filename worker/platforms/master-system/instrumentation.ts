/** The Z80 of Genesis Plus GX, for the debugger. */

import { cpuStatics } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type {
  Direction,
  Expression,
  Instrumentation,
  PortSite,
  Register,
  Site,
} from "../../cores/instrumentation/description.ts";
import { and, inHeap, local, or, u8 } from "../../cores/instrumentation/expressions.ts";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import { CHIP_STORES, comparisons, type Functions, hashPointers } from "../genesis/shared-instrumentation.ts";

const { Z80 } = cpuStatics;
const PC_LOCAL = 1;
/** The smallest banks are 8 KB, or eight pointers. The first 1 KB never moves, so each slot's second is used. */
const Slots = { FIRST: statics.z80_readmap + 4, STRIDE: 8 * 4, COUNT: 6 } as const;
/** Each mapper's handlers, through which every access but a fetch goes. */
const MAPPERS: Functions = [[2452, 2478]];
/** The entry of each one that reads. A read of ROM has no heap address in any region, so all go by bus address. */
const READ_HANDLERS: Site[] = [
  { at: 0x22245d, expect: "027f" },
  { at: 0x2224f0, expect: "027f" },
  { at: 0x225439, expect: "2000" },
  { at: 0x2262b3, expect: "2000" },
  { at: 0x22630d, expect: "41c4a3fa01" },
];

/** Those that write, which take the address and the value. A mapper's registers lie over ROM. */
// biome-ignore format: a table
const WRITE_HANDLERS = [
  2453, 2455, 2456, 2457, 2458, 2459, 2460, 2461, 2462, 2463, 2464, 2465, 2466, 2467, 2468, 2470, 2472, 2473, 2474,
  2476, 2478,
];
const [RAM_START, SEGA_MAPPER] = [0xc000, 0xfffc];

/** The entry of the port handler of each model, which takes the port and the value. */
const OUT_HANDLERS = [0x215f32, 0x2163ab, 0x2168a4, 0x216e93, 0x21731e];
const C = u8(Z80.bc);
/** Just after each IN has its byte: the place, the port, and the local that holds the byte. */
const INS: [at: number, port: Expression, value: number][] = [
  // IN A,(n), and the same after a needless prefix.
  [0x06e3c7, local(1), 3],
  [0x1a195c, local(2), 0],
  // INDR, INIR, IND and INI.
  [0x3f4f0d, C, 0],
  [0x3f5693, C, 0],
  [0x3f5de1, C, 0],
  [0x3f645c, C, 0],
  // IN r,(C), from A down to B.
  [0x3f6c3b, C, 0],
  [0x3f7023, C, 1],
  [0x3f7552, C, 0],
  [0x3f7a79, C, 0],
  [0x3f7ea3, C, 0],
  [0x3f82ce, C, 0],
  [0x3f86ca, C, 0],
  [0x3f8ac1, C, 0],
];

/** The console decodes only the low byte of a port's address. */
function portSite(on: PortSite["on"], at: number, port: Expression, value: number): PortSite {
  return { on, size: 1, at, expect: "4100", address: or(and(port, 0xff), IO_SPACE), value: local(value) };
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
  read: (cpu) => cpu.local(PC_LOCAL) & 0xffff,
  write(cpu, value) {
    cpu.setLocal(PC_LOCAL, value);
    cpu.heap.setUint16(statics.Z80.pc, value, true);
    // Or else the next interrupt would step over a HALT that is no longer there.
    cpu.heap.setUint8(Z80.halt, 0);
  },
};

/** The core counts in all of `r`, and keeps the true bit 7 in `r2`. */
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

export const instrumentation: Instrumentation = {
  instructionSet: "z80",
  // In z80_run, before the program counter moves past the opcode.
  instructions: [{ at: 0x6980e, expect: "41e0a2fa01", pc: and(local(PC_LOCAL), 0xffff), locals: [PC_LOCAL] }],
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
  stores: [...MAPPERS, ...CHIP_STORES],
  loads: [],
  comparisons,
  ports: [
    ...READ_HANDLERS.map((site): PortSite => ({ ...site, on: "read", size: 1, address: local(0) })),
    ...WRITE_HANDLERS.map(
      (entry): PortSite => ({ entry, on: "write", size: 1, address: local(0), value: local(1) }),
    ),
    ...OUT_HANDLERS.map((at) => portSite("write", at, local(0), 1)),
    ...INS.map((site) => portSite("read", ...site)),
  ],
  isPort: (address, on) => on === "read" || address < RAM_START || address >= SEGA_MAPPER,
  homeOfPort,
  bankKey: ({ heap }) => hashPointers(heap, Slots.FIRST, Slots.STRIDE, Slots.COUNT),
  portNames: Object.fromEntries(Object.entries(PORT_NAMES).map(([port, name]) => [IO_SPACE + +port, name])),
  readPortNames: { [IO_SPACE + 0x7f]: "H_COUNTER" },
  limitations: [
    "Each round of LDIR, OTIR and the like, and of a HALT that waits, counts as an instruction.",
    "An I/O port is watched at 0x10000 plus its number.",
    "A write to Sega's mapper is also one to the RAM beneath it, as on the console.",
  ],
};
