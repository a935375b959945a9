import { expect, test } from "vitest";
import { reportChecksums, withFixedChecksums } from "../worker/engine/media/checksums.ts";
import { platformById } from "../worker/platforms/index.ts";
import { probeRom } from "./support/roms.ts";

const layoutOf = async (id) => (await platformById(id).romLayout()).romLayout;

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
