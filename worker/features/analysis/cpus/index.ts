import type { InstructionSet } from "../../../formats/instructions/instruction.ts";
import { semanticsOf6502 } from "./6502.ts";
import { m68000 } from "./68000.ts";
import { arm } from "./arm.ts";
import type { Semantics } from "./semantics.ts";
import { z80 } from "./z80.ts";

const OTHERS: Partial<Record<InstructionSet, Semantics>> = { sm83: z80, z80, "68000": m68000, arm };

export const semanticsOf = (set: InstructionSet): Semantics => OTHERS[set] ?? semanticsOf6502(set);
