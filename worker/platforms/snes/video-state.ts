/** A copy of what the PPU draws from. Only Snes9x's `PPU` struct has the full value of a write-twice register. */

import { type Bus, readRegion } from "../../base/memory/bus.ts";
import { fromRgb565 } from "../../cores/libretro/frame-buffer.ts";
import { statics } from "../../cores/snes9x/layout.json";
import type { Raster } from "../contract/raster.ts";
import type { Palette } from "../contract/video-chip.ts";
import { bit, bits, heapOf, paletteCutter, times, wordsOf } from "../shared/scene-parts.ts";

/** Offsets from $2100. */
export const Register = {
  INIDISP: 0x00,
  OBSEL: 0x01,
  BGMODE: 0x05,
  MOSAIC: 0x06,
  BG1SC: 0x07,
  BG12NBA: 0x0b,
  M7SEL: 0x1a,
  W12SEL: 0x23,
  WH0: 0x26,
  WBGLOG: 0x2a,
  TM: 0x2c,
  TS: 0x2d,
  TMW: 0x2e,
  TSW: 0x2f,
  CGWSEL: 0x30,
  CGADSUB: 0x31,
  SETINI: 0x33,
} as const;

/** Layers 0 to 3 are the backgrounds, in the registers that have a bit for each. */
export const SPRITES = 4;
const BG_SIZE = statics.PPU.BG1HOffset - statics.PPU.BG0HOffset;
const LINE_SIZE = 16;

/** Holds each background's x and y scroll, or mode 7's A, B, C, D, centre X and Y, and x and y scroll. */
export type LineValues = [number, number, number, number, number, number, number, number];

export interface Ppu {
  register(offset: number): number;
  vram: Uint8Array;
  oam: Uint8Array;
  mode: number;
  firstSprite: number;
  /** COLDATA's colour, as BGR555. */
  fixedColour: number;
  lines: number;
  /** How many picture pixels make one normal pixel: 2 across in hi-res, and 2 down when interlaced. */
  scaleX: number;
  scaleY: number;
  /** These have an entry for each line. */
  scrolls: LineValues[];
  matrices: LineValues[];
  shown(bgr555: number): number;
  palette: (name: string, number: number, first: number, count: number) => Palette;
}

/** Snes9x records these values for each line, which captures HDMA. If they never vary, the newer registers are used. */
function byLine(drawn: LineValues[], now: LineValues, lines: number): LineValues[] {
  const varies = drawn.some((line) => line.some((value, at) => value !== drawn[0]?.[at]));
  return times(lines, (line) => (varies && drawn[line]) || now);
}

export function readPpu(bus: Bus): Ppu {
  const heap = heapOf(bus);
  const registers = readRegion(bus.region("ppu"));
  const register = (offset: number) => registers[offset] as number;
  const mode = bits(register(Register.BGMODE), 0, 3);
  const setini = register(Register.SETINI);
  const lines = bit(setini, 2) ? 239 : 224;

  const values = (address: (index: number) => number) =>
    times(8, (index) => heap.getInt16(address(index), true)) as LineValues;
  const matrixAt = (start: number) => values((index) => start + index * 2);
  const scrollNow = values((index) => statics.PPU.BG0HOffset + (index >> 1) * BG_SIZE + (index & 1) * 2);
  // A line's record has the vertical scroll first, and that is one greater than the register.
  const scrollOf = (line: number) =>
    values((index) => statics.LineData + line * LINE_SIZE + (index ^ 1) * 2).map(
      (value, index) => value - (index & 1),
    ) as LineValues;
  const drawn = heap.getInt32(statics.IPPU.CurrentLine, true) >= lines ? lines : 0;
  const matrixOf = (line: number) => matrixAt(statics.LineMatrixData + line * LINE_SIZE);

  const fixed = (channel: number) => heap.getUint8(statics.PPU.FixedColourRed + channel);
  const brightness = bits(register(Register.INIDISP), 0, 4);
  const shown = (colour: number) => {
    const channel = (lowest: number) => Math.round((bits(colour, lowest, 5) * brightness) / 15);
    return fromRgb565(channel(0), (channel(5) << 1) | (channel(5) >> 4), channel(10));
  };

  return {
    register,
    vram: readRegion(bus.region("vram")),
    oam: readRegion(bus.region("oam")),
    mode,
    firstSprite: heap.getUint8(statics.PPU.FirstSprite),
    fixedColour: fixed(0) | (fixed(1) << 5) | (fixed(2) << 10),
    lines,
    scaleX: mode === 5 || mode === 6 || bit(setini, 3) ? 2 : 1,
    scaleY: bit(setini, 0) ? 2 : 1,
    scrolls: byLine(times(drawn, scrollOf), scrollNow, lines),
    matrices: mode === 7 ? byLine(times(drawn, matrixOf), matrixAt(statics.PPU.MatrixA), lines) : [],
    shown,
    palette: paletteCutter(wordsOf(bus.region("palette").bytes), shown),
  };
}

/** These ranges leave out the ports to memory and the write-twice registers, whose last byte means nothing. */
const SETTINGS = [
  [Register.INIDISP, Register.OBSEL],
  [Register.BGMODE, Register.BG12NBA + 1],
  [Register.M7SEL, Register.M7SEL],
  [Register.W12SEL, Register.SETINI],
] as const;

export const raster: Raster = {
  line: ({ heap }) => heap.u32(statics.IPPU.CurrentLine) - 1,
  settings({ core: { heap }, bus }) {
    const registers = bus.region("ppu").bytes;
    const isMode7 = bits(registers[Register.BGMODE] as number, 0, 3) === 7;
    return [
      ...SETTINGS.map(([first, last]) => registers.subarray(first, last + 1)),
      // Games use the matrix as a multiplier in the other modes.
      isMode7 ? heap.span(statics.PPU.MatrixA, LINE_SIZE) : heap.span(statics.PPU.BG0HOffset, 4 * BG_SIZE),
      heap.span(statics.PPU.FixedColourRed, 3),
      bus.region("palette").bytes,
    ];
  },
};

/** Tiles that run past the end of video memory go on at its start. */
export function vramFrom({ vram }: Ppu, start: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const head = vram.subarray(start, start + length);
  bytes.set(head);
  bytes.set(vram.subarray(0, length - head.length), head.length);
  return bytes;
}

/** With direct colour, a pixel of 8 bits is BBGGGRRR, and a cell's palette number adds a bit to each. */
export function fullPalette(ppu: Ppu, number: number): Palette {
  if (!bit(ppu.register(Register.CGWSEL), 0)) return ppu.palette("all", 0, 0, 256);
  const raw = times(256, (pixel) => {
    const red = (bits(pixel, 0, 3) << 2) | ((number & 1) << 1);
    const green = (bits(pixel, 3, 3) << 2) | (number & 2);
    return red | (green << 5) | (((bits(pixel, 6, 2) << 3) | (number & 4)) << 10);
  });
  return { name: `direct${number}`, number, raw, colours: Uint32Array.from(raw, ppu.shown) };
}
