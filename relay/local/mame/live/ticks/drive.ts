import * as z from "zod";
import { integer } from "../../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../../worker/base/errors.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import { busAddress } from "../../declare/fields.ts";
import { frameCount, seconds } from "../fields.ts";
import { FrameRunner } from "../frame-runner.ts";
import { whileHolding } from "../input.ts";
import { liveTool } from "../live-tool.ts";
import {
  captureTicks,
  isSuperman,
  noteSeveralPcs,
  type Tick,
  triggerArguments,
  triggerOf,
} from "./trigger.ts";

const SUPERMAN_IDLE = { low: 0x818, high: 0x81c };

function frames(byDefault: number, meaning: string) {
  return frameCount.default(byDefault).describe(`${meaning}. Default ${byDefault}`);
}

export const driveToGameplay = liveTool(
  {
    name: "mame_drive_to_gameplay",
    description:
      'Run the live MAME until its CPU idles, insert coins, press start, wait for the game\'s tick, and pause. "gameplay" says that the tick routine runs, which does not prove that a game has started. Any game but superman needs its idle loop, and a trigger as in mame_capture_game_tick.',
    example: { credits: 2 },
  },
  {
    coin: z.string().default("Coin 1").describe('The field. Default "Coin 1"'),
    start: z.string().default("1 Player Start").describe('The field. Default "1 Player Start"'),
    credits: integer(0, 99).default(1).describe("Coins to insert. Default 1"),
    idlePcLow: busAddress.optional().describe("The idle loop's first address. For superman, 0x818"),
    idlePcHigh: busAddress.optional().describe("Its last. For superman, 0x81C"),
    bootFrames: frames(1200, "Frames to wait for the idle loop"),
    pollFrames: frames(10, "Frames between looks at PC"),
    pressFrames: frames(6, "Frames that a press lasts"),
    settleFrames: frames(24, "Frames after each press"),
    confirmTicks: integer(1, 100_000).default(2).describe("Ticks to wait for. Default 2"),
    confirmFrames: frames(400, "Frames to wait for them"),
    ...triggerArguments,
    timeout: seconds(120),
  },
  async (context, args) => {
    const { mame } = context;
    const { device } = args;
    const idle = isSuperman(mame, device) ? SUPERMAN_IDLE : undefined;
    const { idlePcLow = idle?.low, idlePcHigh = idle?.high } = args;
    if (idlePcLow === undefined || idlePcHigh === undefined) {
      throw new CallError(
        `Give "idlePcLow" and "idlePcHigh": the loop where ${mame.system} waits once it has booted, which mame_get_regs shows. Or press the buttons with mame_send_input.`,
      );
    }
    if (idlePcLow > idlePcHigh) throw new CallError('"idlePcLow" is above "idlePcHigh". Give both.');
    const trigger = triggerOf(mame, args);
    const presses: string[] = [...Array(args.credits).fill(args.coin), args.start];
    await mame.request("check_inputs", { fields: presses });
    await mame.request("check_trigger", { device, trigger });

    const pressing = presses.length * (args.pressFrames + args.settleFrames);
    const runner = new FrameRunner(context, args.bootFrames + pressing + args.confirmFrames, args.timeout);
    const advance = async (count: number) => {
      await runner.frames(count);
      if (!runner.stopped) return;
      const why =
        runner.stopped === "timeBudget"
          ? `${args.timeout} s had passed. Raise "timeout"`
          : "a breakpoint or emu.pause() stopped it. Remove that and call again";
      throw new CallError(`The machine is paused at frame ${mame.frame}, short of gameplay: ${why}.`, 409);
    };

    const readPcs = () => mame.request<[number, number]>("get_pcs", { device });
    const isIdle = (pc: number) => pc >= idlePcLow && pc <= idlePcHigh;
    for (let pcs = await readPcs(); !pcs.some(isIdle); pcs = await readPcs()) {
      if (runner.framesRun >= args.bootFrames) {
        throw new CallError(
          `The game did not reach its idle loop at ${formatAddress(idlePcLow)}-${formatAddress(idlePcHigh)} in ${runner.framesRun} frames; the last PC was ${formatAddress(pcs[0])}. Set "idlePcLow" and "idlePcHigh" for this game, or raise "bootFrames".`,
          409,
        );
      }
      await advance(Math.min(args.pollFrames, args.bootFrames - runner.framesRun));
    }

    for (const field of presses) {
      await whileHolding(mame, field, 1, () => advance(args.pressFrames));
      await advance(args.settleFrames);
    }

    let tick: Tick | undefined;
    const request = { device, trigger, skip: args.confirmTicks - 1, count: 1, maxFrames: args.confirmFrames };
    const pcs = await captureTicks(mame, runner, request, ([found]) => {
      tick = found;
    });
    // This runs nothing, but throws if a breakpoint or the timeout cut the wait short.
    if (!tick) await advance(0);
    return {
      booted: true,
      gameplay: tick !== undefined,
      tick_pc: tick?.pc ?? null,
      frame: tick?.frame ?? null,
      ...noteSeveralPcs(trigger, pcs),
    };
  },
);
