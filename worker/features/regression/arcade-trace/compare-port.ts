/** Finds where a port first departs from its arcade original. */
import type { Answer } from "../../../base/calls/declare.ts";
import { exactlyOne } from "../../../base/calls/fields.ts";
import { CallError } from "../../../base/errors.ts";
import { parseTickTrace } from "../../../base/protocol/tick-trace.ts";
import { textOf } from "../../../base/text.ts";
import type { DebugContext } from "../../debugger/debugging.ts";
import type { PortArguments } from "./arguments.ts";
import { ButtonMap } from "./button-map.ts";
import { resolveFields } from "./fields.ts";
import { betterLead } from "./input-lead.ts";
import { type LockstepPlan, runLockstep } from "./lockstep.ts";
import { report } from "./report.ts";
import { TickRoutine } from "./tick-routine.ts";

const WAIT_FRAMES = 600;

type Arguments = PortArguments & { base64?: Uint8Array | undefined };

async function planOf({ debug, timeline, files }: DebugContext, args: Arguments): Promise<LockstepPlan> {
  const { firstTick = 0, inputLead = 0, maxFrames = WAIT_FRAMES } = args;
  exactlyOne(args, ["trace", "base64"]);
  const trace = parseTickTrace(textOf(args.base64 ?? (await files.read(args.trace ?? "")).bytes));
  if (firstTick >= trace.ticks.length) {
    throw new CallError(
      `The trace has ${trace.ticks.length} ticks, so there is no tick ${firstTick}. Record a longer one with mame_capture_game_tick.`,
    );
  }
  timeline.buttons.releaseUnset();
  const buttons = new ButtonMap(timeline.emulator.platform, args.buttons, timeline.held);
  buttons.requireAll(trace.ticks.slice(Math.max(0, firstTick + Math.min(-1, inputLead))));
  const fields = resolveFields(timeline, trace.header, args.fields);
  const routine = new TickRoutine(debug, args.routine);
  return { trace, routine, fields, buttons, firstTick, inputLead, maxFrames };
}

export async function comparePort(context: DebugContext, args: Arguments): Promise<Answer> {
  const { debug, timeline } = context;
  const plan = await planOf(context, args);
  const start = timeline.journal.position;
  const run = await runLockstep(debug, plan);
  const answer = { ...(await report(debug, plan, run)), startFrame: start.frame };
  const better = args.inputLead === undefined && (await betterLead(debug, plan, run, start));
  if (!better) return answer;
  const { inputLead } = better.plan;
  const note = `The port acts on buttons a tick ${inputLead < 0 ? "sooner" : "later"} than the original, so "inputLead" is ${inputLead}. With 0 they differ at tick ${plan.firstTick + run.entries.length}.`;
  return { ...(await report(debug, better.plan, better.run, [note])), startFrame: start.frame };
}
