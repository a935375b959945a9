import * as z from "zod";
import { describeCapabilities, listPlatforms, programmersSheet } from "../workspace/platforms.ts";
import { type ConsoleTool, lazy, workspaceOp } from "./ops.ts";

const building = () => import("../workspace/building/commands.ts");

const which = { platform: z.string().optional().describe("An id from list. Default: the machine's") };

export const platform: ConsoleTool = {
  name: "platform",
  description: `Facts about the consoles. Needs no ROM.
- list: every platform's id, core and file extensions.
- capabilities: one platform's CPU, screen, buttons, core and licence, what its core hides, and what the debugger can see.
- doc: a programmer's sheet: memory map, video limits, input, and the mistakes that give a black screen.
- toolchains: the compilers that build uses: which are installed, and how to get the rest.`,
  example: { op: "doc", platform: "nes" },
  defaultOp: "list",
  ops: {
    list: workspaceOp({ changes: false }, {}, listPlatforms),
    capabilities: workspaceOp({ changes: false }, which, describeCapabilities),
    doc: workspaceOp({ changes: false }, which, programmersSheet),
    toolchains: workspaceOp({ changes: false, role: "owner" }, which, lazy(building, "toolchains")),
  },
};
