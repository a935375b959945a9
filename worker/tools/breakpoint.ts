import * as z from "zod";
import { integer } from "../base/calls/fields.ts";
import { CallError } from "../base/errors.ts";
import { limits } from "../base/limits.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { screenshot } from "../engine/calls/running.ts";
import { requireOwn } from "../engine/storage/actor.ts";
import { type Breakpoint, breakpoints } from "../engine/storage/records.ts";
import type { Hit } from "../features/debugger/breakpoints.ts";
import type { Moment } from "../features/debugger/debugger.ts";
import { type DebugContext, maxFrames, whereNow } from "../features/debugger/debugging.ts";
import { placeFields } from "../features/memory/place.ts";
import { pngOf } from "../formats/pictures/png.ts";
import { type ConsoleTool, debugOp, machineOp } from "./ops.ts";
import { watchedPlace, watchedRange } from "./watch.ts";

function describe({ id, on, place, length, condition }: Breakpoint) {
  return { id, on, ...placeFields(place), length, condition };
}

function stored({ timeline }: MachineContext): Promise<Breakpoint[]> {
  return breakpoints.values(timeline.run.id);
}

async function required(context: DebugContext): Promise<Breakpoint[]> {
  const all = await stored(context);
  if (all.length === 0)
    throw new CallError('There is no breakpoint on this machine. Set one with op "add".', 409);
  return all;
}

function report(context: DebugContext, armed: Breakpoint[], hit: Hit | undefined, withPicture: boolean) {
  const { debug, timeline, asNotes, blindSpots } = context;
  return {
    hit: hit?.describe() ?? null,
    notes: asNotes(armed.flatMap((breakpoint) => blindSpots(debug, breakpoint, hit !== undefined))),
    ...(hit && whereNow(debug)),
    images: withPicture ? [pngOf(timeline.picture())] : [],
  };
}

export const breakpoint: ConsoleTool = {
  name: "breakpoint",
  description: `Stop at an instruction, or just after one that reads or writes memory or a hardware register. Only continue and reverse look at breakpoints.
- add: "on" write, read or pc, at "address" (or "region" and "offset") and "length". "condition" is an expression that can also name registers, and the access's "value" and "address".
- continue: run, along what was recorded if this is the past, until a hit or "maxFrames". In "hit", pc is the accessing instruction.
- reverse: go back to the previous hit.
- list, remove: one "id", or all.`,
  example: { op: "add", on: "write", address: "0x17", condition: "value < 3" },
  defaultOp: "list",
  ops: {
    add: debugOp(
      { moves: false },
      {
        on: z.enum(["write", "read", "pc"]).describe("What to stop at"),
        ...watchedRange,
        condition: z.string().optional().describe("Stop only if this holds"),
      },
      async (context, args) => {
        const { timeline, batch, debug } = context;
        const all = await stored(context);
        if (all.length >= limits.breakpoints)
          throw new CallError(`A machine can have ${limits.breakpoints} breakpoints. Remove some.`);
        const { place, length } = watchedPlace(timeline, args, args.on === "pc");
        if (args.on === "pc" && !("address" in place))
          throw new CallError('A breakpoint on pc needs "address".');
        const romOffset =
          args.on === "pc" && typeof args.address === "string"
            ? timeline.symbols.get(args.address)?.romOffset
            : undefined;
        const added = {
          id: (all.at(-1)?.id ?? 0) + 1,
          on: args.on,
          place,
          length,
          condition: args.condition,
          romOffset,
          by: context.session,
        };
        // Arming it now refuses one that could never be hit.
        context.watchBreakpoints(
          debug,
          [added],
          () => false,
          () => {},
        );
        breakpoints.put(batch, [timeline.run.id, added.id], added);
        return describe(added);
      },
    ),
    remove: machineOp(
      {
        id: integer(1, 2 ** 31)
          .optional()
          .describe("Default: all"),
      },
      async (context, { id }) => {
        const chosen = (await stored(context)).filter((known) => id === undefined || known.id === id);
        for (const known of chosen) requireOwn(context, known.by, `Breakpoint ${known.id}`);
        const removed = chosen.map((known) => known.id);
        if (id !== undefined && removed.length === 0)
          throw new CallError(`There is no breakpoint ${id}. op "list" gives them.`, 404);
        for (const known of removed) breakpoints.delete(context.batch, context.timeline.run.id, known);
        return { removed };
      },
    ),
    list: machineOp({}, async (context) => ({ breakpoints: (await stored(context)).map(describe) })),
    continue: debugOp({ moves: true }, { maxFrames: maxFrames(600), screenshot }, async (context, args) => {
      const { debug, compare } = context;
      const { here } = debug;
      let hit: Hit | undefined;
      const all = await required(context);
      const watcher = context.watchBreakpoints(
        debug,
        all,
        (moment) => !hit && compare(moment, here) > 0,
        (found) => {
          hit = found;
        },
      );
      const framesRun = await debug.sweep(watcher, args.maxFrames, () => hit?.moment);
      return { framesRun, ...report(context, all, hit, args.screenshot) };
    }),
    reverse: debugOp(
      { moves: true },
      { maxFrames: maxFrames(limits.framesPerCall), screenshot },
      async (context, args) => {
        const { debug } = context;
        const all = await required(context);
        const watch = (isWanted: (moment: Moment) => boolean, found: (hit: Hit) => void) =>
          context.watchBreakpoints(debug, all, isWanted, found);
        const { found, searchedTo } = await context.lookBack(
          debug,
          Math.max(0, debug.here.frame - args.maxFrames),
          watch,
          { includesHere: false },
        );
        if (found) await debug.goTo(found.moment);
        return {
          searchedTo: found ? undefined : searchedTo,
          ...report(context, all, found, args.screenshot),
        };
      },
    ),
  },
};
