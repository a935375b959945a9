import * as z from "zod";
import { integer, overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { limits } from "../base/limits.ts";
import { coordinate, pixel } from "./fields.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

const answers = () => import("../features/graphics/answers.ts");

const name = z.string().optional();
const looking = {
  line: coordinate.optional().describe("As when this scanline was drawn"),
  picture: z.boolean().default(true),
  labels: z.boolean().default(true).describe("False: bare pixels"),
  scale: integer(1, 12).optional(),
  path: path.optional().describe("Write the PNG"),
  overwrite,
};

export const graphics: ConsoleTool = {
  name: "graphics",
  description: `Decode the video chip. Gives data and a picture; changes nothing.
- grid: the screen as hex tile numbers ("24*8" is a run) and sprites as tile@x,y; cheap, with no picture unless asked. "at" [x,y] traces a pixel to its tile in the ROM.
- sprites: those on screen, or "all", boxed on a screenshot.
- tiles: a "set" of video memory, or a "region" such as rom.
- palette
- background: each "layer" whole, with its scroll window.`,
  example: { op: "grid" },
  ops: {
    grid: machineOp(
      {
        layer: name,
        at: pixel.optional(),
        ...looking,
        picture: z.boolean().default(false),
        ...paging,
      },
      lazy(answers, "grid"),
    ),
    sprites: machineOp({ all: z.boolean().default(false), ...looking, ...paging }, lazy(answers, "sprites")),
    tiles: machineOp(
      {
        set: name,
        region: name,
        offset: integer(0, limits.romBytes).default(0),
        format: name.describe("Such as 1bpp or snes4"),
        palette: name.describe("Such as bg0 or grey"),
        columns: integer(1, 2 ** 16).optional(),
        ...looking,
        ...paging,
      },
      lazy(() => import("../features/graphics/tile-answer.ts"), "tiles"),
    ),
    palette: machineOp({ ...looking, ...paging }, lazy(answers, "palette")),
    background: machineOp({ layer: name, ...looking }, lazy(answers, "background")),
  },
};
