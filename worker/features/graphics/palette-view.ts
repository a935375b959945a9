/** Colour memory, as numbers and as swatches. */

import { hexDigits } from "../../base/hex.ts";
import { Drawing, GLYPH_HEIGHT } from "../../formats/pictures/drawing.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Palette } from "../../platforms/contract/video-chip.ts";
import { placeText, type Style, tagWidth } from "./view.ts";

const SWATCH = 10;
const MOST_COLUMNS = 16;

/** Writes a `Picture`'s pixel as text, such as "FF8000". */
export const rgbText = (pixel: number) =>
  [0, 8, 16].map((shift) => hexDigits((pixel >> shift) & 0xff)).join("");

export function describePalette({ name, place, raw, colours }: Palette) {
  const digits = raw.some((value) => value > 0xff) ? 4 : 2;
  return {
    name,
    at: place && placeText(place),
    raw: raw.map((value) => hexDigits(value, digits)).join(" "),
    rgb: Array.from(colours, rgbText).join(" "),
  };
}

/** A row for each palette, or several for a long one. */
export function drawPalettes(palettes: Palette[], { scale, labels }: Style): Picture {
  const columns = Math.min(MOST_COLUMNS, Math.max(1, ...palettes.map(({ colours }) => colours.length)));
  const rows = palettes.flatMap(({ name, colours }) =>
    Array.from({ length: Math.ceil(colours.length / columns) }, (_, row) => ({
      name: row === 0 ? name : "",
      colours: colours.subarray(row * columns, (row + 1) * columns),
    })),
  );
  const side = SWATCH * scale;
  const left = labels ? Math.max(0, ...rows.map(({ name }) => tagWidth(name, scale))) + 2 * scale : 0;
  const [top, gap] = labels ? [side, scale] : [0, 0];
  const drawing = new Drawing(left + columns * side, top + rows.length * side);
  const inset = ((SWATCH - GLYPH_HEIGHT) >> 1) * scale;
  for (let column = 0; labels && column < columns; column++)
    drawing.text(hexDigits(column, 1), left + column * side + inset + scale, inset, { scale });
  for (const [row, { name, colours }] of rows.entries()) {
    const y = top + row * side;
    if (labels) drawing.text(name, scale, y + inset, { scale });
    for (const [column, ink] of colours.entries())
      drawing.fill(left + column * side, y, side - gap, side - gap, ink);
  }
  return drawing;
}
