/** Gives each pixel of a PNG, as any paint program saves it, its colour number in a tile. */
import { type DecodedPng, decode } from "fast-png";
import { viewOf } from "../../base/bytes.ts";
import { CallError, messageOf } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import { limits } from "../../base/limits.ts";
import { greys } from "./tiles.ts";

/** Offsets in the IHDR chunk, which comes first. */
const Header = { WIDTH: 16, HEIGHT: 20, DEPTH: 24, INTERLACE: 28, END: 33 } as const;
const CLEAR = -1;

const spell = (colour: number) => `#${hexDigits(colour, 6).toLowerCase()}`;
const brightness = (colour: number) =>
  0.299 * (colour >> 16) + 0.587 * ((colour >> 8) & 0xff) + 0.114 * (colour & 0xff);

function decodeChecked(file: Uint8Array): DecodedPng {
  if (file.length < Header.END) throw new CallError("The PNG is cut off.");
  const [width, height] = [viewOf(file).getUint32(Header.WIDTH), viewOf(file).getUint32(Header.HEIGHT)];
  if (width * height > limits.imageSide ** 2)
    throw new CallError(
      `The picture is ${width} by ${height}, and can have ${limits.imageSide ** 2} pixels at most.`,
      413,
    );
  // fast-png misreads these.
  if (file[Header.INTERLACE] && (file[Header.DEPTH] as number) < 8)
    throw new CallError("The PNG is interlaced, at under 8 bits a pixel. Save it without interlacing.");
  try {
    return decode(file, { checkCrc: true });
  } catch (error) {
    throw new CallError(`The PNG is damaged: ${messageOf(error)}.`);
  }
}

/** One number for each channel of each pixel. Rows of under 8 bits a pixel are padded to whole bytes. */
function samplesOf({ data, width, height, depth }: DecodedPng): ArrayLike<number> {
  if (depth >= 8) return data;
  const rowBytes = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, at) => {
    const bit = (at % width) * depth;
    return (
      ((data[Math.floor(at / width) * rowBytes + (bit >> 3)] as number) >> (8 - depth - (bit & 7))) &
      (2 ** depth - 1)
    );
  });
}

/** Each pixel as 0xRRGGBB, or `CLEAR`. */
function coloursOf(
  { width, height, channels, depth, palette, transparency }: DecodedPng,
  samples: ArrayLike<number>,
): Int32Array {
  const pack = ([red = 0, green = 0, blue = 0, alpha = 255]: number[]) =>
    alpha < 128 ? CLEAR : (red << 16) | (green << 8) | blue;
  const listed = palette?.map(pack);
  const order = channels < 3 ? [0, 0, 0, 1].slice(0, channels + 2) : [0, 1, 2, 3].slice(0, channels);
  return new Int32Array(width * height).map((_, at) => {
    if (listed) return listed[samples[at] as number] ?? 0;
    const pixel = order.map((channel) => samples[at * channels + channel] as number);
    if (transparency?.every((value, channel) => value === pixel[channel])) return CLEAR;
    return pack(pixel.map((value) => Math.round((255 * value) / (2 ** depth - 1))));
  });
}

function parsePalette(palette: string[], size: number): number[] {
  if (palette.length > size)
    throw new CallError(`"palette" has ${palette.length} colours, and these tiles have ${size}.`);
  return palette.map((colour) => Number.parseInt(colour.replace("#", ""), 16));
}

/** `depth` is the tiles' bits a pixel. A transparent pixel is colour 0. `note` says how the others were numbered. */
export function readIndexedPicture(
  file: Uint8Array,
  depth: number,
  palette: string[] | undefined,
): { width: number; height: number; indices: Uint8Array; note: string } {
  const png = decodeChecked(file);
  const { width, height } = png;
  const size = 2 ** depth;
  const samples = samplesOf(png);
  const colours = coloursOf(png, samples);
  const used = new Set(colours);
  const hasClear = used.delete(CLEAR);
  const inOrderOf = (order: number[], note: string) => {
    const numbers = new Map(order.map((colour, index) => [colour, index] as const).reverse());
    return {
      width,
      height,
      indices: Uint8Array.from(colours, (colour) => (colour === CLEAR ? 0 : (numbers.get(colour) as number))),
      note,
    };
  };

  if (palette) {
    const order = parsePalette(palette, size);
    const stray = colours.findIndex((colour) => colour !== CLEAR && !order.includes(colour));
    if (stray < 0) return inOrderOf(order, 'Colours were numbered by "palette".');
    throw new CallError(
      `The pixel at ${stray % width}, ${Math.floor(stray / width)} is ${spell(colours[stray] as number)}, which is not in "palette".`,
    );
  }
  const levels = Array.from(greys(depth), (grey) => grey & 0xffffff);
  if ([...used].every((colour) => levels.includes(colour)))
    return inOrderOf(levels, `Greys were numbered from black, 0, to white, ${size - 1}.`);
  if (png.palette && colours.every((colour, at) => colour === CLEAR || (samples[at] as number) < size)) {
    const indices = Uint8Array.from(colours, (colour, at) =>
      colour === CLEAR ? 0 : (samples[at] as number),
    );
    return { width, height, indices, note: "Colours were numbered by the PNG's own palette." };
  }
  if (used.size + Number(hasClear) > size)
    throw new CallError(
      `The picture has ${used.size + Number(hasClear)} colours, and these tiles have ${size}. Draw without smoothing, or give another "format".`,
    );
  const darkFirst = [...used].sort((a, b) => brightness(a) - brightness(b));
  const listed = [...(hasClear ? ["transparent"] : []), ...darkFirst.slice(0, 16).map(spell)].join(", ");
  return inOrderOf(
    [...(hasClear ? [CLEAR] : []), ...darkFirst],
    `Colours were numbered from dark to light: ${listed}. "palette" gives another order.`,
  );
}
