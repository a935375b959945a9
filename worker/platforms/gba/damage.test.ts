import { expect, test } from "vitest";
import { boot, runFrames } from "../../../tests/support/cores.ts";
import { probeRom } from "../../../tests/support/roms.ts";
import { damageOf } from "./damage.ts";
import { LOGO, LOGO_START } from "./header.ts";
import { gba } from "./index.ts";

function probeWith(...edits) {
  const rom = probeRom("gba");
  for (const [at, ...words] of edits) rom.set(new Uint8Array(Uint32Array.from(words).buffer), at);
  return rom;
}

function withLogo(first) {
  const rom = probeWith([0, first], [0x94, 0x8be425d6]);
  rom.set(LOGO_START, LOGO);
  return rom;
}

const lineFeeds = new Uint8Array(1000).fill(10);
const copy = (source) => [source, 0x03000000, 0x03000100];

test.each([
  ["a branch over the logo", withLogo(0xea00002e), undefined],
  ["a branch to the title", withLogo(0xea000026), undefined],
  ["a load of the PC", withLogo(0xe59ff0b8), undefined],
  ["code in place of a logo", probeWith([0, 0xeaffffff]), undefined],
  ["a branch into the logo", withLogo(0xeaffffff), /logo/],
  ["no branch before the logo", withLogo(0xe59f44e4), /logo/],
  ["copies from its very end", probeWith([0x220, ...copy(0x08000400), ...copy(0x08000400)]), undefined],
  ["one copy from past its end", probeWith([0x220, ...copy(0x08000800)]), undefined],
  ["two copies from past its end", probeWith([0x220, ...copy(0x08000800), ...copy(0x08000900)]), /2304/],
  ["the same as a multiboot ROM", probeWith([0x220, ...copy(0x02000800), ...copy(0x02000900)]), /cut off/],
  [
    "only line feeds",
    Uint8Array.of(...probeRom("gba").filter((byte) => byte !== 13), ...lineFeeds),
    /as text/,
  ],
  ["line feeds and a return", Uint8Array.of(...probeRom("gba"), ...lineFeeds, 13), undefined],
])("the damage of a ROM with %s", (_, rom, words) => {
  expect(damageOf(rom)).toEqual(words ? [expect.stringMatching(words)] : []);
});

test("code in the header runs in a new run, and is skipped in one that was stored without the option", async () => {
  // At $A0: mov r0, #0x03000000; str pc, [r0]; b .   After the header: b . and a pointer to EWRAM.
  const rom = probeWith(
    [0, 0xea000026],
    [0xa0, 0xe3a00403, 0xe580f000, 0xeafffffe],
    [0xc0, 0xe1a00000, 0xeafffffe, 0x02000000],
  ).slice(0, 0xd0);
  const ranFrom = async (options) => {
    const emulator = await boot(gba, rom, options);
    runFrames(emulator, 2);
    return emulator.bus.readByte(0x03000003);
  };
  expect([await ranFrom(gba.clean(rom).assumed.coreOptions), await ranFrom({})]).toEqual([8, 0]);
});
