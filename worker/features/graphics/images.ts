import type { Files } from "../../base/calls/files.ts";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import type { Style } from "./view.ts";

/** By default a large picture is enlarged less, as an agent pays for each pixel. */
const USUAL_SIDE = 1024;

export interface ImageRequest {
  picture: boolean;
  labels: boolean;
  scale?: number;
  path?: string;
}

/** `side` is the picture's longer side before scaling. Several pictures get a file each, such as "map-bg1.png". */
export async function deliver(
  files: Files,
  { picture, labels, scale, path }: ImageRequest,
  usualScale: number,
  painters: Record<string, (style: Style) => Picture>,
  side = 1,
) {
  if (!picture && path === undefined) return {};
  const style = { labels, scale: scale ?? Math.max(1, Math.min(usualScale, Math.floor(USUAL_SIDE / side))) };
  const drawn = Object.entries(painters).map(([name, paint]) => {
    const painted = paint(style);
    if (Math.max(painted.width, painted.height) <= limits.imageSide) return { name, image: pngOf(painted) };
    throw new CallError(`The picture would pass ${limits.imageSide} pixels a side. Use a smaller "scale".`);
  });
  const paths = await files.writeAll(
    drawn.flatMap(({ name, image }) => {
      const own = drawn.length > 1 ? path?.replace(/(\.png)?$/i, `-${name}.png`) : path;
      return own === undefined ? [] : { path: own, bytes: image.bytes };
    }),
  );
  return {
    ...(paths.length > 1 ? { paths } : { path: paths[0] }),
    ...(picture && { pictures: drawn.map(({ name }) => name), images: drawn.map(({ image }) => image) }),
  };
}
