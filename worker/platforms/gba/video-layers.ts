/** The backgrounds: text and affine maps, and bitmaps. */

import type {
  BitmapLayer,
  Layer,
  Matrix,
  Palette,
  Point,
  TileLayer,
  TileSet,
} from "../contract/video-chip.ts";
import { bit, bits, inVram, signed, times } from "../shared/scene-parts.ts";
import { depthOf, HEIGHT, type Lcd, Register, shown, WIDTH } from "./video-state.ts";
import type { Windows } from "./video-windows.ts";

/** The kinds of BG0 to BG3 in each mode. */
const MODES: ("text" | "affine" | "bitmap" | undefined)[][] = [
  ["text", "text", "text", "text"],
  ["text", "text", "affine"],
  [undefined, undefined, "affine", "affine"],
  ...times(3, () => [undefined, undefined, "bitmap" as const]),
];
/** Backgrounds cannot reach the sprites' tiles, which start here. */
const TILES_END = 0x10000;
const SECOND_PAGE = 0xa000;

interface Background {
  lcd: Lcd;
  index: number;
  /** BGxCNT */
  control: number;
  /** The size of a mosaic block, which is 1 when mosaic is off. */
  block: Point;
  shows(x: number, y: number): boolean;
}

type Own<T> = Omit<T, "name" | "enabled">;

function tileSetOf({ lcd, index, control }: Background, isAffine: boolean): TileSet {
  const start = bits(control, 2, 2) << 14;
  const has8Bits = isAffine || bit(control, 7);
  const length = (isAffine ? 256 : 1024) * (has8Bits ? 64 : 32);
  return {
    name: `bg${index}`,
    format: has8Bits ? "gba8" : "gba4",
    bytes: lcd.vram.subarray(start, Math.min(start + length, TILES_END)),
    place: inVram(start),
    palette: has8Bits ? lcd.backgroundColours.whole : (lcd.backgroundColours.small[0] as Palette),
  };
}

/** A map is up to four screens of 32 by 32 cells, one after another. */
function text({ lcd, index, control, shows, block }: Background, set: TileSet): Own<TileLayer> {
  const start = bits(control, 8, 5) << 11;
  const screensAcross = 1 + bits(control, 14, 1);
  const scrollAt = Register.BG0HOFS + index * 4;
  const scroll = { x: lcd.register(scrollAt) & 0x1ff, y: lcd.register(scrollAt + 2) & 0x1ff };
  const priority = control & 3;
  return {
    kind: "tiles",
    width: 256 * screensAcross,
    height: 256 << bits(control, 15, 1),
    place: inVram(start),
    cellWidth: 8,
    cellHeight: 8,
    scroll,
    pointAt: (x, y) =>
      shows(x, y) ? { x: x - (x % block.x) + scroll.x, y: y - (y % block.y) + scroll.y } : undefined,
    cell(column, row) {
      const screen = (column >> 5) + (row >> 5) * screensAcross;
      const offset = start + screen * 0x800 + (row & 31) * 64 + (column & 31) * 2;
      const entry = wordAt(lcd, offset);
      return {
        set,
        tile: bits(entry, 0, 10),
        flipX: bit(entry, 10),
        flipY: bit(entry, 11),
        palette: bit(control, 7) ? set.palette : (lcd.backgroundColours.small[entry >> 12] as Palette),
        priority,
        depth: depthOf(priority),
        place: inVram(offset),
      };
    },
  };
}

const wordAt = ({ vram }: Lcd, offset: number) =>
  (vram[offset] as number) | ((vram[offset + 1] as number) << 8);

/** The matrix and the starting point are in 256ths of a pixel. */
function transformed(background: Background, width: number, height: number, wraps: boolean) {
  const { lcd, index, shows, block } = background;
  const at = (offset: number) => lcd.register(Register.BG2PA + (index - 2) * 16 + offset);
  const [a, b, c, d] = times(4, (number) => signed(at(number * 2), 16)) as Matrix;
  const { x: left, y: top } = lcd.origins[index - 2] as Point;
  return {
    width,
    height,
    scroll: { x: left >> 8, y: top >> 8 },
    matrix: [a / 256, b / 256, c / 256, d / 256] as Matrix,
    pointAt(screenX: number, screenY: number) {
      const [column, line] = [screenX - (screenX % block.x), screenY - (screenY % block.y)];
      const [x, y] = [(left + a * column + b * line) >> 8, (top + c * column + d * line) >> 8];
      const isInside = wraps || (x >= 0 && x < width && y >= 0 && y < height);
      return isInside && shows(screenX, screenY) ? { x, y } : undefined;
    },
  };
}

function affine(background: Background, set: TileSet): Own<TileLayer> {
  const { lcd, control } = background;
  const start = bits(control, 8, 5) << 11;
  const side = 128 << bits(control, 14, 2);
  const priority = control & 3;
  const same = { set, palette: set.palette, flipX: false, flipY: false, priority, depth: depthOf(priority) };
  return {
    kind: "tiles",
    ...transformed(background, side, side, bit(control, 13)),
    place: inVram(start),
    cellWidth: 8,
    cellHeight: 8,
    cell(column, row) {
      const offset = start + row * (side / 8) + column;
      return { ...same, tile: lcd.vram[offset] as number, place: inVram(offset) };
    },
  };
}

function bitmap(background: Background): Own<BitmapLayer> {
  const { lcd, control } = background;
  const [width, height] = lcd.mode === 5 ? [160, 128] : [WIDTH, HEIGHT];
  const start = lcd.mode !== 3 && bit(lcd.control, 4) ? SECOND_PAGE : 0;
  return {
    kind: "bitmap",
    ...transformed(background, width, height, false),
    place: inVram(start),
    bitsPerPixel: lcd.mode === 4 ? 8 : 16,
    depth: depthOf(control & 3),
    colourAt(x, y) {
      if (lcd.mode !== 4) return shown(wordAt(lcd, start + (y * width + x) * 2));
      const index = lcd.vram[start + y * width + x] as number;
      return index && (lcd.backgroundColours.whole.colours[index] as number);
    },
  };
}

export function backgrounds(lcd: Lcd, windows: Windows): { layer: Layer; sets: TileSet[] }[] {
  return (MODES[lcd.mode] ?? []).flatMap((kind, index): { layer: Layer; sets: TileSet[] }[] => {
    if (!kind) return [];
    const control = lcd.register(Register.BG0CNT + index * 2);
    const mosaic = bit(control, 6) ? lcd.register(Register.MOSAIC) : 0;
    const block = { x: bits(mosaic, 0, 4) + 1, y: bits(mosaic, 4, 4) + 1 };
    const background: Background = { lcd, index, control, block, shows: (x, y) => windows(index, x, y) };
    const named = { name: `bg${index}`, enabled: bit(lcd.control, 8 + index) };
    if (kind === "bitmap") return [{ layer: { ...named, ...bitmap(background) }, sets: [] }];
    const set = tileSetOf(background, kind === "affine");
    return [{ layer: { ...named, ...(kind === "affine" ? affine : text)(background, set) }, sets: [set] }];
  });
}
