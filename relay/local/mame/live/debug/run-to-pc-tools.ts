import { pageAs, paging } from "../../../../../worker/base/calls/paging.ts";
import { CallError } from "../../../../../worker/base/errors.ts";
import { withSynonym } from "../../declare/synonyms.ts";
import type { MameTool } from "../../declare/tool.ts";
import type { LiveMame } from "../../session/live-mame.ts";
import { instructionCount } from "../fields.ts";
import { liveOp, liveTool } from "../live-tool.ts";
import { requireDebugger } from "./cpu.ts";
import { registerValues, runToPc, targetArguments } from "./run-to-pc.ts";

const FROM_RESET = "Switch the live MAME off and on, which loses its unsaved state, and run";
const COMMON =
  'It stays stopped there. If "maxFrames" or a breakpoint comes first, "hit" is false and "stopped" says why. "memory" is read over the bus. Needs mame_launch with "debug": true.';

const lastRows = new WeakMap<LiveMame, object[]>();

function stepTool(name: string, fromReset: boolean): MameTool {
  return liveTool(
    {
      name,
      description: `${fromReset ? FROM_RESET : "Run the live MAME"} until a CPU is about to execute "targetPc" with the expected registers, then execute that one instruction and give the state "before" and "after". ${COMMON}`,
      example: { targetPc: "0x3A9E", memory: [{ addr: "0xF00000", len: 2 }] },
    },
    {
      ...targetArguments,
      preStepRegs: registerValues.describe('Registers to set at the target, ahead of "before"'),
    },
    async (context, args) => {
      const { rows, outcome } = await runToPc(context, args, { fromReset, count: 1 });
      return { ...outcome, before: rows[0], after: rows[1] };
    },
  );
}

const trace = liveTool(
  {
    name: "mame_run_from_reset_until_pc_and_trace",
    description: `${FROM_RESET} until a CPU is about to execute "targetPc" with the expected registers, then execute "count" instructions (default 1). "rows" has the state at the target and after each; mame_debug op "rows" gives further pages. ${COMMON}`,
    example: { targetPc: "0x3A92", count: 8 },
  },
  { ...targetArguments, count: instructionCount(512, 1), limit: paging.limit },
  async (context, args) => {
    lastRows.delete(context.mame);
    const { rows, outcome } = await runToPc(context, args, { fromReset: true, count: args.count });
    lastRows.set(context.mame, rows);
    const steps = Math.max(0, rows.length - 1);
    return { ...outcome, steps, ...pageAs("rows", rows, { skip: 0, limit: args.limit }) };
  },
);

export const rowsOp = liveOp(paging, ({ mame }, args) => {
  requireDebugger(mame);
  const rows = lastRows.get(mame);
  if (!rows) throw new CallError(`There are no rows yet. Call ${trace.name} first.`, 409);
  return pageAs("rows", rows, args);
});

export const runToPcTools = [
  stepTool("mame_run_until_pc_and_step", false),
  stepTool("mame_run_from_reset_until_pc_and_step", true),
  trace,
].map((tool) => withSynonym(tool, "device", "cpuTag"));
