/** Finds the caller of the assembly in a program from SDCC, such as its library, by following it to where it returns. */

import { BANKED_CALL } from "../../../../formats/debug-info/sdcc/routine.ts";
import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import type { Debugger } from "../../debugger.ts";
import type { Activation, Registers } from "../frame-reader.ts";
import { Z80Paths } from "./z80-paths.ts";
import { readCell, readWord, registersOf } from "./z80-registers.ts";
import { byteIn } from "./z80-values.ts";

export function unwindZ80(
  { code, timeline: { symbols } }: Debugger,
  at: Decoded,
  { isCalling, hasRun, registers, memory }: Omit<Activation, "offset">,
): { returnAddress: number; registers: Registers; isInterrupt: boolean } | undefined {
  const { sp } = registers;
  if (sp === undefined || !symbols.source.routines.some(({ compiler }) => compiler === "sdcc"))
    return undefined;
  const paths = new Z80Paths(code);
  const found = paths.returnFrom(at);
  if (!found) return undefined;
  // The interrupt has overwritten what the last instruction took from the stack.
  if (hasRun && (at.flow === "return" || /^(pop|ex)/.test(at.text)) && found.slot === 0) return undefined;
  const { slot, exit, line } = found;
  const returnAddress = readWord(
    readCell(slot, registers, memory, sp),
    readCell(slot + 1, registers, memory, sp),
  );
  if (returnAddress === undefined) return undefined;
  const isInterrupt = /^ret[in]/.test(line.text);
  // What a routine leaves in a register is its caller's only if it has to restore that register.
  const restored = registersOf((register) => {
    const byte = isInterrupt || register.startsWith("ix") ? byteIn(exit, register) : undefined;
    return typeof byte === "object" && "entry" in byte
      ? readCell(byte.entry, registers, memory, sp)
      : undefined;
  });
  // A trampoline pushes its caller's bank first, and then calls through a register.
  const isTrampoline =
    isCalling && !paths.calleeOf(at) && symbols.nearest(at.pc, at.romOffset)?.startsWith(BANKED_CALL);
  const bank = isTrampoline ? readCell(slot - 1, registers, memory, sp) : undefined;
  // A routine that removes its arguments may have moved its return address, so it is not known where that was pushed.
  return {
    returnAddress,
    isInterrupt,
    registers: { ...restored, bank, sp: exit.sp === slot + 2 ? sp + slot + 2 : undefined },
  };
}
