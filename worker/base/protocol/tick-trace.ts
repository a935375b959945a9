/**
 * A tick trace: what an arcade original did at each tick of its game logic, to compare a port against.
 * It is JSON Lines: the header, then one line for each tick.
 */
import * as z from "zod";
import { CallError } from "../errors.ts";

export const TICK_TRACE_FORMAT = "romtab-tick-trace";
export const TICK_TRACE_VERSION = 1;

const whole = z.int().min(0);

const tickTraceHeader = z.object({
  format: z.literal(TICK_TRACE_FORMAT),
  version: z.literal(TICK_TRACE_VERSION),
  /** MAME's short name, such as "superman". */
  system: z.string(),
  device: z.string(),
  /** The memory that each tick's `hex` holds. */
  address: whole,
  length: z.int().min(1),
  endian: z.enum(["little", "big"]),
  /** A tick is this access to these bytes while PC is from `pcLow` to `pcHigh`. */
  trigger: z.object({
    address: whole,
    length: z.int().min(1),
    access: z.enum(["read", "write"]),
    pcLow: whole,
    pcHigh: whole,
  }),
});

const tickRecord = z.object({
  /** Ticks are numbered from 0, with no gaps. */
  index: whole,
  /** How many frames had ended before this tick. */
  frame: whole,
  /** The input fields that the game could see held during that frame, with their values. */
  inputs: z.record(z.string(), z.number()),
  /** These and `hex` are copied during the trigger's access, before the rest of the tick has run. */
  registers: z.record(z.string(), z.number()),
  hex: z.string().regex(/^[\da-f]*$/, "Expected lowercase hex"),
});

export type TickTraceHeader = z.infer<typeof tickTraceHeader>;
export type TickRecord = z.infer<typeof tickRecord>;

export interface TickTrace {
  header: TickTraceHeader;
  ticks: TickRecord[];
}

function refuse(line: number, problem: string): never {
  throw new CallError(
    `Line ${line} is not that of a version ${TICK_TRACE_VERSION} tick trace: ${problem}. Record one with mame_capture_game_tick.`,
  );
}

function parseLine<Value>(schema: z.ZodType<Value>, text: string, line: number): Value {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    refuse(line, "it is not JSON");
  }
  const { data, error } = schema.safeParse(json);
  const issue = error?.issues[0];
  return data ?? refuse(line, `"${issue?.path.join(".")}": ${issue?.message}`);
}

export function parseTickTrace(text: string): TickTrace {
  // Trimming takes a byte order mark and carriage returns too.
  const [first, ...rest] = text
    .split("\n")
    .map((line, at) => ({ text: line.trim(), number: at + 1 }))
    .filter((line) => line.text !== "");
  const header = parseLine(tickTraceHeader, first?.text ?? "", first?.number ?? 1);
  const ticks = rest.map(({ text, number }, index) => {
    const tick = parseLine(tickRecord, text, number);
    if (tick.index !== index) refuse(number, `tick ${index} should come next, not ${tick.index}`);
    if (tick.hex.length !== header.length * 2) refuse(number, `"hex" is not ${header.length} bytes`);
    return tick;
  });
  return { header, ticks };
}
