/** What the contract promises to a new platform. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Bus } from "../worker/base/memory/bus.ts";
import { Emulator } from "../worker/engine/emulator/emulator.ts";
import { platforms } from "../worker/platforms/index.ts";
import { ascii, disk } from "./support/c64-media.ts";
import { boot, loadCore, runFrames } from "./support/cores.ts";
import { probeOf, probes } from "./support/probes.ts";
import { probeRom, ROOT } from "./support/roms.ts";
import { toneRom } from "./support/variants.ts";

/** Where a platform may be named outside worker/platforms, and why a new one need not be added there. */
const MAY_NAME_PLATFORMS = {
  "relay/local/building/": "Toolchains and starters are extras, which a platform works without.",
  "worker/formats/pictures/tile-layouts.ts": "These are tile formats, which are called after their consoles.",
  "worker/tools/platform.ts": "Its example asks about one platform.",
};

test("no source outside worker/platforms names a platform, or imports from one's folder", () => {
  const ids = platforms.map(({ id }) => id).join("|");
  const naming = new RegExp(
    `(["'\`])(${ids})\\1|(^\\s*|[{,] )(${ids}):|platforms/(?!contract/|shared/)[\\w-]+/`,
    "m",
  );
  const named = ["worker", "web", "relay"]
    .flatMap((top) =>
      readdirSync(join(ROOT, top), { recursive: true }).map((path) => `${top}/${path}`.replaceAll("\\", "/")),
    )
    .filter((path) => /(?<!\.test)\.tsx?$/.test(path) && !path.startsWith("worker/platforms/"))
    .filter((path) => naming.test(readFileSync(join(ROOT, path), "utf8")));
  const excuseOf = (path) => Object.keys(MAY_NAME_PLATFORMS).find((start) => path.startsWith(start)) ?? path;
  expect(new Set(named.map(excuseOf))).toEqual(new Set(Object.keys(MAY_NAME_PLATFORMS)));
});

test("every platform has a probe", () => {
  expect(new Set(probes.map(({ platform }) => platform))).toEqual(new Set(platforms));
});

function secondBus({ platform, core, bus }) {
  const [, cpu] = platform.cpus;
  return new Bus(cpu.memory(core, bus.region("rom")), cpu);
}

test("the SPC700's bus shows what its boot ROM stored for the 65816", async () => {
  const emulator = await boot(probeOf("snes").platform, toneRom("snes"));
  expect(secondBus(emulator).readByte(0x300)).not.toBe(0xb3);
  runFrames(emulator, probeOf("snes").bootFrames + 4);
  const bus = secondBus(emulator);
  expect([0x300, 0x301, 0x308].map((address) => bus.readByte(address))).toEqual([0xb3, 0x77, 0x99]);
  expect(() => bus.readByte(0x10000)).toThrow("outside the SPC700's bus");
});

test("the Genesis's Z80 has its own byte order, and its own addresses for the RAM that it shares", async () => {
  const emulator = await boot(probeOf("genesis").platform, probeRom("genesis"));
  const { region, offset } = emulator.bus.find(0xa00123);
  region.bytes[offset] = 0x5a;
  const bus = secondBus(emulator);
  expect([bus.readByte(0x0123), bus.readByte(0x2123), bus.find(0x8123)]).toEqual([0x5a, 0x5a, undefined]);
  expect([emulator.bus.endian, bus.endian]).toEqual(["big", "little"]);
});

test("a playlist boots the disk that it names", async () => {
  const { platform, signature } = probeOf("c64");
  const bootWith = async (name) =>
    Emulator.boot(platform, await loadCore(platform.core.name), {
      bytes: ascii(`${name}\n`),
      extension: "m3u",
      companions: [{ name, bytes: disk(probeRom("c64")) }],
      coreOptions: { ...platform.coreOptions, vice_drive_true_emulation: "disabled" },
    });
  await expect(bootWith("game.m3u")).rejects.toThrow('cannot be called "game.m3u"');
  const emulator = await bootWith("disks/side a.d64");
  const isRunning = () =>
    emulator.bus.readByte(signature) === 0x34 && emulator.bus.readByte(signature + 1) === 0x12;
  for (let frame = 0; frame < 400 && !isRunning(); frame++) emulator.runFrame();
  expect(isRunning()).toBe(true);
});
