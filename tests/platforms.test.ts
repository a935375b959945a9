import { createHash } from "node:crypto";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { readRegion, writeRegion } from "../worker/base/memory/bus.ts";
import { readValue } from "../worker/base/memory/reader.ts";
import { loadPortableState, powerCycle } from "../worker/engine/emulator/perform.ts";
import { identify } from "../worker/engine/media/identify.ts";
import { screenHash } from "../worker/formats/pictures/picture.ts";
import { controlsOf } from "../worker/platforms/contract/controls.ts";
import { boot, readBytes, runFrames } from "./support/cores.ts";
import { colourAt } from "./support/probe.ts";
import { probes } from "./support/probes.ts";

const platforms = probes.map(({ platform }) => platform);
const SETTLE_FRAMES = 4;

function poke(emulator, address, value) {
  const [{ region, offset }] = emulator.bus.spansAt(address, 1);
  writeRegion(region, offset, Uint8Array.of(value));
}

function hold(emulator, port, names) {
  emulator.hold(emulator.platform.ports.map((_, index) => (index === port ? names : [])));
  runFrames(emulator, SETTLE_FRAMES);
}

/** RAM and picture after each of some frames of changing input. */
function play(emulator, frames) {
  const names = Object.keys(emulator.platform.ports[0].buttons);
  return Array.from({ length: frames }, (_, frame) => {
    emulator.hold([[names[(frame >> 1) % names.length]]]);
    emulator.runFrame();
    const ram = emulator.bus.regions.filter(({ kind }) => kind === "ram").map(readRegion);
    return `${screenHash(emulator.picture())} ${createHash("sha1").update(Buffer.concat(ram)).digest("hex")}`;
  });
}

describe.each(probes.map((probe) => [probe.platform.id, probe]))("%s", (_id, probe) => {
  const { platform } = probe;
  let file, emulator, booted;
  const peek = (address) => emulator.bus.readByte(address);

  beforeAll(async () => {
    file = await readBytes(probe.rom);
    emulator = await boot(platform, file, probe.coreOptions);
    runFrames(emulator, probe.bootFrames);
    booted = emulator.snapshot();
  });
  beforeEach(() => emulator.restore(booted));

  test.each(["game", "GAME.BIN", "game.nes", "game.sfc"])("is told by its content when named %s", (name) => {
    expect(identify({ name, bytes: file }, platforms).platform.id).toBe(platform.id);
  });

  test("is already clean", () => {
    const { bytes, notes } = platform.clean(file);
    expect(notes).toEqual([]);
    expect(Buffer.compare(bytes, file)).toBe(0);
  });

  test("has memory to read before its first frame", () => {
    emulator.restore();
    poke(emulator, probe.scratch, 0x77);
    expect(peek(probe.scratch)).toBe(0x77);
  });

  test("counts one a frame", () => {
    const before = peek(probe.counter);
    runFrames(emulator, 37);
    expect((peek(probe.counter) - before) & 0xff).toBe(37);
  });

  test("shows the bus as the CPU sees it", () => {
    expect(readValue(emulator.bus, probe.signature, 2, "unsigned")).toBe(0x1234);
    expect(probe.constants.map(([address]) => [address, peek(address)])).toEqual(probe.constants);
    const [{ region, offset }] = emulator.bus.spansAt(probe.counter, 1);
    expect(region.kind).toBe("ram");
    expect(emulator.bus.addressOf(region, offset)).toBe(probe.counter);
    if (probe.hidden !== undefined)
      expect(() => peek(probe.hidden)).toThrow(/cannot be reached on this core/);
  });

  test("sees a write, through every mirror", () => {
    for (const [index, address] of [probe.scratch, ...probe.scratchMirrors].entries()) {
      poke(emulator, address, 0x5a + index);
      runFrames(emulator, 2);
      expect(peek(probe.echo)).toBe(0x5a + index);
    }
  });

  test("is not changed by reading", () => {
    for (const region of emulator.bus.regions) readRegion(region);
    for (const address of [probe.counter, ...probe.constants.map(([at]) => at)]) peek(address);
    expect(Buffer.compare(emulator.snapshot().data, booted.data)).toBe(0);
  });

  test("has every button covered by its probe", () => {
    const all = platform.ports.flatMap((_, port) =>
      Object.keys(controlsOf(platform, port)).map((name) => `${port} ${name}`),
    );
    expect(probe.buttons.map(({ port, name }) => `${port} ${name}`).sort()).toEqual(all.sort());
  });

  test("passes each button to the game", () => {
    for (const { port, name, address, mask, after } of probe.buttons) {
      emulator.restore(booted);
      if (after) hold(emulator, port, [after]);
      hold(emulator, port, []);
      const idle = peek(address);
      hold(emulator, port, [name]);
      expect(peek(address) ^ idle, `port ${port} ${name}`).toBe(mask);
    }
  });

  test("tells a lag frame from one that reads the pads", () => {
    const polled = () => Array.from({ length: 8 }, () => emulator.runFrame());
    expect(polled()).toEqual(Array(8).fill(true));
    poke(emulator, probe.skipPads, 1);
    runFrames(emulator, 2);
    expect(polled()).toEqual(Array(8).fill(false));
  });

  test("draws its picture", () => {
    const picture = emulator.picture();
    const { width, height, points } = probe.picture;
    expect([picture.width, picture.height]).toEqual([width, height]);
    expect(points.map(([x, y]) => [x, y, colourAt(picture, x, y)])).toEqual(points);
  });

  test("plays the same from a second boot, and from a snapshot in another instance", async () => {
    const expected = play(emulator, 20);
    expect(new Set(expected).size).toBe(20);
    const other = await boot(platform, file, probe.coreOptions);
    expect(other.fingerprint).toBe(emulator.fingerprint);
    runFrames(other, probe.bootFrames);
    expect(play(other, 20)).toEqual(expected);
    other.restore(booted);
    expect(play(other, 20)).toEqual(expected);
  });

  test("is not disturbed by saving a state", () => {
    const expected = play(emulator, 10);
    emulator.restore(booted);
    emulator.saveState();
    expect(play(emulator, 10)).toEqual(expected);
  });

  test("goes on from a portable state", () => {
    poke(emulator, probe.scratch, 0x42);
    runFrames(emulator, 2);
    const counter = peek(probe.counter);
    const { portable } = emulator.saveState();
    poke(emulator, probe.scratch, 0x43);
    runFrames(emulator, 50);
    loadPortableState(emulator, portable);
    expect([peek(probe.counter), peek(probe.echo)]).toEqual([counter, 0x42]);
    if (probe.saved !== undefined) expect(peek(probe.saved)).toBe(0x42);
    runFrames(emulator, 10);
    expect((peek(probe.counter) - counter) & 0xff).toBe(10);
  });

  test.runIf(probe.saved !== undefined)("keeps battery RAM, and only that, with the power off", () => {
    poke(emulator, probe.scratch, 0x42);
    runFrames(emulator, 2);
    expect(emulator.readBattery()).toContain(0x42);
    powerCycle(emulator);
    runFrames(emulator, probe.bootFrames);
    expect([peek(probe.saved), peek(probe.echo)]).toEqual([0x42, 0]);
  });

  test("starts again at the reset button", () => {
    poke(emulator, probe.signature, 0);
    emulator.pressReset();
    runFrames(emulator, probe.bootFrames);
    expect(readValue(emulator.bus, probe.signature, 2, "unsigned")).toBe(0x1234);
  });
});
