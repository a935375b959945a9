import type { Beam, FrameShape } from "../../../cores/instrumentation/description.ts";

/** A dot and a scanline get as many whole pixels as keep the plot within these, or two for a scanline. */
const ROOM = { width: 920, height: 480 } as const;
/** The labels of the scanlines and of the dots take this much. */
const MARGIN = { x: 40, y: 20 } as const;
const RIGHT_MARGIN = 8;

/** Where the frame is in the event view's picture. */
export interface Plot {
  x: number;
  y: number;
  width: number;
  height: number;
  dotWidth: number;
  lineHeight: number;
  pictureWidth: number;
}

export function plotOf({ dots, scanlines }: FrameShape): Plot {
  const dotWidth = Math.max(1, Math.floor(ROOM.width / dots));
  const lineHeight = Math.max(2, Math.floor(ROOM.height / scanlines));
  const [width, height] = [dots * dotWidth, scanlines * lineHeight];
  return { ...MARGIN, width, height, dotWidth, lineHeight, pictureWidth: MARGIN.x + width + RIGHT_MARGIN };
}

/** The middle of a dot. */
export function pointOf(plot: Plot, { scanline, dot }: Beam): { x: number; y: number } {
  return { x: plot.x + (dot + 0.5) * plot.dotWidth, y: plot.y + (scanline + 0.5) * plot.lineHeight };
}
