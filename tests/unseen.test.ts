import { expect, test } from "vitest";
import { SETTLING_FRAMES } from "../worker/machine/emulator.ts";
import { nes } from "../worker/platforms/nes/index.ts";
import { screenHash } from "../worker/video/picture.ts";
import { boot, runFrames } from "./support/cores.ts";
import { probes } from "./support/probes.ts";
import { probeRom } from "./support/roms.ts";
import { useRoom } from "./support/room.ts";
import { toneRom } from "./support/tones.ts";
import { expectSamePlay } from "./support/unseen.ts";
import { variantRom } from "./support/variants.ts";

const tab = useRoom();

test.for(probes.map((probe) => [probe.platform.id, probe]))(
  "on %s, frames that nobody sees change no memory, and no later picture or sound",
  async ([id, { platform, bootFrames }]) => {
    const rom = toneRom(id);
    const [whole, skipping] = [await boot(platform, rom), await boot(platform, rom)];
    const { expected, got } = expectSamePlay(whole, skipping, [bootFrames + 12, SETTLING_FRAMES + 1, 30]);
    expect(got.polled).toEqual(expected.polled);
    expect(new Set(expected.sound).size, "the ROM must be heard").toBeGreaterThan(1);
  },
);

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
