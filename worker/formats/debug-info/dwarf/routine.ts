import type { RoutineOf } from "../routine.ts";

export type DwarfRoutine = RoutineOf<"dwarf", unknown>;
