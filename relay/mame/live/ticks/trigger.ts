/** Waiting for the ticks of a game's logic. The defaults are Superman's. */
import * as z from "zod";
import { CallError } from "../../../../worker/calls/errors.ts";
import { integer } from "../../../../worker/calls/fields.ts";
import { limits } from "../../../../worker/protocol/limits.ts";
import type { TickRecord, TickTraceHeader } from "../../../../worker/protocol/tick-trace.ts";
import { busAddress, device } from "../fields.ts";
import type { LiveMame, Slice } from "../live-mame.ts";
import type { Run } from "../run.ts";

export const SUPERMAN_TRIGGER = 0xf00000;

export const triggerArguments = {
  triggerAddress: busAddress
    .default(SUPERMAN_TRIGGER)
    .describe("What the game touches once a tick. Default 0xF00000"),
  triggerLen: integer(1, 256).default(2).describe("Its bytes. Default 2"),
  access: z.enum(["read", "write"]).default("read").describe("Default read"),
  pcLow: busAddress.default(0x3a92).describe("The least PC during that access. Default 0x3A92"),
  pcHigh: busAddress
    .default(0x3ab0)
    .describe("The greatest; PC is then past the instruction. Default 0x3AB0"),
  device,
};

export type Trigger = TickTraceHeader["trigger"];

export function triggerOf(args: z.output<z.ZodObject<typeof triggerArguments>>): Trigger {
  const { triggerAddress: address, triggerLen: length, access, pcLow, pcHigh } = args;
  if (pcLow > pcHigh) throw new CallError('"pcLow" is above "pcHigh". Give both.');
  return { address, length, access, pcLow, pcHigh };
}

export interface TickRequest {
  device: string;
  trigger: Trigger;
  /** Ticks to let pass, and then to capture. */
  skip: number;
  count: number;
  /** To wait for each captured tick. */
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

/** Gives the PCs at which the trigger was touched outside its window. */
export async function captureTicks(
  mame: LiveMame,
  run: Run,
  request: TickRequest,
  take: (ticks: Tick[]) => void | Promise<void>,
): Promise<number[]> {
  await mame.request("arm_ticks", request);
  let strays: number[];
  try {
    await run.frames<TickSlice>(limits.framesPerCall, "run_ticks", async ({ ticks, done }) => {
      await take(ticks);
      return done;
    });
  } finally {
    strays = await mame.request<number[]>("disarm_ticks");
  }
  return strays;
}
