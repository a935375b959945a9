import { expect, test } from "vitest";
import { cartridgeOf } from "../worker/engine/symbols/cartridge.ts";
import { mirrorsOn } from "../worker/engine/symbols/mirrors.ts";
import { platformById } from "../worker/platforms/index.ts";
import { boot, runFrames } from "./support/cores.ts";
import { probes } from "./support/probes.ts";
import { probeRom } from "./support/roms.ts";

const spread = (size, count) =>
  Array.from({ length: count }, (_, at) => Math.floor(((size - 1) * at) / (count - 1)));

test.for(probes)("the map of the $platform.id probe agrees with itself and with the core", async (probe) => {
  const emulator = await boot(probe.platform, probeRom(probe.platform.id));
  runFrames(emulator, 2);
  const map = probe.platform.addressMap(emulator.rom);
  const seen = spread(emulator.rom.length, 64).filter((offset) => map.addressOf(offset) !== undefined);
  expect(seen.length).toBeGreaterThan(32);
  expect(seen.map((offset) => map.offsetOf(map.addressOf(offset), map.bankOf(offset)))).toEqual(seen);
  for (const address of seen.map(map.addressOf).filter(map.isRom)) {
    const { region, offset } = emulator.bus.find(address) ?? {};
    if (region?.name !== "rom") continue;
    expect(map.offsetOf(address, map.bankOf(offset))).toBe(offset);
    expect(map.offsetOf(address) ?? offset).toBe(offset);
    expect(map.switchedOffsets?.(address) ?? [offset]).toContain(offset);
  }
});

test.for([
  ["a LoROM of 3 MB", 0x300000, 0],
  ["an ExLoROM", 0x600000, 0x400000],
])("all of %s is where the SNES sees it", async ([, size, firstBank]) => {
  const rom = new Uint8Array(size).map((_, at) => at >> 15);
  rom.set(probeRom("snes").subarray(0, 0x8000), firstBank);
  rom[firstBank + 0x7fd7] = Math.ceil(Math.log2(size / 1024));
  const { bus, platform } = await boot(platformById("snes"), rom);
  const map = platform.addressMap(rom);
  const offsets = spread(size, 50);
  expect(offsets.map((offset) => bus.readByte(map.addressOf(offset)))).toEqual(offsets.map((at) => rom[at]));
  expect(offsets.map((offset) => cartridgeOf(platform, rom).at(map.addressOf(offset)).romOffset)).toEqual(
    offsets,
  );
});

test("an Atari 2600 ROM of 2 KB has the same names in both halves of the cartridge's 4 KB", async () => {
  const rom = new Uint8Array(0x800).fill(0xea);
  // This is `jmp $F800`, and the vectors that lead to it.
  rom.set([0x4c, 0x00, 0xf8]);
  rom.set([0x00, 0xf8, 0x00, 0xf8], 0x7fc);
  const emulator = await boot(platformById("atari2600"), rom);
  expect([...mirrorsOn(emulator)(0xf010)]).toContain(0xf810);
  expect(cartridgeOf(emulator.platform, rom).at(0xf810)).toEqual({ address: 0xf810, romOffset: 0x10 });
});

test("a symbol is in its bank on the Atari consoles, as patches and the debugger count them", () => {
  const at = (id, ...place) => cartridgeOf(platformById(id), probeRom(id)).at(...place).romOffset;
  expect([at("atari2600", 0xf100, 1), at("atari2600", 0xf100)]).toEqual([0x1100, undefined]);
  expect([at("atari7800", 0x8000, 2), at("atari7800", 0x8000)]).toEqual([128 + 0x8000, undefined]);
});
