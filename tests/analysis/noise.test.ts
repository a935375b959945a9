import { expect, test } from "vitest";
import { analyse } from "../../worker/features/analysis/analyse.ts";
import { emptyLog, Logged } from "../../worker/formats/code-log/code-log.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { probeRom } from "../support/roms.ts";
import { casesOf } from "../support/tier.ts";
import { offsetsOf } from "./assembled.ts";

/** A probe whose code is noise, with a log which claims that scattered bytes of it ran, in any mode. */
function noisy(platform, seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return state >>> 24;
  };
  const rom = platform.clean(probeRom(platform.id)).bytes.slice();
  const log = emptyLog(rom.length);
  for (let at = 0x200; at < Math.min(rom.length - 16, 0x2200); at++) {
    rom[at] = next();
    if (at % 16 === 0) log.flags[at] = Logged.OPCODE | (next() & 0xf0);
  }
  return { rom, log, platform };
}

test.each(casesOf([], [1]))("noise %d is analysed on every platform", async (seed) => {
  for (const platform of platforms) {
    const program = await analyse(noisy(platform, seed));
    const broken = offsetsOf(program, "found").filter(
      (offset) => program.instructionAt(offset).flow === "invalid",
    );
    expect(broken, platform.id).toEqual([]);
  }
});

test("an analysis can be cancelled", async () => {
  const platform = platforms.find(({ id }) => id === "gba");
  const rom = new Uint8Array(2 ** 25);
  const control = { cancelled: true, onProgress() {} };
  await expect(analyse({ rom, platform, control })).rejects.toThrow(/cancelled/);
});
