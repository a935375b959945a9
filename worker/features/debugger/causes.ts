/** Tells an instruction's own accesses from those that the CPU makes around it. */

import type { Direction, Stopped } from "../../cores/instrumentation/description.ts";
import { intendedReads } from "../../formats/instructions/6502-reads.ts";
import type { Decoded, InstructionSet } from "../../formats/instructions/instruction.ts";
import type { Debugger } from "./debugger.ts";
import { type Identity, identityOf } from "./identity.ts";

/** `dummy` is a read that the chip made and the program did not ask for. */
export type Cause = "instruction" | "interrupt" | "dummy";

/** Where an interrupt leaves what it pushed, from the stack pointer. The ARM's pushes nothing. */
const PUSHED: Record<InstructionSet, number[]> = {
  6502: [1, 2, 3],
  "65c02": [1, 2, 3],
  huc6280: [1, 2, 3],
  65816: [1, 2, 3, 4],
  sm83: [0, 1],
  z80: [0, 1],
  68000: [0, 1, 2, 3, 4, 5],
  arm: [],
};
const VECTORS = { 6502: [0xfffa, 0xfffc, 0xfffe], huc6280: [0xfff6, 0xfff8, 0xfffa, 0xfffc, 0xfffe] };

/** Whether an interrupt explains the CPU's being at `pc`. After a jump or a return, which write nothing, it may. */
function mayBeInterrupted(ran: Decoded | undefined, pc: number): boolean {
  if (!ran || ran.flow === "jump" || ran.flow === "return") return true;
  if (ran.flow === "call" && ran.target === undefined) return false;
  return ![ran.pc, ran.pc + ran.length, ran.target].includes(pc);
}

/** `cpu` stands just after `ran`, and after any interrupt that followed it. */
export function causesAfter(
  { tracer: { instrumentation }, timeline: { emulator } }: Debugger,
  ran: Decoded | undefined,
  cpu: Stopped,
  on: Direction,
): (identity: Identity | undefined) => Cause {
  const { instructionSet, registers } = instrumentation;
  const isInterrupted = mayBeInterrupted(ran, cpu.pc);
  if (on === "write" ? !isInterrupted : !instrumentation.hasDummyReads) return () => "instruction";
  const { bus } = emulator;
  const identities = (addresses: number[]) =>
    new Set<unknown>(addresses.map((address) => identityOf(instrumentation, emulator, address, on)));
  const sp = registers.sp.read(cpu);
  if (on === "write") {
    // In emulation mode the 65816 does not push its bank.
    const pushed = identities(
      PUSHED[instructionSet]
        .slice(0, registers.e?.bits === 1 && registers.e.read(cpu) ? 3 : undefined)
        .map((at) => sp + at),
    );
    return (identity) => (pushed.has(identity) ? "interrupt" : "instruction");
  }

  const set = instructionSet === "huc6280" ? instructionSet : "6502";
  const readByte = (address: number) => (bus.find(address) ? bus.readByte(address) : 0);
  const taken = isInterrupted
    ? VECTORS[set].filter((at) => readByte(at) + readByte(at + 1) * 256 === cpu.pc)
    : [];
  const [x = 0, y = 0] = [registers.x?.read(cpu), registers.y?.read(cpu)];
  const reads =
    ran && intendedReads(set, ran, { x, y, sp: sp + (taken.length > 0 ? PUSHED[set].length : 0), readByte });
  const [meant, vectors] = [reads && identities(reads), identities(taken.flatMap((at) => [at, at + 1]))];
  return (identity) => {
    if (meant?.has(identity)) return "instruction";
    return vectors.has(identity) ? "interrupt" : meant ? "dummy" : "instruction";
  };
}
