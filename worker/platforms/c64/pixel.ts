/** Finds what the VIC-II draws at a pixel, from its registers as they stand on that line. */

import type { Bus } from "../../base/memory/bus.ts";
import type { PixelPart, PixelQuery, PixelSource } from "../contract/data-paths.ts";
import { bit } from "../shared/scene-parts.ts";

const Register = {
  HIGH_X: 0x10,
  CONTROL_Y: 0x11,
  SPRITES_ON: 0x15,
  CONTROL_X: 0x16,
  TALL: 0x17,
  MEMORY: 0x18,
  BEHIND: 0x1b,
  MULTICOLOUR: 0x1c,
  WIDE: 0x1d,
  BORDER: 0x20,
  BACKGROUND: 0x21,
  SHARED_COLOUR: 0x25,
  SPRITE_COLOUR: 0x27,
} as const;
/** The screen's first pixel in the coordinates of sprites, and the first line of text before it is scrolled. */
const [LEFT, TOP] = [24, 48];
const [WIDTH, SPRITE_POINTERS] = [320, 0x3f8];

type Found = PixelSource & { isBackground?: boolean };

function viewOfVic(bus: Bus) {
  const [port = 0, , direction = 0] = bus.region("cia2").bytes;
  const bank = ~(port | ~direction) & 3;
  const byteOf = ({ region, offset }: PixelPart, at = 0) => bus.region(region).bytes[offset + at] as number;
  return {
    register: (number: number) => bus.region("vic").bytes[number] as number,
    /** Banks 0 and 2 show the character ROM at $1000. */
    part: (part: PixelPart["part"], address: number, length = 1): PixelPart =>
      bank % 2 === 0 && address >> 12 === 1
        ? { part, region: "characters", offset: address & 0xfff, length }
        : { part, region: "ram", offset: bank * 0x4000 + address, length },
    byteOf,
  };
}
type Vic = ReturnType<typeof viewOfVic>;

const inRegister = (offset: number, part: PixelPart["part"] = "colour"): PixelPart => ({
  part,
  region: "vic",
  offset,
  length: 1,
});
const screenOf = ({ register }: Vic) => (register(Register.MEMORY) >> 4) * 0x400;
/** A multicoloured pixel is two bits. Any other is one bit, which is given as the higher of two. */
const bitsAt = (byte: number, x: number, isMulticolour: boolean) =>
  isMulticolour ? (byte >> (6 - (x & 6))) & 3 : ((byte >> (7 - (x & 7))) & 1) * 2;

function inSprite(vic: Vic, index: number, x: number, line: number): Found | undefined {
  const { register, part, byteOf } = vic;
  const has = (number: number) => Number(bit(register(number), index));
  const across = (x - register(2 * index) - 256 * has(Register.HIGH_X)) >> has(Register.WIDE);
  const down = (line - register(2 * index + 1) - 1) >> has(Register.TALL);
  if (!has(Register.SPRITES_ON) || across < 0 || across >= 24 || down < 0 || down >= 21) return undefined;
  const pointer = part("sprite", screenOf(vic) + SPRITE_POINTERS + index);
  const shape = part("tile", 64 * byteOf(pointer), 63);
  const bits = bitsAt(byteOf(shape, 3 * down + (across >> 3)), across, has(Register.MULTICOLOUR) === 1);
  if (bits === 0) return undefined;
  const colour = bits === 2 ? Register.SPRITE_COLOUR + index : Register.SHARED_COLOUR + (bits >> 1);
  return {
    drawn: { sprite: index, tile: byteOf(pointer) },
    parts: [shape, pointer, { ...inRegister(2 * index, "sprite"), length: 2 }, inRegister(colour)],
  };
}

function inScreen(vic: Vic, x: number, line: number): Found {
  const { register, part, byteOf } = vic;
  const [vertical, horizontal, memory] = [
    register(Register.CONTROL_Y),
    register(Register.CONTROL_X),
    register(Register.MEMORY),
  ];
  const [across, down] = [x - LEFT - (horizontal & 7), line - TOP - (vertical & 7)];
  if (across < 0 || down < 0 || down >= 200)
    return { drawn: { layer: "backdrop" }, parts: [inRegister(Register.BACKGROUND)], isBackground: true };
  const [column, row] = [across >> 3, down >> 3];
  const cell = part("map", screenOf(vic) + row * 40 + column);
  const own: PixelPart = { part: "colour", region: "colour", offset: row * 40 + column, length: 1 };
  const [isBitmap, isExtended] = [bit(vertical, 5), bit(vertical, 6)];
  const isMulticolour = bit(horizontal, 4) && (isBitmap || bit(byteOf(own), 3));
  const tile = byteOf(cell) & (isExtended ? 0x3f : 0xff);
  const shape = isBitmap
    ? part("bitmap", (memory & 8) * 0x400 + 8 * own.offset, 8)
    : part("tile", (memory & 0xe) * 0x400 + 8 * tile, 8);
  const bits = bitsAt(byteOf(shape, down & 7), across, isMulticolour);
  const isBackground = bits < 2;
  if (isBitmap) {
    const inCell: PixelPart = { ...cell, part: "colour" };
    const colour = isMulticolour ? [inRegister(Register.BACKGROUND), inCell, inCell, own][bits] : inCell;
    return { drawn: { layer: "bitmap", column, row }, parts: [shape, colour as PixelPart], isBackground };
  }
  const isOwn = bits === (isMulticolour ? 3 : 2);
  const colour = isOwn ? own : inRegister(Register.BACKGROUND + (isExtended ? byteOf(cell) >> 6 : bits));
  return { drawn: { layer: "text", column, row, tile }, parts: [shape, cell, colour], isBackground };
}

export function pixelOf({ bus, x: inPicture, scanline, width }: PixelQuery): PixelSource {
  const vic = viewOfVic(bus);
  const { register } = vic;
  const x = inPicture - (width - WIDTH) / 2 + LEFT;
  const [left, right] = bit(register(Register.CONTROL_X), 3) ? [24, 344] : [31, 335];
  const [top, bottom] = bit(register(Register.CONTROL_Y), 3) ? [51, 251] : [55, 247];
  if (!bit(register(Register.CONTROL_Y), 4) || x < left || x >= right || scanline < top || scanline >= bottom)
    return { drawn: { layer: "border" }, parts: [inRegister(Register.BORDER)] };
  const { isBackground, ...behind } = inScreen(vic, x, scanline);
  for (let index = 0; index < 8; index++) {
    const sprite = inSprite(vic, index, x, scanline);
    if (sprite) return isBackground || !bit(register(Register.BEHIND), index) ? sprite : behind;
  }
  return behind;
}
