import { expect, test } from "vitest";
import { colour } from "../../worker/formats/pictures/drawing.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { readHex } from "../support/calls.ts";
import { probeRom } from "../support/roms.ts";
import { variantRom } from "../support/variants.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const pixelAt = ({ width, pixels }, x, y) => pixels[y * width + x];
const pictureOf = ({ images: [image] }) => decodePng(image.bytes);
const poke = (region, offset, hex) => call("memory", { op: "write", region, offset, hex });

/** The NES probe shows a box of tile 1 at (64, 64). This adds two sprites, and hides the rest below the screen. */
async function withSprites() {
  await tab.playing();
  await poke("oam", 0, `47014144 1f018220 ${"ff000000".repeat(62)}`);
  await poke("palette", 0x14, "16120000 16280000");
  await poke("ppu", 1, "1e");
  await call("frame", { op: "step" });
}

test("sprites lists those on screen and boxes them", async () => {
  await withSprites();
  const answer = await call("graphics", { op: "sprites", scale: 2 });
  const common = { width: 8, height: 8, tile: "0x01", set: "chr", priority: 0 };
  expect(answer).toMatchObject({ matchesScreen: true, onScreen: 2 });
  expect(answer.sprites).toEqual([
    { ...common, index: 0, x: 0x44, y: 0x48, palette: "sprite1", flip: "x", entry: "oam+0x0000" },
    { ...common, index: 1, x: 0x20, y: 0x20, palette: "sprite2", flip: "y", entry: "oam+0x0004" },
  ]);
  const boxed = pictureOf(answer);
  const bare = pictureOf(await call("graphics", { op: "sprites", scale: 2, labels: false }));
  expect(bare).toEqual(pictureOf(await call("frame", { op: "screenshot", scale: 2 })));
  const isMarked = (x, y) => pixelAt(boxed, x, y) !== pixelAt(bare, x, y);
  expect([isMarked(64, 64), isMarked(79, 79), isMarked(72, 72), isMarked(80, 80)]).toEqual([
    true,
    true,
    false,
    false,
  ]);

  const all = await call("graphics", { op: "sprites", all: true, skip: 62, picture: false });
  expect(all).toMatchObject({ count: 64, sprites: [{ index: 62, hidden: "off screen" }, { index: 63 }] });
  expect(all.images).toBeUndefined();

  await poke("oam", 0, "47010044".repeat(9));
  const crowded = await call("graphics", { op: "sprites", picture: false });
  expect(crowded.sprites.map(({ linesLost }) => linesLost)).toEqual([...Array(8), 8]);
  expect(crowded).toMatchObject({ matchesScreen: false, notes: [expect.stringMatching(/screen differs/)] });
  expect(crowded.wrongPixels).toBeGreaterThan(0);
});

test("grid gives the screen as text, and traces a pixel to the ROM", async () => {
  await withSprites();
  const answer = await call("graphics", { op: "grid" });
  expect(answer.grid).toEqual([
    "bg: 32x30 cells of 8x8",
    "0-7: 00*32",
    "8-11: 00*8 01*4 00*20",
    "12-29: 00*32",
    "sprites: 01@68,72 01@32,32",
  ]);
  expect(answer.images).toBeUndefined();
  expect(pictureOf(await call("graphics", { op: "grid", picture: true })).width).toBe(768);
  const tile = { tile: "0x01", tileAt: "chr+0x0010", inRom: expect.arrayContaining(["0x8020"]) };
  expect((await call("graphics", { op: "grid", at: [70, 75] })).found).toMatchObject([
    { sprite: 0, ...tile },
    { layer: "bg", column: 8, row: 9, entry: "nametables+0x0128", ...tile },
  ]);
});

test("tiles come from video memory in the game's colours, or from the ROM in greys", async () => {
  await tab.playing();
  const { palettes, backdrop } = await call("graphics", { op: "palette" });
  expect(palettes[0]).toMatchObject({
    name: "bg0",
    at: "palette+0x0000",
    raw: expect.stringMatching(/^16 2A/),
  });
  const [red, green] = palettes[0].rgb.split(" ").map((rgb) => colour(Number.parseInt(rgb, 16)));
  const screen = pictureOf(await call("frame", { op: "screenshot" }));
  expect([pixelAt(screen, 0, 0), pixelAt(screen, 64, 64)]).toEqual([red, green]);
  expect(palettes[0].rgb.slice(0, 6)).toBe(backdrop);
  const swatches = pictureOf(await call("graphics", { op: "palette", labels: false, scale: 1 }));
  expect([pixelAt(swatches, 0, 0), pixelAt(swatches, 10, 0)]).toEqual([red, green]);

  const live = await call("graphics", { op: "tiles", labels: false, path: "sheet.png" });
  expect(live).toMatchObject({ set: "chr", format: "nes", count: 512, notBlank: "01", path: "sheet.png" });
  const sheet = decodePng(tab.disk.get("sheet.png"));
  expect([sheet.width, sheet.height, pixelAt(sheet, 7, 0), pixelAt(sheet, 8, 0)]).toEqual([
    128,
    256,
    red,
    green,
  ]);

  const inRom = { op: "tiles", region: "ROM", offset: "0x8010", skip: 1, limit: 1, labels: false };
  const stored = await call("graphics", inRom);
  expect(stored).toMatchObject({ at: "rom+0x8020", next: 2, pixels: { "0x01": Array(8).fill("11111111") } });
  expect(pixelAt(pictureOf(stored), 0, 0)).toBe(colour(0x555555));
  expect(pixelAt(pictureOf(await call("graphics", { ...inRom, palette: "BG0" })), 0, 0)).toBe(green);
  const other = await call("graphics", { ...inRom, format: "gb" });
  expect(other.pixels["0x01"]).toEqual([...Array(4).fill("33333333"), ...Array(4).fill("00000000")]);
});

test("a split screen is followed line by line, and looking changes nothing", async () => {
  const scroll = (x) => `lda #${x} / sta $2005 / lda #0 / sta $2005`;
  const wait = "ldy #9 / ldx #0 / : dex / bne :- / dey / bne :-";
  tab.disk.set(
    "split.nes",
    variantRom("nes", { "inc counter": `&& / ${scroll(0)} / ${wait} / ${scroll(16)}` }),
  );
  const twin = tab.session("twin");
  for (const each of [call, twin]) {
    await each("loadMedia", { path: "split.nes" });
    await each("frame", { op: "step", frames: 10 });
  }
  const answer = await call("graphics", { op: "background" });
  const [{ splits, scroll: main }] = answer.layers;
  expect(answer.matchesScreen).toBe(true);
  expect(splits).toEqual([
    { line: 0, x: 0, y: 0 },
    { line: 82, x: 16, y: 0 },
  ]);
  expect(main).toEqual({ x: 16, y: 0 });
  const map = pictureOf(answer);
  const edges = (y) => [...Array(512).keys()].filter((x) => pixelAt(map, x, y) === colour(0xff2bd6));
  expect([edges(40), edges(200), edges(300)]).toEqual([[0, 255], [16, 271], []]);
  expect((await call("graphics", { op: "background", line: 81 })).layers[0].scroll.x).toBe(0);
  expect((await call("graphics", { op: "grid" })).grid.slice(2, 4)).toEqual([
    "8-9: 00*8 01*4 00*20",
    "10-11: 00*6 01*4 00*22",
  ]);

  const after = async (each) => {
    const { frame, screenHash } = await each("frame", { op: "step", frames: 3 });
    return [frame, screenHash, await readHex(each, 0, 32)];
  };
  expect(await after(call)).toEqual(await after(twin));

  // In mid-frame, the registers are those of that moment.
  await call("cpu", { op: "step", count: 2000 });
  const stopped = await call("cpu", { op: "read" });
  expect((await call("graphics", { op: "background", picture: false })).layers[0].scroll.x).toBe(0);
  expect((await call("graphics", { op: "background", line: 200 })).layers[0].scroll.x).toBe(16);
  expect(await call("cpu", { op: "read" })).toEqual(stopped);
});

test("bad requests name their cause", async () => {
  await tab.playing();
  for (const [args, message] of [
    [{ op: "background", layer: "bg2" }, /Unknown layer "bg2".*Choices: bg\./],
    [{ op: "tiles", set: "vram" }, /Unknown set "vram".*chr/],
    [{ op: "tiles", palette: "bg9" }, /Unknown palette "bg9"/],
    [{ op: "tiles", format: "snes" }, /Unknown format "snes"/],
    [{ op: "tiles", skip: 512 }, /no tile 512: "chr" holds 512/],
    [{ op: "tiles", region: "rom", offset: 1 << 20 }, /"rom" holds 0/],
    [{ op: "tiles", region: "rom", set: "chr" }, /not both/],
    [{ op: "tiles", offset: 16 }, /"offset" goes with "region"/],
    [{ op: "tiles", limit: 5000 }, /4096 tiles at most/],
    [{ op: "tiles", columns: 1 }, /512 tiles in 1 columns would pass 2000 pixels/],
    [{ op: "background", scale: 4 }, /Use 3 or less/],
    [{ op: "sprites", line: 240 }, /from 0 to 239/],
    [{ op: "grid", at: [256, 0] }, /outside the screen, which is 256 by 240/],
    [{ op: "grid", at: [1] }, /Give \[x, y\]/],
  ])
    await expect(call("graphics", args), JSON.stringify(args)).rejects.toThrow(message);
});

test("a platform with no tile hardware says so, and can still draw its memory", async () => {
  await tab.playing("agent", "atari2600", 2);
  await expect(call("graphics", { op: "sprites" })).rejects.toThrow(/Atari 2600 has no tile hardware/);
  const { pixels } = await call("graphics", { op: "tiles", region: "rom", format: "1bpp", limit: 1 });
  const rows = [...probeRom("atari2600").subarray(0, 8)].map((byte) => byte.toString(2).padStart(8, "0"));
  expect(pixels).toEqual({ "0x00": rows });
});

test.each(["gb", "gbc", "sms", "gg", "pce"])(
  "every op answers on the %s, from power-on",
  async (platform) => {
    await tab.load(call, `probe.${platform}`, probeRom(platform));
    await call("graphics", { op: "grid", line: 0 });
    await call("frame", { op: "step", frames: 20 });
    for (const op of ["grid", "sprites", "palette", "background"]) {
      const answer = await call("graphics", { op, picture: true, scale: 1 });
      expect(answer.matchesScreen).toBe(true);
      expect(new Set(pictureOf(answer).pixels).size).toBeGreaterThan(1);
    }
    expect((await call("graphics", { op: "tiles", scale: 1 })).notBlank).not.toBe("");
  },
);
