/** Random tiles, maps, palettes and sprites on each chip, drawn by the core and again from the decoded scene. */
import { beforeAll, describe, expect, test } from "vitest";
import { composeBands, followBeam } from "../worker/features/graphics/beam.ts";
import { platformById } from "../worker/platforms/index.ts";
import { times } from "../worker/platforms/shared/scene-parts.ts";
import { bootWriter, dice, differences, expectCoresPicture } from "./support/writer.ts";

const ROUNDS = Number(process.env.ROMTAB_SCENE_ROUNDS ?? 1);
const to = (address, bytes) => Array.from(bytes, (byte) => [address, byte]);

function writeAll(machine, writes, most) {
  for (let at = 0; at < writes.length; at += most) machine.write(writes.slice(at, at + most));
}

/** Each chip has `scenes` for `show`, and `split`: writes that change a scene in the middle of the next frame. */
const nes = {
  scenes: {
    "scrolled, with sprites from the second table": { control: 0x08 },
    "tall sprites and mirroring the other way": { control: 0x30, mirroring: 1 },
    "the left edge hidden": { mask: 0x18 },
    "too many sprites a line": { control: 0x20, lines: 40 },
    "colour emphasis": { mask: 0x7e },
    greys: { mask: 0x1f, colours: 3 },
    "sprites alone": { mask: 0x14 },
  },
  show(machine, random, { control = 0, mask = 0x1e, mirroring = 0, lines = 256 }) {
    machine.poke("chrram", 0, random.tiles(0x2000));
    machine.poke("nametables", 0, random.bytes(0x800));
    machine.poke(
      "oam",
      0,
      random.bytes(256).map((byte, at) => (at % 4 ? byte : byte % lines)),
    );
    machine.write([
      [0x2001, 0],
      ...to(0x2006, [0x3f, 0]),
      ...to(0x2007, random.bytes(32)),
      ...to(0x2006, [0, 0]),
      ...times(6, (bank) => [
        [0x8000, bank],
        [0x8001, random.below(8)],
      ]).flat(),
      [0xa000, mirroring],
      [0x2000, control | random.below(4)],
      ...to(0x2005, [random.below(256), random.below(240)]),
      [0x2001, mask],
    ]);
  },
  // The fine scroll would change in mid-line, so both scrolls have the same.
  split: () => [...to(0x2005, [3, 20]), ...times(200, () => [0x10, 0]), ...to(0x2005, [99, 0])],
};

const [LCDC, SCY, SCX, BGP, WY, WX] = [0xff40, 0xff42, 0xff43, 0xff47, 0xff4a, 0xff4b];
const afterLine = (line, write) => [[0, line], write];
const haltUntil = (line) => [
  [0xff45, line],
  [0xff41, 0x40],
  [0xffff, 2],
  [0xff0f, 0],
  [0x100, 0],
];
const gameBoy = (isColour) => ({
  scenes: {
    "scrolled, with a window": { lcdc: 0xf3 },
    "signed tiles, the other maps and tall sprites": { lcdc: 0xaf },
    "a window that starts left of the screen": { lcdc: 0xf3, windowX: 3 },
    "too many sprites a line": { lcdc: 0x97, lines: 30 },
    "bit 0 of LCDC clear": { lcdc: 0xf2 },
  },
  show(machine, random, { lcdc, windowX = 7 + random.below(150), lines = 170 }) {
    machine.write([[LCDC, 0]]);
    for (const bank of isColour ? [0, 0x2000] : [0]) {
      machine.poke("vram", bank, random.tiles(0x1800));
      machine.poke("vram", bank + 0x1800, random.bytes(0x800));
    }
    const oam = Array.from(random.bytes(160), (byte, at) => [
      0xfe00 + at,
      byte % [lines, 176, 256, 256][at % 4],
    ]);
    const colours = [0xff68, 0xff6a].flatMap((index) => [[index, 0x80], ...to(index + 1, random.bytes(64))]);
    const shades = [0xe4, 0x1b, 0x9c].map((value, at) => [BGP + at, value]);
    const places = [
      [SCX, random.below(256)],
      [SCY, random.below(256)],
      [WX, windowX],
      [WY, random.below(100)],
    ];
    machine.write([...oam, ...(isColour ? colours : shades), ...places, [LCDC, lcdc]]);
  },
  colours: isColour ? 8 : 3,
  // The window is hidden for a while, and goes on from the row where it left off.
  split: () => [
    [WY, 20],
    [WX, 90],
    ...afterLine(30, [SCX, 5]),
    ...afterLine(40, [WX, 200]),
    ...haltUntil(70),
    ...afterLine(70, [WX, 60]),
    ...afterLine(100, [SCY, 77]),
    ...haltUntil(100),
  ],
});

const [VDP_DATA, VDP_CONTROL] = [0xbe, 0xbf];
const vdp = (registers) =>
  Object.entries(registers).flatMap(([number, value]) => to(VDP_CONTROL, [value, 0x80 | number]));
const vdpMemory = (at, bytes) => [...to(VDP_CONTROL, [at & 0xff, at >> 8]), ...to(VDP_DATA, bytes)];
const masterSystem = (paletteSize) => ({
  scenes: {
    scrolled: {},
    "tall sprites, moved left, and the left edge blanked": { 0: 0x2c, 1: 0xc2 },
    "the top and the right locked": { 0: 0xc4 },
    "zoomed sprites": { 1: 0xc3 },
    "224 lines": { 0: 0x06, 1: 0xd0 },
    "too many sprites a line": { 1: 0xc2, lines: 60 },
  },
  prepare: (machine, random) => writeAll(machine, vdpMemory(0x4000, random.tiles(0x4000)), 4000),
  show(machine, random, { lines = 256, ...given }) {
    const [table, tiles] = [random.below(64), random.below(2)];
    const places = { 2: 0xf1 | (random.below(8) << 1), 5: 0x81 | (table << 1), 6: 0xfb | (tiles << 2) };
    const scroll = { 7: random.below(16), 8: random.below(256), 9: random.below(256) };
    const sprites = random.bytes(256).map((byte, at) => (at < 64 ? byte % lines : byte));
    sprites[60] = 0xd0;
    machine.write([
      ...vdpMemory(0xc000, random.bytes(paletteSize)),
      ...vdpMemory(0x4000 | (table << 8), sprites),
      ...vdp({ 0: 0x04, 1: 0xc0, 3: 0xff, 4: 0xff, ...places, ...scroll, ...given }),
    ]);
  },
  split: () => [
    ...times(520, () => [0x7f, 0x9f]),
    ...vdp({ 8: 101 }),
    ...times(100, () => [0x7f, 0x9f]),
    ...vdp({ 8: 6 }),
  ],
});

const vdc = (registers) =>
  Object.entries(registers).flatMap(([number, value]) => [
    [0, +number],
    [2, value & 0xff],
    [3, value >> 8],
  ]);
const inPairs = (address, bytes) => Array.from(bytes, (byte, at) => [address + (at & 1), byte]);
const vdcMemory = (word, bytes) => [...vdc({ 0: word }), [0, 2], ...inPairs(2, bytes)];
const SPRITE_TABLE = 0x7f00;
const pcEngine = {
  scenes: {
    "a map of 32 by 32": {},
    "a map of 128 by 64": { 9: 0x60 },
    "a smaller display": { 10: 0x0302, 11: 0x051b, 12: 0x1f02, 13: 0xbf },
    "the middle dot clock": { clock: 1, 9: 0x10, 10: 0x0402, 11: 0x0429 },
    "the fast dot clock": { clock: 2, 9: 0x10, 10: 0x0b02, 11: 0x043f },
    "too many sprites a line": { lines: 40 },
    "sprites alone": { 5: 0x40 },
    greys: { clock: 0x80 },
  },
  prepare(machine, random) {
    // Cells and sprites name tiles in the first 32 KB only.
    const maps = random.bytes(0x4000).map((byte, at) => (at & 1 ? byte & 0xf3 : byte));
    writeAll(machine, [...vdc({ 5: 0 }), ...vdcMemory(0, [...maps, ...random.tiles(0x4000)])], 2500);
  },
  show(machine, random, { clock = 0, lines = 320, ...given }) {
    const sprite = () => [
      20 + random.below(lines),
      random.below(340),
      random.below(256) * 2,
      random.below(65536),
    ];
    const table = new Uint8Array(Uint16Array.from(times(64, sprite).flat()).buffer);
    const timing = { 9: 0, 10: 0x0202, 11: 0x041f, 12: 0x0f02, 13: 0xef, 14: 3 };
    machine.write([
      [0x400, clock],
      ...inPairs(0x402, [0, 0]),
      ...inPairs(0x404, random.bytes(1024)),
      ...vdcMemory(SPRITE_TABLE, table),
      ...vdc({ 5: 0xc0, 7: random.below(1024), 8: random.below(512), ...timing, 19: SPRITE_TABLE, ...given }),
    ]);
  },
  split: () => [
    ...times(400, () => [0x2010, 0]),
    ...vdc({ 7: 50 }),
    ...times(300, () => [0x2010, 0]),
    ...vdc({ 8: 9 }),
  ],
};

describe.each([
  ["nes", nes],
  ["gb", gameBoy(false)],
  ["gbc", gameBoy(true)],
  ["sms", masterSystem(32)],
  ["gg", masterSystem(64)],
  ["pce", pcEngine],
])("on the %s, the scene is the core's picture", (id, chip) => {
  let machine;
  beforeAll(async () => {
    machine = await bootWriter(platformById(id));
    chip.prepare?.(machine, dice(1));
  });

  test.each(Object.entries(chip.scenes))("%s", (name, settings) => {
    for (let round = 0; round < ROUNDS; round++) {
      chip.show(machine, dice(name.length + 100 * round), settings);
      expectCoresPicture(machine.scene(3), machine.emulator, settings.colours ?? chip.colours);
    }
  });

  test("when the beam is followed through changes in mid-frame", async () => {
    const { emulator } = machine;
    const { video } = await emulator.platform.video();
    chip.show(machine, dice(2), Object.values(chip.scenes)[0]);
    machine.scene(3);
    machine.queue(chip.split());
    await emulator.debug.load();
    const bands = followBeam(emulator, video, video.raster);
    emulator.runFrame();
    expect(bands.length).toBeGreaterThan(1);
    expect(differences(composeBands(bands), emulator.picture())).toBeUndefined();
  });
});
