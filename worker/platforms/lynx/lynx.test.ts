import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { powerCycle } from "../../engine/emulator/perform.ts";
import { identify } from "../../engine/media/identify.ts";
import { lynx } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/lynx/probe.o", import.meta.url));
const MAPPING = 0x1a;

const region = (emulator, name) => emulator.bus.region(name).bytes;
/** A cartridge with the shape of a loader, which would not decrypt to a program. */
const bare = (size) => new Uint8Array(size).with(0, 0xff);

function lnx(cartridge, eepromChip = 0) {
  const file = new Uint8Array(64 + cartridge.length).with(60, eepromChip);
  file.set(new TextEncoder().encode("LYNX\0\x04\0\0\x01\0A title"));
  file.set(cartridge, 64);
  return file;
}

describe("files", () => {
  test("an LNX file gives its title, and may be smaller than its cartridge", () => {
    const rom = identify({ name: "a.bin", bytes: lnx(bare(500)) }, [lynx]);
    expect([rom.title, rom.notes]).toEqual(["A title", []]);
  });

  test("a header's version is repaired", () => {
    expect(lynx.clean(lnx(bare(500)).with(8, 0)).bytes).toEqual(lnx(bare(500)));
  });

  test("a bare cartridge needs the extension or the platform", () => {
    const bytes = bare(0x20000);
    expect(() => identify({ name: "a.bin", bytes }, [lynx])).toThrow(/no header/);
    expect(identify({ name: "a.LYX", bytes }, [lynx]).notes).toEqual([]);
    expect(identify({ name: "a.bin", bytes }, [lynx], lynx).bytes.length).toBe(0x20000);
  });

  test("a short bare cartridge is padded, once", () => {
    const { bytes, notes } = lynx.clean(bare(5000));
    expect([bytes.length, lynx.clean(bytes).notes]).toEqual([0x40000, []]);
    expect(notes.join()).toMatch(/cut off.*1024 bytes/);
  });

  test.each([
    [probe.slice(0, 10), /cut off: it has 10 bytes/],
    [probe.with(2, 0xff).with(3, 0xf0), /does not fit in RAM/],
    [lnx(bare(500)).slice(0, 20), /cut off/],
    [lnx(bare(30)), /inside the boot loader/],
    [lnx(bare(500)).with(5, 3), /blocks of 768/],
    [new Uint8Array(0x20000), /encrypted boot loader/],
  ])("a bad file is refused with its cause (%#)", (bytes, message) => {
    expect(() => lynx.clean(bytes)).toThrow(message);
  });
});

describe("the bus", () => {
  test.each([
    [1, 0xfcb0],
    [4, 0xfe00],
    [8, 0xfffe],
  ])("shows RAM under a chip when MAPCTL is %i", async (mapping, address) => {
    const emulator = await boot(lynx, probe);
    runFrames(emulator, 5);
    expect(() => emulator.bus.readByte(address)).toThrow(/cannot be reached/);
    region(emulator, "ram")[address] = 0x42;
    region(emulator, "ram")[MAPPING] = mapping;
    runFrames(emulator, 2);
    expect(emulator.bus.readByte(address)).toBe(0x42);
    expect(() => emulator.bus.readByte(0xfd01)).toThrow(/Mikey/);
  });

  test("has Mikey's state as regions", async () => {
    const emulator = await boot(lynx, probe);
    runFrames(emulator, 5);
    expect([...region(emulator, "palette").subarray(0, 5)]).toEqual([0xf0, 0, 0, 0, 0x0f]);
    expect([...region(emulator, "display")]).toEqual([0x00, 0x20]);
    expect([0, 2 * 44].map((at) => region(emulator, "timers")[at])).toEqual([158, 104]);
    expect(region(emulator, "sound")[3 * 56 + 44]).toBe(0x21);
    expect([0xfd00, 0xfd08, 0xfd38].map((address) => emulator.bus.readByte(address))).toEqual([
      158, 104, 0x21,
    ]);
    // $1234 times 3, then the factors.
    expect([0xfc60, 0xfc61, 0xfc52, 0xfc55].map((address) => emulator.bus.readByte(address))).toEqual([
      0x9c, 0x36, 3, 0x12,
    ]);
  });
});

test("an EEPROM is the battery save, and outlives the power", async () => {
  const emulator = await boot(lynx, lnx(bare(500), 1));
  expect(emulator.readBattery()).toEqual(new Uint8Array(128).fill(0xff));
  const save = new Uint8Array(128).map((_, at) => at);
  emulator.writeBattery(save);
  powerCycle(emulator);
  emulator.pressReset();
  expect(emulator.readBattery()).toEqual(save);
  expect(Buffer.from(emulator.core.serialize()).includes(Buffer.from(save))).toBe(true);
});
