import * as z from "zod";
import { overwrite } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { frameCount, screenshot } from "../engine/calls/running.ts";
import { type ConsoleTool, lazy, workspaceOp } from "./ops.ts";

const commands = () => import("../workspace/building/commands.ts");

/** A compiler may take long, so these ops lock the library and the machine only while they load the result. */
const owners = { changes: false, role: "owner" } as const;

const path = z
  .string()
  .min(1)
  .describe("Folder, Makefile, source file or (watch, reload) ROM. Default: the last");
const platform = z.string().describe("For scaffold, and sources with no Makefile");
const project = {
  path: path.optional(),
  platform: platform.optional(),
  target: z.string().min(1).optional().describe("For make"),
  output: z.string().min(1).optional().describe("The ROM that make writes"),
  overwrite,
};

export const build: ConsoleTool = {
  name: "build",
  description: `Make a game with installed compilers. Needs romtab --build.
- scaffold: write a starter that plays into "path". Overwrites nothing.
- run: compile, fix checksums, load with symbols. Gives diagnostics and room left; with "frames", the picture and a verdict. A failed build is an error and loads nothing.
- reload: the same, but replay the machine's inputs to the same frame.
- watch, unwatch: reload at every save.
- status: the watch and the last build.`,
  example: { op: "run", path: "my-game", frames: 60 },
  ops: {
    scaffold: workspaceOp(owners, { path, platform }, lazy(commands, "scaffold")),
    run: workspaceOp(
      owners,
      { ...project, load: z.boolean().default(true).describe("Default true"), frames: frameCount.optional() },
      lazy(commands, "run"),
    ),
    reload: workspaceOp(owners, { ...project, screenshot }, lazy(commands, "reload")),
    watch: workspaceOp(owners, project, lazy(commands, "watch")),
    unwatch: workspaceOp(owners, { path: path.optional() }, lazy(commands, "unwatch")),
    status: workspaceOp(owners, { path: path.optional(), ...paging }, lazy(commands, "status")),
  },
};
