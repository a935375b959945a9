/** Goes to the moment at which a pixel of the picture was drawn, since a game may change tiles and colours in mid-frame. */

import { CallError } from "../../base/errors.ts";
import type { Beam } from "../../cores/instrumentation/description.ts";
import { EVERYWHERE } from "../../cores/instrumentation/tracer.ts";
import { readPicture } from "../../cores/libretro/frame-buffer.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { DataPaths, PixelQuery, PixelSource } from "../../platforms/contract/data-paths.ts";
import type { Point } from "../../platforms/contract/video-chip.ts";
import type { Debugger } from "../debugger/debugger.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import { replacesStack } from "../debugger/following.ts";
import { bandAt, composeBands } from "../graphics/beam.ts";
import { snapshotVideo } from "../graphics/snapshot.ts";
import { pixelSource } from "./pixel.ts";

const DIFFERS =
  "The screen has another colour at this pixel than the video chip's state gives, so something else may be drawn there.";
/** These bits of a colour register change its brightness. */
const BRIGHTNESS = 0x0e;

interface Drawing {
  /** The instruction of the last frame before which the chip was as it drew the pixel. Without one, it is so now. */
  instruction: number | undefined;
  source(): PixelSource;
  notes: string[];
}

async function fromScene(
  { machine, timeline }: DebugContext,
  entries: NonNullable<DataPaths["entries"]>,
  at: Point,
): Promise<Drawing> {
  const { bands, picture, notes } = await snapshotVideo(machine);
  const { scene, instruction } = bandAt(bands, at.y);
  const index = at.y * picture.width + at.x;
  return {
    instruction,
    source: () => pixelSource(scene, entries, timeline.emulator.bus, at),
    notes: composeBands(bands).pixels[index] === picture.pixels[index] ? [] : [DIFFERS, ...notes],
  };
}

function beamAt({ tracer, timeline }: Debugger, picture: Picture, { x, y }: Point): Beam {
  const { visible } = tracer.frameShape;
  const { scanlines, dots } =
    tracer.instrumentation.placePicture?.(timeline.emulator.core, visible, picture) ?? visible;
  return {
    scanline: scanlines[0] + y,
    dot: dots[0] + Math.floor((x * (dots[1] - dots[0] + 1)) / picture.width),
  };
}

/** Finds the last instruction of the frame that starts before the beam passes a pixel, or the first after its line is drawn. */
async function whenBeamPasses(debug: Debugger, picture: Picture, at: Point, lineDrawnAt: number | undefined) {
  const frame = debug.here.frame - 1;
  const found = { instruction: 0, scanline: 0 };
  let target: Beam | undefined;
  const instruction = (_: unknown, index: number) => {
    target ??= beamAt(debug, picture, at);
    const { scanline = Infinity, dot = 0 } = debug.tracer.beam ?? {};
    // A frame's last instruction may start on the first line of the next.
    if (
      index === found.instruction + 1 &&
      (scanline - target.scanline || dot - (lineDrawnAt ?? target.dot + 1)) < 0
    )
      found.instruction = index;
    found.scanline = target.scanline;
  };
  await debug.replayFrames({ pcs: EVERYWHERE, instruction }, frame, frame);
  return lineDrawnAt === undefined ? found : { ...found, instruction: found.instruction + 1 };
}

/** Runs the frame again with one byte changed at that moment, and says whether the pixel changes with it. */
function shows(
  { timeline, here }: Debugger,
  picture: Picture,
  at: Point,
  region: string,
  offset: number,
): boolean {
  const index = at.y * picture.width + at.x;
  let hasChanged = false;
  timeline.emulator.debug.previewFrame(({ core, bus }) => {
    const { bytes } = bus.region(region);
    const run = () => void bytes.set([(bytes[offset] as number) ^ BRIGHTNESS], offset);
    return {
      callbacks: () => [{ instruction: here.instruction, run }],
      frameEnded() {
        const { frameBuffer, heap, environment } = core;
        const drawn =
          frameBuffer && readPicture(heap.bytes.buffer, frameBuffer, environment.reported.pixelFormat);
        hasChanged = drawn?.pixels[index] !== picture.pixels[index];
      },
    };
  });
  timeline.emulator.debug.show(timeline.journal.position);
  return hasChanged;
}

async function fromRegisters(
  debug: Debugger,
  paths: DataPaths,
  picture: Picture,
  at: Point,
): Promise<Drawing> {
  const { journal } = debug.timeline;
  if (!paths.hasFrameBuffer && journal.lastEvent(journal.position, replacesStack, debug.here.frame))
    throw new CallError(
      "The picture is from before the state was loaded or the console was reset. Step a frame first.",
    );
  const { instruction, scanline = at.y } = paths.hasFrameBuffer
    ? { instruction: undefined }
    : await whenBeamPasses(debug, picture, at, paths.lineDrawnAt);
  const query = (): PixelQuery => ({
    ...at,
    bus: debug.timeline.emulator.bus,
    scanline,
    width: picture.width,
    firstThatShows: (region, offsets) => offsets.find((offset) => shows(debug, picture, at, region, offset)),
  });
  return { instruction, source: () => paths.pixel?.(query()) ?? { drawn: {}, parts: [] }, notes: [] };
}

/** Runs `action` at that moment, and then puts the machine back. */
export async function atPixel<Result>(
  context: DebugContext,
  paths: DataPaths,
  at: Point,
  action: (source: PixelSource, notes: string[]) => Promise<Result>,
): Promise<Result> {
  const { debug, timeline } = context;
  if (timeline.frame === 0) throw new CallError("Nothing has been drawn yet. Step a frame first.");
  const picture = timeline.picture();
  if (at.x >= picture.width || at.y >= picture.height)
    throw new CallError(
      `(${at.x}, ${at.y}) is outside the screen, which is ${picture.width} by ${picture.height}.`,
    );
  const { instruction, source, notes } = await (paths.entries
    ? fromScene(context, paths.entries, at)
    : fromRegisters(debug, paths, picture, at));
  if (instruction === undefined) return action(source(), notes);
  try {
    return await timeline.temporarily(async () => {
      await debug.goTo({ frame: timeline.frame - 1, instruction });
      return action(source(), notes);
    });
  } finally {
    timeline.emulator.debug.show(timeline.journal.position);
  }
}
