import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { identify } from "../../engine/media/identify.ts";
import { gg, sms } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/sms/probe.sms", import.meta.url));
const handheld = await readBytes(new URL("../../../tests/probes/gg/probe.gg", import.meta.url));
const REGION_AND_SIZE = 0x7fff;
const BANK = 0x1a;
const SCRATCH = 0x14;

const region = (emulator, name) => emulator.bus.region(name).bytes;
const platformOf = (name, bytes) => identify({ name, bytes }, [sms, gg]).platform;

async function started(platform, rom) {
  const emulator = await boot(platform, rom);
  runFrames(emulator, 20);
  return emulator;
}

describe("files", () => {
  test("a copier header is left out", () => {
    const bytes = new Uint8Array(Buffer.concat([new Uint8Array(512), probe]));
    const rom = identify({ name: "game", bytes }, [sms, gg]);
    expect([rom.platform.id, Buffer.compare(rom.bytes, probe)]).toEqual(["sms", 0]);
    expect(rom.notes.join()).toMatch(/copier/);
  });

  test("the extension picks the console, and otherwise the region code does", () => {
    expect([platformOf("a.gg", probe), platformOf("a.sms", handheld)]).toEqual([gg, sms]);
    expect([platformOf("a.bin", probe), platformOf("a.bin", handheld)]).toEqual([sms, gg]);
  });

  test("Game Gear code under a Master System's region leaves it to the name", () => {
    const bytes = handheld.with(REGION_AND_SIZE, 0x4c);
    bytes.set([0xdb, 0x00, 0xe6, 0x80], 0x1000);
    expect(() => platformOf("a.bin", bytes)).toThrow(/more than one platform/);
  });

  test("a ROM straight from the assembler keeps its first 512 bytes, and runs", async () => {
    const bytes = probe.slice(0, 0x600);
    expect(platformOf("a.sms", bytes)).toBe(sms);
    expect([...region(await started(sms, bytes), "ram").subarray(0x12, 0x14)]).toEqual([0x34, 0x12]);
  });

  test("a cut-off ROM is refused", () => {
    expect(() => sms.clean(probe.slice(0, 50))).toThrow(/cut off/);
  });

  test("the title comes from an SDSC header", () => {
    const bytes = probe.slice();
    bytes.set(Buffer.from("SDSC"), 0x7fe0);
    bytes.set([0x00, 0x10], 0x7fec);
    bytes.set(Buffer.from("Probe\0"), 0x1000);
    expect(sms.clean(bytes).title).toBe("Probe");
  });
});

describe("memory", () => {
  test("the bus follows the mapper", async () => {
    const emulator = await started(sms, probe);
    region(emulator, "ram")[BANK] = 3;
    runFrames(emulator, 2);
    expect(emulator.bus.spansAt(0x4000, 1)[0].offset).toBe(0xc000);
    expect(emulator.bus.readByte(0x4000)).toBe(0xb3);
  });

  test.each([
    ["sms", sms, probe, [0x03, 0, 0x0c, 0]],
    ["gg", gg, handheld, [0x0f, 0, 0xf0, 0]],
  ])("%s shows its video memory", async (_id, platform, rom, colours) => {
    const emulator = await started(platform, rom);
    expect([...region(emulator, "palette").subarray(0, 4)]).toEqual(colours);
    expect([...region(emulator, "vram").subarray(0x20, 0x24)]).toEqual([0xff, 0, 0, 0]);
    expect(region(emulator, "oam").byteOffset - region(emulator, "vram").byteOffset).toBe(0x3f00);
    expect(region(emulator, "vdp")[1]).toBe(0xe0);
  });
});

test("there is a save once the game has written one, and it loads before the first frame", async () => {
  const emulator = await started(sms, probe);
  expect(emulator.readBattery().length).toBe(0);
  region(emulator, "ram")[SCRATCH] = 7;
  runFrames(emulator, 2);
  const save = emulator.readBattery();
  expect([save.length, save[0]]).toEqual([0x8000, 7]);
  emulator.restore();
  expect(emulator.writeBattery(save)).toEqual([]);
  runFrames(emulator, 20);
  expect(emulator.bus.readByte(0x8000)).toBe(7);
});
