import { isOnScreen } from "../../graphics/compositor.ts";
import { bit, bits, times } from "../../graphics/scene-parts.ts";
import type { Scene, Sprite, VideoChip } from "../../graphics/video-chip.ts";
import { backgrounds } from "./video-layers.ts";
import { cutsOf, spriteSets, spritesOf } from "./video-sprites.ts";
import { HEIGHT, type Lcd, Register, readLcd, shown, WIDTH } from "./video-state.ts";
import { SPRITES, windowsOf } from "./video-windows.ts";

/** What shows while the display is blanked. */
const WHITE = 0x7fff;
const DMA_SIZE = 12;
const DMA_AT_HBLANK = 2;
const Blend = { ALPHA: 1, BRIGHTEN: 2, DARKEN: 3 } as const;

const isWindow = (sprite: Sprite) => sprite.details?.effect === "window";

function notesOf({ register, control, mode }: Lcd, scene: Omit<Scene, "notes">): string[] {
  const inSight = scene.sprites.filter(
    (sprite) => scene.spritesEnabled && sprite.enabled && isOnScreen(sprite, scene),
  );
  const blend = register(Register.BLDCNT);
  const effect = bits(blend, 0, 6) === 0 ? 0 : bits(blend, 6, 2);
  const mosaic = register(Register.MOSAIC);
  const isMosaicLayer = (layer: number) =>
    bit(control, 8 + layer) && bit(register(Register.BG0CNT + layer * 2), 6);
  const isAtHblank = (flags: number) => bit(flags, 15) && bits(flags, 12, 2) === DMA_AT_HBLANK;
  return [
    mode > 5 && `There is no mode ${mode}, so no background is drawn.`,
    bits(blend, 8, 6) !== 0 &&
      (effect === Blend.ALPHA || inSight.some(({ details }) => details?.effect === "blend")) &&
      "Alpha blending (BLDCNT) is on, and is left out.",
    effect >= Blend.BRIGHTEN &&
      bits(register(Register.BLDY), 0, 5) > 0 &&
      `The fade to ${effect === Blend.DARKEN ? "black" : "white"} (BLDY) is left out.`,
    ((bits(mosaic, 0, 8) > 0 && times(4, isMosaicLayer).includes(true)) ||
      (mosaic >> 8 > 0 && inSight.some(({ details }) => details?.mosaic))) &&
      "Mosaic is on, and is left out.",
    bit(register(Register.GREENSWAP), 0) && "Green swap is on, and is left out.",
    times(4, (channel) => register(Register.DMA0CNT_H + channel * DMA_SIZE)).some(isAtHblank) &&
      "DMA runs after every line; the scene has only the last of what it changes.",
    bits(register(Register.DISPSTAT), 4, 2) !== 0 &&
      "A line interrupt is on; the scene has only the last of what it changes.",
  ].filter((note) => note !== false);
}

export const video: VideoChip = {
  romFormat: "gba4",
  read({ bus }) {
    const lcd = readLcd(bus);
    const sets = spriteSets(lcd);
    const sprites = spritesOf(lcd, sets);
    const inUse = sprites.filter(({ enabled }) => enabled);
    const cuts = cutsOf(lcd, sprites);
    const windows = windowsOf(lcd, inUse.filter(isWindow));
    const planes = backgrounds(lcd, windows);
    const enabled = !bit(lcd.control, 7);
    const scene: Omit<Scene, "notes"> = {
      width: WIDTH,
      height: HEIGHT,
      mode: `mode ${lcd.mode}, ${bit(lcd.control, 6) ? "1D" : "2D"} sprite tiles`,
      enabled,
      backdrop: enabled ? (lcd.backgroundColours.whole.colours[0] as number) : shown(WHITE),
      palettes: [...lcd.backgroundColours.small, ...lcd.spriteColours.small],
      tileSets: [
        ...planes.flatMap((plane) => plane.sets),
        ...sets.filter((set, at) => at === 0 || inUse.some((sprite) => sprite.set === set)),
      ],
      layers: planes.map(({ layer }) => layer),
      sprites,
      spritesEnabled: bit(lcd.control, 12),
      spritesCompeteByDepth: true,
      showsSprite: (sprite, x, y) => !isWindow(sprite) && windows(SPRITES, x, y) && cuts.shows(sprite, x, y),
    };
    return { ...scene, notes: notesOf(lcd, scene) };
  },
};
