import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { concatBytes } from "@noble/hashes/utils.js";
import { beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { seekAndPlayStraight } from "../support/seek.ts";

let bank;

beforeAll(() => {
  const cwd = scratchFolder();
  execFileSync("ca65", ["-o", "bank.o", join(ROOT, "tests/support/restless.s")], { cwd });
  execFileSync("ld65", ["-t", "none", "-S", "0", "-o", "bank.bin", "bank.o"], { cwd });
  bank = new Uint8Array(readFileSync(join(cwd, "bank.bin")));
});

/** With a battery, and with CHR RAM where `chr` is 0. */
function cartridge(mapper, prg, chr, flags = 0) {
  return concatBytes(
    Uint8Array.of(...Buffer.from("NES\x1a"), prg, chr, (mapper << 4) | flags | 2, ...new Uint8Array(9)),
    ...Array.from({ length: prg * 2 }, (_, index) => bank.with(0, index)),
    new Uint8Array(chr * 0x2000).map((_, at) => Math.imul(at, 0x9e3779b1) >>> 24),
  );
}

const FOUR_SCREENS = 8;

test.for([
  ["NROM", [0, 2, 1]],
  ["MMC1", [1, 8, 4]],
  ["MMC1 with CHR RAM", [1, 32, 0]],
  ["UxROM", [2, 8, 0]],
  ["CNROM", [3, 2, 4]],
  ["MMC3", [4, 8, 4]],
  ["MMC3 with CHR RAM and four screens", [4, 8, 0, FOUR_SCREENS]],
])("on %s, every frame after a seek is that of straight play", async ([, board]) => {
  const { straight, sought, lightKeyframes } = await seekAndPlayStraight(cartridge(...board));
  expect(lightKeyframes).toBeGreaterThan(0);
  const variety = (part) => new Set(straight.map((frame) => frame[part])).size;
  expect(variety("ram"), "the ROM must be alive").toBeGreaterThan(260);
  expect(variety("picture")).toBeGreaterThan(100);
  expect(sought).toEqual(straight);
});

test("so it is through the NTSC filter, whose phase is not in the core's state", async () => {
  const { straight, sought } = await seekAndPlayStraight(cartridge(4, 8, 4), {
    fceumm_ntsc_filter: "composite",
  });
  expect(sought).toEqual(straight);
});
