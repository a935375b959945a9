/** What Beetle PCE's VDC has latched for the line that it draws, and where its display lies in the picture. */

import type { Core } from "../../cores/libretro/core.ts";
import { fields } from "../../cores/mednafen-pce/layout.json";
import type { Raster } from "../contract/raster.ts";
import type { Point } from "../contract/video-chip.ts";
import { fromPixel, memoryDigest } from "../shared/scene-parts.ts";
import { vceOf, vdcOf } from "./memory.ts";

/** The phases in which a line's registers have been latched, and in which the display is drawn. */
const [H_DISPLAY, V_DISPLAY] = [3, 1];
/** For each dot clock, how far into the core's line the display starts when HDS is 0. */
const LINE_STARTS = [-4, -14, -64, -64];
/** The box of the core's picture before it has drawn one. */
const FIRST_PICTURE = { x: 12, y: 17, width: 256, height: 240 };

interface Box extends Point {
  width: number;
  height: number;
}

export interface VdcState {
  control: number;
  memoryWidth: number;
  picture: Box;
  /** The display's box within the picture. */
  display: Box;
  /** The map's pixel at the picture's corner. */
  scroll: Point;
  colourOf(value: number): number;
}

function pictureBox({ heap, frameBuffer }: Core, vce: number): Box {
  if (!frameBuffer) return FIRST_PICTURE;
  const { pointer, pitch, width, height } = frameBuffer;
  const offset = pointer - heap.u32(vce + fields.VCE.fb);
  // A crop can start just before its line does.
  const y = Math.round(offset / pitch);
  return { x: (offset - y * pitch) / 2, y, width, height };
}

export function readVdc(core: Core): VdcState {
  const { heap } = core;
  const [vce, vdc] = [vceOf(core), vdcOf(core)];
  const word = (field: number, base = vdc) => heap.view.getUint16(base + field, true);
  const picture = pictureBox(core, vce);
  const display = {
    x:
      ((word(fields.VDC.HSR) >> 8) & 0x7f) * 8 +
      (LINE_STARTS[heap.u8(vce + fields.VCE.dot_clock)] ?? 0) -
      picture.x,
    y: (word(fields.VDC.VSR) & 0x1f) + (word(fields.VDC.VSR) >> 8) - picture.y,
    width: ((word(fields.VDC.HDR) & 0x7f) + 1) * 8,
    height: (word(fields.VDC.VDR) & 0x1ff) + 1,
  };
  const line = word(fields.VCE.scanline, vce) - picture.y;
  const isDrawing = word(fields.VDC.VPhase) === V_DISPLAY && line >= 0 && line < picture.height;
  // Both layers were off as the display began, which keeps it off for the frame.
  const isOff = isDrawing && heap.u8(vdc + fields.VDC.burst_mode);
  // The table has the pixel for each of the 512 colours, and then the same in grey.
  const colours = fields.VCE.surf_clut + (heap.u8(vce + fields.VCE.bw) ? 512 * 4 : 0);
  return {
    control: isOff ? 0 : word(isDrawing ? fields.VDC.CR_cache : fields.VDC.CR),
    memoryWidth: word(fields.VDC.MWR_cache),
    picture,
    display,
    scroll: {
      x: word(fields.VDC.BXR) - display.x,
      y: isDrawing ? word(fields.VDC.BG_YOffset) - line : word(fields.VDC.BYR) - display.y,
    },
    colourOf: (value) => fromPixel(word(colours + value * 4, vce)),
  };
}

export const raster: Raster = {
  line(core) {
    const vce = vceOf(core);
    const line = core.heap.u32(vce + fields.VCE.scanline) - pictureBox(core, vce).y;
    return core.heap.u32(vdcOf(core) + fields.VDC.HPhase) === H_DISPLAY ? line : -1;
  },
  settings({ core, bus }) {
    const { control, scroll, display, colourOf } = readVdc(core);
    const shown = [control & 0xc0, scroll.x, scroll.y, display.x, display.width, colourOf(7)];
    return [
      shown,
      bus.region("palette").bytes,
      bus.region("oam").bytes,
      memoryDigest(bus.region("vram").bytes),
    ];
  },
};
