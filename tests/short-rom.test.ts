import { expect, test } from "vitest";
import { equalBytes } from "../worker/base/bytes.ts";
import { identify } from "../worker/engine/media/identify.ts";
import { platforms } from "../worker/platforms/index.ts";
import { boot, runFrames } from "./support/cores.ts";
import { probes } from "./support/probes.ts";
import { probeRom } from "./support/roms.ts";

const cut = (count) => (rom) => rom.slice(0, -count);

test.each([
  ["gb", "gb", cut(0x4321)],
  ["genesis", "md", cut(0x101)],
  ["genesis", "md", (rom) => rom.slice().fill(0x20, 0x1a4, 0x1a8).fill(1, 0x18e, 0x190)],
  ["sms", "sms", (rom) => rom.with(0x7fff, 0x4e).slice(0, 40_000)],
  ["pce", "pce", cut(0x1001)],
  ["atari2600", "a26", cut(2)],
  ["atari7800", "a78", (rom) => rom.with(50, 2)],
  ["lynx", "o", (rom) => rom.with(4, rom[4] + 1)],
])("a %s ROM that lacks bytes runs, with a note (%#)", async (id, extension, damage) => {
  const rom = identify({ name: `a.${extension}`, bytes: damage(probeRom(id)) }, platforms);
  expect(rom.platform.id).toBe(id);
  expect(rom.notes.join()).toMatch(/shorter than its header|Padded|Corrected the size/);
  expect(equalBytes(rom.platform.clean(rom.bytes).bytes, rom.bytes)).toBe(true);
  const { bootFrames, signature } = probes.find(({ platform }) => platform.id === id);
  const emulator = await boot(rom.platform, rom.bytes);
  runFrames(emulator, bootFrames);
  expect([0, 1].map((at) => emulator.bus.readByte(signature + at)).sort()).toEqual([0x12, 0x34]);
});
