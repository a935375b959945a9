/** Finds what MARIA draws at a pixel, by reading the display list of that line. */

import type { Bus } from "../../base/memory/bus.ts";
import type { PixelPart, PixelQuery, PixelSource } from "../contract/data-paths.ts";

const [DPPH, DPPL, CHARBASE, CTRL] = [0x2c, 0x30, 0x34, 0x3c];
/** The first line of the first zone is built on scanline 16, and is shown on the next. */
const FIRST_SCANLINE = 17;
const MOST_OBJECTS = 64;

/** `bits` is what the object left in the line's RAM: three bits of palette, and two of colour. */
type Found = PixelSource & { bits: number };

function partsAt(bus: Bus, part: PixelPart["part"], address: number, length = 1): PixelPart[] {
  if (!bus.find(address) || !bus.find(address + length - 1)) return [];
  return bus.spansAt(address, length).map((span) => ({ ...span, part, region: span.region.name }));
}

/** `cell` counts the 160 places of a line. The last object that is not transparent there is the one that shows. */
function objectAt(bus: Bus, scanline: number, cell: number): Found | undefined {
  const peek = (address: number) => (bus.find(address) ? bus.readByte(address) : 0);
  if ((peek(CTRL) & 0x60) !== 0x40) return undefined;
  let [zone, line] = [256 * peek(DPPH) + peek(DPPL), scanline - FIRST_SCANLINE];
  for (; line > (peek(zone) & 15); zone += 3) line -= (peek(zone) & 15) + 1;
  const page = (peek(zone) & 15) - line;
  const isHole = (address: number) => address >= 0x8000 && ((peek(zone) & 0x60) << 6) & address;
  let [header, isDeep] = [256 * peek(zone + 1) + peek(zone + 2), false];
  let found: Found | undefined;
  for (let index = 0; peek(header + 1) & 0x5f && index < MOST_OBJECTS; index++) {
    const mode = peek(header + 1);
    const size = mode & 0x1f ? 4 : 5;
    const isText = size === 5 && (mode & 0x20) !== 0;
    if (size === 5) isDeep = mode >= 0x80;
    const [start, cells] = [256 * peek(header + 2) + peek(header), isDeep ? 2 : 4];
    const bytesEach = isText && peek(CTRL) & 0x10 ? 2 : 1;
    const across = (cell - peek(header + size - 1)) & 0xff;
    const nth = Math.floor(across / cells);
    const item = start + Math.floor(nth / bytesEach);
    const address =
      (isText ? 256 * (peek(CHARBASE) + page) + peek(item) + (nth % bytesEach) : item + 256 * page) & 0xffff;
    const shown = (peek(address) << (2 * (across % cells))) & (isDeep ? 0xcc : 0xc0);
    const shape = peek(header + (size === 5 ? 3 : 1));
    const palette = (shape >> 5) << 2;
    if (item - start < 32 - (shape & 0x1f) && !isHole(address) && shown)
      found = {
        bits: isDeep ? (palette & 0x10) | (shown & 0x0c) | (shown >> 6) : palette | (shown >> 6),
        drawn: { sprite: index },
        parts: [
          ...partsAt(bus, "tile", address),
          ...(isText ? partsAt(bus, "map", item) : []),
          ...partsAt(bus, "sprite", header, size),
        ],
      };
    header += size;
  }
  return found;
}

/** The modes of 320 pixels make two of each cell. Returns an offset in the region "maria". */
function colourOf(bits: number, readMode: number, isSecond: boolean): number {
  const own = isSecond ? bits << 1 : bits;
  const byMode = [bits, 0, (bits & 0x10) | (own & 2) | ((own >> 3) & 1), (bits & 0x1c) | (own & 2)];
  const colour = byMode[readMode] as number;
  return colour % 4 === 0 ? 0 : colour;
}

export function pixelOf({ bus, x, scanline }: PixelQuery): PixelSource {
  const found = objectAt(bus, scanline, x >> 1);
  const offset = colourOf(found?.bits ?? 0, bus.readByte(CTRL) & 3, x % 2 === 1);
  const colour: PixelPart = { part: "colour", region: "maria", offset, length: 1 };
  if (!found || offset === 0) return { drawn: { layer: "backdrop" }, parts: [colour] };
  return { drawn: found.drawn, parts: [...found.parts, colour] };
}
