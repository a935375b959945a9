import * as z from "zod";
import { integer, record } from "../base/calls/fields.ts";
import { pageOf, paging } from "../base/calls/paging.ts";
import { limits } from "../base/limits.ts";
import type { Place } from "../base/memory/areas.ts";
import { VALUE_TYPES } from "../base/memory/reader.ts";
import type { Timeline } from "../engine/timeline/timeline.ts";
import { maxFrames, notesOnCode, observe, observed, whereNow } from "../features/debugger/debugging.ts";
import { requirePlace } from "../features/memory/place.ts";
import { placeArguments } from "./fields.ts";
import { type ConsoleTool, debugOp } from "./ops.ts";

const MAX_WATCHED_BYTES = 1 << 16;
const MAX_FRAME_COUNTS = 120;
const LOOKS = { moves: false };

export const watchedRange = {
  ...placeArguments,
  length: integer(1, MAX_WATCHED_BYTES).optional().describe("Default: the variable's size, or 1"),
};

export function watchedPlace(
  timeline: Timeline,
  args: z.output<z.ZodObject<typeof watchedRange>>,
  isCode = false,
): { place: Place; length: number } {
  const type =
    typeof args.address === "string" && !isCode ? timeline.symbols.get(args.address)?.type : undefined;
  return { place: requirePlace(timeline, args), length: args.length ?? VALUE_TYPES[type ?? ""]?.size ?? 1 };
}

export const watch: ConsoleTool = {
  name: "watch",
  description: `Ask what the code did, with no breakpoint set beforehand. The past is replayed to find out.
- lastWrite: the instruction that last wrote "address", however long ago. "changed" skips writes of the same value, and "goto" stands there. "setBy" names a call or a cheat that set it.
- log: the accesses to "ranges", hardware registers included, with each instruction's last access and count.
- coverage: the stretches of the ROM that ran.
- profile: instructions by routine, and in each frame.
"via" marks DMA, an interrupt or another chip; pc is then what started it, or null.
The last three run "frames" new frames, or else look back.`,
  example: { op: "lastWrite", address: "0x17", changed: true },
  ops: {
    lastWrite: debugOp(
      LOOKS,
      {
        ...watchedRange,
        changed: z.boolean().default(false).describe("Only a write that changed it"),
        goto: z.boolean().default(false).describe("Stand just after that instruction"),
        maxFrames: maxFrames(limits.framesPerCall),
      },
      async ({ debug, timeline, machine, batch, lastWrite }, args) => {
        const { place, length } = watchedPlace(timeline, args);
        const { moment, ...found } = await lastWrite(debug, place, length, {
          maxFrames: args.maxFrames,
          changesOnly: args.changed,
        });
        if (!moment || !args.goto) return found;
        machine.pause(batch);
        await debug.goTo(moment);
        return { ...found, ...whereNow(debug) };
      },
    ),
    log: debugOp(
      LOOKS,
      {
        ranges: z
          .array(record({ ...watchedRange, on: z.enum(["write", "read", "both"]).default("write") }))
          .min(1)
          .max(16)
          .describe('Such as [{"address": "0x2000", "length": 8, "on": "write"}]'),
        ...observed,
        ...paging,
      },
      async (context, args) => {
        const targets = args.ranges.flatMap((range) =>
          (range.on === "both" ? (["write", "read"] as const) : [range.on]).map((on) => ({
            on,
            ...watchedPlace(context.timeline, range),
          })),
        );
        const { observer, span } = await observe(
          context,
          args,
          (moments) => new context.AccessLog(context.debug, targets, moments),
        );
        const { items, position } = pageOf(observer.list(), args);
        return { ...span, ...position, accesses: items, notes: context.asNotes(observer.notes()) };
      },
    ),
    coverage: debugOp(LOOKS, { ...observed, ...paging }, async (context, args) => {
      const { observer, span } = await observe(
        context,
        args,
        (moments) => new context.Survey(context.debug, moments),
      );
      const { bytes, ranges } = observer.coverage();
      const { items, position } = pageOf(ranges, args);
      const isAllInRam = bytes === 0 && observer.instructions > 0;
      const notes = notesOnCode(
        context,
        ...(isAllInRam ? ['No code ran from the ROM file. op "profile" lists what ran.'] : []),
      );
      return {
        ...span,
        bytes,
        romBytes: context.timeline.emulator.rom.length,
        ...position,
        ranges: items,
        notes,
      };
    }),
    profile: debugOp(LOOKS, { ...observed, ...paging }, async (context, args) => {
      const { observer, span } = await observe(
        context,
        args,
        (moments) => new context.Survey(context.debug, moments),
      );
      const counts = Array.from(observer.perFrame, (count) => count ?? 0).slice(
        0,
        Math.max(1, Number(span.to) - Number(span.from)),
      );
      const { items, position } = pageOf(observer.profile(), args, 1000);
      return {
        ...span,
        instructions: observer.instructions,
        busiestFrame: Number(span.from) + counts.indexOf(counts.reduce((a, b) => Math.max(a, b), 0)),
        lastFrames: counts.slice(-MAX_FRAME_COUNTS),
        ...position,
        functions: items,
        notes: notesOnCode(context),
      };
    }),
  },
};
