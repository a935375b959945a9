import { hex } from "@scure/base";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { readSpan } from "../worker/base/memory/bus.ts";
import { MemoryId } from "../worker/cores/libretro/api.ts";
import { planPokes } from "../worker/engine/timeline/poke.ts";
import { screenHash } from "../worker/formats/pictures/picture.ts";
import { boot, readBytes, runFrames } from "./support/cores.ts";
import { writesIn } from "./support/hardware.ts";
import { colourAt } from "./support/probe.ts";
import { probesFor } from "./support/probes.ts";
import { slowTest } from "./support/tier.ts";

/** Returns the events. */
function write(emulator, text) {
  return writesIn(text).flatMap(({ hex: bytes, ...place }) => {
    const { pokes } = planPokes(emulator, place, hex.decode(bytes));
    for (const poke of pokes) emulator.poke(poke);
    return pokes;
  });
}

/** Of a square wave, from the samples between its first and last rise. */
function pitchOf(emulator, frames) {
  const samples = [];
  emulator.core.onAudio = (stereo) => samples.push(...stereo.filter((_, at) => at % 2 === 0));
  runFrames(emulator, frames);
  emulator.core.onAudio = undefined;
  const [low, high] = [Math.min(...samples), Math.max(...samples)];
  const rises = [];
  let isLow = false;
  for (const [at, sample] of samples.entries()) {
    if (sample < low + (high - low) * 0.3) isLow = true;
    if (!isLow || sample <= low + (high - low) * 0.7) continue;
    rises.push(at);
    isLow = false;
  }
  const rate = (samples.length / frames) * emulator.fps;
  return (rate * (rises.length - 1)) / (rises.at(-1) - rises[0]);
}

const probes = probesFor("gbc", "gba", "snes", "genesis");

describe.each(probes.map((probe) => [probe.platform.id, probe]))("on the %s", (id, probe) => {
  const { pictures, tone, banks = {} } = probe.writes;
  // Its frames are not the display's, so a picture is whole only in the second.
  const framesToShow = id === "lynx" ? 2 : 1;
  let [emulator, running] = [];
  beforeAll(async () => {
    emulator = await boot(probe.platform, await readBytes(probe.rom));
    runFrames(emulator, probe.bootFrames + 2);
    running = emulator.snapshot();
  });
  beforeEach(() => emulator.restore(running));
  const coloursAt = (points) => points.map(([x, y]) => [x, y, colourAt(emulator.picture(), x, y)]);

  test.each(Object.keys(pictures))("a write to the %s shows in the next picture", (name) => {
    const [writes, ...points] = pictures[name];
    expect(coloursAt(points)).not.toEqual(points);
    const count = emulator.bus.readByte(probe.counter);
    write(emulator, writes);
    runFrames(emulator, framesToShow);
    expect(coloursAt(points)).toEqual(points);
    // The game has lost no frame by it.
    runFrames(emulator, 2);
    expect((emulator.bus.readByte(probe.counter) - count) & 0xff).toBe(framesToShow + 2);
  });

  test("writes to the sound's registers start a tone", () => {
    write(emulator, tone);
    runFrames(emulator, 6);
    expect(pitchOf(emulator, 12) / probe.tone.hz).toBeCloseTo(1, 1);
  });

  test.each(Object.keys(banks))("a write to the %s switches banks", (name) => {
    const [writes, address, byte] = banks[name];
    expect(emulator.bus.readByte(address)).not.toBe(byte);
    write(emulator, writes);
    expect(emulator.bus.readByte(address)).toBe(byte);
  });

  test("a write to RAM is a plain store, which any romtab replays", () => {
    const [poke] = write(emulator, `${(id === "atari7800" ? 0x1800 : probe.scratch).toString(16)}=5a`);
    expect(poke).not.toHaveProperty("acts");
  });

  // The 2600 has no RAM that its probe does not clear.
  test.runIf(id !== "atari2600")("a write before the first frame lasts", () => {
    emulator.restore();
    const [{ region, offset }] = emulator.bus.spansAt(id === "atari7800" ? 0x1800 : probe.scratch, 1);
    const place = { region: region.name, offset: offset + 0x700 };
    const { pokes } = planPokes(emulator, place, Uint8Array.of(0x5a));
    emulator.poke(pokes[0]);
    runFrames(emulator, 1);
    const [byte] = readSpan(emulator.bus.spanIn(place.region, place.offset, 1));
    expect(byte).toBe(0x5a);
  });

  if (id === "c64")
    test("a write says that it will not last while a reset is due, and only then", () => {
      const notes = () => planPokes(emulator, { address: 0xc000 }, Uint8Array.of(1)).notes;
      expect(notes()).toEqual([]);
      emulator.pressReset();
      expect(notes()).toEqual([expect.stringContaining("will not last")]);
    });

  if (id === "atari7800")
    test.each([0x54, 0x2054, 0x154, 0x2154])("a write to %i reaches both of the core's copies", (address) => {
      write(emulator, `${address.toString(16)}=5a`);
      const bus = emulator.core.memory(MemoryId.SYSTEM_RAM);
      expect([bus[address], bus[address ^ 0x2000]]).toEqual([0x5a, 0x5a]);
    });

  if (id === "snes" || id === "sms")
    test("a write to a palette or a register leaves the game's own half-made write alone", () => {
      const [before, outside, after] =
        id === "snes"
          ? ["2121=01 2122=00", "palette@20=1f00 oam@0=0102", "2122=7c"]
          : ["100BF=01", "vdp@7=01 palette@8=0300", "100BF=c0 100BE=30"];
      write(emulator, `${before} ${outside} ${after}`);
      runFrames(emulator, 1);
      expect(colourAt(emulator.picture(), 68, 68)).toBe("blue");
    });

  slowTest("the instrumented core makes the same writes, between frames and inside one", async () => {
    await emulator.debug.load();
    for (const [writes, ...points] of Object.values(pictures)) {
      emulator.restore(running);
      const pokes = write(emulator, writes);
      runFrames(emulator, 2);
      const plain = screenHash(emulator.picture());

      emulator.restore(running);
      emulator.debug.watch({});
      for (const poke of pokes) emulator.poke(poke);
      runFrames(emulator, 2);
      emulator.debug.watch(undefined);
      expect(screenHash(emulator.picture()), writes).toBe(plain);

      emulator.restore(running);
      emulator.debug.pending = pokes.map((poke) => ({ kind: "inside", instruction: 3, poke }));
      runFrames(emulator, 3);
      expect(coloursAt(points), writes).toEqual(points);
    }
  });
});
