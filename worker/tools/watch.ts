import * as z from "zod";
import { address, integer, overwrite, path, record } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { limits } from "../base/limits.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { maxFrames, observed, pixel, watchedRange } from "./fields.ts";
import { type ConsoleTool, debugOp, lazy, machineOp } from "./ops.ts";
import { withLocalAddress } from "./with-locals.ts";

const commands = () => import("../features/debugger/commands/watch.ts");

const LOOKS = { moves: false };
const RECORDS = { moves: false, purpose: "recording" } as const;
const scanline = integer(0, 1000).optional();
const to = integer(0, limits.runFrames).optional();
const goto = z.boolean().default(false).describe("Stand just after that instruction");

export const watch: ConsoleTool = {
  name: "watch",
  description: `Ask what the code did, with no breakpoint set beforehand. The past is replayed to find out.
- lastWrite: the instruction that last wrote "address", however long ago. "changed" skips writes of the same value, and "goto" stands there. "setBy" names a call or a cheat that set it.
- origin: the ROM bytes that "address", a "region"'s bytes or the pixel "at" [x,y] came from, through copies, DMA and unpacking.
- messages: what the game and logging breakpoints printed.
- events: a frame's register writes, interrupts and DMA, drawn by scanline.
- log: the accesses to "ranges", hardware registers included, with each instruction's last access and count.
- coverage: the ROM's code that ran, and its data that was read ("new" first) and by what.
- profile: cycles by routine, idle time, and the frames that overran.
"via" marks DMA, an interrupt or another chip; pc is then what started it, or null.
The last three run "frames" new frames, or else look back.`,
  example: { op: "lastWrite", address: "0x17", changed: true },
  ops: {
    lastWrite: debugOp(
      LOOKS,
      {
        ...watchedRange,
        changed: z.boolean().default(false).describe("Only a write that changed it"),
        goto,
        maxFrames: maxFrames(limits.framesPerCall),
      },
      withLocalAddress(lazy(commands, "findLastWrite")),
    ),
    origin: debugOp(
      LOOKS,
      { ...watchedRange, at: pixel.optional(), maxFrames: maxFrames(limits.framesPerCall), ...paging },
      withLocalAddress(lazy(() => import("../features/origin/origin.ts"), "origin")),
    ),
    messages: machineOp(
      {
        from: integer(0, limits.runFrames).optional(),
        to: integer(0, limits.runFrames).optional().describe("The last frame"),
        text: z.string().max(200).optional().describe("Only messages with this"),
        last: integer(1, 1000).optional().describe("Only so many, the newest"),
        goto,
        ...paging,
        timeBudget,
      },
      lazy(() => import("../features/messages/list-messages.ts"), "listMessages"),
      { jumps: true },
    ),
    events: debugOp(
      LOOKS,
      {
        frame: integer(0, limits.runFrames).optional(),
        kind: z
          .enum(["write", "interrupt", "dma", "read", "all"])
          .optional()
          .describe("Default: all but reads"),
        register: address.optional(),
        scanline,
        lastScanline: scanline,
        picture: z.boolean().default(true),
        ...paging,
      },
      lazy(() => import("../features/debugger/events/list-events.ts"), "listEvents"),
    ),
    log: debugOp(
      LOOKS,
      {
        ranges: z
          .array(record({ ...watchedRange, on: z.enum(["write", "read", "both"]).default("write") }))
          .min(1)
          .max(16),
        ...observed,
        ...paging,
      },
      lazy(commands, "log"),
    ),
    coverage: debugOp(
      { moves: false, purpose: "logging" },
      { ...observed, to, data: z.boolean().optional().describe("List only the data"), ...paging },
      lazy(() => import("../features/code-log/coverage.ts"), "coverage"),
    ),
    profile: debugOp(
      RECORDS,
      {
        ...observed,
        to,
        idle: address.optional().describe("A routine or loop that only waits"),
        path: path.optional().describe("Write a speedscope file"),
        overwrite,
        tree: z.boolean().optional(),
        ...paging,
      },
      lazy(() => import("../features/debugger/profile/profile.ts"), "profile"),
    ),
  },
};
