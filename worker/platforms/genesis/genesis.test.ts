import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { readRegion } from "../../base/memory/bus.ts";
import { identify } from "../../engine/media/identify.ts";
import { genesis } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/genesis/probe.gen", import.meta.url));
const RESET = 0x202;
const copierHeader = new Uint8Array(512);
const joined = (...parts) => new Uint8Array(Buffer.concat(parts));
const region = (emulator, name, start, end) => [...readRegion(emulator.bus.region(name)).slice(start, end)];

function interleaved(rom) {
  const blocks = [rom.subarray(0, 0x4000), rom.subarray(0x4000)];
  return joined(...blocks.flatMap((block) => [1, 0].map((odd) => block.filter((_, at) => at % 2 === odd))));
}

async function started(rom) {
  const emulator = await boot(genesis, rom);
  runFrames(emulator, 5);
  return emulator;
}

/** A ROM with the number of each 512 KB marked in it, which writes bytes to addresses and then waits. */
function writing(size, writes) {
  const rom = new Uint8Array(size);
  rom.set(probe);
  for (let at = 0; at < size; at += 0x80000) rom[at + 0x1000] = at >> 19;
  const moves = writes.flatMap(([to, byte]) => [0x13, 0xfc, 0, byte, 0, to >> 16, to >> 8, to]);
  rom.set([...moves, 0x60, 0xfe], RESET);
  return rom;
}

describe("files", () => {
  test.each([
    ["an SMD file", joined(copierHeader, interleaved(probe))],
    ["an SMD file with no header", interleaved(probe)],
    ["a plain ROM with a copier header", joined(copierHeader, probe)],
    ["a byte-swapped ROM", probe.map((_, at) => probe[at ^ 1])],
  ])("%s gives the plain ROM", (_name, bytes) => {
    const rom = identify({ name: "game", bytes }, [genesis]);
    expect(Buffer.compare(rom.bytes, probe)).toBe(0);
    expect(rom.title).toBe("ROMTAB PROBE");
    expect(rom.notes).not.toEqual([]);
  });

  test.each([
    ["the code", probe.slice(0, 0x5000)],
    ["an SMD block", joined(copierHeader, interleaved(probe)).slice(0, 0x5000)],
  ])("a file that ends within %s is noted as short", (_name, file) => {
    expect(genesis.clean(file).isShort).toBe(true);
  });

  test("a file that ends within the header is refused", () => {
    expect(() => genesis.clean(probe.slice(0, 0x180))).toThrow(/cut off/);
  });

  test("homebrew with no checksum may declare more than it has", () => {
    expect(genesis.clean(probe.slice(0, 0x5000).fill(0, 0x18e, 0x190)).notes).toEqual([]);
  });

  test("a ROM with no header, and the size of an SMD file, runs", async () => {
    const bytes = probe.slice(0, 0x4200).fill(0, 0x100, 0x200);
    expect(genesis.detect(bytes)).toBe("likely");
    expect(region(await started(bytes), "ram", 0x12, 0x14)).toEqual([0x12, 0x34]);
  });
});

describe("memory", () => {
  test("video memory is in the console's byte order", async () => {
    const emulator = await started(probe);
    expect(region(emulator, "vram", 0xc410, 0xc412)).toEqual([0, 1]);
    expect(region(emulator, "palette", 0, 4)).toEqual([0, 0o007, 0, 0o070]);
    expect(region(emulator, "vdp", 0, 3)).toEqual([0x04, 0x64, 0x30]);
    const start = (name) => emulator.bus.region(name).bytes.byteOffset;
    expect(start("oam") - start("vram")).toBe(0xf800);
  });

  test("the Z80's RAM shows what the 68000 put there", async () => {
    const writes = [0xa11100, 0xa11200, 0xa00003].map((address) => [address, 1]);
    const { bus } = await started(writing(0x8000, writes));
    expect([0xa00002, 0xa00003, 0xa02003].map((address) => bus.readByte(address))).toEqual([0, 1, 1]);
  });

  test("the bus follows the mapper of a ROM over 4 MB", async () => {
    const { bus } = await started(writing(0x500000, [[0xa130f3, 9]]));
    expect([0x081000, 0x101000].map((address) => bus.readByte(address))).toEqual([9, 2]);
  });

  test.each([
    [0, "rom"],
    [1, "sram"],
  ])("%i at $A130F1 puts %s at $200000", async (value, name) => {
    const { bus } = await started(writing(0x300000, [[0xa130f1, value]]));
    expect(bus.spansAt(0x200001, 1)[0].region.name).toBe(name);
  });
});

describe("saves", () => {
  test("a save has one size, before the first frame and after", async () => {
    const emulator = await boot(genesis, probe);
    expect(emulator.readBattery().length).toBe(0x10000);
    runFrames(emulator, 5);
    expect(emulator.readBattery().length).toBe(0x10000);
  });

  test("a trimmed save replaces all of the last one", async () => {
    const emulator = await started(probe);
    emulator.writeBattery(new Uint8Array(0x10000));
    expect(emulator.writeBattery(Uint8Array.of(0xff, 7))).toEqual([]);
    expect([0x200001, 0x200003].map((address) => emulator.bus.readByte(address))).toEqual([7, 0xff]);
  });

  test("a cartridge that declares no RAM has a save only once it writes one", async () => {
    const emulator = await boot(genesis, writing(0x8000, [[0x200001, 7]]).fill(0x20, 0x1b0, 0x1bc));
    expect(emulator.readBattery().length).toBe(0);
    runFrames(emulator, 5);
    expect(emulator.readBattery()[1]).toBe(7);
  });
});
