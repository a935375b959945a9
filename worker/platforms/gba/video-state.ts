/** A copy of what the LCD controller draws from. */
import { bits, paletteCutter, times, wordsOf } from "../../graphics/scene-parts.ts";
import type { Palette } from "../../graphics/video-chip.ts";
import { type Bus, readRegion } from "../../memory/bus.ts";
import { fromRgb565 } from "../../video/picture.ts";

export const [WIDTH, HEIGHT] = [240, 160];

/** From $04000000. */
export const Register = {
  DISPCNT: 0x00,
  GREENSWAP: 0x02,
  DISPSTAT: 0x04,
  BG0CNT: 0x08,
  BG0HOFS: 0x10,
  BG2PA: 0x20,
  WIN0H: 0x40,
  WIN0V: 0x44,
  WININ: 0x48,
  WINOUT: 0x4a,
  MOSAIC: 0x4c,
  BLDCNT: 0x50,
  BLDY: 0x54,
  DMA0CNT_H: 0xba,
} as const;

/** Half of colour memory, as sixteen palettes for tiles of 4 bits and as one for tiles of 8. */
export interface Colours {
  small: Palette[];
  whole: Palette;
}

export interface Lcd {
  register(offset: number): number;
  /** DISPCNT */
  control: number;
  mode: number;
  vram: Uint8Array;
  oam: Uint16Array;
  backgroundColours: Colours;
  spriteColours: Colours;
}

/** mGBA leaves the lowest bit of green clear. */
export const shown = (colour: number) =>
  fromRgb565(bits(colour, 0, 5), bits(colour, 5, 5) << 1, bits(colour, 10, 5));

/** Priority 0 is in front. */
export const depthOf = (priority: number) => 4 - priority;

export function readLcd(bus: Bus): Lcd {
  const registers = wordsOf(bus.region("io").bytes);
  const register = (offset: number) => registers[offset >> 1] as number;
  const cut = paletteCutter(wordsOf(bus.region("palette").bytes), shown);
  const colours = (name: string, first: number): Colours => ({
    small: times(16, (number) => cut(`${name}${number}`, number, first + number * 16, 16)),
    whole: cut(`all ${name}`, 0, first, 256),
  });
  const control = register(Register.DISPCNT);
  return {
    register,
    control,
    mode: bits(control, 0, 3),
    vram: readRegion(bus.region("vram")),
    oam: wordsOf(bus.region("oam").bytes),
    backgroundColours: colours("bg", 0),
    spriteColours: colours("sprite", 256),
  };
}
