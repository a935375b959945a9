/** A frame as bands of lines, for a game that changes its scroll, banks or colours while the picture is drawn. */

import { equalBytes } from "../../base/bytes.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import { EVERYWHERE } from "../../cores/instrumentation/tracer.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { blankPicture, type Picture } from "../../formats/pictures/picture.ts";
import type { Raster } from "../../platforms/contract/raster.ts";
import type { Scene, VideoChip } from "../../platforms/contract/video-chip.ts";
import { compose } from "../../platforms/shared/compositor.ts";

/** Lines from `top` up to `bottom`, and the scene that drew them. */
export interface Band {
  top: number;
  bottom: number;
  scene: Scene;
  /** If the beam was followed, the scene is the chip's state before this instruction of the frame. */
  instruction?: number;
}

export const wholeScreen = (scene: Scene): Band => ({ top: 0, bottom: scene.height, scene });

export function bandAt(bands: Band[], line: number): Band {
  return (bands.find(({ bottom }) => line < bottom) ?? bands.at(-1)) as Band;
}

/** Previews the next frame and returns its bands, without moving the emulator. The tracer must be loaded. */
export function followBeam(emulator: Emulator, chip: VideoChip, raster: Raster): Band[] {
  const bands: Band[] = [];
  let finish = () => {};
  emulator.debug.previewFrame((machine) => {
    const { height } = chip.read(machine);
    /** The first line that is in no band yet. While the CPU is halted, many lines can pass unseen. */
    let top = 0;
    let lastSettings = "";
    let lastIndex = 0;
    const accountFor = (line: number) => {
      if (line < top || line >= height) return;
      const settings = raster
        .settings(machine)
        .map((part) => Array.prototype.join.call(part))
        .join(";");
      if (settings !== lastSettings) {
        const last = bands.at(-1);
        if (last) last.bottom = top;
        bands.push({ top, bottom: height, scene: chip.read(machine), instruction: lastIndex });
      }
      [top, lastSettings] = [line + 1, settings];
    };
    finish = () => accountFor(height - 1);
    const palette = raster.recolours && machine.bus.region("palette").bytes;
    let lastLine: number | undefined;
    let lastCpu: Stopped | undefined;
    /** The palette as this line began. It is kept for as long as a change would still show on the line. */
    let firstColours: Uint8Array | undefined;
    const instruction = (cpu: Stopped, index = lastIndex) => {
      lastIndex = index;
      const line = raster.line(machine.core, cpu);
      const isNew = line !== (lastLine ?? line);
      if (palette && firstColours && (isNew || !raster.recolours?.(machine.core))) {
        if (!equalBytes(palette, firstColours)) accountFor(--top);
        firstColours = undefined;
      }
      if (isNew) accountFor(line);
      if (isNew && top === line + 1) firstColours = palette?.slice();
      lastLine = line;
      lastCpu = cpu;
    };
    const target = raster.dmaTarget?.(machine.bus);
    const beforeWrite = () => lastCpu && instruction(lastCpu);
    return {
      pcs: EVERYWHERE,
      instruction,
      ...(raster.asksAtPorts && { port: beforeWrite }),
      ...(target && {
        stores: [target.byteOffset, target.byteOffset + target.length - 1],
        heap: beforeWrite,
      }),
    };
  });
  finish();
  return bands.filter(({ top, bottom }) => top < bottom);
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
