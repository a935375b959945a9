import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { identify } from "../../engine/media/identify.ts";
import { atari2600 } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/atari2600/probe.a26", import.meta.url));
const SCRATCH = 0x14;
const BANK = 0x1c;

const region = (emulator, name) => emulator.bus.region(name).bytes;

async function started(rom) {
  const emulator = await boot(atari2600, rom);
  runFrames(emulator, 5);
  return emulator;
}

describe("files", () => {
  test("the right size without the right code needs the extension", () => {
    const bytes = new Uint8Array(4096).fill(1, 0, 8);
    expect(() => identify({ name: "a.bin", bytes }, [atari2600])).toThrow(/no header/);
    expect(identify({ name: "a.A26", bytes }, [atari2600]).notes.join()).toMatch(/reset vector/);
  });

  test.each([
    [probe.slice(0, 3000), /3000 bytes.*cut off/],
    [new Uint8Array(4098), /-f3/],
    [new Uint8Array(0x20000), /96 KB or more/],
  ])("a bad ROM is refused with its cause (%#)", (bytes, message) => {
    expect(() => identify({ name: "a.a26", bytes }, [atari2600])).toThrow(message);
  });
});

describe("the bus", () => {
  test("follows the bank, up to the page that holds the hotspots", async () => {
    const emulator = await started(probe);
    for (const bank of [1, 0]) {
      region(emulator, "ram")[BANK] = bank;
      runFrames(emulator, 2);
      const read = [0xf100, 0x1100, 0xfff0].map((address) => emulator.bus.readByte(address) - bank);
      expect(read).toEqual([0xb0, 0xb0, 0xc0]);
      expect(emulator.bus.spansAt(0xf100, 0xf00)).toMatchObject([{ offset: bank * 0x1000 + 0x100 }]);
    }
  });

  test("shows Superchip RAM at both ports", async () => {
    const emulator = await started(probe);
    region(emulator, "ram")[SCRATCH] = 0x42;
    runFrames(emulator, 2);
    const { bus } = emulator;
    expect([bus.readByte(0xf000), bus.readByte(0xf080)]).toEqual([0x42, 0x42]);
    expect([region(emulator, "sram").length, bus.addressOf(bus.region("sram"), 0)]).toEqual([128, 0xf080]);
  });

  test("shows a 2 KB ROM twice", async () => {
    const small = probe.slice(0, 0x800);
    small.set(probe.subarray(0xffc, 0x1000), 0x7fc);
    const { bus } = await started(small);
    expect([0xf100, 0xf900, 0xfffd].map((address) => bus.readByte(address))).toEqual([0xb0, 0xb0, 0xf1]);
    expect(() => bus.region("sram")).toThrow();
  });

  /** Each 2 KB starts with its number, and runs `code` at $FB00, by which the core knows the scheme. */
  function cartridge(size, code) {
    const rom = new Uint8Array(size).map((_, at) => at * 7 + (at >> 8));
    for (let start = 0; start < size; start += 0x800) {
      rom[start] = start / 0x800;
      rom.set([...code, 0x4c, code.length, 0xfb], start + 0x300);
      rom.set([0, 0xfb, 0, 0xfb], start + 0x7fc);
    }
    return rom;
  }

  test.each([
    ["3E", 0x2000, [0xa9, 1, 0x85, 0x3e, 0xa9, 0], 0x405],
    ["CommaVid", 0x800, [0x99, 0, 0xf4], 5],
    ["E7", 0x4000, [0xad, 0xe7, 0x1f], 5],
  ])("shows the RAM of a %s cartridge", async (scheme, size, select, offset) => {
    const [write, read] = scheme === "E7" ? [0xf0, 0xf405] : [0xf4, 0xf005];
    const { bus } = await started(cartridge(size, [...select, 0xa9, 0x42, 0x8d, 5, write]));
    const sram = bus.region("sram");
    expect([sram.bytes[offset], bus.readByte(read), bus.addressOf(sram, offset)]).toEqual([0x42, 0x42, read]);
  });

  test("shows an FE cartridge's banks where the CPU reads them", async () => {
    const copyBoth = [0xad, 0, 0xf0, 0x85, 0x80, 0xad, 0, 0xd0, 0x85, 0x81, 0x4c, 0, 0xfb];
    const { bus } = await started(cartridge(0x2000, [...copyBoth, 0x20, 0, 0xd0, 0xc6, 0xc5]));
    expect([0x80, 0x81, 0xf000, 0xd000].map((address) => bus.readByte(address))).toEqual([0, 2, 0, 2]);
  });

  test("has the TIA's state as regions", async () => {
    const emulator = await started(probe);
    expect([...region(emulator, "palette").subarray(0, 2)]).toEqual([0x44, 0xc8]);
    expect([...region(emulator, "objects").subarray(4, 7)]).toEqual([0xf0, 0x0f, 0]);
    expect([...region(emulator, "sound")]).toEqual([0, 0, 4, 0, 9, 0]);
  });
});
