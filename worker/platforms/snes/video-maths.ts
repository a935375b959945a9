/** Colour maths: the sub screen or a fixed colour, added to the main screen or taken from it. */

import type { Layer, LayerPixel, Scene } from "../contract/video-chip.ts";
import { bit, bits, byChannel, GREEN, times } from "../shared/scene-parts.ts";
import { columnsOn, hasColourMaths, isInWindows, type Screen } from "./video-screens.ts";
import { type Ppu, Register, SPRITES } from "./video-state.ts";

/** This is both the backdrop's bit in CGADSUB and the index of the colour window among the layers' windows. */
const BACKDROP = 5;
const FIRST_PALETTE_WITH_MATHS = 4;

type Operation = (main: number, other: number, channel: number) => number;

/** Snes9x works on colours that are already dimmed. Green has a sixth bit, which copies its top bit. */
function operations(ppu: Ppu): [whole: Operation, half: Operation] {
  const withSixthBit = (green: number) => green | (green >> 5);
  if (bit(ppu.register(Register.CGADSUB), 7)) {
    return [
      (main, other, channel) =>
        channel === GREEN ? withSixthBit(Math.max(0, main - other) & ~1) : Math.max(0, main - other),
      (main, other) => Math.max(0, (main >> 1) - (other >> 1)),
    ];
  }
  const most = bits(ppu.shown(31), 3, 5);
  return [
    (main, other, channel) =>
      channel === GREEN
        ? withSixthBit(Math.min(most, (main >> 1) + (other >> 1)) << 1)
        : Math.min(most, main + other),
    (main, other) => (main + other) >> 1,
  ];
}

export function mixOf(ppu: Ppu, layers: Layer[], backdrop: number): Scene["mix"] {
  const [select, maths] = [ppu.register(Register.CGWSEL), ppu.register(Register.CGADSUB)];
  if (ppu.scaleX === 2 || (!hasColourMaths(ppu) && bits(select, 6, 2) === 0)) return undefined;
  // Two bits say where: nowhere, outside the colour window, inside it, or everywhere.
  const where = (lowest: number) =>
    times(256, (x) => bit(select, lowest + (isInWindows(ppu, BACKDROP, x) ? 1 : 0)));
  const [isClipped, isSpared] = [where(6), where(4)];
  const numbers = new Map(layers.map((layer) => [layer, Number(layer.name.charAt(2)) - 1]));
  const numberOf = ({ layer }: LayerPixel) => (layer ? (numbers.get(layer) as number) : SPRITES);
  const frontOf = (screen: Screen) => {
    const columns = times(SPRITES + 1, (layer) => columnsOn(ppu, screen, layer));
    return (stack: LayerPixel[], x: number) => stack.find((pixel) => columns[numberOf(pixel)]?.[x]);
  };
  const [mainOf, subOf] = [frontOf("main"), frontOf("sub")];
  const [whole, half] = operations(ppu);
  const [black, fixed] = [ppu.shown(0), ppu.shown(ppu.fixedColour)];
  return (stack, x) => {
    const main = mainOf(stack, x);
    const colour = isClipped[x] ? black : (main?.colour ?? backdrop);
    const isPlainSprite = main?.sprite && main.sprite.palette.number < FIRST_PALETTE_WITH_MATHS;
    if (isSpared[x] || isPlainSprite || !bit(maths, main ? numberOf(main) : BACKDROP)) return colour;
    const other = bit(select, 1) ? subOf(stack, x)?.colour : fixed;
    const isHalved = bit(maths, 6) && !isClipped[x] && other !== undefined;
    return byChannel(colour, other ?? fixed, isHalved ? half : whole);
  };
}
