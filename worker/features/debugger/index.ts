/** All that the tools take from the debugger, so that they fetch it in one piece when it is first used. */
export { AccessLog } from "./access-log.ts";
export { Accesses } from "./accesses.ts";
export { asNotes, blindSpots, blindSpotsOfCode } from "./blind-spots.ts";
export { compileCondition, watchBreakpoints } from "./breakpoints.ts";
export { compare, Debugger } from "./debugger.ts";
export { lastWrite } from "./last-write.ts";
export { listing } from "./listing.ts";
export { lookBack } from "./look-back.ts";
export { callRoutine } from "./routine.ts";
export { callStack, stepOut, stepOver, trace, traceBack } from "./stepping.ts";
export { Survey } from "./survey.ts";
