/** Answers the page's Graphics panel. It keeps the last view, so that what is pointed at is what was shown. */

import { answerOf } from "../../../base/calls/outcome.ts";
import { CallError, messageOf } from "../../../base/errors.ts";
import { PERSON_SESSION } from "../../../base/protocol/wire.ts";
import type { Machine } from "../../../engine/machine/machine.ts";
import type { VideoChip } from "../../../platforms/contract/video-chip.ts";
import { wholeScreen } from "../beam.ts";
import { snapshotVideo, type VideoSnapshot } from "../snapshot.ts";
import type { FigurePoint, GraphicsItem, View, ViewName, ViewRequest } from "./figures.ts";
import { backgroundView, gridView } from "./layers.ts";
import { paletteView } from "./palette.ts";
import { pixelsView } from "./pixels.ts";
import { spritesView } from "./sprites.ts";
import { tilesView } from "./tiles.ts";

export interface ShownView extends Omit<View, "find"> {
  view: ViewName;
  /** This is left out if the console has no tile hardware. */
  chip?: { mode: string; lines: number; followsBeam: boolean } | undefined;
  /** Whether it shows the chip as it was in mid-frame, which memory may no longer match. */
  isMidFrame: boolean;
  notes: string[];
}

const lastViews = new WeakMap<Machine, View>();

/** Reads the chip as it is. Real-time play has no time for a replay, or even to compare the scene with the screen. */
function quickSnapshot({ timeline }: Machine, chip: VideoChip): VideoSnapshot {
  const scene = chip.read(timeline.emulator);
  const picture = timeline.picture();
  return { scene, bands: [wholeScreen(scene)], picture, wrongPixels: 0, notes: scene.notes };
}

async function viewOf(machine: Machine, request: ViewRequest): Promise<ShownView> {
  const { timeline, player } = machine;
  const { emulator } = timeline;
  if (timeline.journal.position.instruction) await emulator.debug.load();
  timeline.emulator.debug.show(timeline.journal.position);
  const chip = (await emulator.platform.video?.())?.video;
  const line = chip?.raster ? request.line : undefined;
  const snapshot =
    chip && (player.isRunning ? quickSnapshot(machine, chip) : await snapshotVideo(machine, line));
  // Searching a large ROM for a tile would make play stutter too.
  const rom = player.isRunning ? new Uint8Array() : emulator.rom;
  const sources = { scene: snapshot?.scene, bus: emulator.bus, rom, romFormat: chip?.romFormat ?? "1bpp" };
  const lookup = { rom, emulator, entries: (await emulator.platform.dataPaths()).dataPaths.entries };
  const views: Record<ViewName, () => View | undefined> = {
    sprites: () => snapshot && spritesView(snapshot, lookup),
    tiles: () => tilesView(sources, request),
    palette: () => snapshot && paletteView(snapshot.scene, lookup),
    background: () => snapshot && backgroundView(snapshot, request, lookup),
    grid: () => snapshot && gridView(snapshot, request, lookup),
    pixels: () => pixelsView(timeline.picture()),
  };
  const view = views[request.view]() ?? {
    summary: `The ${emulator.platform.name} has no tile hardware to show here. Tiles draws any of its memory.`,
    figures: [],
    find: () => [],
  };
  lastViews.set(machine, view);
  const { find: _, ...shown } = view;
  return {
    ...shown,
    view: request.view,
    chip: snapshot && {
      mode: snapshot.scene.mode,
      lines: snapshot.picture.height,
      followsBeam: !!chip?.raster,
    },
    isMidFrame:
      line !== undefined || snapshot?.bands.some(({ instruction }) => instruction !== undefined) === true,
    notes: [
      ...(snapshot?.scene.enabled === false ? ["The display is switched off."] : []),
      ...(snapshot?.notes ?? []),
    ],
  };
}

/** This waits its turn among the calls, because it may replay a frame. */
export async function showGraphics(machine: Machine, request: ViewRequest): Promise<ShownView> {
  let shown: ShownView | undefined;
  const { outcome } = await machine.transact(
    { id: "graphics", session: PERSON_SESSION, role: "owner" },
    async () => {
      // A view that cannot be drawn is no sign that the core has crashed.
      shown = await viewOf(machine, request).catch((error) =>
        Promise.reject(new CallError(messageOf(error))),
      );
      return {};
    },
  );
  answerOf(outcome);
  return shown as ShownView;
}

export function findGraphics(machine: Machine, spot: FigurePoint): GraphicsItem[] {
  const view = lastViews.get(machine);
  return view?.figures.some(({ name }) => name === spot.figure) ? view.find(spot) : [];
}
