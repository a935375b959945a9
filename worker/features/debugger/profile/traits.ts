import { Flag } from "../../../cores/instrumentation/flow-module.ts";
import type { Traits } from "../../../cores/instrumentation/flow-recorder.ts";
import type { Decoded, InstructionSet } from "../../../formats/instructions/instruction.ts";
import { handlesStackPointer } from "../stack-convention.ts";

/** Code that changes its own operands is common, and stays the same instruction. */
function opcodeMask(instructionSet: InstructionSet, { mode }: Decoded): number {
  if (instructionSet === "arm") return mode.thumb ? 0xffff : -1;
  return instructionSet === "68000" ? 0xffff : 0xff;
}

/** The call tracker must see each move of the stack on the other CPUs. */
const QUIET_STACKS: InstructionSet[] = ["sm83", "z80", "68000"];

function flagsOf(instructionSet: InstructionSet, line: Decoded): number {
  const { flow, target } = line;
  if (handlesStackPointer(instructionSet, line)) return Flag.TRANSFER;
  if (flow === "next") return QUIET_STACKS.includes(instructionSet) ? Flag.QUIET : 0;
  if (flow === "call" || flow === "return") return Flag.TRANSFER;
  if (flow !== "jump" && flow !== "branch") return 0;
  if (target === undefined) return Flag.TRANSFER;
  return flow === "jump" ? Flag.JUMP : 0;
}

/** Describes an instruction to the recorder. `address` is where it is in the heap, if it can be overwritten. */
export function traitsOf(instructionSet: InstructionSet, line: Decoded, address: number | undefined): Traits {
  return {
    next: line.pc + line.length,
    // A block move or a halt may run again at once.
    target: line.target ?? line.pc,
    flags: flagsOf(instructionSet, line),
    opcode: address === undefined ? undefined : { address, mask: opcodeMask(instructionSet, line) },
  };
}
