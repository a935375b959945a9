/** A probe's writer.s writes whatever a test asks to the hardware, so that one machine can show many scenes. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { writeRegion } from "../../worker/base/memory/bus.ts";
import { Random } from "../../worker/features/explorer/random.ts";
import { composeBands, followBeam } from "../../worker/features/graphics/beam.ts";
import { compose } from "../../worker/platforms/shared/compositor.ts";
import { boot, readBytes, runFrames } from "./cores.ts";
import { probeOf } from "./probes.ts";
import { ROOT } from "./roms.ts";
import { scratchFolder } from "./scratch.ts";

export async function bootWriter(platform) {
  const folder = scratchFolder();
  const sources = join(ROOT, "tests/probes", platform.id);
  execFileSync("make", ["-s", "-f", join(sources, "Makefile"), `VPATH=${sources}`, "writer.rom"], {
    cwd: folder,
  });
  const emulator = await boot(platform, await readBytes(join(folder, "writer.rom")));
  const { video } = await platform.video();
  runFrames(emulator, 2);

  const { region, offset, sizes } = probeOf(platform.id).writerList;
  const bytesOf = (value, size) => {
    const bytes = Array.from({ length: size }, (_, at) => (value >> (at * 8)) & 0xff);
    return platform.cpus[0].endian === "big" ? bytes.reverse() : bytes;
  };
  const poke = (name, at, bytes) => writeRegion(emulator.bus.region(name), at, Uint8Array.from(bytes));
  const isBusy = () =>
    emulator.bus
      .region(region)
      .bytes.subarray(offset, offset + 2)
      .some(Boolean);

  return {
    emulator,
    poke,
    /** Takes [address, value] pairs, which the ROM writes from the start of the next frame. */
    queue(writes) {
      const list = writes.flatMap(([address, value]) => [
        ...bytesOf(address, sizes[1]),
        ...bytesOf(value, sizes[2]),
      ]);
      poke(region, offset, [...bytesOf(writes.length, sizes[0]), ...list]);
    },
    write(writes) {
      this.queue(writes);
      for (let frame = 0; frame < 60 && isBusy(); frame++) emulator.runFrame();
      expect(isBusy()).toBe(false);
    },
    /** Once the picture shows what was written. */
    scene(frames = 2) {
      runFrames(emulator, frames);
      return video.read(emulator);
    },
  };
}

export function dice(seed) {
  const random = new Random(seed);
  const below = (limit) => Math.floor(random.next() * limit);
  return {
    below,
    bytes: (length) => new Uint8Array(length).map(() => below(256)),
    /** With blank runs, through which the layers behind show. */
    tiles(length) {
      const bytes = this.bytes(length);
      for (let at = 0; at < length; at += 64) if (random.chance(0.4)) bytes.fill(0, at, at + 64);
      return bytes;
    },
  };
}

/** Says how many pixels differ and where the first is, or nothing if none does. */
export function differences(drawn, picture) {
  const size = ({ width, height }) => `${width}x${height}`;
  if (size(drawn) !== size(picture)) return `${size(drawn)}, not ${size(picture)}`;
  const isWrong = (pixel, at) => pixel !== picture.pixels[at];
  const first = drawn.pixels.findIndex(isWrong);
  if (first < 0) return undefined;
  return `${drawn.pixels.filter(isWrong).length} pixels, from (${first % drawn.width}, ${Math.floor(first / drawn.width)})`;
}

/** A picture of few colours would prove little, so that fails too. */
export function expectCoresPicture(scene, emulator, leastColours = 8) {
  const picture = emulator.picture();
  expect(differences(compose(scene), picture)).toBeUndefined();
  expect(new Set(picture.pixels).size).toBeGreaterThanOrEqual(leastColours);
}

/** Bands must give the next frame's picture, and no one scene may. */
export async function expectFollowed({ emulator }) {
  const { video } = await emulator.platform.video();
  await emulator.debug.load();
  const bands = followBeam(emulator, video, video.raster);
  emulator.runFrame();
  expect(differences(composeBands(bands), emulator.picture())).toBeUndefined();
  expect(differences(compose(video.read(emulator)), emulator.picture())).toBeDefined();
}
