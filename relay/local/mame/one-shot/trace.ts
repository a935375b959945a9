import * as z from "zod";
import { integer, record } from "../../../../worker/base/calls/fields.ts";
import { CallError, quote } from "../../../../worker/base/errors.ts";
import { busAddress } from "../declare/fields.ts";
import { gateOf } from "../declare/files.ts";
import { type MameContext, mameTool } from "../declare/tool.ts";
import { resolveSetup } from "../setup/resolve.ts";
import { inputParameters, label, MAX_FRAMES, tapArguments } from "./fields.ts";
import { type Job, runJob, writeJob } from "./job.ts";
import { okOrError } from "./run.ts";

const MAX_TAPS = 256;

interface Traced {
  uniqueAccesses: number;
  /** For each tracked address, how often each value was read. A key is two uppercase hex digits. */
  values: Record<string, number>[];
}

const range = record({ start: busAddress, end: busAddress, name: label.optional() }).refine(
  ({ start, end }) => end >= start,
  '"end" must not be below "start"',
);

export const traceArguments = {
  ranges: z
    .array(range)
    .min(1)
    .max(MAX_TAPS)
    .describe('Inclusive, such as [{"start": "0x4C00", "end": "0x4CFF"}]'),
  trackReads: z
    .array(record({ address: busAddress, name: label.optional() }))
    .max(MAX_TAPS)
    .optional()
    .describe("Bytes inside the ranges whose read values are counted"),
  frames: integer(1, MAX_FRAMES).default(1800).describe("Default 1800"),
  addressSpace: label.default("program").describe('Such as "io". Default "program"'),
  dryRun: z.boolean().default(false).describe("Only write the script, which needs no MAME"),
  ...tapArguments,
};

function withNames<Item extends { name?: string }>(items: Item[], prefix: string) {
  return items.map((item, index) => ({ ...item, name: item.name ?? `${prefix}${index}` }));
}

export async function traceAccesses(
  context: MameContext,
  args: z.output<z.ZodObject<typeof traceArguments>>,
) {
  const { frames, injectPreset, device, addressSpace } = args;
  const ranges = withNames(args.ranges, "range");
  const trackReads = withNames(args.trackReads ?? [], "track");
  const repeated = trackReads.find(
    ({ name }, index) => trackReads.findIndex((other) => other.name === name) < index,
  );
  if (repeated) throw new CallError(`Two of "trackReads" are named ${quote(repeated.name)}. Rename one.`);

  const parameters = { ranges, trackReads, device, addressSpace, ...inputParameters(args, frames) };
  const job: Job = { script: "trace", frames, parameters };
  if (args.dryRun) {
    const paths = await writeJob(context, resolveSetup(context, args), job, args.logPath);
    // The log's path is checked now, because the script writes there whenever someone runs it.
    await gateOf(context, args).lend(paths.logPath, async () => {});
    return { ok: true, dryRun: true, ...paths, frames, injectPreset };
  }

  const { fields, logExists, result, error } = await runJob<Traced>(context, args, job);
  const tracked = trackReads.map(
    ({ name, address }, index) => [name, { address, values: result?.values[index] ?? {} }] as const,
  );
  const trace = {
    logExists,
    uniqueAccesses: result?.uniqueAccesses ?? 0,
    trackReads: Object.fromEntries(tracked),
  };
  const notes = trackReads
    .filter(({ address }) => !ranges.some(({ start, end }) => address >= start && address <= end))
    .map(({ name }) => `${quote(name)} is in none of the ranges, so its reads are not counted.`);
  return { ...fields, frames, injectPreset, ...okOrError(error), trace, ...(notes.length > 0 && { notes }) };
}

export const traceMemoryAccess = mameTool(
  {
    name: "trace_memory_access",
    description:
      "Runs a system from power-on and logs which code reads and writes some address ranges. The log has one line for each direction, PC, address and range, with a count and the last value's low byte. PC may already be past the instruction, and opcode fetches count as reads. The result has the totals, and the values read at each of trackReads. Each access slows MAME, so keep busy ranges small.",
    example: { system: "pacman", ranges: [{ start: "0x5000", end: "0x50FF", name: "io" }], frames: 600 },
  },
  traceArguments,
  traceAccesses,
);
