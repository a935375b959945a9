/** cc65 keeps its stack pointer and its `register` variables in the zero page, and they count as registers here. */
import type { Bus } from "../../../../base/memory/bus.ts";
import { REGISTER_BANK_SIZE } from "../../../../formats/debug-info/cc65/routine.ts";
import type { Code } from "../../code.ts";
import type { Registers } from "../frame-reader.ts";
import { programOf, zeroPageOf } from "./6502-paths.ts";

export const BANK_REGISTERS = Array.from({ length: REGISTER_BANK_SIZE }, (_, index) => `regbank${index}`);

/** Returns none for a program that has no code from cc65. */
export function readCc65Registers(code: Code, memory: () => Bus): Registers {
  const program = programOf(code);
  const zeroPage = program && zeroPageOf(code, program);
  const bus = zeroPage && memory();
  if (!zeroPage || !bus?.find(zeroPage.pointer)) return {};
  const registers: Registers = {
    cStack: bus.readByte(zeroPage.pointer) | (bus.readByte(zeroPage.pointer + 1) << 8),
  };
  for (const [index, name] of BANK_REGISTERS.entries())
    registers[name] = bus.readByte(zeroPage.registerBank + index);
  return registers;
}

export function registerBankIn(registers: Registers): Registers {
  return Object.fromEntries(BANK_REGISTERS.map((name) => [name, registers[name]]));
}
