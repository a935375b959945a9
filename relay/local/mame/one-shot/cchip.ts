import { CallError, quote } from "../../../../worker/base/errors.ts";
import { mameTool } from "../declare/tool.ts";
import { traceAccesses, traceArguments } from "./trace.ts";

const RANGES = [{ start: 0x900000, end: 0x900fff, name: "cchip" }];
const STATUS_BYTES = [
  { address: 0x900802, name: "status_900802" },
  { address: 0x900803, name: "status_900803" },
];
const STATUS_OK = "01";
const STATUS_ERROR = "05";

export const traceCchipSuperman = mameTool(
  {
    name: "trace_cchip_superman",
    description:
      'trace_memory_access, preset for the C-Chip of Taito\'s Superman: 0x900000-0x900FFF, tracking its status at 0x900802 and 0x900803. "cchipStatus" says whether the game read $01 (OK) or $05 (error, on which it hangs). "system" defaults to superman, whatever MAME_SYSTEM is.',
    example: { frames: 600, injectPreset: "coin_start" },
  },
  { ...traceArguments, ranges: traceArguments.ranges.optional().describe("In place of the C-Chip's") },
  async (context, { ranges, trackReads, ...args }) => {
    const system = args.system?.trim() || "superman";
    // Superman's clones have the same board.
    if (!/^superman/i.test(system) && !(ranges && trackReads)) {
      throw new CallError(
        `These addresses are Superman's. For ${quote(system)}, give "ranges" and "trackReads", or call trace_memory_access.`,
      );
    }
    const run = await traceAccesses(context, {
      ...args,
      system,
      ranges: ranges ?? RANGES,
      trackReads: trackReads ?? STATUS_BYTES,
    });
    const values: Record<string, number> = {};
    for (const tracked of Object.values("trace" in run ? run.trace.trackReads : {})) {
      for (const [value, count] of Object.entries(tracked.values))
        values[value] = (values[value] ?? 0) + count;
    }
    const saw01Ok = STATUS_OK in values;
    const saw05ErrorHang = STATUS_ERROR in values;
    const verdict = args.dryRun
      ? "dryRun: MAME was not launched; no $900803 values observed"
      : `status $01(OK) seen=${saw01Ok} ; status $05(ERROR/hang) seen=${saw05ErrorHang}`;
    return { ...run, cchipStatus: { values, saw01Ok, saw05ErrorHang, verdict } };
  },
);
