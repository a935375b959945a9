/** Goes to the moment at which a pixel of the picture was drawn, since a game may change tiles and colours in mid-frame. */

import { CallError } from "../../base/errors.ts";
import type { DataPaths, PixelSource } from "../../platforms/contract/data-paths.ts";
import type { Point } from "../../platforms/contract/video-chip.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import { bandAt, composeBands } from "../graphics/beam.ts";
import { snapshotVideo } from "../graphics/snapshot.ts";
import { pixelSource } from "./pixel.ts";

const DIFFERS =
  "The screen has another colour at this pixel than the video chip's state gives, so something else may be drawn there.";

/** Runs `action` at that moment, and then puts the machine back. */
export async function atPixel<Result>(
  { debug, timeline, machine }: DebugContext,
  { entries, pixel }: DataPaths,
  at: Point,
  action: (source: PixelSource, notes: string[]) => Promise<Result>,
): Promise<Result> {
  const { emulator } = timeline;
  if (pixel) return action(pixel(emulator.bus, at), []);
  if (!entries)
    throw new CallError(
      `The ${emulator.platform.name} draws from registers and lists that the game changes as the beam moves, so a pixel has no one place in memory. Ask about the "address" of a byte or a register. watch op "events" shows what was written on each line.`,
    );
  const { bands, picture, notes } = await snapshotVideo(machine);
  const { scene, instruction } = bandAt(bands, at.y);
  const index = at.y * picture.width + at.x;
  const doubts = composeBands(bands).pixels[index] === picture.pixels[index] ? [] : [DIFFERS, ...notes];
  const act = () => action(pixelSource(scene, entries, emulator.bus, at), doubts);
  if (instruction === undefined) return act();
  try {
    return await timeline.temporarily(async () => {
      await debug.goTo({ frame: timeline.frame - 1, instruction });
      return act();
    });
  } finally {
    emulator.debug.show(timeline.journal.position);
  }
}
