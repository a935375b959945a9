/** The op `watch` `profile`. */
import { pageAs } from "../../../base/calls/paging.ts";
import { addressOn } from "../../../engine/timeline/scope.ts";
import { notesOnCode } from "../blind-spots.ts";
import type { CodePlace } from "../code.ts";
import { type ObserveRequest, observe } from "../commands/observe.ts";
import type { DebugContext } from "../debugging.ts";
import type { FrameAccount } from "./ledger.ts";
import { RoutineNames } from "./names.ts";
import { findOverruns } from "./overruns.ts";
import { Profiler } from "./profiler.ts";
import { functionRows, overrunRows, percent, treeOf, workIn } from "./report.ts";
import { speedscopeFile } from "./speedscope-file.ts";
import { sumUp } from "./totals.ts";

const LAST_FRAMES = 120;

interface ProfileRequest extends ObserveRequest {
  idle?: number | string;
  path?: string;
  tree?: boolean;
}

const NOTES = {
  noWait:
    'The game was not seen to wait for a frame, so overruns are not known. If it does wait, name that routine or loop as "idle".',
  ownDeadline:
    "The game waits for another moment than the vertical blank, so a frame overran if it was still at work then.",
  idleUnmet: 'No routine or loop that starts at "idle" ran in these frames.',
  orderLost:
    "The file has each path's total, but not the order of time, which would make it too large. Give fewer frames for that.",
};

/** A name has its bank, and a number stands for any bank. */
function matcherOf({ timeline }: DebugContext, idle: ProfileRequest["idle"]): (place: CodePlace) => boolean {
  if (idle === undefined) return () => false;
  const address = addressOn(timeline, idle);
  const { symbols } = timeline;
  const named = typeof idle === "string" ? (symbols.source.startOf(idle) ?? symbols.get(idle)) : undefined;
  return ({ pc, romOffset }) =>
    named?.romOffset === undefined || romOffset === undefined
      ? pc === address
      : romOffset === named.romOffset;
}

export async function profile(context: DebugContext, args: ProfileRequest) {
  const { debug, files } = context;
  const options = { isNamedIdle: matcherOf(context, args.idle), keepsOrder: args.path !== undefined };
  const { observer: profiler, span } = await observe(
    context,
    args,
    (moments) => new Profiler(debug, moments, options),
  );
  const { frames, stretches } = profiler.ledger;
  const roots = [...profiler.tree.roots.values()];
  const sums = sumUp(roots);
  const names = new RoutineNames(debug.code, sums.routines.keys());
  const sum = (count: keyof FrameAccount & ("instructions" | "cycles" | "idleCycles")) =>
    frames.reduce((total, frame) => total + frame[count], 0);
  const all = { instructions: sum("instructions"), cycles: sum("cycles"), idleCycles: sum("idleCycles") };
  const idleIn = ({ idleCycles, cycles }: FrameAccount) => Math.round(percent(idleCycles, cycles));

  const hasRests = profiler.rests.list.length > 0;
  const { overran, isByVblank } = findOverruns(frames, profiler.rests.list, profiler.time);
  const late = frames.filter((_, at) => hasRests && overran[at]);
  const unit = debug.tracer.instrumentation.clock?.unit;
  const title = `Frames ${span.from} to ${span.to}, in ${unit}`;
  const summary = {
    ...span,
    unit,
    ...all,
    idlePercent: percent(all.idleCycles, all.cycles),
    ...(hasRests && overrunRows(late, names)),
    busiestFrame:
      frames.reduce((a, b) => (workIn(b) > workIn(a as FrameAccount) ? b : a), frames[0])?.frame ?? span.from,
    lastFrames: frames.slice(-LAST_FRAMES).map(({ instructions }) => instructions),
    lastIdlePercents: frames.slice(-LAST_FRAMES).map(idleIn),
    path:
      args.path === undefined
        ? undefined
        : await files.write(args.path, speedscopeFile(title, sums, names, stretches)),
    notes: notesOnCode(
      debug,
      !hasRests && frames.length > 0 && NOTES.noWait,
      !isByVblank && NOTES.ownDeadline,
      args.idle !== undefined && !profiler.hasMetNamed && NOTES.idleUnmet,
      args.path !== undefined && !stretches && NOTES.orderLost,
    ),
  };
  return {
    ...summary,
    ...pageAs("functions", functionRows(sums, names, all), args, JSON.stringify(summary).length),
    ...(args.tree && {
      tree: treeOf(roots, sums, names),
      idlePercents: frames.map(idleIn),
      overran: late.map(({ frame }) => frame),
    }),
  };
}
