import type { PageRequest } from "../../base/calls/paging.ts";
import { CallError, findNamed, unknownName } from "../../base/errors.ts";
import { formatAddress, hexDigits } from "../../base/hex.ts";
import { limits } from "../../base/limits.ts";
import { readRegion } from "../../base/memory/bus.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { decodeTile, TILE_LAYOUTS, type TileLayoutName, tileFormat } from "../../formats/pictures/tiles.ts";
import type { Scene, TileSet } from "../../platforms/contract/video-chip.ts";
import { times } from "../../platforms/shared/scene-parts.ts";
import { deliver, type ImageRequest } from "./images.ts";
import { snapshotVideo, videoChipOf } from "./snapshot.ts";
import { colouringInUse, colouringNamed, drawTiles, GREY, rangesInUse, tileText } from "./tile-view.ts";
import { placeText } from "./view.ts";

/** A page is 512 tiles of 8 by 8, or as many pixels in larger ones. */
const PAGE_PIXELS = 512 * 64;
const MOST_TILES = 4096;
/** Up to this many pixels are also given as text. */
const TEXT_PIXELS = 16 * 64;
const LEAST_COLUMNS = 16;

export interface TileRequest extends ImageRequest, PageRequest {
  line?: number;
  set?: string;
  region?: string;
  offset: number;
  format?: string;
  palette?: string;
  columns?: number;
}

type Source = Pick<TileSet, "bytes" | "format" | "place"> & { set?: TileSet; scene?: Scene };

function formatNamed(name: string): TileLayoutName {
  const names = Object.keys(TILE_LAYOUTS) as TileLayoutName[];
  const format = names.find((known) => known.toLowerCase() === name.toLowerCase());
  if (format) return format;
  throw unknownName("format", name, names);
}

async function sourceOf({ machine, timeline }: MachineContext, args: TileRequest): Promise<Source> {
  const { offset } = args;
  const format = args.format === undefined ? undefined : formatNamed(args.format);
  if (args.region === undefined) {
    if (offset > 0) throw new CallError('"offset" goes with "region". In a set, "skip" is the first tile.');
    const { scene } = await snapshotVideo(machine, args.line);
    const set = findNamed("set", scene.tileSets, args.set ?? scene.tileSets[0]?.name ?? "");
    return { ...set, format: format ?? set.format, set, scene };
  }
  if (args.set !== undefined) throw new CallError('Give "set" or "region", not both.');
  const region = timeline.emulator.bus.region(args.region);
  const bytes = readRegion(region).subarray(offset);
  const needsScene = (args.palette ?? GREY) !== GREY;
  return {
    bytes,
    format: format ?? (await videoChipOf(timeline)).romFormat,
    place: { region: region.name, offset },
    scene: needsScene ? (await snapshotVideo(machine, args.line)).scene : undefined,
  };
}

export async function tiles(context: MachineContext, args: TileRequest) {
  const { skip: first, limit = 0 } = args;
  if (limit > MOST_TILES) throw new CallError(`A sheet has ${MOST_TILES} tiles at most, not ${limit}.`);
  const { bytes, format, place, set, scene } = await sourceOf(context, args);
  const decoding = tileFormat(TILE_LAYOUTS[format], bytes.length);
  const { width, height, planes, increment, total } = decoding;
  if (first >= total) {
    throw new CallError(
      `There is no tile ${first}: "${place.region}" holds ${total} in the format ${format} from offset ${formatAddress(place.offset)} on.`,
    );
  }
  const count = Math.min(total - first, limit || PAGE_PIXELS / (width * height));
  const colouring =
    scene && set?.format === format && args.palette === undefined
      ? colouringInUse(scene, set)
      : colouringNamed(scene, args.palette ?? GREY, planes.length);
  const columns = args.columns ?? Math.max(LEAST_COLUMNS, 2 ** Math.ceil(Math.log2(count / 2) / 2));
  const side = Math.max(Math.min(columns, count) * width, Math.ceil(count / columns) * height);
  if (side > limits.imageSide)
    throw new CallError(`${count} tiles in ${columns} columns would pass ${limits.imageSide} pixels a side.`);
  const sheet = {
    tiles: times(count, (at) => decodeTile(bytes, decoding, first + at)),
    first,
    columns,
    colouring,
  };
  const isFew = count * width * height <= TEXT_PIXELS;
  const texts =
    isFew && sheet.tiles.map((tile, at) => [`0x${hexDigits(first + at)}`, tileText(tile, planes.length)]);
  const usualScale = args.labels ? (isFew ? 6 : 3) : 1;
  return {
    set: set?.name,
    sets: set && scene?.tileSets.map(({ name }) => name),
    format,
    tileSize: `${width}x${height}`,
    bytesPerTile: increment / 8,
    at: placeText({ ...place, offset: place.offset + (first * increment) / 8 }),
    notBlank: rangesInUse(sheet),
    pixels: texts ? Object.fromEntries(texts) : undefined,
    count: total,
    ...(first + count < total && { truncated: true, next: first + count }),
    ...(await deliver(context.files, args, usualScale, { tiles: (style) => drawTiles(sheet, style) }, side)),
  };
}
