import * as z from "zod";
import { address, hexBytes, integer, overwrite, path, record } from "../base/calls/fields.ts";
import { pageOf } from "../base/calls/paging.ts";
import { CallError, unknownName } from "../base/errors.ts";
import { hexDigits } from "../base/hex.ts";
import { frameCount } from "../engine/calls/running.ts";
import { addressOn } from "../engine/timeline/scope.ts";
import type { Debugger } from "../features/debugger/debugger.ts";
import { maxFrames, whereNow } from "../features/debugger/debugging.ts";
import type { TraceLine } from "../features/debugger/stepping.ts";
import { type ConsoleTool, debugOp } from "./ops.ts";

const MAX_STEPS = 1_000_000;
const Trace = { USUAL: 20, MOST_LISTED: 1000, MOST: 200_000 } as const;
const [MOVES, LOOKS] = [{ moves: true }, { moves: false }];
const count = integer(1, MAX_STEPS)
  .optional()
  .describe(`Instructions. Default 1, and ${Trace.USUAL} for trace`);
const value = address.describe("A number, or a name for its address");

function checkedRegisters(
  { tracer, timeline }: Debugger,
  given: Record<string, number | string>,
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

function logLine({ code }: Debugger, { line, registers }: TraceLine): string {
  const { pc, symbol = "" } = code.place(line);
  const values = Object.entries(registers)
    .filter(([name]) => name !== "pc")
    .map(([name, value]) => `${name}:${hexDigits(Number(value))}`);
  return `${pc.slice(2)}  ${line.text.padEnd(28)} ${values.join(" ")}  ${symbol}`.trimEnd();
}

export const cpu: ConsoleTool = {
  name: "cpu",
  description: `The main CPU, instruction by instruction, forwards and backwards. The machine can stand inside a frame: memory calls then see and change that moment, and "frame" counts the frames that have ended. In the past, stepping follows what was recorded.
- read: "registers" (pc is the next instruction) and that instruction. setReg changes one, in the journal.
- step, stepBack: "count" instructions. stepOver runs a call to its end; stepOut runs until this routine returns.
- callStack: the calls and interrupts that are open, of those made in the last "frames" (default 8).
- trace: run "count" instructions, listing the registers before each. With "back", list the last ones and stay. "path" writes it as text, which takes more than ${Trace.MOST_LISTED} lines.
- call: run the routine at "address" on a scratch copy, with "registers" and "write" as inputs; gives its registers and the memory in "read". Interrupts still run, and are counted. On the ARM an odd address is Thumb.`,
  example: { op: "trace", count: 10, back: true },
  defaultOp: "read",
  ops: {
    read: debugOp(LOOKS, {}, ({ debug }) => whereNow(debug)),
    setReg: debugOp(
      MOVES,
      { reg: z.string().describe("A register's name"), value },
      ({ debug, timeline }, args) => {
        debug.cpu();
        timeline.apply({
          kind: "inside",
          instruction: debug.here.instruction,
          registers: checkedRegisters(debug, { [args.reg]: args.value }),
        });
        return whereNow(debug);
      },
    ),
    step: debugOp(MOVES, { count }, async ({ debug }, args) => {
      await debug.standAt(debug.here.instruction + (args.count ?? 1));
      return whereNow(debug);
    }),
    stepBack: debugOp(MOVES, { count }, async ({ debug }, args) => {
      const { frame, instruction } = debug.here;
      if (frame + instruction === 0)
        throw new CallError("This is the first instruction since power-on.", 409);
      await debug.standAt(instruction - (args.count ?? 1));
      return whereNow(debug);
    }),
    stepOver: debugOp(MOVES, { maxFrames: maxFrames(600) }, async ({ debug, stepOver }, args) => ({
      reached: await stepOver(debug, args.maxFrames),
      ...whereNow(debug),
    })),
    stepOut: debugOp(MOVES, { maxFrames: maxFrames(600) }, async ({ debug, stepOut }, args) => ({
      reached: await stepOut(debug, args.maxFrames),
      ...whereNow(debug),
    })),
    callStack: debugOp(
      LOOKS,
      { frames: frameCount.optional().describe("How far back to look for calls") },
      async ({ debug, callStack }, args) => {
        const { calls, sinceFrame } = await callStack(debug, args.frames);
        const { items, position } = pageOf(calls, { skip: 0 }, 1000);
        return { calls: items, depth: position.count, sinceFrame, ...whereNow(debug) };
      },
    ),
    trace: debugOp(
      MOVES,
      {
        count,
        back: z.boolean().default(false).describe("The instructions before this one"),
        path: path.optional(),
        overwrite,
        maxFrames: maxFrames(600),
      },
      async ({ debug, trace, traceBack, files }, args) => {
        const wanted = args.count ?? Trace.USUAL;
        if (wanted > Trace.MOST)
          throw new CallError(`A trace holds ${Trace.MOST} instructions at most. Take it in parts.`);
        const all = await (args.back ? traceBack(debug, wanted) : trace(debug, wanted, args.maxFrames));
        if (args.path !== undefined)
          return {
            count: all.length,
            path: await files.write(
              args.path,
              new TextEncoder().encode(all.map((line) => `${logLine(debug, line)}\n`).join("")),
            ),
          };
        const lines = all.map(({ line, registers }) => ({
          ...debug.code.place(line),
          text: line.text,
          registers,
        }));
        // One that is cut keeps the end that is next to where the machine was.
        const { items } = pageOf(args.back ? lines.toReversed() : lines, {
          skip: 0,
          limit: args.count && Math.min(args.count, Trace.MOST_LISTED),
        });
        return {
          count: all.length,
          truncated: items.length < all.length || undefined,
          lines: args.back ? items.toReversed() : items,
          instructionIndex: debug.here.instruction,
        };
      },
    ),
    call: debugOp(
      LOOKS,
      {
        address: address.describe("Of the routine"),
        registers: z.record(z.string(), value).default({}).describe('Such as {"a": 5}'),
        write: z
          .array(record({ address, hex: hexBytes }))
          .max(64)
          .default([])
          .describe("Memory to set first"),
        read: z
          .array(record({ address, length: integer(1, 1024).default(1) }))
          .max(16)
          .default([])
          .describe("Memory to return"),
        maxFrames: maxFrames(60),
      },
      ({ debug, timeline, callRoutine }, args) =>
        callRoutine(debug, {
          address: addressOn(timeline, args.address),
          registers: checkedRegisters(debug, args.registers),
          write: args.write.map(({ address, hex }) => ({
            address: addressOn(timeline, address),
            bytes: hex,
          })),
          read: args.read.map(({ address, length }) => ({ address: addressOn(timeline, address), length })),
          maxFrames: args.maxFrames,
        }),
    ),
  },
};
