import type { Sprite, VideoChip } from "../contract/video-chip.ts";
import { bit } from "../shared/scene-parts.ts";
import { mixOf } from "./video-blending.ts";
import { backgrounds } from "./video-layers.ts";
import { cutsOf, spriteSets, spritesOf } from "./video-sprites.ts";
import { HEIGHT, type Lcd, Register, raster, readLcd, shown, WIDTH } from "./video-state.ts";
import { SPRITES, windowsOf } from "./video-windows.ts";

/** A blanked display is white. */
const WHITE = 0x7fff;

const isWindow = (sprite: Sprite) => sprite.details?.effect === "window";

function notesOf({ register, mode }: Lcd, sprites: Sprite[]): string[] {
  return [
    mode > 5 && `There is no mode ${mode}, so no background is drawn.`,
    register(Register.MOSAIC) >> 8 > 0 &&
      sprites.some(({ details }) => details?.mosaic) &&
      "The sprites' mosaic is left out.",
    bit(register(Register.GREENSWAP), 0) && "Green swap is on, and is left out.",
  ].filter((note) => note !== false);
}

export const video: VideoChip = {
  romFormat: "gba4",
  read(machine) {
    const lcd = readLcd(machine);
    const sets = spriteSets(lcd);
    const sprites = spritesOf(lcd, sets);
    const inUse = sprites.filter(({ enabled }) => enabled);
    const cuts = cutsOf(lcd, sprites);
    const windows = windowsOf(lcd, inUse.filter(isWindow));
    const planes = backgrounds(lcd, windows);
    const enabled = !bit(lcd.control, 7);
    const backdrop = enabled ? (lcd.backgroundColours.whole.colours[0] as number) : shown(WHITE);
    const layers = planes.map(({ layer }) => layer);
    return {
      width: WIDTH,
      height: HEIGHT,
      mode: `mode ${lcd.mode}, ${bit(lcd.control, 6) ? "1D" : "2D"} sprite tiles`,
      enabled,
      backdrop,
      palettes: [...lcd.backgroundColours.small, ...lcd.spriteColours.small],
      tileSets: [
        ...planes.flatMap((plane) => plane.sets),
        ...sets.filter((set, at) => at === 0 || inUse.some((sprite) => sprite.set === set)),
      ],
      layers,
      sprites,
      spritesEnabled: bit(lcd.control, 12),
      spritesCompeteByDepth: true,
      showsSprite: (sprite, x, y) => !isWindow(sprite) && windows(SPRITES, x, y) && cuts.shows(sprite, x, y),
      mix: mixOf(lcd, layers, windows, backdrop),
      notes: notesOf(lcd, inUse),
    };
  },
  raster,
};
