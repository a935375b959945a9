import * as z from "zod";
import { expressions, integer, overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { limits } from "../base/limits.ts";
import { screenshot, timeBudget } from "../engine/calls/running.ts";
import { addMark, removeMark } from "../features/timeline/marks.ts";
import { describeTimeline, listBranches, seek } from "../features/timeline/seek.ts";
import { fileInput, noteText, siteUrl } from "./fields.ts";
import { type ConsoleTool, lazy, machineOp, workspaceOp } from "./ops.ts";

const exporting = () => import("../features/timeline/export-run.ts");
const verifying = () => import("../features/timeline/verify.ts");
const charts = () => import("../features/clips/chart.ts");
const clips = () => import("../features/clips/clip.ts");
const importing = () => import("../workspace/loading/import-run.ts");

const markName = z.string().min(1).max(100).optional();
const frameNumber = integer(0, limits.runFrames).optional();
const index = integer(0, 2 ** 31).optional();
const range = {
  from: frameNumber.describe("First frame. Default: 60 s (chart) or 10 s (clip) before the last"),
  to: frameNumber.describe("Last frame. Default: the present one"),
  timeBudget,
};

export const timeline: ConsoleTool = {
  name: "timeline",
  description: `The machine's history. Every frame played can be reached again; acting in the past starts a branch and keeps the old one.
- status: the position, the branch's end, and the marks.
- seek: go to a "frame" (before the pokes and presses made at it), a "mark", or with "branch" alone its very end.
- mark: name the present position, with a "note". unmark removes one.
- branches: where each forks and ends.
- verify: after a core's upgrade, finish a "replayCheck" that is "unfinished".
- chart: "expressions" over a span, as a plot and a list of changes.
- clip: a span as a contact sheet, or as a GIF or a WebM with sound, to "path".
- export: the run as a small file with no ROM, unless "includeRom".
- link: a URL that opens at this frame or "mark"; a run too long for one becomes a file.
- import: replay a run file, a "link", or an FCEUX .fm2 or BizHawk .bk2 movie on a new machine. "rom" gives another build of its game.
chart and clip replay the span, and leave the machine where it is.`,
  example: { op: "seek", frame: 120, screenshot: true },
  defaultOp: "status",
  ops: {
    status: machineOp(paging, describeTimeline),
    seek: machineOp(
      {
        frame: frameNumber,
        mark: markName,
        branch: index.describe("Default: the present one"),
        index: index.describe("Events since power-on, to stand between those of a frame"),
        instruction: index.describe("To stand inside the next frame"),
        screenshot,
        timeBudget,
      },
      seek,
      { jumps: true },
    ),
    mark: machineOp({ name: markName, note: noteText.default("") }, addMark, { pins: true }),
    unmark: machineOp({ mark: markName.unwrap() }, removeMark),
    branches: machineOp(paging, listBranches),
    verify: machineOp({ timeBudget }, lazy(verifying, "verify")),
    chart: machineOp({ expressions: expressions.max(8), ...range }, lazy(charts, "chart")),
    clip: machineOp(
      {
        format: z
          .enum(["sheet", "gif", "webm"])
          .optional()
          .describe('Default: by the ending of "path", else sheet'),
        path: path.optional(),
        overwrite,
        count: integer(1, 64).default(12).describe("Pictures on a sheet. Default 12"),
        scale: integer(1, 4).default(2).describe("Of a GIF or WebM. Default 2"),
        ...range,
      },
      lazy(clips, "clip"),
    ),
    export: machineOp(
      {
        path: path.optional(),
        mark: markName,
        overwrite,
        includeRom: z.boolean().default(false).describe("Only if you may share it"),
      },
      lazy(exporting, "exportRun"),
    ),
    link: machineOp(
      {
        mark: markName,
        path: path.optional(),
        overwrite,
        site: siteUrl.describe("The page for the link to open. Default: this one"),
      },
      lazy(exporting, "linkToRun"),
    ),
    import: workspaceOp(
      { changes: true },
      {
        ...fileInput,
        link: z.string().optional(),
        rom: z.string().min(1).optional().describe("A game in the library, or a ROM's path"),
        sameGame: z.boolean().default(false).describe("Though it looks like another"),
        screenshot,
        timeBudget,
      },
      lazy(importing, "importRun"),
    ),
  },
};
