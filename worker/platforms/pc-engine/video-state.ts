/** What Beetle PCE's VDC has latched for the line that it draws, and where its display lies in the picture. */

import type { Core } from "../../cores/libretro/core.ts";
import type { Raster } from "../contract/raster.ts";
import type { Point } from "../contract/video-chip.ts";
import { memoryDigest } from "../shared/memory-digest.ts";
import { fromPixel } from "../shared/scene-parts.ts";
import { HeapAddress } from "./heap.ts";

/** Fields of the `VCE` object, which holds the VDC too. */
const Field = {
  FRAME_BUFFER: 12,
  SCANLINE: 36,
  IS_GREY: 61,
  DOT_CLOCK: 62,
  /** `surf_clut`: the pixel for each of the 512 colours, then the same in grey. */
  COLOURS: 13408,
  CR: 17546,
  CR_LATCHED: 17548,
  BXR: 17552,
  BYR: 17554,
  HSR: 17558,
  HDR: 17560,
  VSR: 17562,
  VDR: 17564,
  /** Set where both layers were off as the display began, which keeps it off for the frame. */
  IS_IN_BURST_MODE: 411342,
  /** `BG_YOffset`: the line of the map that is being drawn. */
  MAP_LINE: 411344,
  MWR_LATCHED: 411384,
  H_PHASE: 411396,
  V_PHASE: 411400,
} as const;
/** The phases in which a line's registers have been latched, and in which the display is drawn. */
const [H_DISPLAY, V_DISPLAY] = [3, 1];
/** By dot clock: how far into the core's line the display starts when HDS is 0. */
const LINE_STARTS = [-4, -14, -64, -64];
/** Of the core's picture before it has drawn one. */
const FIRST_PICTURE = { x: 12, y: 17, width: 256, height: 240 };

export interface Box extends Point {
  width: number;
  height: number;
}

export interface VdcState {
  control: number;
  memoryWidth: number;
  picture: Box;
  /** In the picture. */
  display: Box;
  /** The map's pixel at the picture's corner. */
  scroll: Point;
  colourOf(value: number): number;
}

function pictureBox({ heap, frameBuffer }: Core, vce: number): Box {
  if (!frameBuffer) return FIRST_PICTURE;
  const { pointer, pitch, width, height } = frameBuffer;
  const offset = pointer - heap.u32(vce + Field.FRAME_BUFFER);
  // A crop can start just before its line does.
  const y = Math.round(offset / pitch);
  return { x: (offset - y * pitch) / 2, y, width, height };
}

export function readVdc(core: Core): VdcState {
  const { heap } = core;
  const vce = heap.u32(HeapAddress.VCE_POINTER);
  const word = (field: number) => heap.view.getUint16(vce + field, true);
  const picture = pictureBox(core, vce);
  const display = {
    x: ((word(Field.HSR) >> 8) & 0x7f) * 8 + (LINE_STARTS[heap.u8(vce + Field.DOT_CLOCK)] ?? 0) - picture.x,
    y: (word(Field.VSR) & 0x1f) + (word(Field.VSR) >> 8) - picture.y,
    width: ((word(Field.HDR) & 0x7f) + 1) * 8,
    height: (word(Field.VDR) & 0x1ff) + 1,
  };
  const line = word(Field.SCANLINE) - picture.y;
  const isDrawing = word(Field.V_PHASE) === V_DISPLAY && line >= 0 && line < picture.height;
  const isOff = isDrawing && heap.u8(vce + Field.IS_IN_BURST_MODE);
  const colours = Field.COLOURS + (heap.u8(vce + Field.IS_GREY) ? 512 * 4 : 0);
  return {
    control: isOff ? 0 : word(isDrawing ? Field.CR_LATCHED : Field.CR),
    memoryWidth: word(Field.MWR_LATCHED),
    picture,
    display,
    scroll: {
      x: word(Field.BXR) - display.x,
      y: isDrawing ? word(Field.MAP_LINE) - line : word(Field.BYR) - display.y,
    },
    colourOf: (value) => fromPixel(word(colours + value * 4)),
  };
}

export const raster: Raster = {
  line(core) {
    const vce = core.heap.u32(HeapAddress.VCE_POINTER);
    const line = core.heap.u32(vce + Field.SCANLINE) - pictureBox(core, vce).y;
    return core.heap.u32(vce + Field.H_PHASE) === H_DISPLAY ? line : -1;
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
