import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { decodeWav } from "../../worker/formats/sound/wav.ts";
import { liveCaller } from "./live-support.ts";
import { rompath } from "./support.ts";

const { call, context, launch, lua, read, run } = liveCaller({ onEnd: afterAll });

async function boot(system) {
  await launch(system);
  await run(5);
}

async function inspect(op, args = {}) {
  const { images = [], ...result } = await call("mame_inspect", { op, ...args });
  expect(JSON.stringify(result).length).toBeLessThan(8000);
  const picture = images[0] && decodePng(images[0].bytes);
  if (picture) expect(Math.max(picture.width, picture.height)).toBeLessThanOrEqual(2000);
  const rgbAt = (x, y) => Buffer.from(picture.pixels.buffer, 4 * (y * picture.width + x), 3).toString("hex");
  return { ...result, picture, rgbAt };
}

describe("superman", () => {
  beforeAll(() => boot("superman"));

  test("devices and maps", async () => {
    const { devices } = await inspect("devices");
    expect(devices.filter(({ cpu }) => cpu).map(({ type }) => type)).toEqual(["z80", "upd78c11", "m68000"]);
    const map = await inspect("map");
    expect(map).toMatchObject({ addressMask: "0xFFFFFF", dataBits: 16, endian: "big" });
    expect(map.entries).toContainEqual({ start: "0xF00000", end: "0xF03FFF", read: "ram", write: "ram" });
    expect(map.entries.find(({ start }) => start === "0x900000")).toMatchObject({
      read: expect.stringContaining("cchip"),
      lanes: "0x00FF",
    });
    await expect(inspect("map", { addressSpace: "progam" })).rejects.toThrow(/Did you mean "program"/);
  });

  test("regions and shares read in the 68000's byte order", async () => {
    expect((await inspect("regions")).regions).toContainEqual({
      tag: ":maincpu",
      size: 0x80000,
      bits: 16,
      endian: "big",
    });
    expect((await inspect("read", { region: "maincpu", length: 8 })).hex).toBe("00f0400000000400");
    expect((await inspect("shares")).shares).toContainEqual(
      expect.objectContaining({ tag: ":palette", size: 0x1000 }),
    );
    expect((await inspect("read", { share: ":palette", offset: 30, len: 2 })).hex).toBe("03e0");
    expect(await inspect("read", { region: ":maincpu", length: 9000 })).toMatchObject({
      truncated: true,
      nextOffset: 3072,
    });
    await expect(inspect("read", { region: ":maincpu", offset: 0x7ffff, length: 2 })).rejects.toThrow(
      /has 1 bytes/,
    );
    await expect(inspect("read", { region: ":gfx" })).rejects.toThrow(/Did you mean ":gfx1"/);

    const { path } = await inspect("read", { region: ":maincpu", path: "dumps/main.bin" });
    expect(path).toBe(join(context.directory, "dumps/main.bin"));
    const program = readFileSync(join(rompath(), "superman.bin"));
    expect(readFileSync(path).subarray(0, 0x40000).equals(program)).toBe(true);
  });

  test("the palette has what the program wrote, as values and swatches", async () => {
    const palette = await inspect("palette");
    expect(palette).toMatchObject({
      count: 2048,
      next: 512,
      colours: { 3: "#ff0000", 15: "#00ff00", 496: "#0000ff" },
    });
    const cell = (palette.picture.width + 1) / palette.swatches.columns;
    expect([palette.rgbAt(3 * cell, 0), palette.rgbAt(12 * cell, 0)]).toEqual(["ff0000", "ffffff"]);
    expect((await inspect("palette", { skip: 496, limit: 1 })).colours).toEqual(["#0000ff"]);
  });

  test("tiles take their colours from the palette", async () => {
    const sheet = await inspect("tiles", {
      region: ":gfx1",
      preset: "superman",
      firstColour: 0,
      scale: 1,
      count: 3,
    });
    expect(sheet).toMatchObject({ total: 16384, nextFirst: 3, picture: { width: 50, height: 16 } });
    expect(sheet.rgbAt(17, 0)).toBe("00ff00");
    expect([sheet.rgbAt(34, 0), sheet.rgbAt(34, 15)]).toEqual(["ffffff", "ff0000"]);
  });

  test("a sheet is cut to the largest image, or refused", async () => {
    const tiles = { region: ":gfx1", preset: "superman", count: 65536 };
    expect(await inspect("tiles", tiles)).toMatchObject({ count: 960, truncated: true, nextFirst: 960 });
    await expect(inspect("tiles", { ...tiles, columns: 200 })).rejects.toThrow(/Lower "columns"/);
    await expect(inspect("tiles", { ...tiles, first: 16384 })).rejects.toThrow(/holds 16384 tiles/);
  });

  test("silence is reported as such", async () => {
    expect(await inspect("wav", { frames: 10, path: "quiet.wav" })).toMatchObject({
      silent: true,
      framesRun: 10,
    });
  });
});

describe("pacman", () => {
  beforeAll(() => boot("pacman"));

  test("a DIP switch changes what the CPU reads", async () => {
    async function lives() {
      await run(1);
      return (Number.parseInt(await read(0x5080), 16) >> 2) & 3;
    }
    expect((await inspect("dips")).dips).toContainEqual(
      expect.objectContaining({ name: "Lives", setting: "3", mask: 12 }),
    );
    expect(await lives()).toBe(2);
    expect(await inspect("setDip", { name: "lives", setting: "5" })).toMatchObject({
      setting: "5",
      value: 12,
      default: "3",
    });
    expect(await lives()).toBe(3);
    expect(await inspect("setDip", { name: "Lives", value: 0 })).toMatchObject({ setting: "1" });
    expect(await lives()).toBe(0);
    await expect(inspect("setDip", { name: "Lives", setting: "4" })).rejects.toThrow(/Choices: 1, 2, 3, 5/);
    await expect(inspect("setDip", { name: "Live", value: 0 })).rejects.toThrow(/Did you mean "Lives"/);
  });

  test("a layout copied from the driver draws what the preset does", async () => {
    const common = { region: ":gfx1", firstColour: 0, scale: 1 };
    const preset = await inspect("tiles", { ...common, preset: "pacman" });
    expect([0, 9, 18, 27].map((x) => preset.rgbAt(x, 0))).toEqual(["0000ff", "ffff00", "ff0000", "00ff00"]);
    const [x, y] = [
      [64, 65, 66, 67, 0, 1, 2, 3],
      [0, 8, 16, 24, 32, 40, 48, 56],
    ];
    const layout = { width: 8, height: 8, total: "RGN_FRAC(1,2)", planes: [0, 4], x, y, increment: 128 };
    const copied = await inspect("tiles", { ...common, layout, path: "tiles.png" });
    expect(copied).toMatchObject({ total: 256, count: 256 });
    expect(decodePng(readFileSync(copied.path))).toEqual(preset.picture);
  });

  test("a WAV has the program's 440 Hz", async () => {
    const { frame } = await call("mame_session_status");
    const wav = await inspect("wav", { frames: 121, path: "tone.wav" });
    expect(wav).toMatchObject({ frame: frame + 121, silent: false, sampleRate: 48000 });
    expect(wav.seconds).toBeCloseTo(2, 1);
    // Older versions record even one speaker in stereo.
    const left = decodeWav(readFileSync(wav.path)).samples.filter((_, at) => at % wav.channels === 0);
    const rises = left.filter((sample, at) => sample > 0 && left[at - 1] <= 0).length;
    expect(Math.round(rises / wav.seconds / 10)).toBe(44);
    // A square wave is always at about its peak.
    expect(wav.levels[0].rms / wav.levels[0].peak).toBeGreaterThan(0.8);
    await expect(inspect("wav", { frames: 2, path: "." })).rejects.toThrow(/it is a folder/);
  });
});

test.each([
  { system: "superman", side: 16, bytes: 128, rotate: 0 },
  { system: "pacman", side: 8, bytes: 16, rotate: 90 },
])("$system's preset draws a tile of noise as MAME does", async ({ system, side, bytes, rotate }) => {
  await launch(system);
  // The last term keeps Superman's pens off 0, which is clear.
  const noise = `((at * at * 37 + at * 11) >> 2) & 255 | (${bytes} == 128 and at % 4 == 0 and 255 or 0)`;
  const code = `for at = 0, ${bytes - 1} do M.memory.regions[":gfx1"]:write_u8(${bytes} + at, ${noise}) end`;
  await lua(code);
  await run(3);
  const tile = { region: ":gfx1", preset: system, first: 1, count: 1, firstColour: 0, scale: 1, rotate };
  const { pixels } = (await inspect("tiles", tile)).picture;
  expect(new Set(pixels).size).toBeGreaterThan(3);
  const screen = decodePng((await call("mame_screenshot")).images[0].bytes);
  const isAt = (corner) =>
    pixels.every(
      (pixel, at) => screen.pixels[corner + Math.floor(at / side) * screen.width + (at % side)] === pixel,
    );
  expect(screen.pixels.some((_, corner) => isAt(corner))).toBe(true);
});
