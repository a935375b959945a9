/** What the page's Graphics panel asks for, and what it is given to show. */
import type { Picture } from "../../../formats/pictures/picture.ts";
import type { PixelPart } from "../../../platforms/contract/data-paths.ts";
import type { Point, RegionOffset } from "../../../platforms/contract/video-chip.ts";
import { times } from "../../../platforms/shared/scene-parts.ts";

export type ViewName = "sprites" | "tiles" | "palette" | "background" | "grid" | "pixels";

/** A name that the scene no longer has, as after a change of mode, is treated as if none were given. */
export interface ViewRequest {
  view: ViewName;
  line?: number;
  layer: string;
  /** The grid shows its layer without the other layers and the sprites. */
  alone: boolean;
  /** A tile set, or "region:" and a region's name. */
  source: string;
  format: string;
  palette: string;
  offset: number;
  columns: number;
  /** Pairs of tiles stand one above the other, as in sprites of 8 by 16. */
  tall: boolean;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** A picture that the person can point at. Its lines and labels are placed in the picture's own pixels. */
export interface Figure {
  name: string;
  picture: Picture;
  /** How far an arrow key moves the pointer. */
  step: Size;
  /** Faint grid lines. */
  rules?: Box[];
  /** Bright outlines. */
  marks?: Box[];
  /** Each label is placed by its top left corner. */
  labels?: (Point & { text: string })[];
  labelSize?: number;
}

export interface FigurePoint extends Point {
  figure: string;
}

/** Details by their captions. One whose value is undefined is not shown. */
export type Facts = Record<string, string | number | RegionOffset | undefined>;

/** A sprite, cell, tile or colour that the person has pointed at. */
export interface GraphicsItem {
  title: string;
  picture: Picture;
  facts: Facts;
  /** Its box in each figure that shows it, by the figure's name. */
  boxes: Record<string, Box>;
  /** Where to find it again once it has moved. */
  anchor?: FigurePoint;
  /** The bytes of memory that make it. */
  parts?: PixelPart[];
  /** This is set if it is a pixel of the screen. */
  pixel?: Point;
}

/** The choices for one of the request's fields: a label for each value, and the value in use. */
export interface Menu {
  options: Record<string, string>;
  chosen: string;
}

export interface View {
  summary: string;
  figures: Figure[];
  menus?: Partial<Record<"layer" | "source" | "format" | "palette", Menu>>;
  /** For a region of memory, the bytes on one page and in all. */
  pages?: { size: number; total: number } | undefined;
  find(spot: FigurePoint): GraphicsItem[];
}

export function menuOf(options: Record<string, string>, wanted: string, usual?: string): Menu {
  return {
    options,
    chosen: Object.hasOwn(options, wanted) ? wanted : (usual ?? Object.keys(options)[0] ?? ""),
  };
}

/** Returns the grid lines within `area`, for cells of which one has a corner at `origin`. */
export function ruled(area: Box, cell: Size, origin: Point = area): Box[] {
  const stops = (start: number, length: number, step: number, phase: number) => {
    const first = start + ((((phase - start) % step) + step) % step);
    return times(Math.max(0, Math.ceil((start + length - first) / step)), (at) => first + at * step);
  };
  return [
    ...stops(area.x, area.width, cell.width, origin.x).map((x) => ({ ...area, x, width: 0 })),
    ...stops(area.y, area.height, cell.height, origin.y).map((y) => ({ ...area, y, height: 0 })),
  ];
}

export const wholeOf = ({ width, height }: Size): Box => ({ x: 0, y: 0, width, height });

/** The cell that holds a point, where cells start at the top left corner. */
export function cellBox({ x, y }: Point, { width, height }: Size): Box {
  return { x: x - (x % width), y: y - (y % height), width, height };
}
