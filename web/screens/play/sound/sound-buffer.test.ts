import { expect, test } from "vitest";
import { SoundBuffer } from "./sound-buffer.ts";

const QUANTUM = 128;
const piece = (rate) => ({ samples: new Int16Array((rate / 60) * 2).fill(16384), rate });

/** Returns how many quanta were silent after the first sound. */
function playFor(buffer, seconds, producerSpeed) {
  let [produced, silent, started] = [0, 0, false];
  for (let time = 0; time < seconds; time += QUANTUM / 48000) {
    for (; produced / 60 <= time * producerSpeed; produced++) buffer.add(piece(32040));
    const left = new Float32Array(QUANTUM);
    buffer.fill(left, new Float32Array(QUANTUM));
    started ||= left[0] === 0.5;
    if (started && left[0] !== 0.5) silent++;
  }
  return started ? silent : Number.POSITIVE_INFINITY;
}

test.each([0.996, 1, 1.004])("a console clock at %f of the sound card's plays with no gap", (speed) => {
  const buffer = new SoundBuffer(48000);
  expect([playFor(buffer, 90, speed), buffer.underruns]).toEqual([0, 0]);
});

test("a machine that cannot keep up is counted, and a pause is not", () => {
  const slow = new SoundBuffer(48000);
  playFor(slow, 5, 0.8);
  expect(slow.underruns).toBeGreaterThan(3);

  const paused = new SoundBuffer(48000);
  playFor(paused, 1, 1);
  paused.add({ samples: new Int16Array(), rate: 0 });
  playFor(paused, 1, 0);
  expect(paused.underruns).toBe(0);
});
