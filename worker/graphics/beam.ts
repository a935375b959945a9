/** A frame as bands of lines, for a game that changes its scroll, banks or colours while the picture is drawn. */
import type { Emulator } from "../machine/emulator.ts";
import { EVERYWHERE } from "../probes/lens.ts";
import { blankPicture, type Picture } from "../video/picture.ts";
import { compose } from "./compositor.ts";
import type { Raster } from "./raster.ts";
import type { Scene, VideoChip } from "./video-chip.ts";

/** Lines from `top` up to `bottom`, and the scene that drew them. */
export interface Band {
  top: number;
  bottom: number;
  scene: Scene;
}

export const wholeScreen = (scene: Scene): Band => ({ top: 0, bottom: scene.height, scene });

export function bandAt(bands: Band[], line: number): Band {
  return (bands.find(({ bottom }) => line < bottom) ?? bands.at(-1)) as Band;
}

/** Of the emulator's next frame, which does not move it. Its lens must be loaded. None where nothing is drawn. */
export function followBeam(emulator: Emulator, chip: VideoChip, raster: Raster): Band[] {
  const bands: Band[] = [];
  emulator.previewFrame((core, busNow) => {
    const { height } = chip.read({ core, bus: busNow() });
    let lastLine: number | undefined;
    let lastSettings = "";
    return {
      pcs: EVERYWHERE,
      instruction(cpu) {
        const line = raster.line(core, cpu);
        const isNew = lastLine !== undefined && line !== lastLine;
        lastLine = line;
        const last = bands.at(-1);
        if (!isNew || line < 0 || line >= height || (last && line <= last.top)) return;
        const machine = { core, bus: busNow() };
        const settings = raster
          .settings(machine)
          .map((part) => Array.prototype.join.call(part))
          .join(";");
        if (settings === lastSettings) return;
        lastSettings = settings;
        if (last) last.bottom = line;
        bands.push({ top: last ? line : 0, bottom: height, scene: chip.read(machine) });
      },
    };
  });
  return bands;
}

export function composeBands(bands: Band[]): Picture {
  const { width, height } = bandAt(bands, 0).scene;
  const picture = blankPicture(width, height);
  for (const { top, bottom, scene } of bands) {
    const { pixels } = compose({ ...scene, width, height }, top, bottom);
    picture.pixels.set(pixels.subarray(top * width, bottom * width), top * width);
  }
  return picture;
}
