/** Gambatte's SM83. `CPU::process` keeps PC and A in locals, and the rest in the `CPU` object. */

import { cpuFields, functions, locals, sites } from "../../cores/gambatte/code.json";
import { fields, processLocals } from "../../cores/gambatte/layout.json";
import type {
  Direction,
  Instrumentation,
  PortSite,
  Register,
  Stopped,
} from "../../cores/instrumentation/description.ts";
import { and, inHeap, inLocal, local, or, u8 } from "../../cores/instrumentation/expressions.ts";
import { clock } from "./clock.ts";
import { flow } from "./flow.ts";
import { IO, portNames } from "./ports.ts";

/** The first parameter of `CPU::process`. */
const THIS = 0;
/** The parameter of `nontrivial_read`, and of `nontrivial_write`, that has the cycle of the access. */
const CycleParameter = { READ: 2, WRITE: 3 } as const;
/** Bits of `hf2` and `cf`. All but the last are those of F, four places up. */
const [CARRY, HALF_CARRY, SUBTRACT, INCREMENT] = [0x100, 0x200, 0x400, 0x800];
const ZERO_FLAG = 0x80;
const BANK_BITS = 14;

const field = (bits: 8 | 16 | 32, offset: number) => inHeap(bits, (cpu) => cpu.local(THIS) + offset);
/** The core works the flags out on demand, from the last operands and results. */
const [halfLeft, halfRight] = [field(32, cpuFields.CPU.hf1), field(32, fields.CPU.hf2)];
const [zero, carry] = [field(32, cpuFields.CPU.zf), field(32, fields.CPU.cf)];
const [lowBank, highBank] = [field(32, fields.MemPtrs.romdata0), field(32, fields.MemPtrs.romdata1)];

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
    // With a right operand of zero, no left operand can produce a half carry.
    halfRight.write(cpu, (value << 4) & (SUBTRACT | HALF_CARRY));
  },
};

const ioPort = (
  on: Direction,
  at: number,
  { port, value }: { port: number; value: number },
  cc: number,
): PortSite => ({
  on,
  size: 1,
  at,
  address: or(local(port), IO),
  value: local(value),
  counter: local(cc),
});

/** Their handlers are eight bytes apart. */
const INTERRUPTS = ["VBlank", "STAT", "timer", "serial", "joypad"];
const FIRST_HANDLER = 0x40;

export const instrumentation: Instrumentation = {
  instructionSet: "sm83",
  flow,
  // The head of the inner loop, which a halted CPU does not enter.
  instructions: [
    {
      at: sites.process.loop,
      pc: and(local(locals.process.pc), 0xffff),
      locals: [THIS, processLocals.cycleCounter, locals.process.a, locals.process.pc],
      counter: local(processLocals.cycleCounter),
    },
  ],
  registers: {
    a: inLocal(8, locals.process.a),
    f: flags,
    b: field(8, cpuFields.CPU.b),
    c: field(8, fields.CPU.c),
    d: field(8, cpuFields.CPU.d),
    e: field(8, cpuFields.CPU.e),
    h: field(8, cpuFields.CPU.h),
    l: field(8, cpuFields.CPU.l),
    sp: field(16, cpuFields.CPU.sp),
    pc: inLocal(16, locals.process.pc),
  },
  clock,
  stores: [
    functions.nontrivial_write,
    functions.nontrivial_ff_write,
    functions.updateOamDma,
    functions.doCgbColorChange,
    functions.event,
    functions.process,
  ],
  loads: [functions.nontrivial_read, functions.updateOamDma, functions.process],
  comparisons: { functions: [functions.nontrivial_ff_write], regions: ["palette"] },
  // The sites are in the callers, because the core also calls its register handlers internally.
  ports: [
    ioPort("read", sites.portReads.ldh_n, locals.portReads.ldh_n, locals.portReads.ldh_n.cc),
    {
      on: "read",
      size: 1,
      at: sites.portReads.ldh_c,
      address: or(u8(local(THIS), fields.CPU.c), IO),
      value: local(locals.portReads.ldh_c.value),
      counter: local(processLocals.cycleCounter),
    },
    ioPort("read", sites.portReads.other, locals.portReads.other, CycleParameter.READ),
    ioPort("write", sites.portWrites.ldh_n, locals.portWrites.ldh_n, locals.portWrites.ldh_n.cc),
    ioPort("write", sites.portWrites.ldh_c, locals.portWrites.ldh_c, processLocals.cycleCounter),
    ioPort("write", sites.portWrites.other, locals.portWrites.other, CycleParameter.WRITE),
    {
      on: "write",
      size: 1,
      at: sites.portWrites.romWrite,
      address: local(1),
      value: local(2),
      counter: local(CycleParameter.WRITE),
    },
  ],
  isPort: (address, on) =>
    (address >= IO && address < 0xff80) || (on === "write" && (address < 0x8000 || address === 0xffff)),
  masters: [
    // OAM DMA also goes on during an HDMA, inside `Memory::event`.
    {
      name: "DMA",
      functions: [functions.updateOamDma],
      sites: [sites.event.oamDmaStore],
      starts: [{ at: sites.nontrivial_ff_write.DMA }],
    },
    { name: "HDMA", sites: sites.event.hdmaAccesses, starts: [{ at: sites.nontrivial_ff_write.HDMA5 }] },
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
  nameInterrupt: ({ pc }) => INTERRUPTS[(pc - FIRST_HANDLER) / 8],
  limitations: [
    "Accesses to a cartridge's clock, and those that the hardware blocks while it draws, are not seen.",
  ],
};
