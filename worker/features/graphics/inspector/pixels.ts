/** Shows the screen as it is, so that one pixel can be chosen. */

import { Drawing } from "../../../formats/pictures/drawing.ts";
import type { Picture } from "../../../formats/pictures/picture.ts";
import { rgbText } from "../palette-view.ts";
import { cellBox, type View } from "./figures.ts";
import { pointText } from "./items.ts";

const FIGURE = "Screen";
const PIXEL = { width: 1, height: 1 };
const STEP = { width: 8, height: 8 };

export function pixelsView(picture: Picture): View {
  return {
    summary: "Click a pixel to learn where it came from. With Shift, an arrow key moves by one pixel.",
    figures: [{ name: FIGURE, picture, step: STEP }],
    find({ x, y }) {
      const colour = x < picture.width ? picture.pixels[y * picture.width + x] : undefined;
      if (colour === undefined) return [];
      return [
        {
          title: `Pixel ${pointText({ x, y })}`,
          picture: new Drawing(1, 1, colour),
          facts: { "Shown as": `#${rgbText(colour)}` },
          boxes: { [FIGURE]: cellBox({ x, y }, PIXEL) },
          pixel: { x, y },
        },
      ];
    },
  };
}
