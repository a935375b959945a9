import * as z from "zod";
import { exactlyOne, integer, record } from "../../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../../worker/base/errors.ts";
import { limits } from "../../../../../worker/base/limits.ts";
import { colour } from "../../../../../worker/formats/pictures/drawing.ts";
import { encodePng } from "../../../../../worker/formats/pictures/png.ts";
import {
  decodeTile,
  drawSheet,
  greys,
  TILE_LAYOUTS,
  type TileFormat,
  type TileLayoutName,
  tileFormat,
  tileSpans,
  turnTile,
} from "../../../../../worker/formats/pictures/tiles.ts";
import { filesOf, overwrite } from "../../declare/files.ts";
import type { LiveMame } from "../../session/live-mame.ts";
import { liveOp } from "../live-tool.ts";
import { blockArguments, findBlock, outputPath, readBlock } from "./blocks.ts";
import { findPalette, paletteTag, readColours } from "./palette.ts";

const MAX_TILE_SIDE = 256;
const GAP = 1;
/** A default scale enlarges a row of tiles to about this many pixels. */
const PREFERRED_WIDTH = 512;

const bitOffset = z.union([z.int().min(0), z.string()], 'Give a number of bits, or text such as "1/2+4"');
const offsets = z.array(bitOffset).max(MAX_TILE_SIDE);

const layout = record({
  width: integer(1, MAX_TILE_SIDE),
  height: integer(1, MAX_TILE_SIDE),
  planes: offsets,
  x: offsets,
  y: offsets,
  increment: integer(1, 2 ** 31),
  total: bitOffset.optional(),
}).describe(
  'As a gfx_layout, in bits, the most significant plane first. An offset or "total" can be a fraction of the region: "1/2+4" or "RGN_FRAC(1,2)+4"',
);

const tileArguments = {
  ...blockArguments,
  preset: z
    .enum(Object.keys(TILE_LAYOUTS) as TileLayoutName[])
    .optional()
    .describe('Instead of "layout"'),
  layout: layout.optional(),
  first: integer(0, 2 ** 31)
    .default(0)
    .describe("The first tile's number"),
  count: integer(1, 65536).default(256).describe("Tiles. Default 256"),
  columns: integer(1, 256).default(16).describe("Tiles a row. Default 16"),
  scale: integer(1, 16).optional().describe("Whole-number enlargement"),
  rotate: integer(0, 270).default(0).describe("Turns each tile clockwise: 0, 90, 180 or 270"),
  firstColour: integer(0, 2 ** 24)
    .optional()
    .describe("The palette entry for pen 0. Without it, tiles are grey"),
  palette: paletteTag,
  path: outputPath.optional(),
  overwrite,
};

type TileArguments = z.output<z.ZodObject<typeof tileArguments>>;

async function pensOf(mame: LiveMame, depth: number, args: TileArguments): Promise<ArrayLike<number>> {
  if (args.firstColour === undefined && args.palette === undefined) return greys(depth);
  const [palette, first, count] = [await findPalette(mame, args.palette), args.firstColour ?? 0, 2 ** depth];
  if (first + count <= palette.size) return (await readColours(mame, palette, first, count)).map(colour);
  throw new CallError(
    `These tiles need ${count} colours from ${first}, but ${palette.tag} has ${palette.size}. Lower "firstColour".`,
  );
}

/** Chooses the sheet's columns and scale, and how many of the requested tiles fit in one image. */
function arrange({ width, height, total }: TileFormat, args: TileArguments) {
  const [across, down] = args.rotate % 180 === 0 ? [width, height] : [height, width];
  const wanted = Math.min(args.count, total - args.first);
  const columns = Math.min(args.columns, wanted);
  const scale =
    args.scale ?? Math.max(1, Math.min(4, Math.floor(PREFERRED_WIDTH / Math.max(across * columns, down))));
  const fitting = (side: number) => Math.floor((limits.imageSide + GAP) / (side * scale + GAP));
  if (columns <= fitting(across) && fitting(down) > 0)
    return { columns, scale, count: Math.min(wanted, columns * fitting(down)) };
  throw new CallError(
    `${columns} tiles of ${across} by ${down} at scale ${scale} do not fit in ${limits.imageSide} pixels a side. Lower "columns" or "scale".`,
  );
}

export const tilesOp = liveOp(tileArguments, async (context, args) => {
  const { mame } = context;
  const { first, offset, rotate, path } = args;
  exactlyOne(args, ["preset", "layout"]);
  if (rotate % 90 !== 0) throw new CallError('"rotate" is 0, 90, 180 or 270.');
  const block = await findBlock(mame, args);
  const format = tileFormat(args.layout ?? TILE_LAYOUTS[args.preset as TileLayoutName], block.size, offset);
  const { width, height, planes, total } = format;
  if (first >= total) {
    throw new CallError(
      `From offset ${offset}, ${block.tag} holds ${total} tiles of this layout, so there is no tile ${first}. Check the layout, "offset" and "first".`,
    );
  }
  const { columns, scale, count } = arrange(format, args);
  const pens = await pensOf(mame, planes.length, args);
  const bytes = new Uint8Array(block.size);
  for (const { start, end } of tileSpans(format, first, count))
    bytes.set(await readBlock(context, block, start, end), start);
  const tiles = Array.from({ length: count }, (_, index) =>
    turnTile(decodeTile(bytes, format, first + index), rotate / 90),
  );
  const image = {
    mimeType: "image/png",
    bytes: encodePng(drawSheet(tiles, pens, { columns, scale, gap: GAP })),
  };
  return {
    tag: block.tag,
    frame: mame.frame,
    tile: { width, height, depth: planes.length },
    first,
    count,
    total,
    ...(first + count < total && { truncated: true, nextFirst: first + count }),
    columns,
    scale,
    ...(path !== undefined && { path: await filesOf(context, args).write(path, image.bytes) }),
    images: [image],
  };
});
