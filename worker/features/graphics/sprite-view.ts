/** The sprite table, and its boxes over the screen. */
import { colour } from "../../formats/pictures/drawing.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Scene, Sprite } from "../../platforms/contract/video-chip.ts";
import { isOnScreen } from "../../platforms/shared/compositor.ts";
import type { Band } from "./beam.ts";
import { enlarged, placementFields, type Style, tag, tagHeight, tagWidth } from "./view.ts";

const INKS = [0xffe14d, 0x4dffb8, 0xff7ad9, 0x6fd3ff].map(colour);

export function spritesOnScreen(scene: Scene): Sprite[] {
  return scene.sprites.filter((sprite) => sprite.enabled && isOnScreen(sprite, scene));
}

/** Pairs each sprite with the first band that it crosses. One that is moved in mid-frame is listed at each position. */
export function spritesInBands(bands: Band[]): { sprite: Sprite; scene: Scene }[] {
  const found = new Map<string, { sprite: Sprite; scene: Scene }>();
  for (const { top, bottom, scene } of bands) {
    for (const sprite of scene.enabled && scene.spritesEnabled ? spritesOnScreen(scene) : []) {
      const { index, x, y, height, wrapsAt = Infinity } = sprite;
      const crosses = (y < bottom && y + height > top) || y + height - wrapsAt > top;
      const key = `${index} ${x} ${y}`;
      if (crosses && !found.has(key)) found.set(key, { sprite, scene });
    }
  }
  return [...found.values()].sort((a, b) => a.sprite.index - b.sprite.index);
}

/** Counts the lines on which a sprite is wholly hidden, by a mask or by the chip's limit of sprites on a line. */
function linesLost(sprite: Sprite, { showsSprite, width, height }: Scene): number {
  const [left, right] = [Math.max(0, sprite.x), Math.min(width, sprite.x + sprite.width) - 1];
  let lost = 0;
  for (let y = Math.max(0, sprite.y); y < Math.min(height, sprite.y + sprite.height); y++)
    if (showsSprite && !showsSprite(sprite, left, y) && !showsSprite(sprite, right, y)) lost++;
  return lost;
}

export function describeSprite(sprite: Sprite, scene: Scene) {
  const { index, x, y, width, height, enabled, matrix, details } = sprite;
  const hidden = enabled ? (isOnScreen(sprite, scene) ? undefined : "off screen") : "switched off";
  return {
    index,
    x,
    y,
    width,
    height,
    ...placementFields(sprite),
    matrix,
    ...details,
    hidden,
    linesLost: (!hidden && linesLost(sprite, scene)) || undefined,
  };
}

/** Each box is labelled with its sprite's index, above or below it if there is space. */
export function drawSpriteBoxes(screen: Picture, sprites: Sprite[], { scale, labels }: Style): Picture {
  const drawing = enlarged(screen, scale);
  if (!labels) return drawing;
  const boxes = sprites.flatMap(({ index, x, y, width, height, wrapsAt = Infinity }) =>
    (y + height > wrapsAt ? [y, y - wrapsAt] : [y])
      .filter((top) => top < screen.height && top + height > 0 && x < screen.width && x + width > 0)
      .map((top) => ({ index, x: x * scale, y: top * scale, width: width * scale, height: height * scale })),
  );
  const inkOf = (index: number) => INKS[index % INKS.length] as number;
  for (const { index, x, y, width, height } of boxes) drawing.outline(x, y, width, height, inkOf(index));
  const size = scale < 3 ? 1 : 2;
  for (const box of boxes) {
    const text = String(box.index);
    const [width, height] = [tagWidth(text, size), tagHeight(size)];
    const x = Math.max(0, Math.min(box.x, drawing.width - width));
    const isFree = (y: number) =>
      y >= 0 &&
      y + height <= drawing.height &&
      !boxes.some(
        (it) => x < it.x + it.width && x + width > it.x && y < it.y + it.height && y + height > it.y,
      );
    const y = [box.y - height, box.y + box.height].find(isFree) ?? Math.max(0, box.y);
    tag(drawing, text, x, y, size, inkOf(box.index));
  }
  return drawing;
}
