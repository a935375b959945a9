import type { Answer } from "../../../base/calls/declare.ts";
import { CallError } from "../../../base/errors.ts";
import { formatAddress } from "../../../base/hex.ts";
import { compare, type Debugger } from "../../debugger/debugger.ts";
import { whereNow } from "../../debugger/debugging.ts";
import { blame } from "./blame.ts";
import type { Difference } from "./fields.ts";
import type { Lockstep, LockstepPlan } from "./lockstep.ts";

const MAX_OTHERS = 16;

function describe({ code }: Debugger, { field, mame, port }: Difference) {
  return {
    field: field.index,
    element: field.element,
    name: code.nameAt(field.port),
    size: field.size,
    mame: { address: formatAddress(field.mame), value: mame },
    port: { address: formatAddress(field.port), value: Number.isNaN(port) ? null : port },
  };
}

async function explain(
  debug: Debugger,
  plan: LockstepPlan,
  run: Lockstep,
  first: Difference,
  notes: string[],
) {
  const { entries, differences } = run;
  const tick = plan.firstTick + entries.length;
  const found = Number.isNaN(first.port) ? undefined : await blame(debug, first, entries.at(-1));
  const moment = found?.moment;
  const writtenIn = moment ? entries.findLastIndex((entry) => compare(entry, moment) < 0) : -1;

  if (entries.length === 0) {
    notes.push(
      'They differ before any tick has run. Bring the port to where the trace starts, or set "firstTick".',
    );
  } else if (!debug.stopped && writtenIn < entries.length - 1) {
    notes.push(`The port's CPU did not write it in tick ${tick - 1}: a write may be missing.`);
  }
  return {
    ...describe(debug, first),
    write: found?.write
      ? { tick: writtenIn < 0 ? undefined : plan.firstTick + writtenIn, ...found.write }
      : null,
    setBy: found?.setBy,
    others: differences.slice(1, 1 + MAX_OTHERS).map((other) => describe(debug, other)),
    differenceCount: differences.length,
    held: debug.timeline.held,
    ...whereNow(debug),
  };
}

/** The machine must stand where the run left it. */
export async function report(
  debug: Debugger,
  plan: LockstepPlan,
  run: Lockstep,
  notes: string[] = [],
): Promise<Answer> {
  const tick = plan.firstTick + run.entries.length;
  const summary = { ticksMatched: run.entries.length, inputLead: plan.inputLead, notes };
  if (run.misfed !== undefined) {
    notes.push(
      `Tick ${run.misfed} began in the same frame as the one before, so it got that one's buttons and not its own.`,
    );
  }

  const [first] = run.differences;
  if (first) {
    const mameFrame = plan.trace.ticks[tick]?.frame;
    return {
      diverged: true,
      tick,
      mameFrame,
      ...(await explain(debug, plan, run, first, notes)),
      ...summary,
    };
  }
  if (run.isOverdue) {
    const overdue = `The routine at ${formatAddress(plan.routine.address)} did not run in ${plan.maxFrames} frames`;
    if (run.entries.length === 0) {
      throw new CallError(
        `${overdue}, so nothing was compared and the machine is as it was. Check "routine" (watch op "profile" lists what runs), bring the port to where it ticks, or raise "maxFrames".`,
        409,
      );
    }
    notes.push(`${overdue} after tick ${tick - 1}. The port has hung, or needs a higher "maxFrames".`);
    return { diverged: true, tick, lastRan: debug.code.place(debug.code.fetch(debug.tracer.pc)), ...summary };
  }
  if (tick === plan.trace.ticks.length) return { diverged: false, ...summary };
  notes.push(
    `The rest is not checked. Call again with "firstTick": ${tick}${plan.inputLead === 0 ? "" : ` and "inputLead": ${plan.inputLead}`}.`,
  );
  return { diverged: false, nextTick: tick, ...summary };
}
