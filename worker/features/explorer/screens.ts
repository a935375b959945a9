/** Tells screens apart by their coarse brightness, so that moving sprites do not make a new one. */
import type { Picture } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import { decodePng } from "../../formats/pictures/read-png.ts";

/** The mean brightness of each square of a grid over the picture. */
export type BrightnessGrid = Uint8Array;

const GRID = 16;
/** A square has changed if its brightness has moved by more than this, out of 255. */
const VISIBLE_CHANGE = 12;
/** Two pictures are different screens if this share of their squares has changed. */
const ANOTHER_SCREEN = 0.2;
/** The gallery needs less, as a few lines of text on the same background are worth showing. */
const ANOTHER_VIEW = 0.08;
const MOST_SCREENS = 256;
const GALLERY_SCREENS = 12;

export function gridOf({ width, height, pixels }: Picture): BrightnessGrid {
  const sums = new Uint32Array(GRID * GRID);
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.floor((y * GRID) / height) * GRID;
    for (let x = 0; x < width; x++) {
      const pixel = pixels[at++] as number;
      const square = row + Math.floor((x * GRID) / width);
      const brightness = (pixel & 0xff) + 2 * ((pixel >> 8) & 0xff) + ((pixel >> 16) & 0xff);
      sums[square] = (sums[square] as number) + brightness;
    }
  }
  return Uint8Array.from(sums, (sum) => Math.min(255, (sum * sums.length) / (4 * pixels.length)));
}

function difference(a: BrightnessGrid, b: BrightnessGrid): number {
  let squares = 0;
  for (let at = 0; at < a.length; at++)
    if (Math.abs((a[at] as number) - (b[at] as number)) > VISIBLE_CHANGE) squares++;
  return squares / a.length;
}

export function isSameScreen(a: BrightnessGrid, b: BrightnessGrid): boolean {
  return difference(a, b) < ANOTHER_SCREEN;
}

interface Screen {
  grid: BrightnessGrid;
  png: Uint8Array;
  frame: number;
}

/** The screens that a search has found. */
export class Screens {
  readonly #kinds: BrightnessGrid[] = [];
  readonly #found: Screen[] = [];

  get count(): number {
    return this.#kinds.length;
  }

  /** Returns the screen's number, or undefined for a new one when there is no room for more. */
  add(grid: BrightnessGrid, picture: Picture, frame: number): number | undefined {
    const known = this.#kinds.findIndex((kind) => isSameScreen(kind, grid));
    const isNew = known < 0 && this.#kinds.length < MOST_SCREENS;
    const isNewView = () => this.#found.every((screen) => difference(screen.grid, grid) >= ANOTHER_VIEW);
    if (isNew || (this.#found.length < MOST_SCREENS && isNewView()))
      this.#found.push({ grid, png: encodePng(picture), frame });
    if (isNew) return this.#kinds.push(grid) - 1;
    return known < 0 ? undefined : known;
  }

  /** Picks the screens that differ most from each other, in the order in which they were found. */
  gallery(): { picture: Picture; label: string }[] {
    const shown = this.#found.slice(0, 1);
    while (shown.length < Math.min(GALLERY_SCREENS, this.#found.length)) {
      const gaps = this.#found.map(({ grid }) => Math.min(...shown.map((one) => difference(one.grid, grid))));
      shown.push(this.#found[gaps.indexOf(Math.max(...gaps))] as Screen);
    }
    return this.#found
      .filter((screen) => shown.includes(screen))
      .map(({ png, frame }) => ({ picture: decodePng(png), label: String(frame) }));
  }
}
