/** A tick is one pass of a game's logic. It is detected by a trigger, an access that the game makes once a tick. */
import * as z from "zod";
import { integer } from "../../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../../worker/base/errors.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { limits } from "../../../../../worker/base/limits.ts";
import type { TickRecord, TickTraceHeader } from "../../../../../worker/base/protocol/tick-trace.ts";
import { busAddress } from "../../declare/fields.ts";
import type { LiveMame, Slice } from "../../session/live-mame.ts";
import { device } from "../fields.ts";
import type { FrameRunner } from "../frame-runner.ts";

export type Trigger = TickTraceHeader["trigger"];

/** `lua/live/ticks.lua` collects one PC more than this, which shows that the list is cut. */
const MAX_PCS_LISTED = 8;
const SUPERMAN_TRIGGER = { address: 0xf00000, length: 2, pcLow: 0x3a92, pcHigh: 0x3ab0 };
const ANY_TRIGGER = { length: 1, pcLow: 0, pcHigh: 0xffffffff };

export const triggerArguments = {
  triggerAddress: busAddress
    .optional()
    .describe("What the game touches once a tick. Only superman has a default, 0xF00000"),
  triggerLen: integer(1, 256).optional().describe("Its bytes. Default 1, or 2 for superman's trigger"),
  access: z.enum(["read", "write"]).default("read").describe("Default read"),
  pcLow: busAddress
    .optional()
    .describe("The least PC during that access. Default: any, or 0x3A92 for superman's trigger"),
  pcHigh: busAddress
    .optional()
    .describe(
      "The greatest; PC is then past the instruction. Default: any, or 0x3AB0 for superman's trigger",
    ),
  device,
};

/** Whether the addresses built into `mame_mcp` apply to this CPU. A clone of Superman has its code elsewhere. */
export function isSuperman({ system }: LiveMame, device: string): boolean {
  return system === "superman" && /^:?maincpu$/.test(device);
}

export function isSupermansTrigger(mame: LiveMame, device: string, address: number): boolean {
  return isSuperman(mame, device) && address === SUPERMAN_TRIGGER.address;
}

export function triggerOf(mame: LiveMame, args: z.output<z.ZodObject<typeof triggerArguments>>): Trigger {
  const { access, device } = args;
  const address = args.triggerAddress ?? (isSuperman(mame, device) ? SUPERMAN_TRIGGER.address : undefined);
  if (address === undefined) {
    throw new CallError(
      `Give "triggerAddress": something that ${device} of ${mame.system} touches once a tick, such as a frame counter. mame_search and trace_memory_access find one.`,
    );
  }
  const defaults = isSupermansTrigger(mame, device, address) ? SUPERMAN_TRIGGER : ANY_TRIGGER;
  const { triggerLen: length = defaults.length, pcLow = defaults.pcLow, pcHigh = defaults.pcHigh } = args;
  if (pcLow > pcHigh) throw new CallError('"pcLow" is above "pcHigh". Give both.');
  return { address, length, access, pcLow, pcHigh };
}

/** Warns when a trigger with no PC range was touched by several instructions, as each then counts as a tick. */
export function noteSeveralPcs({ pcLow, pcHigh }: Trigger, pcs: number[]): { notes: string[] } | undefined {
  if (pcLow !== ANY_TRIGGER.pcLow || pcHigh !== ANY_TRIGGER.pcHigh || pcs.length < 2) return undefined;
  const note = `The trigger was touched with PC at ${listPcs(pcs)}, and each access counted as a tick. Give "pcLow" and "pcHigh" to count only one.`;
  return { notes: [note] };
}

export function listPcs(pcs: number[]): string {
  const listed = pcs.slice(0, MAX_PCS_LISTED).map(formatAddress).join(", ");
  return pcs.length > MAX_PCS_LISTED ? `${listed} and more` : listed;
}

interface TickRequest {
  device: string;
  trigger: Trigger;
  /** The first `skip` ticks are let pass, and the next `count` are captured. */
  skip: number;
  count: number;
  /** How long to wait for each captured tick. */
  maxFrames: number;
  memory?: { address: number; length: number };
  /** Fields that a step leaves out are released. */
  steps?: { values: Record<string, number>; ticks: number }[];
}

export type Tick = TickRecord & { pc: number };

interface TickSlice extends Slice {
  ticks: Tick[];
  done: boolean;
}

/** Passes the captured ticks to `take`. Returns the PCs that touched the trigger, inside its PC range or not. */
export async function captureTicks(
  mame: LiveMame,
  runner: FrameRunner,
  request: TickRequest,
  take: (ticks: Tick[]) => void | Promise<void>,
): Promise<number[]> {
  await mame.request("arm_ticks", request);
  let pcs: number[];
  try {
    await runner.frames<TickSlice>(limits.framesPerCall, "run_ticks", async ({ ticks, done }) => {
      await take(ticks);
      return done;
    });
  } finally {
    pcs = await mame.request<number[]>("disarm_ticks");
  }
  return pcs;
}
