import type { RoutineOf } from "../routine.ts";

export type Cc65Routine = RoutineOf<"cc65", unknown>;
