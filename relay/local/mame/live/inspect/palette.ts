import * as z from "zod";
import { pageFrom, paging } from "../../../../../worker/base/calls/paging.ts";
import { CallError } from "../../../../../worker/base/errors.ts";
import { hexDigits } from "../../../../../worker/base/hex.ts";
import { colour } from "../../../../../worker/formats/pictures/drawing.ts";
import { encodePng } from "../../../../../worker/formats/pictures/png.ts";
import { drawSheet } from "../../../../../worker/formats/pictures/tiles.ts";
import type { LiveMame } from "../../session/live-mame.ts";
import { liveOp } from "../live-tool.ts";
import { findTagged } from "./blocks.ts";

const MIN_COLUMNS = 16;
const PAGE_COLOURS = 512;
/** A larger palette does not fit in one image. */
const MAX_SWATCHES = 1 << 16;
const SWATCH_SHEET_SIDE = 1024;

interface Palette {
  tag: string;
  size: number;
}

export const paletteTag = z.string().optional().describe("A palette device's tag. By default the first");

export async function findPalette(mame: LiveMame, tag?: string): Promise<Palette & { others: string[] }> {
  const all = await mame.request<Palette[]>("inspect_palettes");
  const found = tag === undefined ? all[0] : findTagged("palette", tag, all);
  if (found) return { ...found, others: all.filter((other) => other !== found).map(({ tag }) => tag) };
  throw new CallError("This system has no palette device: its video hardware draws in RGB directly.", 404);
}

/** Returns each colour as 0xRRGGBB. */
export function readColours(
  mame: LiveMame,
  { tag }: Palette,
  first: number,
  count: number,
): Promise<number[]> {
  return mame.request("inspect_colours", { tag, first, count });
}

function swatches(colours: number[]) {
  let columns = MIN_COLUMNS;
  while (colours.length > 2 * columns ** 2) columns *= 2;
  const cells = Math.max(columns, Math.ceil(colours.length / columns));
  const scale = Math.max(2, Math.min(16, Math.floor(SWATCH_SHEET_SIDE / cells) - 1));
  const sheet = drawSheet(
    colours.map((_, index) => ({ width: 1, height: 1, indices: [index] })),
    colours.map(colour),
    { columns, scale, gap: 1 },
  );
  return { image: { mimeType: "image/png", bytes: encodePng(sheet) }, columns };
}

export const paletteOp = liveOp(
  { palette: paletteTag, ...paging },
  async ({ mame }, { palette: tag, skip, limit }) => {
    const palette = await findPalette(mame, tag);
    if (skip >= palette.size)
      throw new CallError(`"skip" is ${skip}, but ${palette.tag} has ${palette.size} colours.`);
    const count = Math.min(palette.size - skip, limit ?? MAX_SWATCHES, MAX_SWATCHES);
    const colours = await readColours(mame, palette, skip, count);
    const values = colours
      .slice(0, limit ?? PAGE_COLOURS)
      .map((rgb) => `#${hexDigits(rgb, 6).toLowerCase()}`);
    const { position } = pageFrom(palette.size, () => values, { skip, limit: values.length });
    const { image, columns } = swatches(colours);
    return {
      palette: palette.tag,
      ...(palette.others.length > 0 && { otherPalettes: palette.others }),
      frame: mame.frame,
      colours: values,
      ...position,
      swatches: { first: skip, count, columns },
      images: [image],
    };
  },
);
