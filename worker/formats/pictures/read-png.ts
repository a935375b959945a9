/** Reads a PNG of any colour type, depth and interlacing, since paint programs and optimisers choose those freely. */
import { concatBytes } from "@noble/hashes/utils.js";
import CRC32 from "crc-32";
import { type DecodedPng, decode } from "fast-png";
import { strToU8, unzlibSync, zlibSync } from "fflate";
import { holds, viewOf } from "../../base/bytes.ts";
import { CallError, messageOf } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { OPAQUE, type Picture } from "./picture.ts";

/** Offsets in a file, whose first chunk is IHDR. */
const Header = { START: 8, TYPE: 12, WIDTH: 16, HEIGHT: 20, DEPTH: 24, INTERLACE: 28, END: 33 } as const;
/** The first column and row of each interlace pass, and its steps across and down (PNG specification, 8.2). */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
] as const;

/** Unpacks samples of under 8 bits, so that `data` has one number for each channel of each pixel. */
function withWholeSamples(png: DecodedPng): DecodedPng {
  const { data, width, height, depth } = png;
  if (depth >= 8) return png;
  const rowBytes = Math.ceil((width * depth) / 8);
  const samples = new Uint8Array(width * height).map((_, at) => {
    const bit = (at % width) * depth;
    const byte = data[Math.floor(at / width) * rowBytes + (bit >> 3)] as number;
    return (byte >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
  });
  return { ...png, data: samples };
}

/** fast-png misreads interlacing at under 8 bits a pixel, so it is given each pass as a plain picture. */
function decodeByPasses(file: Uint8Array, width: number, height: number): DecodedPng {
  const chunks: Uint8Array[] = [];
  for (let at = Header.START; !holds(chunks.at(-1) ?? file, 4, "IEND"); ) {
    const crcAt = at + 8 + viewOf(file).getUint32(at);
    if (viewOf(file).getInt32(crcAt) !== CRC32.buf(file.subarray(at + 4, crcAt)))
      throw new Error("CRC mismatch");
    chunks.push(file.subarray(at, crcAt + 4));
    at = crcAt + 4;
  }
  const ofType = (...types: string[]) =>
    chunks.filter((chunk) => types.some((type) => holds(chunk, 4, type)));
  const packed = concatBytes(...ofType("IDAT").map((chunk) => chunk.subarray(8, -4)));
  // The buffer is large enough, as a pixel takes a byte at most and each row's filter byte has a pixel after it.
  let rows = unzlibSync(packed, { out: new Uint8Array(2 * width * height) });
  const data = new Uint8Array(width * height);
  const passes = ADAM7.filter(([left, top]) => left < width && top < height).map(([left, top, dx, dy]) => {
    const [across, down] = [Math.ceil((width - left) / dx), Math.ceil((height - top) / dy)];
    const size = (1 + Math.ceil((across * (file[Header.DEPTH] as number)) / 8)) * down;
    if (rows.length < size) throw new Error("its rows end early");
    const head = concatBytes(file.subarray(0, Header.END), ...ofType("PLTE", "tRNS"));
    const deflated = zlibSync(rows.subarray(0, size), { level: 0 });
    const body = concatBytes(new Uint8Array(4), strToU8("IDAT"), deflated, new Uint8Array(4));
    viewOf(head).setUint32(Header.WIDTH, across);
    viewOf(head).setUint32(Header.HEIGHT, down);
    head[Header.INTERLACE] = 0;
    viewOf(body).setUint32(0, body.length - 12);
    rows = rows.subarray(size);
    const pass = withWholeSamples(decode(concatBytes(head, body, ...ofType("IEND"))));
    for (const [at, sample] of pass.data.entries())
      data[(top + dy * Math.floor(at / across)) * width + left + dx * (at % across)] = sample;
    return pass;
  });
  return { ...(passes[0] as DecodedPng), width, height, data };
}

function decodeChecked(file: Uint8Array, name: string): DecodedPng {
  if (file.length < Header.END || !holds(file, Header.TYPE, "IHDR"))
    throw new CallError(`${name} is not a PNG, or is cut off.`);
  const [width, height] = [viewOf(file).getUint32(Header.WIDTH), viewOf(file).getUint32(Header.HEIGHT)];
  if (width * height > limits.imageSide ** 2)
    throw new CallError(
      `${name} is ${width} by ${height}, and can have ${limits.imageSide ** 2} pixels at most.`,
      413,
    );
  try {
    return file[Header.INTERLACE] && (file[Header.DEPTH] as number) < 8
      ? decodeByPasses(file, width, height)
      : withWholeSamples(decode(file, { checkCrc: true }));
  } catch (error) {
    throw new CallError(`${name} is damaged: ${messageOf(error)}.`);
  }
}

/** `pixels` keep their alpha. `paletteIndices` is there if the file has a palette. `name` starts each error. */
export function readPng(
  file: Uint8Array,
  name = "The picture",
): Picture & { paletteIndices?: ArrayLike<number> } {
  const { width, height, data, channels, depth, palette, transparency } = decodeChecked(file, name);
  const pack = (red = 0, green = 0, blue = 0, alpha = 255) =>
    (alpha << 24) | (blue << 16) | (green << 8) | red;
  const pixels = new Uint32Array(width * height);
  if (palette && channels === 1) {
    const colours = palette.map((colour) => pack(...colour));
    const colourAt = (at: number) => colours[data[at] as number] ?? OPAQUE;
    return { width, height, paletteIndices: data, pixels: pixels.map((_, at) => colourAt(at)) };
  }
  const scale = 255 / (2 ** depth - 1);
  const level = (at: number) => Math.round((data[at] as number) * scale);
  const apart = channels < 3 ? 0 : 1;
  for (let at = 0, first = 0; at < pixels.length; at++, first += channels) {
    const isClear = transparency?.every((value, channel) => value === data[first + channel]);
    const alpha = isClear ? 0 : channels % 2 === 0 ? level(first + channels - 1) : 255;
    pixels[at] = pack(level(first), level(first + apart), level(first + 2 * apart), alpha);
  }
  return { width, height, pixels };
}

/** Reads a PNG as a screen would show it, with every pixel opaque. */
export function decodePng(file: Uint8Array, name?: string): Picture {
  const { width, height, pixels } = readPng(file, name);
  return { width, height, pixels: pixels.map((pixel) => pixel | OPAQUE) };
}
