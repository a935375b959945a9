import type { InstructionSet } from "../../../formats/instructions/instruction.ts";
import { ca65 } from "./ca65.ts";
import type { Dialect } from "./dialect.ts";
import { gnu68000 } from "./gnu-68000.ts";
import { gnuArm } from "./gnu-arm.ts";
import { sdas } from "./sdas.ts";

export const DIALECTS: Record<InstructionSet, Dialect> = { ...ca65, ...sdas, "68000": gnu68000, arm: gnuArm };
