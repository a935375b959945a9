/** The ARM7TDMI's registers in mGBA's `struct ARMCore`. */
import type { Instrumentation, Register, Stopped } from "../../cores/instrumentation/description.ts";
import { inHeap } from "../../cores/instrumentation/expressions.ts";
import { cpuFields } from "../../cores/mgba/code.json";

/** The local of `ARMRunLoop` that points at the struct. */
export const CORE = 0;
/** The run loop has an ARM half and a Thumb half, with an instruction site each, in this order. */
const THUMB_SITE = 1;

const { ARMCore } = cpuFields;
const THUMB_BIT = 0x20;
const PRIVILEGE_MASK = 0x1f;
const FIQ_BANK = 1;
/** Each bank has SP, LR, and then r8 to r12. */
const BANK_SIZE = 28;
/** The banks of the FIQ, IRQ, supervisor, abort and undefined modes. User and system modes share bank 0. */
const BANKS: Record<number, number> = { 17: FIQ_BANK, 18: 2, 19: 3, 23: 4, 27: 5 };
const BX_PC = { arm: 0xe12fff1f, thumb: 0x4778 };

const word = (offset: number) => inHeap(32, (cpu) => cpu.local(CORE) + offset);
/** r15 is ahead of the instruction that is about to run, by the size of that instruction. */
const [r15, status] = [word(ARMCore.pc), word(ARMCore.cpsr)];

export const isThumb = (cpu: Stopped) => (status.read(cpu) & THUMB_BIT) !== 0;
const loopWidth = (cpu: Stopped) => (cpu.site === THUMB_SITE ? 2 : 4);
/** This is true after the T bit changes, until the core has moved to the other half of its loop. */
const isSwitching = (cpu: Stopped) => isThumb(cpu) !== (cpu.site === THUMB_SITE);

const pc: Required<Register> = {
  bits: 32,
  read: (cpu) =>
    (isSwitching(cpu) ? (r15.read(cpu) + loopWidth(cpu)) & ~1 : r15.read(cpu) - loopWidth(cpu)) >>> 0,
  write(cpu, value) {
    const thumb = isThumb(cpu);
    const target = value & (thumb ? ~1 : ~3);
    const width = loopWidth(cpu);
    if (isSwitching(cpu)) {
      // This half of the loop cannot decode the target, so it runs a `bx` that goes there.
      word(ARMCore.prefetch).write(cpu, thumb ? BX_PC.arm : BX_PC.thumb);
      r15.write(cpu, target + Number(thumb) - width);
      return;
    }
    cpu.callIndirect(word(ARMCore.setActiveRegion).read(cpu), cpu.local(CORE), target);
    const [region, mask] = [word(ARMCore.activeRegion).read(cpu), word(ARMCore.activeMask).read(cpu)];
    for (const slot of [0, 1]) {
      const opcode = inHeap(thumb ? 16 : 32, region + ((target + slot * width) & mask)).read(cpu);
      word(ARMCore.prefetch + 4 * slot).write(cpu, opcode);
    }
    r15.write(cpu, target + width);
  },
};

/** Saves the banked registers of the old mode, and loads those of the new one. */
function setPrivilege(cpu: Stopped, privilege: number): void {
  const from = BANKS[word(ARMCore.privilegeMode).read(cpu)] ?? 0;
  const to = BANKS[privilege] ?? 0;
  const exchange = (live: number, slotIn: (bank: number) => number) => {
    word(slotIn(from)).write(cpu, word(live).read(cpu));
    word(live).write(cpu, word(slotIn(to)).read(cpu));
  };
  word(ARMCore.privilegeMode).write(cpu, privilege);
  if (from === to) return;
  exchange(ARMCore.spsr, (bank) => ARMCore.bankedSPSRs + 4 * bank);
  for (const [slot, number] of [13, 14, 8, 9, 10, 11, 12].entries()) {
    const owner = (bank: number) => (number >= 13 || bank === FIQ_BANK ? bank : 0);
    if (owner(from) !== owner(to))
      exchange(4 * number, (bank) => ARMCore.bankedRegisters + BANK_SIZE * owner(bank) + 4 * slot);
  }
}

const cpsr: Register = {
  bits: 32,
  read: status.read,
  write(cpu, value) {
    const [address, wasThumb] = [pc.read(cpu), isThumb(cpu)];
    setPrivilege(cpu, value & PRIVILEGE_MASK);
    status.write(cpu, value);
    if (isThumb(cpu) !== wasThumb) pc.write(cpu, address);
  },
};

export const registers: Instrumentation["registers"] = {
  ...Object.fromEntries(Array.from({ length: 13 }, (_, number) => [`r${number}`, word(4 * number)])),
  sp: word(4 * 13),
  lr: word(4 * 14),
  pc,
  cpsr,
};
