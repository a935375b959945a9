import type { InstructionSet } from "../../../formats/instructions/instruction.ts";
import { flowOf6502 } from "./6502.ts";
import { flowOf68000 } from "./68000.ts";
import { flowOfArm } from "./arm.ts";
import type { CpuFlowMaker } from "./flow.ts";
import { flowOfZ80 } from "./z80.ts";

export const CPU_FLOWS: Record<InstructionSet, CpuFlowMaker> = {
  6502: flowOf6502,
  "65c02": flowOf6502,
  huc6280: flowOf6502,
  65816: flowOf6502,
  sm83: flowOfZ80,
  z80: flowOfZ80,
  68000: flowOf68000,
  arm: flowOfArm,
};
