/** The ops of the `cpu` tool that speak of the source: its lines, functions and variables. */
import type { Answer } from "../../../base/calls/declare.ts";
import { type PageRequest, pageAs } from "../../../base/calls/paging.ts";
import { CallError } from "../../../base/errors.ts";
import { type Json, valueAsJson } from "../../../base/expressions/show-value.ts";
import { formatSource } from "../../../engine/symbols/source-map.ts";
import { orBreakpoint, stopAt } from "../breakpoints/stopping.ts";
import type { Debugger } from "../debugger.ts";
import { type DebugContext, whereNow } from "../debugging.ts";
import { lineSearch, type StepKind, stepLineBack } from "../lines/step-line.ts";
import { frameAt, framesHere, NO_RECORD } from "../stack/frame-at.ts";
import type { Local, StackFrame } from "../stack/locals.ts";
import { showLine } from "../statements.ts";

/** A frame's variables share about this many characters. */
const FRAME_CHARACTERS = 3000;

export async function stepLine(
  context: DebugContext,
  args: { how: StepKind; back: boolean; maxFrames: number },
): Promise<Answer> {
  const { debug } = context;
  if (args.back) return { reached: await stepLineBack(debug, args.how, args.maxFrames), ...whereNow(debug) };
  const search = await orBreakpoint(debug, lineSearch(debug, args.how));
  const { stop, hit } = (await debug.runToFirst(search, args.maxFrames)) ?? {};
  if (stop) showLine(debug, stop.statement.position);
  return { reached: stop !== undefined, hit: hit && stopAt(context, hit), ...whereNow(debug) };
}

function valuesOf({ timeline }: Debugger, locals: Local[]) {
  const [given, own] = [new Map<string, Json>(), new Map<string, Json>()];
  const [unavailable, doubts] = [new Map<string, string>(), new Map<string, string>()];
  for (const { name, type, locate, isArgument } of locals) {
    const storage = locate();
    if (storage.kind === "bytes" && storage.doubt) doubts.set(name, storage.doubt);
    try {
      const variable = { expression: name, type, storage };
      const { value } = valueAsJson(variable, timeline.emulator.bus, FRAME_CHARACTERS / locals.length);
      (isArgument ? given : own).set(name, value);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      unavailable.set(name, storage.kind === "missing" ? storage.why : error.message);
    }
  }
  const ifAny = (reasons: Map<string, string>) =>
    reasons.size > 0 ? Object.fromEntries(reasons) : undefined;
  return {
    arguments: Object.fromEntries(given),
    locals: Object.fromEntries(own),
    unavailable: ifAny(unavailable),
    doubts: ifAny(doubts),
  };
}

function describeFrame(debug: Debugger, frame: StackFrame, depth: number) {
  const { pc, bank, romOffset } = debug.code.place(frame.open.at);
  return {
    depth,
    function: frame.name,
    source: formatSource(frame.position),
    pc,
    bank,
    romOffset,
    inlined: frame.isInlined || undefined,
    interrupted: frame.open.state === "interrupted" || undefined,
    ...(frame.locals ? valuesOf(debug, frame.locals) : { note: NO_RECORD }),
  };
}

export async function locals(
  { debug }: DebugContext,
  args: PageRequest & { depth?: number },
): Promise<Answer> {
  const { depth } = args;
  const frames =
    depth === undefined
      ? (await framesHere(debug)).map((frame, at) => describeFrame(debug, frame, at))
      : [describeFrame(debug, await frameAt(debug, depth), depth)];
  return { source: whereNow(debug).source, ...pageAs("frames", frames, args) };
}
