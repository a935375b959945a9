import { crc32 } from "node:zlib";
import { expect } from "vitest";
import { readRegion } from "../../worker/base/memory/bus.ts";

const HEARD_FRAMES = 4;
/** Of 32,768. A filter that blocks DC has not quite forgotten the gap. */
const SOUND_TOLERANCE = 328;

function memoryOf({ bus }) {
  const regions = bus.regions.filter(({ kind }) => kind !== "rom");
  return Object.fromEntries(regions.map((region) => [region.name, crc32(readRegion(region))]));
}

function listen(emulator) {
  const samples = [];
  emulator.core.onAudio = (chunk) => samples.push(...chunk);
  for (let frame = 0; frame < HEARD_FRAMES; frame++) emulator.runFrame();
  emulator.core.onAudio = undefined;
  return samples;
}

/** Steps of the given lengths with changing input. `skips` lets each leave out the frames that nobody sees. */
function play(emulator, steps, skips) {
  const names = Object.keys(emulator.platform.ports[0].buttons);
  const seen = { polled: [], memory: [], pictures: [], sound: [], staleFrames: 0 };
  let frame = 0;
  for (const length of steps) {
    for (let left = length - 1; left >= 0; left--, frame++) {
      emulator.hold([frame % 24 < 12 ? [] : [names[Math.floor(frame / 24) % names.length]]]);
      seen.polled.push(emulator.runFrame(skips ? left : 0));
      seen.memory.push(memoryOf(emulator));
      if (!emulator.isSettled) seen.staleFrames++;
    }
    seen.pictures.push(crc32(emulator.picture().pixels));
    seen.sound.push(...listen(emulator));
  }
  return seen;
}

/** Plays twice: `whole` draws and sounds every frame, and `skipping` only the last ones of each step. */
export function expectSamePlay(whole, skipping, steps) {
  const [expected, got] = [play(whole, steps, false), play(skipping, steps, true)];
  expect(got.staleFrames).toBeGreaterThan(0);
  expect(got.memory).toEqual(expected.memory);
  expect(got.pictures).toEqual(expected.pictures);
  expect(got.sound.length).toBe(expected.sound.length);
  const errors = got.sound.map((sample, at) => Math.abs(sample - expected.sound[at]));
  expect(errors.reduce((a, b) => Math.max(a, b), 0)).toBeLessThan(SOUND_TOLERANCE);
  return { expected, got };
}
