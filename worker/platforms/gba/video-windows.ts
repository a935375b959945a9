/** The two rectangular windows, and the one that sprites cut out. */

import type { Sprite } from "../contract/video-chip.ts";
import { drawSprite } from "../shared/compositor.ts";
import { bit, bits } from "../shared/scene-parts.ts";
import { HEIGHT, type Lcd, Register, WIDTH } from "./video-state.ts";

/** Layers 0 to 3 are the backgrounds, in the registers that have a bit for each. */
export const SPRITES = 4;
const LINES = 228;

export type Windows = (layer: number, x: number, y: number) => boolean;

/** A window starts at its high byte and ends at its low byte. It wraps around if the start is greater. */
function isBetween(edges: number, position: number): boolean {
  const [start, end] = [edges >> 8, edges & 0xff];
  return start <= end ? position >= start && position < end : position >= start || position < end;
}

/** An edge beyond the last line is never reached, so it neither opens nor closes the window. */
function hasLine(edges: number, y: number): boolean {
  return edges >> 8 < LINES && ((edges & 0xff) >= LINES || isBetween(edges, y));
}

function layersByPixel({ register, control }: Lcd, shapes: Sprite[]): Uint8Array {
  const layers = new Uint8Array(WIDTH * HEIGHT).fill(register(Register.WINOUT));
  for (const sprite of bit(control, 15) && bit(control, 12) ? shapes : []) {
    drawSprite(sprite).pixels.forEach((colour, at) => {
      const [x, y] = [sprite.x + (at % sprite.width), (sprite.y + Math.floor(at / sprite.width)) & 0xff];
      if (colour && x >= 0 && x < WIDTH) layers[y * WIDTH + x] = register(Register.WINOUT) >> 8;
    });
  }
  for (const window of [1, 0].filter((number) => bit(control, 13 + number))) {
    const [across, down] = [register(Register.WIN0H + window * 2), register(Register.WIN0V + window * 2)];
    for (let at = 0; at < layers.length; at++) {
      if (isBetween(across, at % WIDTH) && hasLine(down, Math.floor(at / WIDTH)))
        layers[at] = register(Register.WININ) >> (window * 8);
    }
  }
  return layers;
}

/** `shapes` are the sprites that make a window instead of being drawn. */
export function windowsOf(lcd: Lcd, shapes: Sprite[]): Windows {
  if (bits(lcd.control, 13, 3) === 0) return () => true;
  let layers: Uint8Array | undefined;
  return (layer, x, y) => {
    layers ??= layersByPixel(lcd, shapes);
    return bit(layers[y * WIDTH + x] as number, layer);
  };
}
