import type { Answer } from "../../../../worker/base/calls/declare.ts";
import { integer, path } from "../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../worker/base/errors.ts";
import { screenHash } from "../../../../worker/formats/pictures/picture.ts";
import { pngOf } from "../../../../worker/formats/pictures/png.ts";
import { filesOf, overwrite } from "../declare/files.ts";
import { mameTool } from "../declare/tool.ts";
import { machineArguments, resolveSetup } from "../setup/resolve.ts";
import { frameCount, seconds } from "./fields.ts";
import { FrameRunner } from "./frame-runner.ts";
import { BOOT_SECONDS, startMame } from "./launch.ts";
import type { LiveContext } from "./live-tool.ts";

const DEFAULT_FRAMES = 60;

async function takeScreenshot(
  context: LiveContext,
  scale: number,
  output: { path?: string | undefined; overwrite?: boolean | undefined },
): Promise<Answer> {
  const { mame } = context;
  const picture = await mame.picture();
  const image = pngOf(picture, scale);
  const file = output.path && (await filesOf(context, output).write(output.path, image.bytes));
  return {
    frame: mame.frame,
    width: picture.width * scale,
    height: picture.height * scale,
    screenHash: screenHash(picture),
    path: file,
    notes: picture.isDrawn
      ? undefined
      : ["No frame has been drawn since power-on or the last load. Run one first."],
    images: [image],
  };
}

export const screenshot = mameTool(
  {
    name: "mame_screenshot",
    description:
      'Return the screen as a PNG, turned as the cabinet shows it. With no machine argument and no "frames" it is the live MAME\'s. With any, a separate MAME runs "frames" frames from power-on for the picture, and the live one is left alone.',
    example: { system: "pacman", frames: 600 },
  },
  {
    ...machineArguments,
    frames: frameCount.optional().describe(`For a separate MAME. Default ${DEFAULT_FRAMES}`),
    timeoutSec: seconds(120, "Wall-clock seconds for those frames"),
    scale: integer(1, 12).default(1).describe("Whole-number enlargement"),
    path: path.optional().describe("Also write the PNG to this file"),
    overwrite,
  },
  async (context, { scale, path, overwrite, timeoutSec, ...oneShot }) => {
    if (Object.values(oneShot).every((value) => value === undefined)) {
      const mame = context.live.require(context.session);
      return mame.call(() => takeScreenshot({ ...context, mame }, scale, { path, overwrite }));
    }
    const { frames = DEFAULT_FRAMES } = oneShot;
    const mame = await startMame(context, {
      setup: resolveSetup(context, oneShot),
      bootWait: BOOT_SECONDS,
      debug: false,
    });
    try {
      const runner = new FrameRunner({ ...context, mame }, frames, timeoutSec);
      await runner.frames(frames);
      if (!runner.stopped) return await takeScreenshot({ ...context, mame }, scale, { path, overwrite });
      throw new CallError(
        `Only ${runner.framesRun} of ${frames} frames ran in ${timeoutSec} s. Raise "timeoutSec".`,
        504,
      );
    } finally {
      await mame.stop();
    }
  },
);
