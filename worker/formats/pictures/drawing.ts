/** Draws lines, boxes and small text on a picture, for the charts and sheets that an agent reads. */
import type { Picture } from "./picture.ts";

/** A glyph is five rows of three pixels, written as one octal digit for each row. */
const GLYPHS: Record<string, string> = Object.fromEntries(
  `0=75557 1=26227 2=71747 3=71317 4=55711 5=74717 6=74757 7=71122 8=75757 9=75717 A=25755 B=65656 C=34443 D=65556
   E=74647 F=74644 G=34553 H=55755 I=72227 J=11152 K=55655 L=44447 M=57755 N=65555 O=25552 P=65644 Q=25573 R=65655
   S=34216 T=72222 U=55557 V=55552 W=55775 X=55255 Y=55222 Z=71247 .=00002 ,=00024 :=02020 -=00700 +=02720 _=00007
   /=11244 (=12221 )=42224 [=32223 ]=62226 $=36236 ==07070 <=12421 >=42124 !=22202 &=25253 |=22222 *=52500 #=57575
   ?=61202 @=25743`
    .split(/\s+/)
    .map((entry) => [entry.charAt(0), entry.slice(2)]),
);

export const GLYPH_HEIGHT = 5;
const ADVANCE = 4;

export const textWidth = (text: string, scale: number) => [...text].length * ADVANCE * scale;

/** Converts 0xRRGGBB to an opaque pixel of a `Picture`. */
export function colour(rgb: number): number {
  return (0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

export const INK = colour(0xece9f7);
export const FAINT = colour(0x4a4560);
export const PAPER = colour(0x1c1927);

export class Drawing implements Picture {
  readonly pixels: Uint32Array<ArrayBuffer>;

  constructor(
    readonly width: number,
    readonly height: number,
    background = PAPER,
  ) {
    this.pixels = new Uint32Array(width * height).fill(background);
  }

  fill(x: number, y: number, width: number, height: number, ink: number): void {
    const [left, right] = [Math.max(0, Math.round(x)), Math.min(this.width, Math.round(x + width))];
    const [top, bottom] = [Math.max(0, Math.round(y)), Math.min(this.height, Math.round(y + height))];
    for (let row = top; row < bottom && left < right; row++)
      this.pixels.fill(ink, row * this.width + left, row * this.width + right);
  }

  outline(x: number, y: number, width: number, height: number, ink: number): void {
    for (const row of [y, y + height - 1]) this.fill(x, row, width, 1, ink);
    for (const column of [x, x + width - 1]) this.fill(column, y, 1, height, ink);
  }

  /** The picture must fit inside this one. */
  paste({ width, height, pixels }: Picture, x: number, y: number): void {
    for (let row = 0; row < height; row++)
      this.pixels.set(pixels.subarray(row * width, (row + 1) * width), (y + row) * this.width + x);
  }

  /** Draws text in capitals. A character with no glyph is left blank. */
  text(text: string, x: number, y: number, { ink = INK, scale = 2, maxWidth = this.width } = {}): void {
    for (const [at, character] of [...text.toUpperCase()].slice(0, maxWidth / ADVANCE / scale).entries()) {
      for (const [row, digit] of [...(GLYPHS[character] ?? "")].entries()) {
        for (const column of [0, 1, 2]) {
          if (Number(digit) & (4 >> column))
            this.fill(x + (at * ADVANCE + column) * scale, y + row * scale, scale, scale, ink);
        }
      }
    }
  }
}
