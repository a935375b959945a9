import "fake-indexeddb/auto";
import { crc32 } from "node:zlib";
import { nanoid } from "nanoid";
import { BOOT_TIME } from "../../worker/cores/libretro/core.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { keyframes } from "../../worker/engine/storage/records.ts";
import { Timeline } from "../../worker/engine/timeline/timeline.ts";
import { nes } from "../../worker/platforms/nes/index.ts";
import { boot } from "./cores.ts";

const FRAMES = 270;
const BUTTONS = [[], ["start"], [], ["a"], ["right"], ["start"], ["left"], ["down"]];
const buttonsAt = (frame) => BUTTONS[Math.floor(frame / 23) % BUTTONS.length];

function observe(emulator) {
  const regions = emulator.bus.regions.filter(({ kind }) => kind !== "rom");
  return {
    picture: crc32(emulator.picture().pixels),
    battery: crc32(emulator.readBattery()),
    ...Object.fromEntries(regions.map(({ name, bytes }) => [name, crc32(bytes)])),
  };
}

/**
 * Every frame of an NES ROM twice: `straight` from a core that never saved a state, and `sought` from
 * another instance that goes back through a stored run, with only its light keyframes to start from.
 */
export async function seekAndPlayStraight(rom, coreOptions = {}) {
  const [emulator, other] = [await boot(nes, rom, coreOptions), await boot(nes, rom, coreOptions)];
  const straight = Array.from({ length: FRAMES }, (_, frame) => {
    emulator.hold([buttonsAt(frame), []]);
    emulator.runFrame();
    return observe(emulator);
  });

  const run = { id: nanoid(), battery: new Uint8Array(), clock: BOOT_TIME, coreOptions };
  const recording = await Timeline.open(run, emulator);
  while (recording.frame < FRAMES) {
    recording.buttons.hold(0, buttonsAt(recording.frame));
    recording.step();
  }
  await Batch.of((batch) => recording.save(batch));
  const keys = await keyframes.keys(run.id);
  await Batch.of((batch) => {
    for (const key of keys.filter((key) => key[5] === "exact")) keyframes.delete(batch, ...key);
  });

  const timeline = await Timeline.open(run, other);
  const starts = keys.filter((key) => key[5] === "light").map((key) => key[3]);
  const sought = [];
  let end = FRAMES;
  for (const start of [0, ...starts].reverse()) {
    for (let frame = start; frame < end; frame++) {
      await timeline.seek(timeline.journal.positionAt(0, frame + 1));
      sought[frame] = observe(other);
    }
    end = start;
  }
  return { straight, sought, lightKeyframes: starts.length };
}
