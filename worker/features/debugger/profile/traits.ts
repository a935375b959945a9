import { Flag } from "../../../cores/instrumentation/flow-module.ts";
import type { Traits } from "../../../cores/instrumentation/flow-recorder.ts";
import type { Decoded, InstructionSet } from "../../../formats/instructions/instruction.ts";
import type { Debugger } from "../debugger.ts";

/** Code that changes its own operands is common, and stays the same instruction. */
function opcodeMask(instructionSet: InstructionSet, { mode }: Decoded): number {
  if (instructionSet === "arm") return mode.thumb ? 0xffff : -1;
  return instructionSet === "68000" ? 0xffff : 0xff;
}

function flagsOf({ flow, target }: Decoded): number {
  if (flow === "call" || flow === "return") return Flag.TRANSFER;
  if (flow !== "jump" && flow !== "branch") return 0;
  if (target === undefined) return Flag.TRANSFER;
  return flow === "jump" ? Flag.JUMP : 0;
}

/** Describes to the recorder an instruction that is about to run. */
export function traitsOf({ code, timeline }: Debugger, line: Decoded): Traits {
  const { emulator } = timeline;
  const found = line.romOffset === undefined ? emulator.bus.find(line.pc) : undefined;
  const isInRam = found && emulator.debug.isInHeap(found.region.bytes);
  return {
    next: line.pc + line.length,
    // A block move or a halt may run again at once.
    target: line.target ?? line.pc,
    flags: flagsOf(line),
    opcode: isInRam
      ? {
          address: found.region.bytes.byteOffset + found.offset,
          mask: opcodeMask(code.instrumentation.instructionSet, line),
        }
      : undefined,
  };
}
