import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { identify } from "../../engine/media/identify.ts";
import { pce } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/pce/probe.pce", import.meta.url));
const BANK = 0x1d;
const MARK = 0x1000;
const RESET_VECTOR = 0x1ffe;

const region = (emulator, name) => emulator.bus.region(name).bytes;
const word = (emulator, name, index) => Buffer.from(region(emulator, name)).readUInt16LE(index * 2);
const reversed = (byte) => Number.parseInt([...byte.toString(2).padStart(8, "0")].reverse().join(""), 2);

async function started(rom) {
  const emulator = await boot(pce, rom);
  runFrames(emulator, 20);
  return emulator;
}

/** The probe in a larger card, with the low byte of each bank's number marked in it. */
function card(size) {
  const rom = new Uint8Array(size);
  rom.set(probe);
  for (let at = 0; at < size; at += 0x2000) rom[at + MARK] = at >> 13;
  return rom;
}

async function markIn(rom, bank) {
  const emulator = await started(rom);
  region(emulator, "ram")[BANK] = bank;
  runFrames(emulator, 2);
  return emulator.bus.readByte(0x8000 + MARK);
}

describe("files", () => {
  test.each([
    ["a copier header", new Uint8Array(Buffer.concat([new Uint8Array(512), probe]))],
    ["its bits reversed", probe.map(reversed)],
  ])("a ROM with %s gives the plain ROM", (_name, bytes) => {
    const rom = identify({ name: "game", bytes }, [pce]);
    expect(Buffer.compare(rom.bytes, probe)).toBe(0);
    expect(rom.notes.length).toBe(1);
  });

  test.each([512, 5000])("a ROM cut to %i bytes is refused", (size) => {
    expect(() => pce.clean(probe.slice(0, size))).toThrow(/cut off/);
  });

  test("a ROM with no reset vector is refused", () => {
    expect(() => pce.clean(probe.with(RESET_VECTOR + 1, 0))).toThrow(/reset vector/);
  });
});

describe("memory", () => {
  test.each([
    [0x40000, 0x25, 0x05],
    [0x60000, 0x41, 0x21],
    [0x100000, 0x7f, 0x7f],
  ])("in a card of %i bytes, bank %i is the file's bank %i", async (size, bank, mark) => {
    expect(await markIn(card(size), bank)).toBe(mark);
  });

  test("the bus follows Street Fighter II's mapper", async () => {
    const rom = card(0x280000);
    // STA $FFF2 and a jump to the probe's own start.
    rom.set([0x8d, 0xf2, 0xff, 0x4c, ...probe.subarray(RESET_VECTOR, RESET_VECTOR + 2)], 0x1800);
    rom.set([0x00, 0xf8], RESET_VECTOR);
    expect(await markIn(rom, 0x41)).toBe(0xc1);
  });

  test("a bank with nothing in it cannot be read", async () => {
    await expect(markIn(probe, 0x90)).rejects.toThrow(/open bus/);
  });

  test("video memory and registers are found, whatever the card's size", async () => {
    const emulator = await started(card(0x100000));
    expect([0, 1].map((index) => word(emulator, "palette", index))).toEqual([0x038, 0x1c0]);
    expect([0, 8 * 32 + 8].map((index) => word(emulator, "vram", index))).toEqual([0x100, 0x101]);
    expect([2, 9].map((index) => word(emulator, "vdc", index))).toEqual([0x0088, 0x041f]);
    expect([...region(emulator, "mpr").subarray(0, 3)]).toEqual([0xff, 0xf8, 0xf7]);
    expect(region(emulator, "ram").length).toBe(0x2000);
  });
});
