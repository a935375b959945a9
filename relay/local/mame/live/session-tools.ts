import * as z from "zod";
import { integer } from "../../../../worker/base/calls/fields.ts";
import { limits } from "../../../../worker/base/limits.ts";
import { withSynonym } from "../declare/synonyms.ts";
import { type MameTool, mameTool } from "../declare/tool.ts";
import { NvramSource } from "../nvram/live-nvram.ts";
import { machineArguments, resolveSetup } from "../setup/resolve.ts";
import { seconds } from "./fields.ts";
import { FrameRunner } from "./frame-runner.ts";
import { BOOT_SECONDS, startMame } from "./launch.ts";
import { liveTool } from "./live-tool.ts";

const launch = mameTool(
  {
    name: "mame_launch",
    description:
      'Start a headless MAME that stays up for this session\'s other mame_* tools, in place of any that it has. It is left running, unthrottled, unless "paused" holds it at power-on, from where every run with the same NVRAM is the same. Its NVRAM and DIP switches are kept for the next launch. A relative "stateDirectory" starts in the work directory.',
    example: { system: "superman", rompath: "/games/roms", paused: true },
  },
  {
    ...machineArguments,
    stateDirectory: z.string().min(1).optional().describe('Holds save states. Default "sta"'),
    bootWait: seconds(BOOT_SECONDS, "Seconds to wait for MAME to start"),
    paused: z
      .boolean()
      .default(false)
      .describe("Hold it before its first instruction; some CPUs load their reset vector only then"),
    nvram: z
      .string()
      .trim()
      .default(NvramSource.CURRENT)
      .describe(
        'Or a kept one\'s id; or "blank" or "workdir" (the one-shot tools\'), which never replace the current one',
      ),
    debug: z.boolean().default(false).describe("With the debugger, for mame_debug. It slows some drivers"),
  },
  async (context, args) => {
    const request = { ...args, setup: resolveSetup(context, args) };
    const old = context.live.find(context.session);
    const mame = await context.live.launch(context.session, (idleMs, closing) =>
      startMame({ ...context, signal: AbortSignal.any([context.signal, closing]) }, request, idleMs),
    );
    if (!args.paused) mame.setPace("unthrottled");
    const { setup, nvram } = mame.launch;
    return {
      ...{ launched: true, workdir: setup.workdir, pong: true, gamename: mame.title },
      ...(nvram?.atStart && { nvram: nvram.atStart }),
      ...(old?.keptNvram && { previousNvram: old.keptNvram }),
    };
  },
);

const status = mameTool(
  {
    name: "mame_session_status",
    description: "Give the live MAME's title, whether it is paused, and the frames run since power-on.",
    example: {},
  },
  {},
  ({ live, session }) => {
    const mame = live.require(session);
    return { system: mame.title, paused: !mame.isRunning && !mame.isStepping, frame: mame.frame };
  },
);

const stop = mameTool(
  {
    name: "mame_session_stop",
    description: "End this session's live MAME, if it has one. Saved states and its NVRAM stay.",
    example: {},
  },
  {},
  async ({ live, session }) => {
    const mame = live.find(session);
    await live.stop(session);
    return { stopped: true, ...(mame?.keptNvram && { nvram: mame.keptNvram }) };
  },
);

const pause = liveTool(
  { name: "mame_pause", description: "Pause the live MAME between two frames.", example: {} },
  {},
  ({ mame }) => {
    mame.setPace("paused");
    return { paused: true };
  },
);

const resume = liveTool(
  {
    name: "mame_resume",
    description:
      "Let the live MAME run, unthrottled, until it is paused or has had no call for the relay's idle time.",
    example: {},
  },
  {},
  ({ mame }) => {
    mame.setPace("unthrottled");
    return { paused: false };
  },
);

const runFrames = liveTool(
  {
    name: "mame_run_frames",
    description:
      'Run exactly "frames" frames, unthrottled, then pause. If a breakpoint or emu.pause() comes first, "stopped" says so.',
    example: { frames: 60 },
  },
  { n: integer(0, limits.framesPerCall).describe("Frames to run"), timeout: seconds(120) },
  async (context, { n, timeout }) => {
    const runner = new FrameRunner(context, n, timeout);
    await runner.frames(n);
    return runner.result();
  },
);

export const sessionTools: MameTool[] = [
  launch,
  status,
  stop,
  pause,
  resume,
  withSynonym(runFrames, "frames", "n"),
];
