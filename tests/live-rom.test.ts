import { concatBytes } from "@noble/hashes/utils.js";
import { expect, test } from "vitest";
import { powerCycle } from "../worker/engine/emulator/perform.ts";
import { editRom } from "../worker/engine/emulator/rom-edits.ts";
import { withChange } from "../worker/engine/journal/mods.ts";
import { boot, readBytes, runFrames } from "./support/cores.ts";
import { probeOf, probes } from "./support/probes.ts";

function moddable(emulator) {
  return { emulator, apply: (change) => emulator.modify(withChange(emulator.mods, change)) };
}

const inCartridge = probes.filter(({ debug }) => !debug.routine.inRam);

test.for(inCartridge.map((probe) => [probe.platform.id, probe]))(
  "the CPU of %s runs an edit, after a power cycle too, until it is taken back",
  async ([, probe]) => {
    const file = await readBytes(probe.rom);
    const emulator = await boot(probe.platform, file);
    const reader = Buffer.from(probe.debug.scratchReader, "hex");
    // The probe copies `scratch` to `echo`. This makes it copy the low byte of the signature, $34 or $12.
    const offset = Buffer.from(file).indexOf(reader) + reader.indexOf(probe.scratch & 0xff);
    const echoAfter = (frames) => {
      runFrames(emulator, frames);
      return emulator.bus.readByte(probe.echo);
    };
    expect(echoAfter(probe.bootFrames)).toBe(0);
    const signature = emulator.bus.readByte(probe.signature);

    const bytes = Uint8Array.of(probe.signature & 0xff);
    expect(editRom(moddable(emulator), [{ offset, bytes }])).toEqual({ changed: 1, notLive: 0 });
    expect(echoAfter(2)).toBe(signature);
    powerCycle(emulator);
    expect(echoAfter(probe.bootFrames)).toBe(signature);
    expect(emulator.rom[offset]).toBe(probe.scratch & 0xff);

    editRom(moddable(emulator), [{ offset, bytes: file.slice(offset, offset + 1) }]);
    expect(echoAfter(2)).toBe(0);
  },
);

test("an NES's CHR ROM is live, and its header is not", async () => {
  const { platform, rom } = probeOf("nes");
  const emulator = await boot(platform, await readBytes(rom));
  runFrames(emulator, 10);
  const pixel = () => emulator.picture().pixels.slice(0, 4).join();
  const before = pixel();
  const firstTile = { offset: 16 + 0x8000, bytes: new Uint8Array(8).fill(0xff) };
  const mapper = { offset: 6, bytes: Uint8Array.of(0) };
  expect(editRom(moddable(emulator), [firstTile, mapper])).toEqual({ changed: 8, notLive: 1 });
  runFrames(emulator, 1);
  expect(pixel()).not.toBe(before);
});

test("both banks of a Lynx cartridge are found in the core, and a program in RAM is not live", async () => {
  const { platform, rom } = probeOf("lynx");
  const header = new Uint8Array(64);
  header.set([...Buffer.from("LYNX"), 0, 1, 0, 1, 1]);
  const cartridge = concatBytes(
    header,
    new Uint8Array(0x20000).map((_, at) => 255 - (at % 251)),
  );
  const edits = [100, 0x10100].map((offset) => ({ offset, bytes: Uint8Array.of(0) }));
  expect(editRom(moddable(await boot(platform, cartridge)), edits)).toEqual({ changed: 2, notLive: 0 });
  const program = await boot(platform, await readBytes(rom));
  expect(editRom(moddable(program), [{ offset: 10, bytes: Uint8Array.of(0) }]).notLive).toBe(1);
});
