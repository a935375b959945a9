/** Shows colour memory, with a row for each palette. */

import { hexDigits } from "../../../base/hex.ts";
import { Drawing } from "../../../formats/pictures/drawing.ts";
import type { Scene } from "../../../platforms/contract/video-chip.ts";
import { times } from "../../../platforms/shared/scene-parts.ts";
import { rgbText } from "../palette-view.ts";
import { cellBox, type View } from "./figures.ts";
import { colourParts, type Lookup } from "./parts.ts";

const FIGURE = "Colours";
const COLUMNS = 16;
const SWATCH = { width: 16, height: 16 };
/** The palettes' names take up the width of this many swatches. */
const MARGIN = 3;

export function paletteView(scene: Scene, lookup: Lookup): View {
  const rows = scene.palettes.flatMap((palette) =>
    times(Math.ceil(palette.colours.length / COLUMNS), (row) => ({ palette, first: row * COLUMNS })),
  );
  const { width, height } = SWATCH;
  const picture = new Drawing((MARGIN + COLUMNS) * width, rows.length * height, 0);
  rows.forEach(({ palette, first }, row) => {
    for (const [column, colour] of palette.colours.subarray(first, first + COLUMNS).entries())
      picture.fill((MARGIN + column) * width, row * height, width - 1, height - 1, colour);
  });
  const labels = rows.map(({ palette }, row) => ({ text: palette.name, x: 3, y: row * height + 3 }));
  return {
    summary: `${scene.palettes.length} palettes. The backdrop is #${rgbText(scene.backdrop)}.`,
    figures: [{ name: FIGURE, picture, step: SWATCH, labels, labelSize: 8 }],
    find({ x, y }) {
      const row = rows[Math.floor(y / height)];
      const column = Math.max(0, Math.floor(x / width) - MARGIN);
      const colour = row?.palette.colours[row.first + column];
      if (!row || colour === undefined) return [];
      const { palette } = row;
      const index = row.first + column;
      const parts = colourParts(palette, index, lookup);
      const digits = palette.raw.some((value) => value > 0xff) ? 4 : 2;
      return [
        {
          title: `Colour ${index} of ${palette.name}`,
          picture: new Drawing(1, 1, colour),
          facts: {
            Value: `$${hexDigits(palette.raw[index] ?? 0, digits)}`,
            "Shown as": `#${rgbText(colour)}`,
            Entry: parts[0] && { region: parts[0].region, offset: parts[0].offset },
          },
          parts,
          boxes: { [FIGURE]: cellBox({ x: (MARGIN + column) * width, y }, SWATCH) },
        },
      ];
    },
  };
}
