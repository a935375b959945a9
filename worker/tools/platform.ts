import * as z from "zod";
import { CallError, unknownName } from "../base/errors.ts";
import { abilitiesOf } from "../features/debugger/abilities.ts";
import { describeControls } from "../platforms/contract/controls.ts";
import type { Platform } from "../platforms/contract/platform.ts";
import { platformById, platforms } from "../platforms/index.ts";
import { askBuilder } from "../workspace/building/ask-builder.ts";
import type { WorkspaceContext } from "../workspace/context.ts";
import { type ConsoleTool, workspaceOp } from "./ops.ts";

const which = { platform: z.string().optional().describe("An id from list. Default: the machine's") };

function chosen({ machines }: WorkspaceContext, args: { platform?: string; machine?: string }): Platform {
  const all = machines.list();
  const current = all.find(({ machine, bound }) =>
    args.machine === undefined ? bound : machine === args.machine,
  );
  if (!current && args.machine !== undefined)
    throw unknownName(
      "machine",
      args.machine,
      all.map(({ machine }) => machine),
      404,
    );
  const id = args.platform ?? current?.platform;
  if (id === undefined)
    throw new CallError(`Give "platform", one of: ${platforms.map((known) => known.id).join(", ")}.`);
  return platformById(id);
}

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
    list: workspaceOp({ changes: false }, {}, () => ({
      platforms: platforms.map(({ id, name, core, extensions }) => ({
        id,
        name,
        core: core.name,
        extensions,
      })),
    })),
    capabilities: workspaceOp({ changes: false }, which, async (context, args) => {
      const found = chosen(context, args);
      const { id, name, cpu, screen, core, limitations } = found;
      const { licence, source } = core;
      return {
        platform: id,
        name,
        cpu,
        screen,
        ...describeControls(found),
        core: core.name,
        coreVersion: core.version,
        licence,
        source,
        limitations,
        debugger: await abilitiesOf(found),
      };
    }),
    doc: workspaceOp({ changes: false }, which, (context, args) => {
      const { id, sheet } = chosen(context, args);
      return { platform: id, doc: sheet };
    }),
    toolchains: workspaceOp({ changes: false, role: "owner" }, which, async (context, args) => {
      const id = args.platform === undefined ? undefined : platformById(args.platform).id;
      const all = await askBuilder(context, { op: "toolchains" });
      return { toolchains: all.filter(({ platforms }) => id === undefined || platforms.includes(id)) };
    }),
  },
};
