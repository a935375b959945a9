import type { Palette, Scene, Sprite, TileSet } from "../contract/video-chip.ts";
import { bit, bits, inVram, SpriteCuts, signed, tileRows, times } from "../shared/scene-parts.ts";
import { reachOf } from "./video-screens.ts";
import { type Ppu, Register, SPRITES, vramFrom } from "./video-state.ts";

type Size = [width: number, height: number];

/** The small and the large size for each value of OBSEL's top three bits. */
// biome-ignore format: a table
const SIZES: [Size, Size][] = [
  [[8, 8], [16, 16]], [[8, 8], [32, 32]], [[8, 8], [64, 64]], [[16, 16], [32, 32]],
  [[16, 16], [64, 64]], [[32, 32], [64, 64]], [[16, 32], [32, 64]], [[16, 32], [32, 32]],
];
const COUNT = 128;
const HIGH_TABLE = 512;
const PAGE_BYTES = 0x2000;
const SPRITES_A_LINE = 32;
const TILES_A_LINE = 34;

/** Sprites have two pages of 256 tiles. They form one set unless OBSEL's name select puts a gap between them. */
function tileSets(ppu: Ppu, palette: Palette): TileSet[] {
  const select = ppu.register(Register.OBSEL);
  const start = bits(select, 0, 2) << 14;
  const gap = bits(select, 3, 2) * PAGE_BYTES;
  const set = (name: string, offset: number, length: number): TileSet => {
    return { name, format: "snes4", bytes: vramFrom(ppu, offset, length), place: inVram(offset), palette };
  };
  if (gap === 0) return [set("sprites", start, PAGE_BYTES * 2)];
  return [
    set("sprites", start, PAGE_BYTES),
    set("sprites2", (start + PAGE_BYTES + gap) & 0xffff, PAGE_BYTES),
  ];
}

/** The PPU takes the first 32 sprites of a line, and then 34 of their tiles, starting from the last. */
function cutsOf(ppu: Ppu, sprites: Sprite[]): SpriteCuts {
  const { scaleX, scaleY } = ppu;
  const cuts = new SpriteCuts(256 * scaleX);
  const lines = times(256, (): Sprite[] => []);
  // At -256 a sprite is out of sight, but counts as if it were at 0.
  const leftOf = ({ x }: Sprite) => (x / scaleX === -256 ? 0 : x / scaleX);
  for (const sprite of [...sprites.slice(ppu.firstSprite), ...sprites.slice(0, ppu.firstSprite)]) {
    if (leftOf(sprite) + sprite.width / scaleX <= 0) continue;
    for (let y = sprite.y; y < sprite.y + sprite.height; y += scaleY) lines[(y / scaleY) & 255]?.push(sprite);
  }
  lines.slice(0, ppu.lines).forEach((found, line) => {
    for (const sprite of found.slice(SPRITES_A_LINE)) cuts.cut(sprite, line);
    let spare = TILES_A_LINE;
    for (const sprite of found.slice(0, SPRITES_A_LINE).reverse()) {
      const left = leftOf(sprite);
      const first = left < 0 ? left % 8 : left;
      cuts.cut(sprite, line, (first + Math.max(spare, 0) * 8) * scaleX);
      spare -= Math.ceil((Math.min(left + sprite.width / scaleX, 256) - first) / 8);
    }
  });
  return cuts;
}

export function spritesOf(
  ppu: Ppu,
  palettes: Palette[],
): Pick<Scene, "sprites" | "spritesEnabled" | "showsSprite" | "tileSets"> {
  const { oam, scaleX, scaleY } = ppu;
  const sets = tileSets(ppu, palettes[0] as Palette);
  const sizes = SIZES[bits(ppu.register(Register.OBSEL), 5, 3)] as [Size, Size];
  const { enabled, columns } = reachOf(ppu, SPRITES);
  // Interlaced sprites give alternate rows to each field.
  const stretchY = bit(ppu.register(Register.SETINI), 1) ? scaleY / 2 : scaleY;
  const pointAt = (x: number, y: number) => ({ x: Math.floor(x / scaleX), y: Math.floor(y / stretchY) });

  const sprites = times(COUNT, (index): Sprite => {
    const [left = 0, top = 0, low = 0, attributes = 0] = oam.subarray(index * 4);
    const high = (oam[HIGH_TABLE + (index >> 2)] as number) >> ((index & 3) * 2);
    const [width, height] = sizes[bit(high, 1) ? 1 : 0];
    const page = attributes & 1;
    const flipY = bit(attributes, 7);
    const priority = bits(attributes, 4, 2);
    // A tall sprite flips as two squares, each in its place.
    const swap = flipY && height > width ? width / 8 : 0;
    const first = sets[page] ? 0 : 256;
    const isAbove = top >= ppu.lines && top + height * (stretchY / scaleY) > 256;
    return {
      index,
      rank: (index - ppu.firstSprite) & (COUNT - 1),
      enabled: true,
      x: signed(left | (high << 8), 9) * scaleX,
      y: (isAbove ? top - 256 : top) * scaleY,
      width: width * scaleX,
      height: height * stretchY,
      wrapsAt: 256 * scaleY,
      pointAt: scaleX === 1 && stretchY === 1 ? undefined : pointAt,
      set: sets[page] ?? (sets[0] as TileSet),
      tile: page * 256 + low,
      tiles: tileRows(
        width / 8,
        height / 8,
        (x, y) => first + ((low + (y ^ swap) * 16) & 0xf0) + ((low + x) & 15),
      ),
      palette: palettes[bits(attributes, 1, 3)] as Palette,
      flipX: bit(attributes, 6),
      flipY,
      priority,
      depth: 4 + priority * 4,
      place: { region: "oam", offset: index * 4 },
    };
  });
  const cuts = cutsOf(ppu, sprites);
  return {
    tileSets: sets,
    sprites,
    spritesEnabled: enabled,
    showsSprite: (sprite, x, y) => columns[x] === true && cuts.shows(sprite, x, Math.floor(y / scaleY)),
  };
}
