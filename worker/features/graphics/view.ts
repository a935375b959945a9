import { formatAddress, hexDigits } from "../../base/hex.ts";
import { Drawing, GLYPH_HEIGHT, INK, PAPER } from "../../formats/pictures/drawing.ts";
import { enlarge, type Picture } from "../../formats/pictures/picture.ts";
import { checkScale } from "../../formats/pictures/png.ts";
import type { Placement, RegionOffset, TileLayer } from "../../platforms/contract/video-chip.ts";
import { times } from "../../platforms/shared/scene-parts.ts";

export interface Style {
  scale: number;
  /** False for the bare pixels, with no numbers, lines or boxes. */
  labels: boolean;
}

/** Writes a place as text, such as "vram+0x1800". */
export const placeText = ({ region, offset }: RegionOffset) => `${region}+${formatAddress(offset)}`;

export function placementFields({ tile, set, palette, flipX, flipY, priority, place }: Placement) {
  return {
    tile: `0x${hexDigits(tile)}`,
    set: set.name,
    palette: palette.name,
    flip: `${flipX ? "x" : ""}${flipY ? "y" : ""}` || undefined,
    priority,
    entry: placeText(place),
  };
}

/** Every cell of a layer's map, row by row. */
export function cellsOf(layer: TileLayer): Placement[] {
  const [columns, rows] = [layer.width / layer.cellWidth, layer.height / layer.cellHeight];
  return times(columns * rows, (at) => layer.cell(at % columns, Math.floor(at / columns)));
}

/** A larger copy to draw on. */
export function enlarged(picture: Picture, scale: number): Drawing {
  checkScale(picture, scale);
  const drawing = new Drawing(picture.width * scale, picture.height * scale);
  drawing.paste(enlarge(picture, scale), 0, 0);
  return drawing;
}

export const tagWidth = (text: string, scale: number) => (text.length * 4 + 1) * scale;
export const tagHeight = (scale: number) => (GLYPH_HEIGHT + 2) * scale;

/** Draws text on a background of its own, so that it can be read over any picture. */
export function tag(drawing: Drawing, text: string, x: number, y: number, scale: number, ink = INK): void {
  drawing.fill(x, y, tagWidth(text, scale), tagHeight(scale), PAPER);
  drawing.text(text, x + scale, y + scale, { ink, scale });
}
