import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { snes } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/snes/probe.sfc", import.meta.url));
const MARK = 0x1234;

/** The probe's first bank in a ROM of another layout, with the number of each 32 KB marked in it. */
function laidOut({ size, bankStart, mode, type = 0x02, saveAt }) {
  const rom = new Uint8Array(size);
  rom.set(probe.subarray(0, 0x8000), bankStart);
  rom.set([saveAt & 0xff, (saveAt >> 8) & 0xff, saveAt >> 16], bankStart);
  rom.set([mode, type, Math.ceil(Math.log2(size / 1024))], bankStart + 0x7fd5);
  for (let at = 0; at < size; at += 0x8000) rom[at + MARK] = at >> 15;
  return rom;
}

const LAYOUTS = [
  { name: "LoROM", size: 0x40000, bankStart: 0, mode: 0x20, saveAt: 0x700000, marks: { 8617984: 3 } },
  {
    name: "HiROM",
    size: 0x40000,
    bankStart: 0x8000,
    mode: 0x31,
    saveAt: 0x206000,
    marks: { 12648448: 2, 98304: 3, 4325376: 4 },
  },
  {
    name: "ExHiROM",
    size: 0x600000,
    bankStart: 0x408000,
    mode: 0x35,
    saveAt: 0x206000,
    marks: { 12648448: 2, 8486912: 3, 4259840: 0x82, 98304: 0x83 },
  },
];

describe.each(LAYOUTS)("$name", (layout) => {
  const rom = laidOut(layout);

  test("is the same game with a copier header", () => {
    const headered = new Uint8Array(rom.length + 512);
    headered.set(rom, 512);
    expect([snes.detect(rom), snes.detect(headered)]).toEqual(["certain", "certain"]);
    const { bytes, notes, title } = snes.clean(headered);
    expect([title, notes]).toEqual(["PROBE", ["Left out a 512-byte copier header."]]);
    expect(Buffer.compare(bytes, rom)).toBe(0);
  });

  test("has its ROM and its SRAM on the bus", async () => {
    const emulator = await boot(snes, rom);
    runFrames(emulator, 8);
    emulator.bus.region("ram").bytes[0x14] = 0x42;
    runFrames(emulator, 2);
    const { bus } = emulator;
    for (const [start, mark] of Object.entries(layout.marks)) {
      expect(bus.readByte(Number(start) + MARK)).toBe(mark);
    }
    expect([bus.readByte(layout.saveAt), bus.readByte(layout.saveAt + 0x10000)]).toEqual([0x42, 0x42]);
    expect(bus.addressOf(bus.region("sram"), 0x1fff)).toBe(layout.saveAt + 0x1fff);
    const save = emulator.readBattery();
    expect([save.length, save[0]]).toEqual([0x2000, 0x42]);
  });
});

test("an SA-1 cartridge has its internal RAM on the bus", async () => {
  const emulator = await boot(snes, laidOut({ ...LAYOUTS[0], mode: 0x23, type: 0x35, saveAt: 0x003005 }));
  runFrames(emulator, 8);
  emulator.bus.region("ram").bytes[0x14] = 0x42;
  runFrames(emulator, 2);
  const { bus } = emulator;
  expect([bus.readByte(0x003005), bus.region("iram").bytes[5]]).toEqual([0x42, 0x42]);
  expect(bus.spansAt(0x006001, 1)).toEqual(bus.spansAt(0x400001, 1));
});

test("video memory holds what the game wrote", async () => {
  const emulator = await boot(snes, probe);
  runFrames(emulator, 8);
  const bytes = (name, offset, length) => [...emulator.bus.region(name).bytes.slice(offset, offset + length)];
  expect(bytes("palette", 0, 4)).toEqual([0x1f, 0x00, 0xe0, 0x03]);
  expect(bytes("oam", 0, 2)).toEqual([0xa1, 0xa2]);
  expect(bytes("vram", 16, 2)).toEqual([0xff, 0x00]);
});

test("a blank header is told by the code at the reset vector", () => {
  expect(snes.detect(probe.slice().fill(0, 0x7fc0, 0x7fe0))).toBe("likely");
  expect(snes.detect(new Uint8Array(0x8000).fill(0xff))).toBe("possible");
});

test("a short ROM is noted, and counts as cut off where its checksum shows the loss", () => {
  const half = probe.slice(0, 0x8000);
  expect(snes.clean(half).notes.join()).toMatch(/32768 bytes, not 65536/);
  expect(snes.clean(half).isShort).toBe(false);
  half.set([0xcb, 0xed, 0x34, 0x12], 0x7fdc);
  expect(snes.clean(half).isShort).toBe(true);
  expect(() => snes.clean(probe.slice(0, 0x4000))).toThrow(/cut off: it has 16384 bytes/);
  expect(() => snes.clean(new Uint8Array(0x8000))).toThrow(/no SNES reset vector/);
});
