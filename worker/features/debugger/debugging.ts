import type { Answer } from "../../base/calls/declare.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { formatSource } from "../../engine/symbols/source-map.ts";
import type { Debugger } from "./debugger.ts";
import { standingStatement } from "./statements.ts";

/** How many instructions a trace has by default, lists in a result, and can hold in all. */
export const TRACE_LINES = { usual: 20, listed: 1000, most: 200_000 } as const;

export interface DebugContext extends MachineContext {
  debug: Debugger;
}

/** The cycles since the frame began, and where the beam is. A display that is switched off has no beam. */
export function timeNow({ tracer }: Debugger) {
  const { beam } = tracer;
  return { cycle: tracer.cycles, scanline: beam?.scanline ?? null, dot: beam?.dot ?? null };
}

/** The instruction that is about to run, and the registers. */
export function whereNow(debug: Debugger): Answer {
  const line = debug.current();
  const position = standingStatement(debug, line)?.position;
  const source = formatSource(position);
  return {
    source,
    sourceText: position && debug.timeline.symbols.source.withText(position).text,
    instructionIndex: debug.here.instruction,
    ...timeNow(debug),
    next: { ...debug.code.place(line), source, text: line.text },
    registers: debug.code.registers(debug.tracer.cpu),
  };
}
