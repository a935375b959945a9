/** What cartridges keep without power, and that only the game's own writes count as a change to it. */
import { concatBytes } from "@noble/hashes/utils.js";
import { describe, expect, test } from "vitest";
import { sha1Hex } from "../worker/base/hash.ts";
import { writeRegion } from "../worker/base/memory/bus.ts";
import { BOOT_TIME } from "../worker/cores/libretro/core.ts";
import { powerCycle } from "../worker/engine/emulator/perform.ts";
import { readSaveFile } from "../worker/engine/saves/save-file.ts";
import { platformById } from "../worker/platforms/index.ts";
import * as atari from "./support/atari-2600-storage.ts";
import { boot, readBytes, runFrames } from "./support/cores.ts";
import { probes } from "./support/probes.ts";
import { probeRom } from "./support/roms.ts";
import { variantRom } from "./support/variants.ts";

const DAY_MS = 86_400_000;
const dataOf = (emulator) => sha1Hex(emulator.saveData());
const started = (id, rom) => boot(platformById(id), rom);
const exported = ({ platform, rom }, save, now = Date.now()) => platform.battery.toFile(save, rom, now);

function poke(emulator, address, value, frames = 3) {
  const [{ region, offset }] = emulator.bus.spansAt(address, 1);
  writeRegion(region, offset, Uint8Array.of(value));
  runFrames(emulator, frames);
}

/** Through a file, into a machine that is switched on at another time. */
async function throughFile(emulator) {
  const bytes = exported(emulator, emulator.readBattery());
  const save = await readSaveFile(emulator, { name: "game.sav", bytes });
  emulator.powerOn({ battery: save.bytes, clock: BOOT_TIME + 999 * DAY_MS });
  return { file: bytes, realTime: save.realTime };
}

function expectIdle(emulator, frames) {
  const before = dataOf(emulator);
  runFrames(emulator, frames);
  emulator.core.clock += 3 * DAY_MS;
  runFrames(emulator, 3);
  expect(dataOf(emulator)).toBe(before);
}

test.each(probes.map((probe) => [probe.platform.id, probe]))(
  "%s: running is not saving",
  async (_id, probe) => {
    const emulator = await boot(probe.platform, await readBytes(probe.rom));
    expectIdle(emulator, Math.min(probe.bootFrames, 30));
    if (probe.saved === undefined) return;
    const blank = dataOf(emulator);
    poke(emulator, probe.scratch, 0x42);
    const saved = dataOf(emulator);
    expect(saved).not.toBe(blank);
    powerCycle(emulator);
    expectIdle(emulator, probe.bootFrames);
    emulator.pressReset();
    runFrames(emulator, probe.bootFrames);
    expect(dataOf(emulator)).toBe(saved);
  },
);

test("a GBA game that only reads is not saving, though the core then learns its chip", async () => {
  const rom = variantRom("gba", { "strneb r0, [r6]": "ldrb r0, [r6]", '.ascii "SRAM_V100"': "nop" });
  const emulator = await started("gba", rom);
  expect(emulator.readBattery().length).toBe(0);
  expectIdle(emulator, 5);
  expect(emulator.readBattery().length).toBe(0x8000);
});

describe("a game that sets its clock has saved, and the clock goes on from there", () => {
  test("MBC3", async () => {
    const setHours =
      "ld a, (0xC050) / or a / jr z, 9$ / ld b, a / ld a, #10 / ld (0x4000), a / ld a, b / ld (0xA000), a";
    const emulator = await started("gb", variantRom("gb", { "ld hl, #CLOCK": `${setHours} / 9$: &&` }));
    runFrames(emulator, 15);
    const before = dataOf(emulator);
    poke(emulator, 0xc050, 7);
    poke(emulator, 0xc050, 0);
    expect(dataOf(emulator)).not.toBe(before);
    expectIdle(emulator, 70);
    await throughFile(emulator);
    runFrames(emulator, 15);
    expect([0xc032, 0xc033].map((address) => emulator.bus.readByte(address))).toEqual([7, 3]);
  });

  test("HuC3", async () => {
    const emulator = await started("gb", probeRom("gb").with(0x147, 0xfe));
    expectIdle(emulator, 15);
    emulator.core.clock += 5 * 60_000;
    const { file, realTime } = await throughFile(emulator);
    powerCycle(emulator);
    const again = exported(emulator, emulator.readBattery(), realTime);
    expect([...new Uint16Array(again.slice(-9, -5).buffer)]).toEqual([5, 3]);
    expect([file.length % 512, sha1Hex(again)]).toEqual([17, sha1Hex(file)]);
  });

  test("S-RTC", async () => {
    // 23:59:00 on 31 December 1999, a digit at a time from the lowest.
    const digits = [0, 0, 9, 5, 3, 2, 1, 3, 12, 9, 9, 9];
    const send = (values) => values.map((value) => `lda #${value} / sta $2801`).join(" / ");
    const set = `lda $60 / beq skipSet / stz $60 / ${send([0x0e, 0, ...digits])} / skipSet:`;
    const get = `${send([0x0d])} / lda $2800 / ${digits.map((_, at) => `lda $2800 / sta $70 + ${at}`).join(" / ")}`;
    const code = variantRom("snes", {
      "jsr light": "&& / jsr clock",
      "addTwice:": `clock: ${set} / ${get} / rts / &&`,
    });
    // Snes9x fits this clock to an ExHiROM of type $55, whose first bank lies at the end of the file.
    const rom = new Uint8Array(0x410000);
    rom.set(code.subarray(0, 0x8000), 0x408000);
    rom.set([0x35, 0x55, 0x0d], 0x40ffd5);
    const emulator = await started("snes", rom);
    const shown = () => digits.map((_, at) => emulator.bus.readByte(0x7e0070 + at));
    expectIdle(emulator, 8);
    const before = dataOf(emulator);
    poke(emulator, 0x7e0060, 1);
    expect([shown(), dataOf(emulator) === before]).toEqual([digits, false]);
    expectIdle(emulator, 3);
    const later = [0, 0, 9, 5, 3, 2, 3, 0, 1, 0, 0, 10];
    expect(shown()).toEqual(later);
    expect((await throughFile(emulator)).file.length).toBe(0x2000 + 20);
    powerCycle(emulator);
    runFrames(emulator, 8);
    expect(shown()).toEqual(later);
  });
});

describe("NES boards", () => {
  /** `code` is at $E000, which every one of these boards has in its last or its only bank. */
  function cartridge(mapper, code, prgSize = 0x8000) {
    const prg = new Uint8Array(prgSize).fill(0xff);
    for (let bank = 0; bank < prgSize; bank += 0x8000) {
      prg.set([...code, 0x18, 0x90, 0xfe], bank + 0x6000);
      prg.set([0, 0xe0], bank + 0x7ffc);
    }
    const header = [0x4e, 0x45, 0x53, 0x1a, prgSize / 0x4000, 0, (mapper << 4) | 2, mapper & 0xf0];
    return concatBytes(
      Uint8Array.from({ length: 16 }, (_, at) => header[at] ?? 0),
      prg,
    );
  }
  const store = (address, byte) => [0xa9, byte, 0x8d, address & 0xff, address >> 8];
  const copyToZero = (address) => [0xad, address & 0xff, address >> 8, 0x85, 0];
  const seen = (emulator) => {
    runFrames(emulator, 4);
    return emulator.bus.readByte(0);
  };

  test("a Namco 163 keeps the RAM in its chip", async () => {
    const code = [...store(0xf800, 5), ...copyToZero(0x4800), ...store(0x4800, 0x42)];
    const emulator = await started("nes", cartridge(19, code));
    const blank = dataOf(emulator);
    expect([seen(emulator), dataOf(emulator) === blank]).toEqual([0, false]);
    expect((await throughFile(emulator)).file.length).toBe(0x2000 + 128);
    powerCycle(emulator);
    expect(seen(emulator)).toBe(0x42);
    powerCycle(emulator, { keepsAll: false });
    expect(seen(emulator)).toBe(0);
  });

  test("GTROM keeps its flash, and the old build's does not hide a rebuild", async () => {
    const program = [
      [0xd555, 0xaa],
      [0xaaaa, 0x55],
      [0xd555, 0xa0],
      [0x9000, 0x42],
    ].flatMap((pair) => store(...pair));
    const build = (number) =>
      cartridge(111, [...store(0x5000, 0), ...store(1, number), ...copyToZero(0x9000), ...program], 0x80000);
    const [first, second] = [await started("nes", build(1)), await started("nes", build(2))];
    expect(seen(first)).toBe(0xff);
    second.powerOn({ battery: first.readBattery(), clock: BOOT_TIME });
    expect([seen(second), second.bus.readByte(1)]).toEqual([0x42, 2]);
    expect(exported(second, second.readBattery()).length).toBe(0x80000);
  });

  test("UNROM 512 keeps its flash", async () => {
    const command = [
      [1, 0x9555, 0xaa],
      [0, 0xaaaa, 0x55],
      [1, 0x9555, 0xa0],
      [2, 0x9000, 0x42],
    ];
    const program = command.flatMap(([bank, address, byte]) => [
      ...store(0xc000, bank),
      ...store(address, byte),
    ]);
    const emulator = await started(
      "nes",
      cartridge(30, [...store(0xc000, 2), ...copyToZero(0x9000), ...program], 0x80000),
    );
    expect(seen(emulator)).toBe(0xff);
    powerCycle(emulator);
    expect(seen(emulator)).toBe(0x42);
  });
});

test("a Genesis keeps a serial EEPROM", async () => {
  const [SDA, SCL] = [1, 2];
  // An X24C01 takes seven bits of address and a 0 for writing, then the data. It acknowledges each byte.
  const bits = [...("0000101" + "0" + "1" + "01000010" + "1")].flatMap((bit) => [
    bit * SDA,
    bit * SDA + SCL,
    bit * SDA,
  ]);
  const pins = [SDA + SCL, SCL, 0, ...bits, 0, SCL, SDA + SCL];
  const rom = probeRom("genesis");
  const view = new DataView(rom.buffer);
  rom.set([0xe8, 0x40, 0, 0x20, 0, 1, 0, 0x20, 0, 1], 0x1b2);
  // move.b #pins, 0x200001 for each, then bra to itself.
  const code = [...pins.flatMap((value) => [0x13, 0xfc, 0, value, 0, 0x20, 0, 1]), 0x60, 0xfe];
  view.setUint32(4, rom.length);
  const emulator = await started(
    "genesis",
    concatBytes(
      rom,
      Uint8Array.from({ length: 0x8000 }, (_, at) => code[at] ?? 0),
    ),
  );
  runFrames(emulator, 3);
  powerCycle(emulator);
  expect(emulator.readBattery()[5]).toBe(0x42);
});

describe("Atari 2600", () => {
  test("an FA2 cartridge reads its flash before it has written it, and keeps it", async () => {
    // The last byte of its RAM says whether $1FF4 reads or writes the flash.
    const flash = (operation) => [0xa9, operation, 0x8d, 0xff, 0x10, 0xad, 0xf4, 0x1f];
    const code = [...flash(1), 0xad, 0x05, 0x11, 0x85, 0x80];
    const reader = await started("atari2600", atari.cartridge(7, code));
    const writer = await started(
      "atari2600",
      atari.cartridge(7, [0xa9, 0x42, 0x8d, 0x05, 0x10, ...flash(2)]),
    );
    expectIdle(reader, 3);
    expect(writer.saveData().length).toBe(0);
    runFrames(writer, 3);
    expect((await throughFile(writer)).file.length).toBe(256);
    reader.writeBattery(writer.readBattery());
    powerCycle(reader);
    runFrames(reader, 3);
    expect(reader.bus.readByte(0x80)).toBe(0x42);
  });

  test("an AtariVox keeps its EEPROM", async () => {
    // It speaks I2C on two pins of the right port.
    const [SDA, SCL] = [4, 8];
    const bits = [0xa0, 0x00, 0x05, 0x42].flatMap((byte) => [...byte.toString(2).padStart(8, "0"), "1"]);
    const pins = [
      SDA + SCL,
      SCL,
      0,
      ...bits.flatMap((bit) => [bit * SDA, bit * SDA + SCL, bit * SDA]),
      0,
      SCL,
      SDA + SCL,
    ];
    const code = [
      0xa9,
      SDA + SCL,
      0x8d,
      0x81,
      0x02,
      ...pins.flatMap((value) => [0xa9, value, 0x8d, 0x80, 0x02]),
    ];
    const { rom, binary } = await atari.withAtariVox(code);
    const emulator = await boot(platformById("atari2600"), rom, {}, binary);
    expect(emulator.saveData().length).toBe(0);
    runFrames(emulator, 3);
    const { file } = await throughFile(emulator);
    powerCycle(emulator);
    expect([file.length, file[4], file[5], emulator.readBattery()[5]]).toEqual([0x8000, 0xff, 0x42, 0x42]);
  });
});
