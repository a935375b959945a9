import { beforeAll, expect, test } from "vitest";
import { bootWriter, dice, expectCoresPicture, expectFollowed } from "../../../tests/support/writer.ts";
import { times } from "../shared/scene-parts.ts";
import { genesis } from "./index.ts";

const [DATA, CONTROL] = [0xc00000, 0xc00004];
const Target = { VRAM: 0x40000000, CRAM: 0xc0000000, VSRAM: 0x40000010 };
const ROUNDS = Number(process.env.ROMTAB_SCENE_ROUNDS ?? 1);

let machine;
beforeAll(async () => {
  machine = await bootWriter(genesis);
});

const set = (registers) =>
  Object.entries(registers).map(([number, value]) => [CONTROL, 0x8000 | (number << 8) | value]);
const aim = (target, at, flags = 0) => [
  [CONTROL, (target >>> 16) | (at & 0x3fff)],
  [CONTROL, (target & 0xff) | (at >> 14) | flags],
];

/** By DMA from $FF8000. */
function upload(target, at, bytes) {
  machine.poke("ram", 0x8000, bytes);
  const source = { 19: (bytes.length >> 1) & 0xff, 20: bytes.length >> 9, 21: 0, 22: 0xc0, 23: 0x7f };
  machine.write([...set({ 1: 0x14, 15: 2, ...source }), ...aim(target, at, 0x80)]);
}

/** Nearly all are linked, in a random order, and about the screen or in `lines` of it. */
function spriteTable(random, count, { lines = 260, rowsALine = 1, masks = false }) {
  const order = [
    0,
    ...times(count - 1, (at) => [random.below(1000), at + 1])
      .sort(([a], [b]) => a - b)
      .map(([, at]) => at),
  ];
  const table = new DataView(random.bytes(count * 8).buffer);
  order.forEach((index, at) => {
    table.setUint16(index * 8, 108 * rowsALine + random.below(lines * rowsALine));
    table.setUint8(index * 8 + 3, at === count - 5 ? 0 : (order[at + 1] ?? 0));
    table.setUint16(index * 8 + 6, masks && at % 16 === 1 ? 0 : 100 + random.below(360));
  });
  return new Uint8Array(table.buffer);
}

/** Random memory and tables' addresses, with the registers given. */
function show(seed, given, sprites = {}) {
  const random = dice(seed);
  const places = Object.fromEntries([2, 3, 4, 5, 7, 13].map((number) => [number, random.below(128)]));
  const registers = { ...places, 0: 4, 1: 0x44, 11: 0, 12: 0x81, 16: 1, 17: 0, 18: 0, ...given };
  const isWide = registers[12] & 1;
  machine.write(set({ 1: 0x04 }).concat(set({ ...registers, 0: 4, 1: 0x04 })));
  for (const at of [0, 0x8000]) upload(Target.VRAM, at, random.tiles(0x8000));
  upload(Target.CRAM, 0, random.bytes(128));
  upload(Target.VSRAM, 0, random.bytes(80));
  const table = (registers[5] & (isWide ? 0x7e : 0x7f)) << 9;
  upload(Target.VRAM, table, spriteTable(random, isWide ? 80 : 64, sprites));
  machine.write(set(registers));
  return machine.scene();
}

const SCENES = {
  H40: [{}],
  "H32 with planes of 32 by 128": [{ 12: 0, 16: 0x30 }],
  "V30 with planes of 128 by 32": [{ 1: 0x4c, 16: 0x03 }],
  "scrolling by line": [{ 11: 3, 16: 0x11 }],
  "scrolling by tile and by column": [{ 11: 6 }],
  "H32 scrolling by line and by column": [{ 11: 7, 12: 0 }],
  "scrolling by the first eight lines, with the left column blank": [{ 0: 0x24, 11: 1 }],
  "a window at the top and the left": [{ 11: 7, 17: 5, 18: 6 }],
  "a window at the bottom and the right, in H32": [{ 12: 0, 17: 0x8b, 18: 0x94 }],
  "plane sizes that do not exist": [{ 16: 0x22 }],
  "planes too large for their 8 KB": [{ 16: 0x33 }],
  "crowded lines": [{}, { lines: 60 }],
  "crowded lines with masking sprites, in H32": [{ 12: 0 }, { lines: 90, masks: true }],
  "interlace mode 2": [{ 12: 0x87, 18: 4 }, { rowsALine: 2 }],
  "shadow and highlight": [{ 12: 0x89, 17: 4 }],
  "eight colours": [{ 0: 0 }],
};
const CASES = times(ROUNDS, () => Object.entries(SCENES)).flat();

test.each(CASES.map((row, seed) => [...row, seed]))(
  "%s recomposes to the core's picture",
  (_, setting, seed) => {
    const scene = show(seed, ...setting);
    expectCoresPicture(scene, machine.emulator, 6);
    expectCoresPicture(machine.scene(1), machine.emulator, 6);
    expect(scene.notes).toEqual([]);
  },
);

test("a table that has moved keeps its old sprites' y, size and link, as in the VDP", () => {
  const before = show(1, { 5: 0x70 }).sprites;
  machine.write(set({ 5: 0x20 }));
  const scene = machine.scene();
  expectCoresPicture(scene, machine.emulator);
  expect(scene.sprites.map(({ y }) => y)).toEqual(before.map(({ y }) => y));
});

test("colours, scrolling and the link list say what the game wrote", () => {
  show(2, { 5: 0x70, 11: 6, 13: 0x3f });
  const data = (...words) => words.map((word) => [DATA, word]);
  machine.write([
    ...[...aim(Target.CRAM, 0x22), ...data(0x0e42)],
    ...[...aim(Target.VSRAM, 0), ...data(7)],
    ...[...aim(Target.VRAM, 0xfc00), ...data(-3)],
    ...[...aim(Target.VRAM, 0xe000), ...data(138, 0x0602, 0xa805, 148, 0, 0, 0, 0, 0, 0, 0, 0)],
  ]);
  const { palettes, layers, sprites } = machine.scene();
  expect(palettes[1].raw[1]).toBe(0x0e42);
  expect(layers[0]).toMatchObject({ scroll: { x: 3, y: 7 }, scrollsBy: "line and column" });
  expect(layers[2].enabled).toBe(false);
  expect(sprites.filter(({ enabled }) => enabled).map(({ index }) => index)).toEqual([0, 2]);
  expect(sprites[0]).toMatchObject({
    x: 20,
    y: 10,
    width: 16,
    height: 24,
    tile: 5,
    flipX: true,
    priority: 1,
  });
});

test.each([
  ["the scroll", Target.VSRAM, 0],
  ["a colour", Target.CRAM, 2],
])("the beam is followed while a line interrupt changes %s", async (_, target, offset) => {
  show(3, { 10: 15 });
  const write = (at) =>
    [...aim(target, offset), [DATA, at * 0x135]].flatMap(([, word]) => [word >> 8, word & 0xff]);
  machine.poke("ram", 0x4000, times(32, write).flat());
  machine.write(set({ 0: 0x14, 1: 0x64 }));
  await expectFollowed(machine);
  machine.write(set({ 0: 0x04, 1: 0x44 }));
});

test("a display that is off shows the backdrop", () => {
  expectCoresPicture(show(3, { 1: 0x04 }), machine.emulator, 1);
});
