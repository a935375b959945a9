/** Gambatte's SM83. `CPU::process` keeps PC and A in locals, and the rest in the `CPU` object. */
import type {
  Expression,
  Instrumentation,
  PortSite,
  Register,
  Stopped,
} from "../../cores/instrumentation/description.ts";
import { and, inHeap, inLocal, local, or, u8 } from "../../cores/instrumentation/expressions.ts";
import { IO, portNames } from "./ports.ts";

const Func = {
  /** `Memory::nontrivial_read` and `nontrivial_write`, for all that is not plain ROM or RAM. */
  READ: 487,
  WRITE: 503,
  /** `Memory::nontrivial_ff_write`, which also stores wave RAM. */
  WRITE_REGISTER: 600,
  OAM_DMA: 726,
  PALETTE: 1099,
  /** `Memory::event`, which pushes an interrupt's return address and runs HDMA. */
  EVENT: 1256,
  PROCESS: 1562,
} as const;

/** Locals of `CPU::process`. */
export const Local = { CPU: 0, CYCLES: 3, A: 7, PC: 8 } as const;

/** Offsets in the `CPU` object. */
const Field = {
  ROM_BANK_0: 4632,
  ROM_BANK_1: 4636,
  SP: 8310,
  /** The flags are worked out on demand, from the last operands and results. */
  HALF_LEFT: 8312,
  HALF_RIGHT: 8316,
  ZERO: 8320,
  CARRY: 8324,
  B: 8329,
  C: 8330,
  D: 8331,
  E: 8332,
  H: 8333,
  L: 8334,
} as const;

/** Bits of `HALF_RIGHT` and `CARRY`. All but the last are those of F, four places up. */
const [CARRY, HALF_CARRY, SUBTRACT, INCREMENT] = [0x100, 0x200, 0x400, 0x800];
const ZERO_FLAG = 0x80;
const BANK_BITS = 14;

const field = (bits: 8 | 16 | 32, offset: number) => inHeap(bits, (cpu) => cpu.local(Local.CPU) + offset);
const [halfLeft, halfRight] = [field(32, Field.HALF_LEFT), field(32, Field.HALF_RIGHT)];
const [zero, carry] = [field(32, Field.ZERO), field(32, Field.CARRY)];
const [lowBank, highBank] = [field(32, Field.ROM_BANK_0), field(32, Field.ROM_BANK_1)];

function subtractAndHalfCarry(cpu: Stopped): number {
  const state = halfRight.read(cpu);
  const second = (state & 0xf) + (state & CARRY ? 1 : 0);
  const [left, right] = state & INCREMENT ? [second, 1] : [halfLeft.read(cpu) & 0xf, second];
  const carried = state & SUBTRACT ? left < right : left + right > 0xf;
  return (state & (SUBTRACT | HALF_CARRY)) | (carried ? HALF_CARRY : 0);
}

const flags: Register = {
  bits: 8,
  read: (cpu) =>
    (zero.read(cpu) & 0xff ? 0 : ZERO_FLAG) | ((subtractAndHalfCarry(cpu) | (carry.read(cpu) & CARRY)) >> 4),
  write(cpu, value) {
    zero.write(cpu, ~value & ZERO_FLAG);
    carry.write(cpu, (value << 4) & CARRY);
    // With nothing on the right, no left operand makes a half carry of its own.
    halfRight.write(cpu, (value << 4) & (SUBTRACT | HALF_CARRY));
  },
};

function port(
  on: "read" | "write",
  at: number,
  expect: string,
  address: Expression,
  value: number,
): PortSite {
  return { on, size: 1, at, expect, address, value: local(value) };
}
const inIoPage = (low: Expression) => or(low, IO);
const CALL_WRITE_REGISTER = "10d804";

export const instrumentation: Instrumentation = {
  instructionSet: "sm83",
  // The head of the inner loop, which a halted CPU does not enter.
  instructions: [
    { at: 0x16b4e3, expect: "410045", pc: and(local(Local.PC), 0xffff), locals: Object.values(Local) },
  ],
  registers: {
    a: inLocal(8, Local.A),
    f: flags,
    b: field(8, Field.B),
    c: field(8, Field.C),
    d: field(8, Field.D),
    e: field(8, Field.E),
    h: field(8, Field.H),
    l: field(8, Field.L),
    sp: field(16, Field.SP),
    pc: inLocal(16, Local.PC),
  },
  stores: [Func.WRITE, Func.WRITE_REGISTER, Func.OAM_DMA, Func.PALETTE, Func.EVENT, Func.PROCESS].map((f) => [
    f,
    f,
  ]),
  loads: [Func.READ, Func.OAM_DMA, Func.PROCESS].map((f) => [f, f]),
  comparisons: { functions: [Func.WRITE_REGISTER], regions: ["palette"] },
  // These are at the callers, because the core also reads and writes registers for its own ends.
  ports: [
    // `ldh a, [n]`, `ldh a, [c]`, and any other read.
    port("read", 0x176892, "0b", inIoPage(local(3)), 7),
    port("read", 0x176a3f, "0b", inIoPage(u8(local(Local.CPU), Field.C)), 7),
    port("read", 0x04ac18, "0f", inIoPage(local(1)), 0),
    // `ldh [n], a`, `ldh [c], a`, and any other write.
    port("write", 0x175fcf, CALL_WRITE_REGISTER, inIoPage(local(3)), 4),
    port("write", 0x176159, CALL_WRITE_REGISTER, inIoPage(local(2)), 4),
    port("write", 0x04e3b2, CALL_WRITE_REGISTER, inIoPage(local(1)), 2),
    // The mapper's `romWrite`.
    port("write", 0x04db7d, "110800", local(1), 2),
  ],
  isPort: (address, on) =>
    (address >= IO && address < 0xff80) || (on === "write" && (address < 0x8000 || address === 0xffff)),
  masters: [
    // It also goes on during an HDMA, inside `Memory::event`. A write to $FF46 starts it.
    {
      name: "DMA",
      functions: [Func.OAM_DMA],
      sites: [{ at: 0x0efc2d, expect: "3a0000" }],
      starts: [{ at: 0x0627ae, expect: "200020033602b0" }],
    },
    // Its read of plain memory, its other read, and its write. A write to $FF55 starts it.
    {
      name: "HDMA",
      sites: [
        { at: 0x0efb51, expect: "2d0000" },
        { at: 0x0efb6b, expect: "10e703" },
        { at: 0x0efcb1, expect: "10f703" },
      ],
      starts: [{ at: 0x062fac, expect: "2000200241ff00" }],
    },
  ],
  blindSpots: [
    {
      on: ["read", "write"],
      covers: ({ region }) => region?.kind === "video",
      note: "An access that the hardware blocks while it draws has no effect, and is not seen.",
    },
    {
      on: ["read", "write"],
      covers: ({ region }) => region?.name === "sram",
      note: "Accesses to a cartridge's clock, or to its RAM while that is switched off, are not seen.",
    },
  ],
  bankKey: (cpu) => ((lowBank.read(cpu) >>> BANK_BITS) << 16) ^ (highBank.read(cpu) >>> BANK_BITS),
  portNames,
  limitations: [
    "Accesses to a cartridge's clock, and those that the hardware blocks while it draws, are not seen.",
  ],
};
