/** Alpha blending, and fades to white and black. */

import type { Layer, LayerPixel, Scene } from "../contract/video-chip.ts";
import { bit, bits, byChannel, GREEN } from "../shared/scene-parts.ts";
import { type Lcd, Register } from "./video-state.ts";
import { SPRITES, type Windows } from "./video-windows.ts";

const Effect = { NONE: 0, ALPHA: 1, BRIGHTEN: 2, DARKEN: 3 } as const;
/** The backdrop's bit in BLDCNT, and that of effects in a window's control. */
const [BACKDROP, EFFECTS] = [5, 5];
const BLUE = 2;

/** mGBA blends green with 5 bits, like the other channels. */
const inFiveBits =
  (blend: (first: number, second: number, channel: number) => number) =>
  (first: number, second: number, channel: number) =>
    channel === GREEN ? blend(first >> 1, second >> 1, channel) << 1 : blend(first, second, channel);

export function mixOf({ register }: Lcd, layers: Layer[], windows: Windows, backdrop: number): Scene["mix"] {
  const control = register(Register.BLDCNT);
  const effect = bits(control, 6, 2);
  if (effect === Effect.NONE && bits(control, 8, 6) === 0) return undefined;
  const sixteenths = (offset: number, lowest: number) => Math.min(16, bits(register(offset), lowest, 5));
  const [a, b, amount] = [
    sixteenths(Register.BLDALPHA, 0),
    sixteenths(Register.BLDALPHA, 8),
    sixteenths(Register.BLDY, 0),
  ];
  const blend = inFiveBits((first, second) => Math.min(31, (first * a + second * b) >> 4));
  // In darkening, mGBA rounds blue up and the others down.
  const fade = inFiveBits((level, _, channel) =>
    effect === Effect.BRIGHTEN
      ? level + (((31 - level) * amount) >> 4)
      : (level * (16 - amount) + (channel === BLUE ? 15 : 0)) >> 4,
  );
  const numbers = new Map(layers.map((layer) => [layer, Number(layer.name.charAt(2))]));
  const numberOf = (pixel: LayerPixel | undefined) =>
    pixel?.layer ? (numbers.get(pixel.layer) as number) : pixel ? SPRITES : BACKDROP;
  return ([front, behind], x, y) => {
    const colour = front?.colour ?? backdrop;
    const isTarget = bit(control, numberOf(front)) && windows(EFFECTS, x, y);
    const blends =
      (isTarget && effect === Effect.ALPHA) ||
      (front?.depthFrom ?? front?.sprite)?.details?.effect === "blend";
    if (front && blends && bit(control, 8 + numberOf(behind)))
      return byChannel(colour, behind?.colour ?? backdrop, blend);
    return isTarget && effect >= Effect.BRIGHTEN ? byChannel(colour, colour, fade) : colour;
  };
}
