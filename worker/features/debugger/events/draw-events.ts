/** Draws a frame as the beam covers it: the game's picture, the blanking around that, and a mark for each event. */

import { colour, Drawing, INK, PAPER } from "../../../formats/pictures/drawing.ts";
import { OPAQUE, type Picture, resize } from "../../../formats/pictures/picture.ts";
import type { FrameEvent, FrameEvents } from "./event-log.ts";
import { EVENT_COLOURS, type EventKind } from "./kinds.ts";
import { type Plot, plotOf, pointOf } from "./plot.ts";

const BLANKING = colour(0x2a2639);
const LEGEND_HEIGHT = 28;
const CHARACTER_WIDTH = 8;
/** The side of each kind's mark. The large ones are hollow and lie lowest, so that they hide no access. */
const SIDES: Record<EventKind, number> = { read: 3, write: 4, dma: 8, interrupt: 12 };
const SCANLINES_A_LABEL = 20;
const KINDS = Object.keys(EVENT_COLOURS) as EventKind[];

/** It keeps three eighths of each colour, so that every mark stands out. */
function dimmed({ width, height, pixels }: Picture): Picture {
  const dim = (pixel: number) => (OPAQUE | (((pixel >> 2) & 0x3f3f3f) + ((pixel >> 3) & 0x1f1f1f))) >>> 0;
  return { width, height, pixels: pixels.map(dim) };
}

function drawPicture(drawing: Drawing, plot: Plot, { picture, pictureArea }: FrameEvents): void {
  const [[top, bottom], [left, right]] = [pictureArea.scanlines, pictureArea.dots];
  const [width, height] = [(right - left + 1) * plot.dotWidth, (bottom - top + 1) * plot.lineHeight];
  const { pixels } = resize(dimmed(picture), width, height);
  for (let at = 0; at < pixels.length; at++) {
    const across = left * plot.dotWidth + (at % width);
    const down = (top + Math.floor(across / plot.width)) * plot.lineHeight + Math.floor(at / width);
    const x = (across + plot.width) % plot.width;
    if (down >= 0 && down < plot.height)
      drawing.pixels[(plot.y + down) * drawing.width + plot.x + x] = pixels[at] as number;
  }
}

function drawMark(drawing: Drawing, kind: EventKind, { x, y }: { x: number; y: number }): void {
  const [side, ink] = [SIDES[kind], colour(EVENT_COLOURS[kind])];
  const [left, top] = [Math.round(x - side / 2), Math.round(y - side / 2)];
  if (kind === "read" || kind === "write") drawing.fill(left, top, side, side, ink);
  else
    for (const inset of [0, 1])
      drawing.outline(left + inset, top + inset, side - 2 * inset, side - 2 * inset, ink);
}

function drawAxes(drawing: Drawing, plot: Plot, { shape }: FrameEvents): void {
  for (let scanline = 0; scanline < shape.scanlines; scanline += SCANLINES_A_LABEL) {
    const y = plot.y + scanline * plot.lineHeight;
    drawing.text(String(scanline).padStart(3), plot.x - 4 * CHARACTER_WIDTH - 2, y - 4);
    drawing.fill(plot.x - 6, y, 6, 1, INK);
  }
  const dotsALabel = shape.dots > 100 ? 50 : 10;
  for (let dot = 0; dot < shape.dots - dotsALabel / 4; dot += dotsALabel) {
    const x = plot.x + dot * plot.dotWidth;
    drawing.text(String(dot), x + 4, plot.y - 16);
    drawing.fill(x, plot.y - 6, 1, 6, INK);
  }
}

function drawLegend(drawing: Drawing, plot: Plot, events: FrameEvent[], title: string): void {
  const y = plot.y + plot.height + 10;
  let x = plot.x;
  for (const kind of KINDS) {
    const count = events.filter((event) => event.kind === kind).length;
    if (count === 0 && kind === "read") continue;
    drawMark(drawing, kind, { x: x + 6, y: y + 5 });
    const label = `${kind} ${count}`;
    drawing.text(label, x + 18, y);
    x += 18 + (label.length + 2) * CHARACTER_WIDTH;
  }
  drawing.text(title, plot.x + plot.width - title.length * CHARACTER_WIDTH, y);
}

export function drawEvents(recorded: FrameEvents, events: FrameEvent[], title: string): Picture {
  const plot = plotOf(recorded.shape);
  const drawing = new Drawing(plot.pictureWidth, plot.y + plot.height + LEGEND_HEIGHT, PAPER);
  drawing.fill(plot.x, plot.y, plot.width, plot.height, BLANKING);
  drawPicture(drawing, plot, recorded);
  drawAxes(drawing, plot, recorded);
  for (const kind of KINDS)
    for (const { beam } of events.filter((event) => event.kind === kind))
      if (beam) drawMark(drawing, kind, pointOf(plot, beam));
  drawLegend(drawing, plot, events, title);
  return drawing;
}
