import * as z from "zod";
import { integer } from "../../../../../worker/base/calls/fields.ts";
import { pageAs, paging } from "../../../../../worker/base/calls/paging.ts";
import { CallError, unknownName } from "../../../../../worker/base/errors.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { busAddress } from "../../declare/fields.ts";
import type { LiveMame } from "../../session/live-mame.ts";
import { addressSpace, device } from "../fields.ts";
import { liveOp } from "../live-tool.ts";
import { Cpu, requireDebugger } from "./cpu.ts";

const MAX_POINTS = 256;

interface Point {
  id: number;
  on: string;
  device: string;
  addressSpace: string;
  address: number;
  length: number;
  condition?: string | undefined;
  hits: number;
}

function describe({ id, on, device, addressSpace, address, length, condition, hits }: Point) {
  const watched = on !== "pc" && { length, addressSpace };
  return { id, on, device, address: formatAddress(address), ...watched, condition, hits };
}

function listPoints(mame: LiveMame): Promise<Point[]> {
  requireDebugger(mame);
  return mame.request("debug_list");
}

const add = liveOp(
  {
    on: z
      .enum(["pc", "write", "read", "access"])
      .default("pc")
      .describe('"pc" (default) is a breakpoint, the rest are watchpoints; "access" is a read or a write'),
    address: busAddress.describe('Such as "0x3A92"'),
    length: integer(1, 0xffffffff).default(1).describe("Addresses to watch. Default 1"),
    condition: z.string().optional().describe('Such as "d0 == 3 && u16[0xF00000] > 100" or "value > 0x7F"'),
    device,
    addressSpace,
  },
  async ({ mame }, args) => {
    const cpu = await Cpu.find(mame, args.device, args.addressSpace);
    if (args.on === "pc" && (args.length > 1 || args.addressSpace !== "program"))
      throw new CallError(
        '"length" and "addressSpace" are for watchpoints. Give "on": "write", "read" or "access".',
      );
    cpu.checkSpan(args);
    const expression = cpu.expression(args.condition, args.on !== "pc");
    if ((await listPoints(mame)).length >= MAX_POINTS)
      throw new CallError(
        `There are ${MAX_POINTS} breakpoints and watchpoints, which is the most. Remove some.`,
      );
    const point = { ...args, device: cpu.tag };
    const id = await mame.request<number>("debug_add", { ...point, expression });
    return describe({ ...point, id, hits: 0 });
  },
);

const list = liveOp(paging, async ({ mame }, args) =>
  pageAs("points", (await listPoints(mame)).map(describe), args),
);

const remove = liveOp(
  {
    id: integer(1, 2 ** 31)
      .optional()
      .describe("Of a breakpoint or watchpoint"),
    all: z.boolean().default(false).describe("Remove every one"),
  },
  async ({ mame }, { id, all }) => {
    const known = (await listPoints(mame)).map((point) => point.id);
    if (all === (id !== undefined)) throw new CallError('Give either "id" or "all": true.');
    if (id !== undefined && !known.includes(id)) throw unknownName("id", String(id), known.map(String), 404);
    const ids = all ? known : [id];
    await mame.request("debug_remove", { ids });
    return { removed: ids };
  },
);

export const pointOps = { add, list, remove };
