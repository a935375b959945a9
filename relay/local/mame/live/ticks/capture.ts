import { join } from "node:path";
import { nanoid } from "nanoid";
import * as z from "zod";
import { integer, path, record } from "../../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../../worker/base/errors.ts";
import { limits, megabytes } from "../../../../../worker/base/limits.ts";
import {
  TICK_TRACE_FORMAT,
  TICK_TRACE_VERSION,
  type TickTraceHeader,
} from "../../../../../worker/base/protocol/tick-trace.ts";
import { resolvePath } from "../../../files/paths.ts";
import { busAddress } from "../../declare/fields.ts";
import { gateOf, overwrite } from "../../declare/files.ts";
import { byteCount, frameCount, int32, SIDE_EFFECTS, type SpaceDescription, seconds } from "../fields.ts";
import { FrameRunner } from "../frame-runner.ts";
import { type LiveContext, liveTool } from "../live-tool.ts";
import { TraceFile } from "./trace-file.ts";
import {
  captureTicks,
  isSupermansTrigger,
  listPcs,
  noteSeveralPcs,
  type Tick,
  type Trigger,
  triggerArguments,
  triggerOf,
} from "./trigger.ts";

const MAX_TICKS = 100_000;
const tickCount = integer(1, MAX_TICKS);
const fields = z.array(z.string());

const step = z
  .union(
    [
      fields.transform((fields) => ({ fields, values: {}, ticks: 1 })),
      record({
        fields: fields.default([]),
        values: z.record(z.string(), int32).default({}),
        ticks: tickCount.default(1),
      }),
    ],
    'Give a list of field names, or {"fields": […], "ticks": n}',
  )
  .transform(({ fields, values, ticks }) => ({
    values: { ...Object.fromEntries(fields.map((field) => [field, 1])), ...values },
    ticks,
  }));

async function createTrace(
  context: LiveContext,
  { path, overwrite }: { path?: string | undefined; overwrite?: boolean | undefined },
  { device, address, length, trigger }: Pick<TickTraceHeader, "device" | "address" | "length" | "trigger">,
): Promise<TraceFile> {
  const { mame } = context;
  const space = { device, addressSpace: "program" };
  const { endian } = await mame.request<SpaceDescription>("describe_space", space);
  const { system, launch } = mame;
  const file = path
    ? resolvePath(path, launch.setup.cwd)
    : join(launch.setup.workdir, `${system}_ticks_${nanoid(8)}.jsonl`);
  const format = { format: TICK_TRACE_FORMAT, version: TICK_TRACE_VERSION } as const;
  const header = { ...format, system, device, address, length, endian, trigger };
  return TraceFile.create(gateOf(context, { overwrite }), file, header);
}

function explainMiss({ pcLow, pcHigh }: Trigger, pcs: number[]): object | undefined {
  const outside = pcs.filter((pc) => pc < pcLow || pc > pcHigh);
  if (outside.length === 0) return undefined;
  return { notes: [`The trigger was touched with PC at ${listPcs(outside)}, outside "pcLow" to "pcHigh".`] };
}

export const captureGameTick = liveTool(
  {
    name: "mame_capture_game_tick",
    description: `Run the live MAME to the "nth" tick of its game logic, copy the registers and "len" bytes at "addr" at that very moment, and pause at the end of the frame. A tick is an access to the trigger while PC is in a window, if one is given; superman needs neither. The result is {"hit": false} if none comes. With "ticks", "inputs" or "path", it writes a trace of consecutive ticks as JSON Lines (a header, then index, frame, inputs, registers and hex for each) and returns the last. A tick's inputs are set at the tick before and reach the game with the next frame. Launch paused, or load a state, for a trace that repeats. ${SIDE_EFFECTS}`,
    example: {
      addr: "0xF00000",
      len: 64,
      ticks: 300,
      inputs: [{ fields: ["P1 Right"], ticks: 60 }],
      path: "walk.jsonl",
    },
  },
  {
    addr: busAddress.describe("Of the memory to copy"),
    len: byteCount.describe("Bytes to copy"),
    nth: tickCount.default(1).describe("The first tick to capture. Default 1"),
    timeout: seconds(60),
    maxFrames: frameCount.default(1200).describe("Frames to wait for each captured tick. Default 1200"),
    ...triggerArguments,
    ticks: tickCount.optional().describe('Ticks to trace. Default: as many as "inputs" has, or 1'),
    inputs: z
      .array(step)
      .max(MAX_TICKS)
      .optional()
      .describe(
        'For each tick, the fields to hold, as in [["Coin 1"], [], {"fields": ["P1 Right"], "ticks": 30}]; "values" sets analog fields by name. After the last they are released',
      ),
    path: path.optional().describe("For the trace. Default: a new file in the work directory"),
    overwrite,
  },
  async (context, args) => {
    const { mame } = context;
    const { device, inputs: steps = [], maxFrames } = args;
    const [trigger, memory] = [triggerOf(mame, args), { address: args.addr, length: args.len }];
    const planned = steps.reduce((sum, { ticks }) => sum + ticks, 0);
    const count = args.ticks ?? Math.max(planned, 1);
    if (planned > count)
      throw new CallError(`"inputs" covers ${planned} ticks, but "ticks" is ${count}. Leave it out.`);
    if (count > MAX_TICKS || count * args.len * 2 > limits.fileBytes) {
      throw new CallError(
        `A trace holds ${MAX_TICKS} ticks and ${megabytes(limits.fileBytes)} at most. Lower "ticks" or "len".`,
      );
    }
    const isTrace = [args.ticks, args.inputs, args.path].some((given) => given !== undefined);
    const trace = isTrace ? await createTrace(context, args, { device, ...memory, trigger }) : undefined;

    const runner = new FrameRunner(context, args.nth - 1 + count, args.timeout);
    const request = { device, trigger, memory, steps, skip: args.nth - 1, count, maxFrames };
    let last: Tick | undefined;
    const pcs = await captureTicks(mame, runner, request, (ticks) => {
      last = ticks.at(-1) ?? last;
      return trace?.append(ticks);
    }).catch(async (error) => {
      await trace?.close(false);
      throw error;
    });
    await trace?.close(last !== undefined);

    if (!last && runner.stopped === "timeBudget") {
      throw new CallError(
        `No tick was captured in ${args.timeout} s (${runner.framesRun} frames), and the machine is paused. Raise "timeout", or check the trigger.`,
        504,
      );
    }
    if (!last) {
      // With the trigger that mame_mcp has built in, the result must be exactly mame_mcp's, so it gets no note.
      const why = isSupermansTrigger(mame, device, trigger.address) ? undefined : explainMiss(trigger, pcs);
      return { hit: false, ...(runner.stopped && { stopped: runner.stopped }), ...why };
    }
    const { registers, hex, frame, pc, index } = last;
    const complete = index + 1 === count;
    const ending = complete ? undefined : { stopped: runner.stopped ?? "maxFrames" };
    const written = trace && { path: trace.path, ticks: index + 1, complete, ...ending };
    return { hit: true, ...written, registers, hex, frame, pc, ...noteSeveralPcs(trigger, pcs) };
  },
);
