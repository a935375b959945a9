import { limits } from "../../base/limits.ts";
import { Drawing } from "./drawing.ts";
import { type Picture, shrink } from "./picture.ts";

const GAP = 4;
const LABEL_HEIGHT = 14;

/** Lays pictures out in a grid, in reading order, each under its label. They shrink if they would not fit. */
export function contactSheet(shots: { picture: Picture; label: string }[]): Picture {
  const columns = Math.max(1, Math.ceil(Math.sqrt(shots.length)));
  const rows = Math.max(1, Math.ceil(shots.length / columns));
  const maxSide = Math.floor((limits.imageSide - GAP) / columns) - GAP - LABEL_HEIGHT;
  const fitted = shots.map(({ picture }) =>
    shrink(picture, Math.floor(Math.min(maxSide, (maxSide * picture.height) / picture.width))),
  );
  const width = Math.max(1, ...fitted.map((picture) => picture.width)) + GAP;
  const height = Math.max(1, ...fitted.map((picture) => picture.height)) + GAP + LABEL_HEIGHT;
  const sheet = new Drawing(columns * width + GAP, rows * height + GAP);
  for (const [at, picture] of fitted.entries()) {
    const [x, y] = [(at % columns) * width + GAP, Math.floor(at / columns) * height + GAP];
    sheet.text(shots[at]?.label ?? "", x, y + 1, { maxWidth: width - GAP });
    sheet.paste(picture, x, y + LABEL_HEIGHT);
  }
  return sheet;
}
