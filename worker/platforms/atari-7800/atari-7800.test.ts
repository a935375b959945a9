import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { identify } from "../../engine/media/identify.ts";
import { atari2600 } from "../atari-2600/index.ts";
import { atari7800 } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/atari7800/probe.a78", import.meta.url));
const fixedBank = probe.slice(-0x4000);
const SCRATCH = 0x14;
const BANK = 0x20;

const region = (emulator, name) => emulator.bus.region(name).bytes;

async function started(rom) {
  const emulator = await boot(atari7800, rom);
  runFrames(emulator, 5);
  return emulator;
}

/** A bare ROM that ends with the probe's code. Each other bank starts with $B0 plus its number. */
function bare(banks) {
  const rom = new Uint8Array(banks * 0x4000);
  for (let bank = 0; bank < banks; bank++) rom[bank * 0x4000] = 0xb0 + bank;
  rom.set(fixedBank, rom.length - 0x4000);
  return rom;
}

describe("files", () => {
  test("the title comes from the header", () => {
    expect(atari7800.clean(probe).title).toBe("romtab probe");
  });

  test.each([1, 2, 3])("a bare ROM of %i banks is told by its code, and ends at $FFFF", async (banks) => {
    const bytes = bare(banks);
    expect(identify({ name: "a.bin", bytes }, [atari2600, atari7800]).platform).toBe(atari7800);
    const { bus } = await started(bytes);
    expect(bus.readByte(0x52)).toBe(0x34);
    expect(bus.spansAt(0x10000 - bytes.length, bytes.length)).toMatchObject([{ offset: 0 }]);
  });

  test("a bare ROM that the BIOS would refuse needs the extension or the platform", () => {
    const bytes = fixedBank.with(0x3ff8, 0);
    expect(() => identify({ name: "a.bin", bytes }, [atari7800])).toThrow(/no header/);
    expect(identify({ name: "a.a78", bytes }, [atari7800]).platform).toBe(atari7800);
    expect(identify({ name: "a.bin", bytes }, [atari7800], atari7800).bytes).toEqual(bytes);
  });

  test.each([
    [Uint8Array.of(...probe, 0x1a, 0x1a), /Left out 2 bytes/],
    [probe.with(50, 0), /from 0 to 65536/],
    [probe.with(52, 128), /from 65664 to 65536/],
  ])("a wrong size is repaired (%#)", (file, note) => {
    const { bytes, notes } = atari7800.clean(file);
    expect(notes.join()).toMatch(note);
    expect(Buffer.compare(bytes, probe)).toBe(0);
  });

  test("a type that the core lacks is named", () => {
    expect(atari7800.clean(probe.with(54, 0x42)).notes.join()).toMatch(/cannot map cartridge type \$42/);
  });

  test.each([
    [probe.slice(0, 60), /cut off/],
    [fixedBank.slice(0, 9000), /9000 bytes is no cartridge's size/],
  ])("a cut-off ROM is refused (%#)", (bytes, message) => {
    expect(() => atari7800.clean(bytes)).toThrow(message);
  });
});

describe("the bus", () => {
  test.each([
    ["64 KB", probe, 0],
    ["bare 128 KB", bare(8), 0],
    ["bare 144 KB", bare(9), 1],
  ])("follows the bank of a %s cartridge", async (_name, rom, first) => {
    const emulator = await started(rom);
    for (const bank of [2, 1]) {
      region(emulator, "zeropage")[BANK] = bank;
      runFrames(emulator, 2);
      expect(emulator.bus.readByte(0x8000)).toBe(0xb0 + first + bank);
      expect(emulator.bus.spansAt(0x8000, 0x4000)).toMatchObject([{ offset: 128 + (first + bank) * 0x4000 }]);
    }
  });

  test("shows cartridge RAM, the palette and the sound registers", async () => {
    const emulator = await started(probe);
    region(emulator, "zeropage")[SCRATCH] = 0x42;
    runFrames(emulator, 2);
    expect([emulator.bus.readByte(0x4000), region(emulator, "sram")[0]]).toEqual([0x42, 0x42]);
    expect([...region(emulator, "maria").subarray(0, 4)]).toEqual([0x34, 0, 0, 0xc8]);
    expect([...region(emulator, "sound")]).toEqual([4, 0, 9, 0]);
    expect(emulator.bus.spansAt(0x1800, 0x1000).length).toBe(5);
  });
});
