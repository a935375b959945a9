import { CallError } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import { readPng } from "./read-png.ts";
import { greys } from "./tiles.ts";

const TRANSPARENT = -1;

const formatColour = (colour: number) => `#${hexDigits(colour, 6).toLowerCase()}`;
const brightness = (colour: number) =>
  0.299 * (colour >> 16) + 0.587 * ((colour >> 8) & 0xff) + 0.114 * (colour & 0xff);

/** Converts a picture's pixel to 0xRRGGBB, or to `TRANSPARENT`. */
function colourOf(pixel: number): number {
  return pixel >>> 24 < 128
    ? TRANSPARENT
    : ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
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
  const { width, height, pixels, paletteIndices: samples } = readPng(file);
  const size = 2 ** depth;
  const colours = Int32Array.from(pixels, colourOf);
  const used = new Set(colours);
  const hasTransparent = used.delete(TRANSPARENT);
  const inOrderOf = (order: number[], note: string) => {
    const numbers = new Map(order.map((colour, index) => [colour, index] as const).reverse());
    const indexOf = (colour: number) => (colour === TRANSPARENT ? 0 : (numbers.get(colour) as number));
    return { width, height, indices: Uint8Array.from(colours, indexOf), note };
  };

  if (palette) {
    const order = parsePalette(palette, size);
    const stray = colours.findIndex((colour) => colour !== TRANSPARENT && !order.includes(colour));
    if (stray < 0) return inOrderOf(order, 'Colours were numbered by "palette".');
    throw new CallError(
      `The pixel at ${stray % width}, ${Math.floor(stray / width)} is ${formatColour(colours[stray] as number)}, which is not in "palette".`,
    );
  }
  const levels = Array.from(greys(depth), (grey) => grey & 0xffffff);
  if ([...used].every((colour) => levels.includes(colour)))
    return inOrderOf(levels, `Greys were numbered from black, 0, to white, ${size - 1}.`);
  if (samples && colours.every((colour, at) => colour === TRANSPARENT || (samples[at] as number) < size)) {
    const indices = Uint8Array.from(colours, (colour, at) =>
      colour === TRANSPARENT ? 0 : (samples[at] as number),
    );
    return { width, height, indices, note: "Colours were numbered by the PNG's own palette." };
  }
  if (used.size + Number(hasTransparent) > size)
    throw new CallError(
      `The picture has ${used.size + Number(hasTransparent)} colours, and these tiles have ${size}. Draw without smoothing, or give another "format".`,
    );
  const darkFirst = [...used].sort((a, b) => brightness(a) - brightness(b));
  const listed = [
    ...(hasTransparent ? ["transparent"] : []),
    ...darkFirst.slice(0, 16).map(formatColour),
  ].join(", ");
  return inOrderOf(
    [...(hasTransparent ? [TRANSPARENT] : []), ...darkFirst],
    `Colours were numbered from dark to light: ${listed}. "palette" gives another order.`,
  );
}
