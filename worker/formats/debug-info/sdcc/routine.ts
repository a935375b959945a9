import type { RoutineOf } from "../routine.ts";

export type SdccRoutine = RoutineOf<"sdcc", unknown>;
