/** Draws a graph whose arrows all go from one column of boxes to the next. */

import { colour, Drawing, FAINT, GLYPH_HEIGHT, INK, PAPER, textWidth } from "./drawing.ts";

export interface Box {
  label: string;
  style: "chosen" | "solid" | "dashed" | "repeated" | "plain";
}

export interface Arrow {
  from: Box;
  to: Box;
  isDashed: boolean;
}

interface Frame {
  x: number;
  y: number;
  width: number;
}

const [SCALE, PADDING, MARGIN, GAP, ROW, WIDEST] = [2, 6, 12, 90, 28, 2000];
const BOX_HEIGHT = GLYPH_HEIGHT * SCALE + 2 * PADDING;
const [LONGEST_LABEL, DASH, HEAD] = [30, 5, 6];
const [GREEN, AMBER, GREY] = [colour(0x6fd08c), colour(0xf0a848), colour(0x9a94b5)];
const SWEEPS = 4;

/** A long name keeps both its ends, since names often share their start. */
function shortened(label: string, most: number): string {
  const half = Math.floor((most - 2) / 2);
  return label.length <= most ? label : `${label.slice(0, half)}..${label.slice(-half)}`;
}

/**
 * Puts each box level with the middle of those that it is joined to, and then pushes boxes apart. Sweeping over the
 * columns in both directions in this way removes most crossings.
 */
function rowsOf(columns: Box[][], arrows: Arrow[]): Map<Box, number> {
  const rows = new Map(
    columns.flatMap((column) => column.map((box, at) => [box, at - column.length / 2] as const)),
  );
  const tallest = Math.max(...columns.map((column) => column.length));
  const rowOf = (box: Box) => rows.get(box) as number;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of sweep % 2 === 0 ? columns : columns.toReversed()) {
      const wanted = column.map((box) => {
        const joined = arrows.flatMap(({ from, to }) => (from === box ? [to] : to === box ? [from] : []));
        const sum = joined.reduce((total, other) => total + rowOf(other), 0);
        return { box, row: joined.length > 0 ? sum / joined.length : tallest };
      });
      wanted.sort((a, b) => a.row - b.row);
      let free = -tallest / 2;
      for (const [at, { box, row }] of wanted.entries()) {
        const sharing = wanted.filter((other, later) => later > at && other.row - row < later - at).length;
        rows.set(box, Math.min(Math.max(row - sharing / 2, free), tallest / 2 - (column.length - at)));
        free = rowOf(box) + 1;
      }
    }
  }
  return new Map([...rows].map(([box, row]) => [box, row + tallest / 2]));
}

function drawBox(drawing: Drawing, { x, y, width }: Frame, label: string, style: Box["style"]): void {
  if (style === "chosen") drawing.fill(x, y, width, BOX_HEIGHT, INK);
  else if (style !== "plain")
    drawing.outline(x, y, width, BOX_HEIGHT, { solid: GREEN, dashed: AMBER, repeated: FAINT }[style]);
  for (let at = DASH; style === "dashed" && at < width - DASH; at += 2 * DASH)
    for (const row of [y, y + BOX_HEIGHT - 1]) drawing.fill(x + at, row, DASH - 1, 1, PAPER);
  const ink = style === "chosen" ? PAPER : style === "solid" || style === "dashed" ? INK : GREY;
  drawing.text(label, x + PADDING, y + PADDING, { ink, scale: SCALE });
}

/** The curve leaves and arrives level, so that it is plain which boxes it joins. */
function drawArrow(drawing: Drawing, from: Frame, to: Frame, isDashed: boolean): void {
  const ink = isDashed ? AMBER : GREEN;
  const [left, right, rise] = [from.x + from.width, to.x - HEAD, to.y - from.y];
  const steps = 2 * (right - left + Math.abs(rise));
  let [x, y, length] = [left, from.y + BOX_HEIGHT / 2, 0];
  for (let step = 1; step <= steps; step++) {
    const part = step / steps;
    const [nextX, nextY] = [
      left + (right - left) * part,
      from.y + BOX_HEIGHT / 2 + rise * part * part * (3 - 2 * part),
    ];
    length += Math.hypot(nextX - x, nextY - y);
    [x, y] = [nextX, nextY];
    if (!isDashed || length % (2 * DASH) < DASH) drawing.fill(x, y, 1, 1, ink);
  }
  for (let at = 0; at < HEAD; at++) {
    const half = Math.ceil((HEAD - at) / 2);
    drawing.fill(right + at, to.y + BOX_HEIGHT / 2 - half, 1, 2 * half + 1, ink);
  }
}

/** `legend` says what each style of box means. */
export function drawLayers(
  columns: Box[][],
  arrows: Arrow[],
  legend: Partial<Record<Box["style"], string>>,
): Drawing {
  const widthOf = (label: string) => textWidth(label, SCALE) + 2 * PADDING;
  const room = (WIDEST - 2 * MARGIN) / columns.length - GAP - 2 * PADDING;
  const most = Math.min(LONGEST_LABEL, Math.floor(room / textWidth("m", SCALE)));
  const rows = rowsOf(columns, arrows);
  const frames = new Map<Box, Frame>();
  let x = MARGIN;
  for (const column of columns) {
    const width = Math.max(...column.map(({ label }) => widthOf(shortened(label, most))));
    for (const box of column)
      frames.set(box, { x, y: MARGIN + Math.round((rows.get(box) as number) * ROW), width });
    x += width + GAP;
  }
  const keys = Object.entries(legend) as [Box["style"], string][];
  const legendWidth = keys.reduce((sum, [, text]) => sum + widthOf(text) + MARGIN, MARGIN);
  const bottom = 2 * MARGIN + Math.max(...columns.map((column) => column.length)) * ROW;
  const drawing = new Drawing(Math.max(x - GAP + MARGIN, legendWidth), bottom + BOX_HEIGHT + MARGIN);
  for (const { from, to, isDashed } of arrows.toSorted((a, b) => Number(b.isDashed) - Number(a.isDashed)))
    drawArrow(drawing, frames.get(from) as Frame, frames.get(to) as Frame, isDashed);
  for (const [{ label, style }, frame] of frames) drawBox(drawing, frame, shortened(label, most), style);
  x = MARGIN;
  for (const [style, text] of keys) {
    drawBox(drawing, { x, y: bottom, width: widthOf(text) }, text, style);
    x += widthOf(text) + MARGIN;
  }
  return drawing;
}
