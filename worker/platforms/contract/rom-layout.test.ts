import { expect, test } from "vitest";
import { probeRom } from "../../../tests/support/roms.ts";
import { reportChecksums, withFixedChecksums } from "../../engine/media/checksums.ts";
import { platformById, platforms } from "../index.ts";

const layoutOf = async (id) => (await platformById(id).romLayout()).romLayout;

test.for(platforms.map(({ id }) => id))("an offset of a %s ROM maps to an address and back", async (id) => {
  const rom = probeRom(id);
  const banking = (await layoutOf(id)).banking(rom);
  const offsets = Array.from({ length: 64 }, (_, at) => Math.floor(((rom.length - 1) * at) / 63));
  const seen = offsets.filter((offset) => banking.placeOf(offset));
  expect(seen.length).toBeGreaterThan(32);
  const back = seen.map(banking.placeOf).map(({ address, bank }) => banking.offsetOf(address, bank ?? 0));
  expect(back).toEqual(seen);
});

test.for([
  ["gb", 0x134],
  ["gba", 0xa0],
  ["genesis", 0x201],
  ["sms", 0x100],
  ["snes", 0x100],
])("a %s checksum follows an edit", async ([id, offset]) => {
  const [platform, layout] = [platformById(id), await layoutOf(id)];
  const { bytes: right } = await withFixedChecksums(platform, probeRom(id));
  const edited = right.with(offset, right[offset] ^ 4);
  const [{ stored, right: wanted }] = reportChecksums(layout, edited);
  expect(Math.abs(wanted - stored)).toBe(4);
  const { bytes, notes } = await withFixedChecksums(platform, edited);
  expect(notes[0]).toContain(`to ${wanted}; it was ${stored}`);
  expect(reportChecksums(layout, bytes).filter(({ isRight }) => !isRight)).toEqual([]);
});
