import fc from "fast-check";
import { expect, test } from "vitest";
import { MemoryId } from "../worker/cores/libretro/api.ts";
import { SETTLING_FRAMES } from "../worker/engine/emulator/emulator.ts";
import { screenHash } from "../worker/formats/pictures/picture.ts";
import { platformById } from "../worker/platforms/index.ts";
import { nes } from "../worker/platforms/nes/index.ts";
import { boot, bootStock, runFrames } from "./support/cores.ts";
import { probesFor } from "./support/probes.ts";
import { probeRom } from "./support/roms.ts";
import { expectSamePlay } from "./support/unseen.ts";
import { toneRom, variantRom } from "./support/variants.ts";
import { useWorkspace } from "./support/workspace.ts";

const tab = useWorkspace();

test.for(probesFor("nes", "gb", "snes", "genesis", "gba").map((probe) => [probe.platform.id, probe]))(
  "on %s, frames that nobody sees change no memory, and no later picture or sound",
  async ([id, { platform, bootFrames }]) => {
    const rom = toneRom(id);
    const [whole, skipping] = [await boot(platform, rom), await boot(platform, rom)];
    const { expected, got } = expectSamePlay(whole, skipping, [bootFrames + 12, SETTLING_FRAMES + 1, 30]);
    expect(got.polled).toEqual(expected.polled);
    expect(new Set(expected.sound).size, "the ROM must be heard").toBeGreaterThan(1);
  },
);

test.for(["sms", "gg"])(
  "on %s, sprites collide in unseen frames just when they would in seen ones",
  async (id) => {
    const send = (value) => `ld a, ${value} / out (VDP_DATA), a`;
    const crossing = variantRom(id, {
      ".dw 0x8004, 0x8180, 0x82FF, 0x85FF, 0x86FF, 0x8800, 0x8900, 0xC000":
        ".dw 0x8004, 0x8180, 0x82FF, 0x85FF, 0x86FB, 0x8803, 0x8900, 0xC000",
      "in a, (VDP_CONTROL)": `&& / and #0x20 / ld (0xC020), a / ld de, #0x7F80 / call command / ${["#16", "#1", "(counter)", "#1"].map(send).join(" / ")}`,
    });
    const collisions = (emulator, framesLeft) =>
      Array.from({ length: 80 }, () => {
        emulator.runFrame(framesLeft);
        return emulator.core.memory(MemoryId.SYSTEM_RAM)[0x20];
      });
    const expected = collisions(await bootStock(platformById(id), crossing), 0);
    expect(expected.filter(Boolean)).toHaveLength(15);
    expect(collisions(await boot(platformById(id), crossing), 100)).toEqual(expected);
  },
);

test("the Atari 7800 colours any line as the unmodified core does", async () => {
  const [platform, rom] = [platformById("atari7800"), probeRom("atari7800")];
  const emulators = [await bootStock(platform, rom), await boot(platform, rom)];
  const bytes = (length) => fc.uint8Array({ minLength: length, maxLength: length });
  const seen = new Set();
  for (const emulator of emulators) runFrames(emulator, 10);
  for (const [colours, pixels, isWide] of fc.sample(fc.tuple(bytes(32), bytes(40), fc.boolean()), {
    seed: 1,
    numRuns: 20,
  })) {
    // Eight objects side by side, one of each palette, in 160A or 160B.
    const list = Array.from({ length: 8 }, (_, at) => [
      at * 5,
      isWide ? 0xc0 : 0x40,
      0x23,
      at * 32 + 27,
      at * 20,
    ]);
    const [expected, got] = emulators.map((emulator) => {
      const ram = emulator.core.memory(MemoryId.SYSTEM_RAM);
      for (const [at, colour] of colours.entries()) if (at === 0 || at % 4) ram[0x20 + at] = colour;
      for (let zone = 0; zone < 256; zone++) ram.set([0, 0x22, 0], 0x1800 + zone * 3);
      ram.set(list.flat(), 0x2200);
      ram.set(pixels, 0x2300);
      runFrames(emulator, 2);
      return screenHash(emulator.picture());
    });
    expect(got).toBe(expected);
    seen.add(got);
  }
  expect(seen.size).toBe(20);
});

test("a core option of the user's own turns the shortcuts off", async () => {
  const emulator = await boot(nes, probeRom("nes"), { fceumm_ntsc_filter: "composite" });
  emulator.runFrame(100);
  expect(emulator.isSettled).toBe(true);
});

test("a step that runs out of time ends with the picture of its last frame", async () => {
  const scrolling = variantRom("nes", { "inc counter": "&& / lda counter / sta $2005 / sta $2005" });
  const call = tab.session("agent");
  tab.disk.set("scrolling.nes", scrolling);
  await call("loadMedia", { path: "scrolling.nes" });
  const { stopped, frame } = await call("frame", { op: "step", frames: 9_000_000, timeBudget: 0.1 });
  expect(stopped).toBe("timeBudget");
  const straight = await boot(nes, scrolling);
  runFrames(straight, frame);
  expect((await call("frame", { op: "screenshot" })).screenHash).toBe(screenHash(straight.picture()));
});
