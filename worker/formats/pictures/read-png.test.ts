import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { readPng } from "./read-png.ts";

/** Which pass holds each pixel of a tile of 8 by 8, as the specification draws it. */
const PASSES = [
  "16462646",
  "77777777",
  "56565656",
  "77777777",
  "36463646",
  "77777777",
  "56565656",
  "77777777",
];

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), Buffer.from(data), Buffer.alloc(4)]);
  bytes.writeUint32BE(data.length);
  bytes.writeUint32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Every row uses the filter Up, so that a pass which starts from the wrong row shows. */
function interlaced(rows, depth, palette) {
  const filtered = [..."1234567"].flatMap((pass) => {
    const packed = rows
      .map((row, y) => row.filter((_, x) => PASSES[y % 8][x % 8] === pass))
      .filter((row) => row.length > 0)
      .map((row) => row.map((sample) => sample.toString(2).padStart(depth, "0")).join(""))
      .map((bits) => bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2)));
    return packed.flatMap((row, y) => [2, ...row.map((byte, x) => byte - (packed[y - 1]?.[x] ?? 0))]);
  });
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", [0, 0, 0, rows[0].length, 0, 0, 0, rows.length, depth, palette ? 3 : 0, 0, 0, 1]),
    ...(palette ? [chunk("PLTE", palette.flat()), chunk("tRNS", [0])] : []),
    chunk("IDAT", deflateSync(Buffer.from(filtered))),
    chunk("IEND", []),
  ]);
}

const noise = (width, height, depth) =>
  Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (x * x + 3 * y + x * y) % 2 ** depth),
  );

test.each([1, 2, 4, 8])("reads an interlaced PNG of %i bits a pixel", (depth) => {
  const palette = Array.from({ length: 2 ** depth }, (_, index) => [index, 7, 9]);
  for (const [width, height] of [
    [19, 13],
    [1, 1],
    [3, 9],
  ]) {
    const rows = noise(width, height, depth);
    const indexed = readPng(interlaced(rows, depth, palette));
    expect([...indexed.paletteIndices]).toEqual(rows.flat());
    expect([...indexed.pixels]).toEqual(rows.flat().map((index) => (index ? 0xff090700 : 0x090700) + index));
    const greys = rows.flat().map((sample) => 0xff000000 + (0x010101 * 255 * sample) / (2 ** depth - 1));
    expect([...readPng(interlaced(rows, depth)).pixels]).toEqual(greys);
  }
});

test("names a file that is cut off, changed or no PNG", () => {
  const file = interlaced(noise(19, 13, 2), 2);
  expect(() => readPng(file.subarray(0, -20), "It")).toThrow(/^It is damaged/);
  expect(() => readPng(file.with(50, file[50] ^ 1), "It")).toThrow(/^It is damaged: CRC/);
  expect(() => readPng(Buffer.from("version https://git-lfs.github.com/spec/v1"), "It")).toThrow(
    /^It is not a PNG/,
  );
});
