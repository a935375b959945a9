import type { Matrix, Palette, Sprite, TileSet } from "../contract/video-chip.ts";
import { bit, bits, inVram, SpriteCuts, signed, tileRows, times } from "../shared/scene-parts.ts";
import { depthOf, HEIGHT, type Lcd, WIDTH } from "./video-state.ts";

/** The sizes are ordered by shape (square, wide, tall) and then by size. The fourth shape draws nothing. */
// biome-ignore format: a table
const SIZES: [width: number, height: number][] = [
  [8, 8], [16, 16], [32, 32], [64, 64],
  [16, 8], [32, 8], [32, 16], [64, 32],
  [8, 16], [8, 32], [16, 32], [32, 64],
];
const EFFECTS = [undefined, "blend", "window", undefined];
const COUNT = 128;
const TILES_START = 0x10000;
/** Tile numbers count 32 bytes, even where a tile has 64. */
const [UNIT, UNITS] = [32, 1024];
/** In the bitmap modes, the bitmap occupies the memory of the tiles below this number. */
const FIRST_TILE_BESIDE_BITMAP = 512;
/** The cycles that a line has for sprites, without and with DISPCNT's "H-blank interval free". */
const [CYCLES, CYCLES_WITH_FREE_HBLANK] = [1210, 954];

/** Gives three views of the sprite tiles: 4-bit, 8-bit from an even tile number, and 8-bit from an odd one. */
export function spriteSets({ vram, spriteColours }: Lcd): [TileSet, TileSet, TileSet] {
  const bytes = vram.subarray(TILES_START);
  const place = inVram(TILES_START);
  const deep: TileSet = { name: "sprites8", format: "gba8", bytes, place, palette: spriteColours.whole };
  const turned = new Uint8Array(bytes.length);
  turned.set(bytes.subarray(UNIT));
  turned.set(bytes.subarray(0, UNIT), bytes.length - UNIT);
  return [
    { name: "sprites", format: "gba4", bytes, place, palette: spriteColours.small[0] as Palette },
    deep,
    { ...deep, name: "sprites8-odd", bytes: turned, place: inVram(TILES_START + UNIT) },
  ];
}

/** A matrix is spread over the spare words of four sprites, and rotates a sprite about the middle of its box. */
function turning({ oam }: Lcd, number: number, width: number, height: number, zoom: number) {
  const [a, b, c, d] = times(4, (at) => signed(oam[number * 16 + at * 4 + 3] as number, 16)) as Matrix;
  return {
    matrix: [a / 256, b / 256, c / 256, d / 256] as Matrix,
    pointAt(column: number, row: number) {
      const [right, down] = [column - (width * zoom) / 2, row - (height * zoom) / 2];
      const [x, y] = [((a * right + b * down) >> 8) + width / 2, ((c * right + d * down) >> 8) + height / 2];
      return x >= 0 && x < width && y >= 0 && y < height ? { x, y } : undefined;
    },
  };
}

/** In 1D mapping a sprite's tiles follow one another; in 2D they lie in a sheet 32 units across. */
function tilesOf({ control }: Lcd, tile: number, columns: number, rows: number, units: number): number[][] {
  return tileRows(columns, rows, (x, y) => {
    const unit = bit(control, 6)
      ? tile + (y * columns + x) * units
      : (tile & ~31) + y * 32 + ((tile + x * units) & 31);
    return Math.floor((unit % UNITS) / units);
  });
}

export function spritesOf(lcd: Lcd, [shallow, even, odd]: [TileSet, TileSet, TileSet]): Sprite[] {
  return times(COUNT, (index) => {
    const [first = 0, second = 0, third = 0] = lcd.oam.subarray(index * 4);
    const size = SIZES[(first >> 14) * 4 + (second >> 14)];
    const [width, height] = size ?? [8, 8];
    const isAffine = bit(first, 8);
    const zoom = isAffine && bit(first, 9) ? 2 : 1;
    const has8Bits = bit(first, 13);
    const tile = bits(third, 0, 10);
    const top = first & 0xff;
    const priority = bits(third, 10, 2);
    const effect = EFFECTS[bits(first, 10, 2)];
    const hasTiles = lcd.mode < 3 || tile >= FIRST_TILE_BESIDE_BITMAP;
    return {
      index,
      enabled: size !== undefined && hasTiles && (isAffine || !bit(first, 9)),
      x: signed(second, 9),
      y: top >= HEIGHT && top + height * zoom > 256 ? top - 256 : top,
      wrapsAt: 256,
      width: width * zoom,
      height: height * zoom,
      ...(isAffine && turning(lcd, bits(second, 9, 5), width, height, zoom)),
      set: !has8Bits ? shallow : bit(lcd.control, 6) && bit(tile, 0) ? odd : even,
      tile,
      tiles: tilesOf(lcd, tile, width / 8, height / 8, has8Bits ? 2 : 1),
      palette: has8Bits ? even.palette : (lcd.spriteColours.small[third >> 12] as Palette),
      flipX: !isAffine && bit(second, 12),
      flipY: !isAffine && bit(second, 13),
      priority,
      depth: depthOf(priority),
      place: { region: "oam", offset: index * 8 },
      details: { ...(effect && { effect }), ...(bit(first, 12) && { mosaic: true }) },
    };
  });
}

/** Follows mGBA's count: a sprite costs one cycle per pixel, and an affine one costs two per pixel plus ten. */
export function cutsOf({ control }: Lcd, sprites: Sprite[]): SpriteCuts {
  const cuts = new SpriteCuts(WIDTH);
  const spent = new Int32Array(HEIGHT);
  const allowed = bit(control, 5) ? CYCLES_WITH_FREE_HBLANK : CYCLES;
  for (const sprite of sprites.filter(({ enabled, x, width }) => enabled && x < WIDTH && x + width >= 0)) {
    const cycles = sprite.matrix ? 10 + sprite.width * 2 : sprite.width;
    for (const line of times(sprite.height, (row) => (sprite.y + row) & 0xff).filter((y) => y < HEIGHT)) {
      if ((spent[line] as number) >= allowed) cuts.cut(sprite, line);
      spent[line] = (spent[line] as number) + cycles;
    }
  }
  return cuts;
}
