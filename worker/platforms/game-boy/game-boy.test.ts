import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { powerCycle } from "../../engine/emulator/perform.ts";
import { identify } from "../../engine/media/identify.ts";
import { gb, gbc } from "./index.ts";

const mono = await readBytes(new URL("../../../tests/probes/gb/probe.gb", import.meta.url));
const colour = await readBytes(new URL("../../../tests/probes/gbc/probe.gbc", import.meta.url));
const BANKS = 0x20;
const SEEN = 0x28;
const CLOCK = 0x30;
const MODEL = 0x40;
const SRAM_SIZE = 0x8000;

const region = (emulator, name) => emulator.bus.region(name).bytes;
const ram = (emulator, offset, length) => [...region(emulator, "ram").subarray(offset, offset + length)];

async function started(platform, rom, save) {
  const emulator = await boot(platform, rom);
  if (save) emulator.writeBattery(save);
  runFrames(emulator, 15);
  return emulator;
}

function saveWithClock(registers, footerSize = 48) {
  const save = new Uint8Array(SRAM_SIZE + footerSize).fill(0x5a, 0, SRAM_SIZE);
  new Uint32Array(save.buffer, SRAM_SIZE, 11).set([...registers, ...registers, 1_700_000_000]);
  return save;
}

describe("files", () => {
  test("the CGB flag picks the console, whatever the name", () => {
    expect(identify({ name: "a.gb", bytes: colour }, [gb, gbc]).platform).toBe(gbc);
    expect(identify({ name: "a.gbc", bytes: mono }, [gb, gbc]).platform).toBe(gb);
  });

  test("asking for gb gives a colour ROM the original console", async () => {
    expect(identify({ name: "a.gbc", bytes: colour }, [gb, gbc], gb).platform).toBe(gb);
    expect(ram(await started(gb, colour), MODEL, 1)).toEqual([0x01]);
    expect(ram(await started(gbc, colour), MODEL, 1)).toEqual([0x11]);
    expect(gb.clean(colour.with(0x143, 0xc0)).notes.join()).toMatch(/Color only/);
  });

  test("a ROM straight from the linker is padded, and runs", async () => {
    const bytes = mono.slice(0, 0x400).fill(0, 0x104, 0x150);
    const rom = identify({ name: "game.bin", bytes }, [gb, gbc]);
    expect([rom.platform.id, rom.bytes.length]).toEqual(["gb", 0x8000]);
    expect(rom.notes.join()).toMatch(/Padded.*checksum/);
    expect(ram(await started(gb, bytes), 0x12, 2)).toEqual([0x34, 0x12]);
  });

  test.each([
    [mono.slice(0, 0x120), /cut off: it has 288 bytes/],
    [mono.with(0x147, 0x22), /cannot run cartridge type/],
  ])("a bad ROM is refused with its cause (%#)", (bytes, message) => {
    expect(() => gb.clean(bytes)).toThrow(message);
  });
});

describe("the bus", () => {
  test("follows every bank as the CPU does", async () => {
    const emulator = await started(gbc, colour);
    for (const bank of [2, 3]) {
      region(emulator, "sram")[bank * 0x2000 + 1] = 0xc0 + bank;
      region(emulator, "ram")[(bank + 3) * 0x1000] = 0xd0 + bank;
      region(emulator, "vram")[(bank & 1) * 0x2000 + 0x1000] = 0xe0 + bank;
      region(emulator, "ram").set([bank, bank, bank + 3, bank & 1], BANKS);
      runFrames(emulator, 2);
      const { bus } = emulator;
      expect(ram(emulator, SEEN, 3)).toEqual([0xb0 + bank, 0xc0 + bank, 0xd0 + bank]);
      const read = [0x4000, 0xa001, 0xd000, 0xf000, 0x9000].map((address) => bus.readByte(address) - bank);
      expect(read).toEqual([0xb0, 0xc0, 0xd0, 0xd0, 0xe0]);
      expect(bus.addressOf(bus.region("sram"), bank * 0x2000 + 1)).toBe(0xa001);
      expect(bus.addressOf(bus.region("sram"), 1)).toBeUndefined();
    }
    expect([...region(emulator, "palette").subarray(0, 8)]).toEqual([0x1f, 0, 0, 0, 0, 0, 0xe0, 0x03]);
  });

  test("does not show cartridge RAM that is switched off, or under the clock", async () => {
    const emulator = await started(gb, mono);
    region(emulator, "ram")[BANKS + 1] = 8;
    runFrames(emulator, 2);
    expect(() => emulator.bus.readByte(0xa000)).toThrow(/clock register/);
    emulator.restore();
    expect(() => emulator.bus.readByte(0xa000)).toThrow(/switched off/);
  });
});

describe("saves", () => {
  test.each([44, 48])("a footer of %i bytes sets the clock, which keeps emulated time", async (size) => {
    const emulator = await started(gb, mono, saveWithClock([58, 59, 23, 255, 0], size));
    expect(ram(emulator, CLOCK, 5)).toEqual([58, 59, 23, 255, 0]);
    runFrames(emulator, 180);
    const later = [1, 0, 0, 0, 1];
    expect(ram(emulator, CLOCK, 5)).toEqual(later);
    const save = emulator.readBattery();
    expect(save[SRAM_SIZE - 1]).toBe(0x5a);
    const stamp = Date.UTC(2020, 0, 1, 0, 0, 3) / 1000;
    expect([...new Uint32Array(save.buffer, SRAM_SIZE)]).toEqual([...later, ...later, stamp, 0]);
    powerCycle(emulator);
    runFrames(emulator, 15);
    expect(ram(emulator, CLOCK, 5)).toEqual(later);
  });

  test("a halted clock stays halted", async () => {
    const registers = [5, 4, 3, 2, 0x40];
    const emulator = await started(gb, mono, saveWithClock(registers));
    runFrames(emulator, 130);
    expect(ram(emulator, CLOCK, 5)).toEqual(registers);
    expect([...new Uint32Array(emulator.readBattery().buffer, SRAM_SIZE, 5)]).toEqual(registers);
  });

  test("a padded save imports", async () => {
    const emulator = await boot(gb, mono);
    expect(emulator.writeBattery(new Uint8Array(0x20000).fill(7)).join()).toMatch(
      /left out.*no clock footer/,
    );
    expect(emulator.readBattery()[SRAM_SIZE - 1]).toBe(7);
  });

  test.each([
    ["MBC3 with no clock", 0x13, SRAM_SIZE],
    ["MBC2", 0x06, 512],
    ["MBC5 with no battery", 0x1a, 0],
  ])("%s exports its own size", async (_name, type, size) => {
    const emulator = await boot(gb, mono.with(0x147, type));
    expect(emulator.readBattery().length).toBe(size);
    expect(region(emulator, "sram").length).toBeGreaterThan(0);
  });
});
