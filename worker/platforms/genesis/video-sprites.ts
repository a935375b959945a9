import type { Scene, Sprite } from "../contract/video-chip.ts";
import { bits, SpriteCuts, tileRows, times } from "../shared/scene-parts.ts";
import { Depth, placementOf, Register, tileCount, type Vdp } from "./video-state.ts";

/** The screen's top left corner has this x and y in the sprite table. */
const ORIGIN = 128;

const linkOf = ({ spriteCache }: Vdp, index: number) => (spriteCache[index * 4 + 1] as number) & 0x7f;

/** Follows the links from sprite 0 until one is 0 or out of range. A loop ends after as many entries as the table has. */
function linkList(vdp: Vdp, count: number): number[] {
  const list = [0];
  for (let next = linkOf(vdp, 0); next > 0 && next < count && list.length < count; next = linkOf(vdp, next))
    list.push(next);
  return list;
}

/** A line can show one sprite per 16 pixels of screen width, and as many sprite pixels as the screen is wide. */
function cutsOf({ width, height }: Vdp, list: Sprite[]): SpriteCuts {
  const cuts = new SpriteCuts(width);
  let canMask = false;
  for (let line = 0; line < height; line++) {
    const found = list.filter((sprite) => line >= sprite.y && line < sprite.y + sprite.height);
    let spare = width;
    let isMasked = false;
    found.forEach((sprite, order) => {
      const isDropped = order >= width / 16;
      // A sprite at x = 0 hides the later ones, if another came before it or the previous line ran out of pixels.
      if (sprite.x === -ORIGIN) isMasked ||= canMask;
      else canMask = true;
      // A list that loops meets a sprite again, when it has already been drawn.
      if (found.indexOf(sprite) === order)
        cuts.cut(sprite, line, sprite.x + (isDropped || isMasked ? 0 : Math.max(spare, 0)));
      if (!isDropped) spare -= sprite.width;
    });
    canMask = spare <= 0;
  }
  return cuts;
}

export function spritesOf(vdp: Vdp): Pick<Scene, "sprites" | "showsSprite"> {
  const { rowsALine, spriteCache } = vdp;
  const table = (vdp.register(Register.SPRITES) & (vdp.isWide ? 0x7e : 0x7f)) << 9;
  const list = linkList(vdp, vdp.width / 4);
  const sprites = times(vdp.width / 4, (index): Sprite => {
    const [top = 0, size = 0] = spriteCache.subarray(index * 4);
    const [columns, rows] = [bits(size, 10, 2) + 1, bits(size, 8, 2) + 1];
    const place = { region: "oam", offset: index * 8 };
    const placement = placementOf(vdp, vdp.word(table + index * 8 + 4), Depth.SPRITES, place);
    const rank = list.indexOf(index);
    return {
      ...placement,
      tiles: tileRows(columns, rows, (x, y) => (placement.tile + x * rows + y) % tileCount(vdp)),
      index,
      enabled: rank >= 0,
      rank: rank >= 0 ? rank : list.length + index,
      x: bits(vdp.word(table + index * 8 + 6), 0, 9) - ORIGIN,
      y: bits(top, rowsALine - 1, 9) - ORIGIN,
      width: columns * 8,
      height: rows * 8,
      pointAt: rowsALine === 1 ? undefined : (x, y) => ({ x, y: y * 2 + vdp.field }),
      details: { link: linkOf(vdp, index) },
    };
  });
  const cuts = cutsOf(
    vdp,
    list.map((index) => sprites[index] as Sprite),
  );
  return { sprites, showsSprite: (sprite, x, y) => x >= vdp.left && cuts.shows(sprite, x, y) };
}
