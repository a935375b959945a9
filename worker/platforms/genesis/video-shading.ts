/** Shadow and highlight. */

import type { Scene, TileLayer } from "../contract/video-chip.ts";
import { layerPoint } from "../shared/compositor.ts";
import { bits } from "../shared/scene-parts.ts";
import { fromLevels } from "./video-state.ts";

/** In the last palette, a sprite's last two colours light or darken what is behind them. */
const [OPERATOR_PALETTE, LIGHTEN, DARKEN] = [3, 14, 15];
const Shade = { SHADOW: 0, NORMAL: 1, HIGHLIGHT: 2 } as const;

/** Shadows have the lower half of the levels, and highlights the upper. */
function shaded(colour: number, shade: number): number {
  if (shade === Shade.NORMAL) return colour;
  return fromLevels((channel) => bits(colour, channel * 8 + 5, 3) + (shade === Shade.SHADOW ? 0 : 7));
}

/** The planes are in shadow unless the cell of one has priority, even where that is transparent. */
export function shadingOf(layers: TileLayer[], backdrop: number, left: number): Scene["mix"] {
  const isLit = (x: number, y: number) =>
    layers.some((layer) => {
      const point = layerPoint(layer, x, y);
      return point && layer.cell(point.x >> 3, Math.floor(point.y / layer.cellHeight)).priority === 1;
    });
  return ([front, behind], x, y) => {
    if (x < left) return backdrop;
    const shade = isLit(x, y) ? Shade.NORMAL : Shade.SHADOW;
    if (!front?.sprite) return shaded(front?.colour ?? backdrop, shade);
    const { sprite, index, colour } = front;
    if (sprite.palette.number === OPERATOR_PALETTE && index >= LIGHTEN)
      return shaded(behind?.colour ?? backdrop, index === DARKEN ? Shade.SHADOW : shade + 1);
    return sprite.priority === 1 || index === LIGHTEN ? colour : shaded(colour, shade);
  };
}
