import { expect, test } from "vitest";
import {
  decodeTile,
  drawSheet,
  greys,
  SHEET_BACKGROUND,
  TILE_LAYOUTS,
  tileFormat,
  tileSpans,
  turnTile,
} from "./tiles.ts";

/** Where each console's documentation puts bit `plane` of pixel (x, y): a byte of the tile and a bit of that. */
const paired = (x, y, plane) => [16 * (plane >> 1) + 2 * y + (plane & 1), 7 - x];
const HARDWARE = {
  "1bpp": [1, (x, y) => [y, 7 - x]],
  nes: [2, (x, y, plane) => [8 * plane + y, 7 - x]],
  gb: [2, paired],
  snes2: [2, paired],
  snes4: [4, paired],
  snes8: [8, paired],
  pce: [4, paired],
  sms: [4, (x, y, plane) => [4 * y + plane, 7 - x]],
  genesis: [4, (x, y, plane) => [4 * y + (x >> 1), plane + (x & 1 ? 0 : 4)]],
  gba4: [4, (x, y, plane) => [4 * y + (x >> 1), plane + (x & 1 ? 4 : 0)]],
  gba8: [8, (x, y, plane) => [8 * y + x, plane]],
  pceSprite: [4, (x, y, plane) => [32 * plane + 2 * y + ((15 - x) >> 3), (15 - x) & 7]],
  pacman: [2, (x, y, plane) => [y + (x < 4 ? 8 : 0), 4 * plane + 3 - (x & 3)]],
  pacmanSprite: [
    2,
    (x, y, plane) => [32 * (y >> 3) + 8 * (((x >> 2) + 1) & 3) + (y & 7), 4 * plane + 3 - (x & 3)],
  ],
  packed16x16: [4, (x, y, plane) => [8 * y + (x >> 1), plane + (x & 1 ? 0 : 4)]],
};

test.each(Object.entries(HARDWARE))("%s decodes what its hardware stores", (name, [depth, place]) => {
  const layout = TILE_LAYOUTS[name];
  const { width, height } = layout;
  const size = (width * height * depth) / 8;
  const indices = new Uint8Array(width * height).map((_, at) => ((at * at * 37 + at * 11) >> 3) % 2 ** depth);
  const bytes = new Uint8Array(3 * size - 1);
  indices.forEach((index, at) => {
    for (let plane = 0; plane < depth; plane++) {
      const [byte, bit] = place(at % width, Math.floor(at / width), plane);
      bytes[size + byte] |= ((index >> plane) & 1) << bit;
    }
  });
  const format = tileFormat(layout, bytes.length);
  expect(format.total).toBe(2);
  expect(decodeTile(bytes, format, 1).indices).toEqual(indices);
});

const HALVES = {
  width: 4,
  height: 2,
  planes: ["RGN_FRAC(1, 2)", 0],
  x: [0, 1, 2, 3],
  y: [0, "0x4"],
  increment: 8,
};

test("planes can lie in fractions of the data", () => {
  const bytes = Uint8Array.of(0, 0b1010_0001, 0, 0, 0b0110_0001, 0);
  const format = tileFormat({ ...HALVES, total: "1/2" }, bytes.length);
  expect(format.total).toBe(3);
  expect([...decodeTile(bytes, format, 1).indices]).toEqual([1, 2, 3, 0, 0, 0, 0, 3]);
  expect(tileSpans(format, 1, 2)).toEqual([
    { start: 1, end: 3 },
    { start: 4, end: 6 },
  ]);
  expect(decodeTile(bytes, tileFormat(HALVES, bytes.length, 1), 0)).toEqual(decodeTile(bytes, format, 1));
  expect(tileFormat({ ...HALVES, total: 2 }, 6).total).toBe(2);
  expect(tileFormat({ ...HALVES, total: 99 }, 6).total).toBe(3);
});

test.each([
  [{ x: [0] }, /needs 4 "x" and 2 "y" offsets, not 1 and 2/],
  [{ planes: [] }, /1 to 8 planes/],
  [{ planes: ["1/0"] }, /"1\/0" is not a bit offset/],
  [{ increment: 0 }, /at least 1/],
])("a layout with %j is refused", (change, message) => {
  expect(() => tileFormat({ ...HALVES, ...change }, 6)).toThrow(message);
});

test("a tile turns clockwise", () => {
  const tile = { width: 3, height: 2, indices: Uint8Array.of(1, 2, 3, 4, 5, 6) };
  expect(turnTile(tile, 1)).toEqual({ width: 2, height: 3, indices: Uint8Array.of(4, 1, 5, 2, 6, 3) });
  expect([...turnTile(tile, 2).indices]).toEqual([6, 5, 4, 3, 2, 1]);
});

test("a sheet has rows of scaled tiles with gaps between", () => {
  const tiles = [0, 1, 3].map((index) => ({ width: 1, height: 1, indices: [index] }));
  const sheet = drawSheet(tiles, greys(2), { columns: 2, scale: 2, gap: 1 });
  const marks = new Map([
    [0xff000000, "0"],
    [0xff555555, "1"],
    [0xffffffff, "3"],
    [SHEET_BACKGROUND, "."],
  ]);
  const text = [...sheet.pixels].map((pixel) => marks.get(pixel)).join("");
  expect([sheet.width, text]).toEqual([5, ["00.11", "00.11", ".....", "33...", "33..."].join("")]);
});
