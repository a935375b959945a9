/** The ops of the `cpu` tool. */

import type { Answer } from "../../../base/calls/declare.ts";
import { pageOf } from "../../../base/calls/paging.ts";
import { CallError, unknownName } from "../../../base/errors.ts";
import { hexDigits } from "../../../base/hex.ts";
import { addressOn } from "../../../engine/timeline/scope.ts";
import { elapsed, NO_CYCLES, plus, showCycles } from "../cycles.ts";
import type { Debugger } from "../debugger.ts";
import { type DebugContext, TRACE_LINES, whereNow } from "../debugging.ts";
import { callRoutine } from "../routine.ts";
import { type OpenRoutine, openRoutines } from "../stack/open-routines.ts";
import * as stepping from "../stepping.ts";

type Address = number | string;

interface RoutineRequest {
  address: Address;
  registers: Record<string, Address>;
  write: { address: Address; hex: Uint8Array }[];
  read: { address: Address; length: number }[];
  maxFrames: number;
}

function checkedRegisters(
  { tracer, timeline }: Debugger,
  given: Record<string, Address>,
): Record<string, number> {
  const { registers } = tracer.instrumentation;
  const checked = Object.entries(given).map(([asked, text]) => {
    const name = asked.toLowerCase();
    const register = Object.hasOwn(registers, name) ? registers[name] : undefined;
    if (!register) throw unknownName("register", asked, Object.keys(registers));
    const number = addressOn(timeline, text);
    if (!register.write) throw new CallError(`${name} cannot be set on this core.`);
    if (number < 0 || number >= 2 ** register.bits)
      throw new CallError(`${number} does not fit in the ${register.bits} bits of ${name}.`);
    return [name, number];
  });
  return Object.fromEntries(checked);
}

function logLine({ code }: Debugger, { line, registers, time }: stepping.TraceLine, cycles: number): string {
  const { pc, symbol = "" } = code.place(line);
  const values = Object.entries(registers)
    .filter(([name]) => name !== "pc")
    .map(([name, value]) => `${name}:${hexDigits(Number(value))}`);
  const beam = time.scanline === null ? "off" : `${time.scanline},${time.dot}`;
  return `${pc.slice(2)}  ${line.text.padEnd(28)} ${values.join(" ")} beam:${beam} cycles:${cycles}  ${symbol}`.trimEnd();
}

function logOf(debug: Debugger, lines: stepping.TraceLine[]): string {
  let [text, cycles] = ["", 0];
  for (const line of lines) {
    text += `${logLine(debug, line, cycles)}\n`;
    cycles += elapsed(line.spent ?? NO_CYCLES);
  }
  return text;
}

export function setRegister(
  { debug, timeline }: DebugContext,
  args: { reg: string; value: Address },
): Answer {
  debug.cpu();
  timeline.apply({
    kind: "inside",
    instruction: debug.here.instruction,
    registers: checkedRegisters(debug, { [args.reg]: args.value }),
  });
  return whereNow(debug);
}

export async function step({ debug }: DebugContext, args: { count?: number }): Promise<Answer> {
  await debug.standAt(debug.here.instruction + (args.count ?? 1));
  return whereNow(debug);
}

export async function stepBack({ debug }: DebugContext, args: { count?: number }): Promise<Answer> {
  const { frame, instruction } = debug.here;
  if (frame + instruction === 0) throw new CallError("This is the first instruction since power-on.", 409);
  await debug.standAt(instruction - (args.count ?? 1));
  return whereNow(debug);
}

export async function stepOver({ debug }: DebugContext, args: { maxFrames: number }): Promise<Answer> {
  return { reached: await stepping.stepOver(debug, args.maxFrames), ...whereNow(debug) };
}

export async function stepOut({ debug }: DebugContext, args: { maxFrames: number }): Promise<Answer> {
  return { reached: await stepping.stepOut(debug, args.maxFrames), ...whereNow(debug) };
}

export async function callStack({ debug }: DebugContext, args: { frames?: number }): Promise<Answer> {
  const { code } = debug;
  const { stack, sinceFrame } = await openRoutines(debug, args.frames);
  const calls = stack.slice(1).map(({ at, state }, depth) => {
    const callee = stack[depth] as OpenRoutine;
    return {
      routine: code.place(callee.entry ?? callee.at),
      [state === "interrupted" ? "interrupted" : "calledFrom"]: code.place(at),
    };
  });
  const { items, position } = pageOf(calls, { skip: 0 }, 1000);
  return { calls: items, depth: position.count, sinceFrame, ...whereNow(debug) };
}

export async function trace(
  { debug, files, machine, batch }: DebugContext,
  args: { count?: number; back: boolean; path?: string; maxFrames: number },
): Promise<Answer> {
  const wanted = args.count ?? TRACE_LINES.usual;
  if (wanted > TRACE_LINES.most)
    throw new CallError(`A trace holds ${TRACE_LINES.most} instructions at most. Take it in parts.`);
  if (!args.back) machine.pause(batch);
  const all = await (args.back
    ? stepping.traceBack(debug, wanted)
    : stepping.trace(debug, wanted, args.maxFrames));
  const total = showCycles(all.reduce((sum, { spent = NO_CYCLES }) => plus(sum, spent), NO_CYCLES));
  if (args.path !== undefined) {
    const text = logOf(debug, all);
    return {
      count: all.length,
      ...total,
      path: await files.write(args.path, new TextEncoder().encode(text)),
    };
  }
  const lines = all.map(({ line, registers, time, spent }) => ({
    ...debug.code.place(line),
    text: line.text,
    comment: debug.timeline.symbols.commentAt(line.pc, line.romOffset),
    ...(spent && showCycles(spent)),
    scanline: time.scanline,
    dot: time.dot,
    registers,
  }));
  // A trace that is too long keeps the end nearest to where the machine was.
  const { items } = pageOf(args.back ? lines.toReversed() : lines, {
    skip: 0,
    limit: args.count && Math.min(args.count, TRACE_LINES.listed),
  });
  return {
    count: all.length,
    ...total,
    truncated: items.length < all.length || undefined,
    lines: args.back ? items.toReversed() : items,
    instructionIndex: debug.here.instruction,
  };
}

export function call({ debug, timeline }: DebugContext, args: RoutineRequest): Promise<Answer> {
  return callRoutine(debug, {
    address: addressOn(timeline, args.address),
    registers: checkedRegisters(debug, args.registers),
    write: args.write.map(({ address, hex }) => ({ address: addressOn(timeline, address), bytes: hex })),
    read: args.read.map(({ address, length }) => ({ address: addressOn(timeline, address), length })),
    maxFrames: args.maxFrames,
  });
}
