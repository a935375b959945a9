import * as z from "zod";
import { overwrite } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { frameCount, screenshot } from "../engine/calls/running.ts";
import { platformById } from "../platforms/index.ts";
import { askBuilder } from "../workspace/building/ask-builder.ts";
import { type ConsoleTool, workspaceOp } from "./ops.ts";

const commands = () => import("../workspace/building/commands.ts");

/** A compiler may take long, so each op holds the machine only for the moment in which it loads. */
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
    scaffold: workspaceOp(owners, { path, platform }, async (context, args) => {
      const { id } = platformById(args.platform);
      return {
        platform: id,
        ...(await askBuilder(context, { op: "scaffold", platform: id, path: args.path })),
      };
    }),
    run: workspaceOp(
      owners,
      { ...project, load: z.boolean().default(true).describe("Default true"), frames: frameCount.optional() },
      async (context, args) => (await commands()).run(context, args),
    ),
    reload: workspaceOp(owners, { ...project, screenshot }, async (context, args) =>
      (await commands()).reload(context, args),
    ),
    watch: workspaceOp(owners, project, async (context, args) => (await commands()).watch(context, args)),
    unwatch: workspaceOp(owners, { path: path.optional() }, async (context, args) =>
      (await commands()).unwatch(context, args),
    ),
    status: workspaceOp(owners, { path: path.optional(), ...paging }, async (context, args) =>
      (await commands()).status(context, args),
    ),
  },
};
