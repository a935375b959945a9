/** Finds what a machine's video chip draws, and leaves the machine as it was. */
import { CallError } from "../../base/errors.ts";
import type { Machine } from "../../engine/machine/machine.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Scene, VideoChip } from "../../platforms/contract/video-chip.ts";
import { type Band, bandAt, composeBands, followBeam, wholeScreen } from "./beam.ts";

export interface VideoSnapshot {
  /** The chip's state. If the beam was followed, it is that of the line asked for, or else of the tallest band. */
  scene: Scene;
  /** The whole screen from the top. There is more than one band only if the beam was followed. */
  bands: Band[];
  /** The picture that the core drew. */
  picture: Picture;
  /** How many of that picture's pixels differ when the bands are drawn from their tiles. */
  wrongPixels: number;
  notes: string[];
}

export async function videoChipOf({ emulator: { platform } }: Timeline): Promise<VideoChip> {
  if (platform.video) return (await platform.video()).video;
  throw new CallError(
    `The ${platform.name} has no tile hardware that graphics can read. frame op "screenshot" shows the screen, and op "tiles" with "region" and "format" draws any memory.`,
  );
}

/** Replays the frame that drew the picture, and returns its bands. */
async function lastFrameBands(timeline: Timeline, chip: VideoChip): Promise<Band[]> {
  const { journal, emulator, frame } = timeline;
  const { raster } = chip;
  if (!raster || frame === 0) return [];
  await emulator.debug.load();
  const bands = await timeline.temporarily(async () => {
    await timeline.seek({ ...journal.positionAt(journal.position.branch, frame), frame: frame - 1 });
    return followBeam(emulator, chip, raster);
  });
  timeline.emulator.debug.show(timeline.journal.position);
  return bands;
}

function hasMovedSincePicture({ journal, emulator, frame }: Timeline): boolean {
  return (
    emulator.debug.isFrozen || !!journal.lastEvent(journal.position, ({ kind }) => kind !== "input", frame)
  );
}

function checkLine({ emulator }: Timeline, chip: VideoChip, line: number, { height }: Picture): void {
  if (line >= height) throw new CallError(`"line" is from 0 to ${height - 1} on this screen, not ${line}.`);
  if (chip.raster) return;
  throw new CallError(
    `The ${emulator.platform.name}'s beam cannot be followed, so leave out "line". Stop at a breakpoint to look in mid-frame.`,
  );
}

/** Reads the video chip. If its settings do not explain the picture, this replays the last frame and follows the beam. */
export async function snapshotVideo({ timeline, player }: Machine, line?: number): Promise<VideoSnapshot> {
  const { emulator } = timeline;
  const chip = await videoChipOf(timeline);
  const picture = timeline.picture();
  if (line !== undefined) checkLine(timeline, chip, line, picture);
  const snapshotOf = (scene: Scene, bands: Band[]): VideoSnapshot => {
    const drawn = composeBands(bands).pixels;
    const wrongPixels = picture.pixels.reduce((sum, pixel, at) => sum + Number(pixel !== drawn[at]), 0);
    return { scene, bands, picture, wrongPixels, notes: [...scene.notes] };
  };
  const now = chip.read(emulator.debug.shown);
  const present = snapshotOf(now, [wholeScreen(now)]);
  if (line !== undefined) {
    const bands = await lastFrameBands(timeline, chip);
    return bands.length > 0 ? snapshotOf(bandAt(bands, line).scene, bands) : present;
  }
  // A replay would make real-time play stutter. After a poke or a stop in mid-frame, the caller means this moment.
  if (present.wrongPixels === 0 || player.isRunning || hasMovedSincePicture(timeline)) return present;
  const bands = await lastFrameBands(timeline, chip);
  const [tallest] = bands.toSorted((a, b) => b.bottom - b.top - (a.bottom - a.top));
  const replayed = tallest && snapshotOf(tallest.scene, bands);
  return replayed && (replayed.wrongPixels === 0 || bands.length > 1) ? replayed : present;
}
