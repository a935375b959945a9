import { describe, expect, test } from "vitest";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { powerCycle } from "../../engine/emulator/perform.ts";
import { gba } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/gba/probe.gba", import.meta.url));
const KB = 1024;

function withLibrary(name) {
  const rom = probe.slice().fill(0, 0x210, 0x220);
  rom.set(Buffer.from(name), 0x210);
  return rom;
}

/** A ROM that stores [offset, byte] pairs in the save area, then waits. */
function storing(stores) {
  const rom = withLibrary("FLASH1M_V103");
  const code = stores.flatMap(([offset, byte]) => [
    0xe3a0140e, // mov r1, #0x0E000000
    0xe3811c00 | (offset >> 8), // orr r1, #high byte
    0xe3a00000 | byte, // mov r0, #byte
    0xe5c10000 | (offset & 0xff), // strb r0, [r1, #low byte]
  ]);
  new Uint32Array(rom.buffer).set([...code, 0xeafffffe], 0xc0 / 4);
  return rom;
}

describe("files", () => {
  test("a ROM that gbafix has not seen runs, with a note", async () => {
    const rom = probe.slice().fill(0, 4, 0xc0);
    expect(gba.detect(rom)).toBe("likely");
    expect(gba.clean(rom).notes.join()).toMatch(/gbafix/);
    const emulator = await boot(gba, rom);
    runFrames(emulator, 3);
    expect(emulator.bus.readByte(0x03000012)).toBe(0x34);
  });

  test.each([
    [probe.slice(0, 100), /cut off: it has 100 bytes/],
    [probe.slice(0, 0xc0), /code starts at byte 192/],
    [probe.slice().fill(0x46, 0, 8), /no GBA header/],
  ])("a bad ROM is refused with its cause (%#)", (bytes, message) => {
    expect(() => gba.clean(bytes)).toThrow(message);
  });
});

test("the regions before the first frame are those that the core maps after it", async () => {
  const emulator = await boot(gba, probe);
  const regions = emulator.bus.regions.filter(
    ({ kind, address }) => kind !== "rom" && typeof address === "number",
  );
  emulator.runFrame();
  expect(regions.map(({ name, kind }) => `${name} ${kind}`)).toEqual(
    expect.arrayContaining(["ewram ram", "iwram ram", "vram video"]),
  );
  for (const { name, address, bytes } of regions) {
    const { pointer, length } = emulator.core.descriptorAt(address);
    expect([bytes.byteOffset, bytes.length], name).toEqual([pointer, length]);
  }
});

describe("saves", () => {
  test.each([
    ["SRAM_V113", 32 * KB],
    ["FLASH_V126", 64 * KB],
    ["FLASH512_V131", 64 * KB],
    ["FLASH1M_V103", 128 * KB],
    ["EEPROM_V124", 512],
    ["", 0],
  ])("the library %j exports %i bytes before the game has saved", async (name, size) => {
    expect((await boot(gba, withLibrary(name))).readBattery().length).toBe(size);
  });

  test("the chip that the game uses decides, once it has used one", async () => {
    const emulator = await boot(gba, withLibrary("FLASH1M_V103"));
    runFrames(emulator, 3);
    emulator.bus.region("iwram").bytes[0x14] = 0x42;
    runFrames(emulator, 2);
    const save = emulator.readBattery();
    expect([save.length, save[0]]).toEqual([32 * KB, 0x42]);
  });

  test.each([
    ["EEPROM_V124", 8 * KB, 8 * KB],
    ["SRAM_V113", 64 * KB, 32 * KB],
    ["FLASH1M_V103", 128 * KB + 16, 128 * KB],
    ["", 32 * KB, 32 * KB],
  ])("with %j, a file of %i bytes comes back as %i", async (name, given, size) => {
    const emulator = await boot(gba, withLibrary(name));
    const file = new Uint8Array(given).map((_, at) => at % 251);
    expect(emulator.writeBattery(file).length).toBe(given === size ? 0 : 1);
    runFrames(emulator, 3);
    powerCycle(emulator);
    expect(Buffer.compare(emulator.readBattery(), file.subarray(0, size))).toBe(0);
  });

  test("the bus follows the bank of a flash chip", async () => {
    const command = (code) => [
      [0x5555, 0xaa],
      [0x2aaa, 0x55],
      [0x5555, code],
    ];
    const emulator = await boot(gba, storing([...command(0xb0), [0, 1], ...command(0xa0), [5, 0x42]]));
    runFrames(emulator, 3);
    expect(emulator.bus.readByte(0x0e000005)).toBe(0x42);
    const save = emulator.readBattery();
    expect([save.length, save[5], save[64 * KB + 5]]).toEqual([128 * KB, 0xff, 0x42]);
  });
});

test("a cartridge's clock keeps emulated time", async () => {
  const [DATA, DIRECTION, CONTROL] = [0xc4, 0xc6, 0xc8];
  const [SCK, SIO, CS] = [1, 2, 4];
  const READ_TIME = 0xe6;
  // mov r0, #value; strh r0, [r1, #port]
  const put = (port, value) => [0xe3a00000 | value, 0xe1c100b0 | ((port & 0xf0) << 4) | (port & 0xf)];
  const pulse = (pins) => [...put(DATA, CS | pins), ...put(DATA, CS | SCK | pins)];
  const eachBit = (count, code) => Array.from({ length: count }, (_, bit) => code(bit)).flat();
  const code = [
    0xe3a01302, // mov r1, #0x08000000
    0xe3a02403, // mov r2, #0x03000000
    ...[put(CONTROL, 1), put(DIRECTION, SCK | SIO | CS), put(DATA, SCK), put(DATA, SCK | CS)].flat(),
    ...eachBit(8, (bit) => pulse((READ_TIME >> bit) & 1 ? SIO : 0)),
    ...put(DIRECTION, SCK | CS),
    // ldrh r0, [r1, #DATA]; strb r0, [r2, #bit]
    ...eachBit(24, (bit) => [...pulse(0), 0xe1d10cb4, 0xe5c20000 | bit]),
  ];
  const rom = new Uint8Array(4 * KB);
  rom.set(probe.subarray(0, 0xc0));
  // mGBA fits a clock by the game's code. The program starts past the clock's ports.
  rom.set(Buffer.from("BPEE"), 0xac);
  const words = new Uint32Array(rom.buffer);
  words[0] = 0xea00003e;
  words.set([...code, 0xea000000 | (-(code.length + 2) & 0xffffff)], 0x100 / 4);

  const emulator = await boot(gba, rom);
  const seconds = () =>
    emulator.bus
      .region("iwram")
      .bytes.subarray(16, 24)
      .reduce((sum, pins, bit) => sum | ((pins & SIO ? 1 : 0) << bit), 0);
  runFrames(emulator, 90);
  expect(seconds()).toBe(1);
  runFrames(emulator, 60);
  expect(seconds()).toBe(2);
});
