import { beforeAll, expect, test } from "vitest";
import { bootWriter, dice, expectCoresPicture, expectFollowed } from "../../../tests/support/writer.ts";
import { times } from "../shared/scene-parts.ts";
import { gba } from "./index.ts";

const IO = 0x04000000;
const [BG0CNT, MOSAIC, BLDCNT, BLDALPHA, BLDY] = [0x08, 0x4c, 0x50, 0x52, 0x54];
const BACKGROUNDS = 0x0f00;
const [SECOND_PAGE, FREE_HBLANK, ONE_D, BLANK, ALL_LAYERS, SPRITES] = [
  0x10, 0x20, 0x40, 0x80, 0x1f00, 0x1000,
];
const ROUNDS = Number(process.env.ROMTAB_SCENE_ROUNDS ?? 1);

let machine;
beforeAll(async () => {
  machine = await bootWriter(gba);
});

const run = (offset, values) => values.map((value, at) => [IO + offset + at * 2, value & 0xffff]);
const long = (value) => [value, value >> 16];

/** Pokes the bytes into EWRAM, and gives the writes that have DMA copy them. */
function upload(from, to, bytes) {
  machine.poke("ewram", from, bytes);
  return run(0xd4, [...long(0x02000000 + from), ...long(to), bytes.length / 4, 0x8400]);
}

/** Every `spacing`th sprite is about the screen, or in `lines` of it. */
function spriteTable(random, { spacing = 3, lines = 200, windows = false, blends = false }) {
  const table = new Uint16Array(random.bytes(1024).buffer);
  for (let index = 0; index < 128; index++) {
    const effect = index % 4 ? 0 : windows ? 0x800 : blends ? 0x400 : 0;
    const flags = (table[index * 4] & 0x3300) | (random.below(3) << 14) | effect;
    table[index * 4] = index % spacing ? 0x200 : flags | ((random.below(lines) - 30) & 0xff);
    table[index * 4 + 1] = (table[index * 4 + 1] & 0xfe00) | ((random.below(290) - 40) & 0x1ff);
    // A sprite's priority reaches through a window's sprite, which the scene leaves out.
    if (effect && windows) table[index * 4 + 2] |= 0xc00;
    table[index * 4 + 3] = random.below(0x400) - 0x200;
  }
  return table;
}

/** Random memory and registers, but for DISPCNT and those given. */
function show(seed, control, { registers = {}, oam, ...sprites } = {}) {
  const random = dice(seed);
  const affine = () => [
    ...times(4, (at) => random.below(0x100) - 0x80 + (at % 3 ? 0 : 0x100)),
    ...times(2, () => long(random.below(0x4000) - 0x2000)).flat(),
  ];
  // No tile lies past the backgrounds' 64 KB, where mGBA draws only the parts at a line's two ends.
  const background = () => (random.below(0x10000) & ~0x8c) | [0, 4, 8, 0x80][random.below(4)];
  machine.write([
    ...upload(0, 0x06000000, random.tiles(0x18000)),
    ...upload(0x18000, 0x05000000, random.bytes(0x400)),
    ...upload(0x19000, 0x07000000, new Uint8Array((oam ?? spriteTable(random, sprites)).buffer)),
    ...run(BG0CNT, [
      ...times(4, background),
      ...times(8, () => random.below(0x200)),
      ...affine(),
      ...affine(),
    ]),
    ...run(0x40, [...times(6, () => random.below(0x10000)), 0, 0, 0, 0, 0]),
    ...Object.entries(registers).flatMap(([offset, value]) => run(Number(offset), [value])),
    [IO, control],
  ]);
  return machine.scene();
}

const SCENES = {
  ...Object.fromEntries(times(6, (mode) => [`mode ${mode} with 1D sprites`, [ALL_LAYERS | ONE_D | mode]])),
  ...Object.fromEntries(times(3, (mode) => [`mode ${mode} with 2D sprites`, [ALL_LAYERS | mode]])),
  "mode 4's second page": [ALL_LAYERS | SECOND_PAGE | 4],
  "mode 5's second page": [ALL_LAYERS | SECOND_PAGE | 5],
  "two windows": [ALL_LAYERS | 0x6000],
  "a window of sprites": [ALL_LAYERS | 0xa001, { windows: true }],
  "mosaic in mode 0": [BACKGROUNDS, { registers: { [MOSAIC]: 0x24 } }],
  "mosaic in mode 2": [BACKGROUNDS | 2, { registers: { [MOSAIC]: 0x42, 12: 0x2040 } }],
  "alpha blending": [ALL_LAYERS | 0x2000, { registers: { [BLDCNT]: 0x2b55, [BLDALPHA]: 0x0b07 } }],
  "blending sprites": [ALL_LAYERS, { blends: true, registers: { [BLDCNT]: 0x2d00, [BLDALPHA]: 0x0910 } }],
  "a fade to white": [ALL_LAYERS | 0x4000, { registers: { [BLDCNT]: 0xb5, [BLDY]: 5 } }],
  "a fade to black": [ALL_LAYERS | 1, { registers: { [BLDCNT]: 0xfb, [BLDY]: 9 } }],
  "crowded lines": [SPRITES | ONE_D, { spacing: 1, lines: 60 }],
  "crowded lines with the horizontal blank free": [SPRITES | FREE_HBLANK, { spacing: 1, lines: 60 }],
};
const CASES = times(ROUNDS, () => Object.entries(SCENES)).flat();

test.each(CASES.map((row, seed) => [...row, seed]))(
  "%s recomposes to the core's picture",
  (_, setting, seed) => {
    const scene = show(seed, ...setting);
    expectCoresPicture(scene, machine.emulator);
    expect(scene.notes).toEqual([]);
  },
);

test("layers and sprites say what the game wrote, and where", () => {
  const oam = new Uint16Array(512);
  oam.set([0x63f0, 0x83fc, 0x0806, 0x100, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 4 * 4);
  oam[7 * 4 + 3] = 0x80;
  const { layers, sprites } = show(1, 0x1141, { oam, registers: { [BG0CNT]: 0x4885, 16: 300, 18: 5 } });
  expect(layers.map(({ name, enabled }) => [name, enabled])).toEqual([
    ["bg0", true],
    ["bg1", false],
    ["bg2", false],
  ]);
  expect(layers[0]).toMatchObject({ width: 512, height: 256, scroll: { x: 300, y: 5 } });
  expect(layers[0].cell(33, 1)).toMatchObject({
    place: { region: "vram", offset: 0x4842 },
    set: { format: "gba8", place: { offset: 0x4000 } },
  });
  expect(sprites[4]).toMatchObject({
    x: -4,
    y: -16,
    width: 64,
    height: 32,
    tile: 6,
    priority: 2,
    matrix: [1, 0, 0, 0.5],
  });
});

test.each([
  ["a scroll register", ALL_LAYERS, IO + 0x10],
  ["an affine layer's starting point", 0x1402, IO + 0x28],
  ["the backdrop", SPRITES, 0x05000000],
])("the beam is followed while DMA changes %s under a halted CPU", async (_, control, target) => {
  show(3, control, { registers: { 12: 0x2000 } });
  // One value a line, for as many frames as the test lasts.
  const values = new Uint16Array(160 * 8).map((_, line) => ((line % 160) >> 4) * 0x0321);
  machine.poke("ewram", 0x20000, new Uint8Array(values.buffer));
  machine.write(run(0xb0, [...long(0x02020000), ...long(target), 1, 0xa240]));
  await expectFollowed(machine);
  machine.write(run(0xba, [0]));
});

test("a blanked screen is white, and effects that are left out are named", () => {
  const scene = show(2, ALL_LAYERS | BLANK, { registers: { [MOSAIC]: 0x300 } });
  expectCoresPicture(scene, machine.emulator, 1);
  expect(scene.notes.join()).toMatch(/mosaic is left out/);
});
