import { beforeAll, expect, test } from "vitest";
import { bootWriter, dice, expectCoresPicture, expectFollowed } from "../../../tests/support/writer.ts";
import { times } from "../shared/scene-parts.ts";
import { snes } from "./index.ts";

const [INIDISP, OBSEL, BGMODE, MOSAIC, BG2SC, M7SEL] = [0x2100, 0x2101, 0x2105, 0x2106, 0x2108, 0x211a];
const [TM, TS, TMW, TSW, CGWSEL, CGADSUB, SETINI] = [0x212c, 0x212d, 0x212e, 0x212f, 0x2130, 0x2131, 0x2133];
const [BG12NBA, WH0, COLDATA, HDMAEN] = [0x210b, 0x2126, 0x2132, 0x420c];
const ROUNDS = Number(process.env.ROMTAB_SCENE_ROUNDS ?? 1);

let machine;
beforeAll(async () => {
  machine = await bootWriter(snes);
});

const run = (start, values) => values.map((value, at) => [start + at, value]);
const word = (value) => [value & 0xff, (value >> 8) & 0xff];
const twice = (register, value) => word(value).map((byte) => [register, byte]);

function upload(setUp, mode, port, bytes) {
  machine.poke("ram", 0x10000, bytes);
  const channel = run(0x4300, [mode, port, 0, 0, 0x7f, ...word(bytes.length)]);
  machine.write([[HDMAEN, 0], [INIDISP, 0x80], ...setUp, ...channel, [0x420b, 1]]);
}

/** Random memory and registers, but for those given. */
function show(seed, registers, { oam, after = [] } = {}) {
  const random = dice(seed);
  upload(run(0x2115, [0x80, 0, 0]), 1, 0x18, random.tiles(0x10000));
  upload([[0x2121, 0]], 0, 0x22, random.bytes(512));
  upload(run(0x2102, [0, 0]), 0, 0x04, oam ?? random.bytes(544));
  machine.write([
    [OBSEL, random.below(256)],
    ...run(0x2102, [random.below(256), random.below(2) << 7]),
    ...run(0x2107, [...random.bytes(6)]),
    ...times(8, (at) => twice(0x210d + at, random.below(0x2000))).flat(),
    ...times(4, (at) => twice(0x211b + at, random.below(0x600) - 0x300)).flat(),
    ...times(2, (at) => twice(0x211f + at, random.below(0x400))).flat(),
    ...run(0x2123, [...random.bytes(9)]),
    ...run(TM, [0x1f, 0, 0, 0, 0, 0, 0xe0, 0]),
    ...[0x20, 0x40, 0x80].map((channel) => [COLDATA, channel | random.below(32)]),
    [MOSAIC, 0],
    [M7SEL, 0],
    [INIDISP, 15],
    ...Object.entries(registers).map(([register, value]) => [Number(register), value]),
    ...after,
  ]);
  return machine.scene(3);
}

/** Tiles stay clear of the end of video memory, where Snes9x does not wrap the right half of a hi-res cell. */
const HI_RES = { [TS]: 0x1f, [BG12NBA]: 0x53 };
const MATHS = { [BGMODE]: 1, [TM]: 0x15, [TS]: 0x12, [TMW]: 0x04, [TSW]: 0x10 };
const SCENES = {
  "mode 0": { [BGMODE]: 0x50 },
  "mode 1": { [BGMODE]: 0x21 },
  "mode 1 with BG3 in front, dimmed": { [BGMODE]: 0x59, [INIDISP]: 9 },
  "mode 1 through windows, with overscan": { [BGMODE]: 0x01, [TMW]: 0x1f, [SETINI]: 4 },
  "mode 1 in pseudo hi-res": { [BGMODE]: 0x01, [TM]: 0x15, [TS]: 0x12, [TSW]: 0x1f, [SETINI]: 8 },
  "mode 1 in mosaic": { [BGMODE]: 0x11, [MOSAIC]: 0x45, [TMW]: 0x01 },
  "adding the sub screen": { ...MATHS, [CGWSEL]: 0x02, [CGADSUB]: 0x33 },
  "adding the sub screen, dimmed, in the colour window": {
    ...MATHS,
    [CGWSEL]: 0x12,
    [CGADSUB]: 0x3f,
    [INIDISP]: 11,
  },
  "averaging with the sub screen, clipped to black": { ...MATHS, [CGWSEL]: 0x42, [CGADSUB]: 0x7d },
  "taking away a fixed colour, outside the colour window": { ...MATHS, [CGWSEL]: 0x20, [CGADSUB]: 0xb7 },
  "taking away the sub screen and halving": { ...MATHS, [CGWSEL]: 0x82, [CGADSUB]: 0xff },
  "mode 2": { [BGMODE]: 0x12 },
  "mode 2 with large cells in BG3": { [BGMODE]: 0x62 },
  "mode 3": { [BGMODE]: 0x23 },
  "mode 3 in direct colour": { [BGMODE]: 0x13, [CGWSEL]: 1 },
  "mode 4": { [BGMODE]: 0x04 },
  "mode 5": { [BGMODE]: 0x15, ...HI_RES },
  "mode 5 interlaced": { [BGMODE]: 0x25, ...HI_RES, [SETINI]: 3 },
  "mode 6": { [BGMODE]: 0x06, ...HI_RES },
  "mode 7": { [BGMODE]: 7 },
  "mode 7 in mosaic": { [BGMODE]: 7, [MOSAIC]: 0x21 },
  "mode 7 flipped, with nothing outside": { [BGMODE]: 7, [M7SEL]: 0x83, [CGWSEL]: 1 },
  "mode 7 with EXTBG, and tile 0 outside": { [BGMODE]: 7, [M7SEL]: 0xc1, [SETINI]: 0x40 },
};
const CASES = times(ROUNDS, () => Object.entries(SCENES)).flat();

test.each(CASES.map((row, seed) => [...row, seed]))(
  "%s recomposes to the core's picture",
  (_, registers, seed) => {
    const scene = show(seed, { [OBSEL]: (seed << 5) | dice(seed).below(32), ...registers });
    expectCoresPicture(scene, machine.emulator);
    expect(scene.notes).toEqual([]);
  },
);

test("a crowded line loses sprites and tiles as in the core", () => {
  const oam = dice(1)
    .bytes(544)
    .map((byte, at) => (at < 512 && at % 4 === 1 ? byte % 40 : byte));
  const scene = show(1, { [BGMODE]: 1, [TM]: 0x10, [OBSEL]: 0 }, { oam });
  expectCoresPicture(scene, machine.emulator);
  expect(scene.sprites.some(({ details }) => details?.linesCut > 0)).toBe(true);
});

/** HDMA that writes a random word to a register on every line, or every few. */
function everyLine(register, lines = 1) {
  const random = dice(register);
  machine.poke("ram", 0x4000, [...times(224 / lines, () => [lines, ...word(random.below(512))]).flat(), 0]);
  return { after: [...run(0x4310, [2, register & 0xff, 0, 0x40, 0x7e]), [HDMAEN, 2]] };
}

test.each([
  [1, 0x210f, [undefined, "line", undefined]],
  [1, 0x2112, [undefined, undefined, "line"]],
  [7, 0x211b, ["line"]],
])("mode %i follows HDMA to port %i", (mode, register, scrollsBy) => {
  const scene = show(mode, { [BGMODE]: mode }, everyLine(register));
  expectCoresPicture(scene, machine.emulator);
  expect([scene.layers.map((layer) => layer.scrollsBy), scene.notes]).toEqual([scrollsBy, []]);
});

test.each([
  ["a window's edge", WH0, { [TMW]: 0x1f, 8483: 0x22 }],
  ["the fixed colour", COLDATA, { [CGADSUB]: 0x3f }],
])("the beam is followed while HDMA changes %s", async (_, register, registers) => {
  show(2, { [BGMODE]: 1, ...registers }, everyLine(register, 8));
  await expectFollowed(machine);
});

test("a blanked screen is black, and effects that are left out are named", () => {
  const scene = show(3, { [BGMODE]: 5, [INIDISP]: 0x8f, [MOSAIC]: 0x31 });
  expect(scene.enabled).toBe(false);
  expect(new Set([scene.backdrop, ...machine.emulator.picture().pixels]).size).toBe(1);
  expect(scene.notes.join()).toMatch(/mosaic are left out in hi-res/);
});

test("cells and sprites say what the game wrote, and where", () => {
  const oam = new Uint8Array(544);
  oam.set([0xf8, 50, 0x22, 0b0110_1011], 20);
  oam[513] = 0b1100;
  const scene = show(4, { [BGMODE]: 1, [OBSEL]: 0x29, [BG2SC]: 0x11 }, { oam });
  expect(scene.sprites[5]).toMatchObject({
    ...{ x: -8, y: 50, width: 32, height: 32, tile: 0x122, flipX: true, flipY: false, priority: 2 },
    palette: { name: "sprite5" },
    set: { name: "sprites2", place: { offset: 0x8000 } },
    place: { region: "oam", offset: 20 },
  });
  const { place, tile } = scene.layers[1].cell(33, 2);
  const [low, high] = machine.emulator.bus.region("vram").bytes.subarray(0x2882);
  expect([place, tile]).toEqual([{ region: "vram", offset: 0x2882 }, (low | (high << 8)) & 0x3ff]);
});
