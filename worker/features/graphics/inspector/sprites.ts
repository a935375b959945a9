/** The screen with a box round each sprite, and the whole table as small pictures. */
import { Drawing } from "../../../formats/pictures/drawing.ts";
import { resize } from "../../../formats/pictures/picture.ts";
import type { Scene, Sprite } from "../../../platforms/contract/video-chip.ts";
import { drawSprite } from "../../../platforms/shared/compositor.ts";
import { bandAt } from "../beam.ts";
import { describePixel } from "../pixel-view.ts";
import type { VideoSnapshot } from "../snapshot.ts";
import { spritesOnScreen } from "../sprite-view.ts";
import {
  type Box,
  type Figure,
  type FigurePoint,
  type GraphicsItem,
  ruled,
  type View,
  wholeOf,
} from "./figures.ts";
import { spriteItem } from "./items.ts";
import type { Lookup } from "./parts.ts";

const [SCREEN, TABLE] = ["Screen", "Sprite table"];
const COLUMNS = 12;
const [SIDE, MARGIN] = [32, 2];
const CELL = { width: SIDE + MARGIN * 2, height: SIDE + MARGIN * 2 };
/** Keeps a pixel's colour, and a quarter of its opacity. */
const FADED = 0x40ffffff;

const boxOf = ({ x, y, width, height }: Sprite): Box => ({ x, y, width, height });

function cellOf({ index }: Sprite): Box {
  return { x: (index % COLUMNS) * CELL.width, y: Math.floor(index / COLUMNS) * CELL.height, ...CELL };
}

/** Small sprites are all enlarged alike, so that their sizes can be compared. */
function tableOf({ sprites }: Scene, shown: Sprite[]): Figure {
  const table = new Drawing(COLUMNS * CELL.width, Math.ceil(sprites.length / COLUMNS) * CELL.height, 0);
  const longer = ({ width, height }: Sprite) => Math.max(width, height);
  const zoom = Math.max(1, Math.floor(SIDE / Math.max(...sprites.map(longer))));
  for (const sprite of sprites) {
    const scale = Math.min(zoom, SIDE / longer(sprite));
    const small = resize(
      drawSprite(sprite),
      Math.ceil(sprite.width * scale),
      Math.ceil(sprite.height * scale),
    );
    if (!shown.includes(sprite)) small.pixels = small.pixels.map((pixel) => pixel & FADED);
    const { x, y, width, height } = cellOf(sprite);
    table.paste(small, x + ((width - small.width) >> 1), y + ((height - small.height) >> 1));
  }
  return { name: TABLE, picture: table, step: CELL, rules: ruled(wholeOf(table), CELL) };
}

/** Finds the sprites whose boxes hold a pixel of the screen, and the scene that drew its line. */
export function spritesAt({ bands }: VideoSnapshot, spot: FigurePoint) {
  const { scene } = bandAt(bands, spot.y);
  const isInside = spot.x < scene.width && spot.y < scene.height;
  const found = isInside ? describePixel(bands, spot, new Uint8Array()) : [];
  return { scene, sprites: found.flatMap((it) => ("sprite" in it && scene.sprites[it.sprite]) || []) };
}

export function spritesView(snapshot: VideoSnapshot, lookup: Lookup): View {
  const { scene, picture } = snapshot;
  const shown = spritesOnScreen(scene);
  const itemOf = (sprite: Sprite, its: Scene): GraphicsItem => {
    const cell = cellOf(sprite);
    return {
      ...spriteItem(sprite, its, lookup),
      boxes: { [SCREEN]: boxOf(sprite), [TABLE]: cell },
      anchor: { figure: TABLE, x: cell.x, y: cell.y },
    };
  };
  return {
    summary: `${shown.length} of ${scene.sprites.length} sprites are on the screen${scene.spritesEnabled ? "" : ", but sprites are switched off"}.`,
    figures: [
      { name: SCREEN, picture, step: { width: 8, height: 8 }, marks: shown.map(boxOf) },
      tableOf(scene, shown),
    ],
    find(spot) {
      if (spot.figure === SCREEN) {
        const found = spritesAt(snapshot, spot);
        return found.sprites.map((sprite) => itemOf(sprite, found.scene));
      }
      const sprite =
        scene.sprites[Math.floor(spot.y / CELL.height) * COLUMNS + Math.floor(spot.x / CELL.width)];
      return sprite ? [itemOf(sprite, scene)] : [];
    },
  };
}
