import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { gzipSync, zipSync, zlibSync } from "fflate";
import { describe, expect, test } from "vitest";
import { boot, runFrames } from "../../../tests/support/cores.ts";
import { probeRom } from "../../../tests/support/roms.ts";
import { equalBytes } from "../../base/bytes.ts";
import { blankPicture } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import { platformById } from "../../platforms/index.ts";
import { readSaveFile, unwrapSaveFile } from "./save-file.ts";

const KB = 1024;
const noise = (length) => new Uint8Array(length).map((_, at) => (at * 7 + 1) % 251);
const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);
const started = (id, rom = probeRom(id)) => boot(platformById(id), rom);
const read = (emulator, bytes, name = "game.sav") => readSaveFile(emulator, { name, bytes });
const peek = (emulator, addresses) => addresses.map((address) => emulator.bus.readByte(address));

const [nes, gb, gba, genesis] = await Promise.all(["nes", "gb", "gba", "genesis"].map((id) => started(id)));
const save = noise(8 * KB);

function rzip(bytes, chunkSize) {
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, at) =>
    zlibSync(bytes.subarray(at * chunkSize, (at + 1) * chunkSize)),
  );
  const body = chunks.flatMap((chunk) => [words(chunk.length), chunk]);
  return concatBytes(utf8ToBytes("#RZIPv\x01#"), words(chunkSize, bytes.length, 0), ...body);
}

function sharkPort(payload, title = "PROBE") {
  const field = (bytes) => concatBytes(words(bytes.length), bytes);
  const texts = [title, "1/2/2003", ""].map((text) => field(utf8ToBytes(text)));
  const body = field(concatBytes(utf8ToBytes(title.padEnd(0x1c, "\0")), payload));
  return concatBytes(field(utf8ToBytes("SharkPortSave")), words(0xf0000), ...texts, body, words(0));
}

describe("a file that is no save is refused", () => {
  test.each([
    ["empty", new Uint8Array()],
    ["a PNG picture", encodePng(blankPicture(8, 8))],
    ["a text file", utf8ToBytes("hi\n")],
    ["a text file", utf8ToBytes("aaa")],
    ["a text file", utf8ToBytes("Größe\r\n".padEnd(8 * KB - 2))],
    ["a text file", new Uint8Array(Buffer.from("\ufeffnotes", "utf16le"))],
    ["an HTML page", utf8ToBytes("<!DOCTYPE html><p>Not found")],
    ["a NES ROM", probeRom("nes")],
    ["a Game Boy ROM", probeRom("gb")],
    ["a ROM patch", utf8ToBytes("PATCH\0\0\x01\0\x01\x07EOF")],
    ["another emulator's state", concatBytes(utf8ToBytes("RASTATE\x01"), noise(8 * KB - 8))],
    ["a romtab state", zipSync({ "state.json": utf8ToBytes("{}"), "battery.sav": save })],
    ["holds no battery save", zipSync({ "readme.txt": utf8ToBytes("hello"), "a.nes": probeRom("nes") })],
    ['holds 2 saves: "a.sav", "b.srm"', zipSync({ "a.sav": save, "b.srm": save })],
    ["damaged, cut off", rzip(save, 3000).subarray(0, -9)],
    ["damaged, cut off", rzip(save, 3000).subarray(0, 14)],
  ])("%s", async (what, bytes) => {
    // The Genesis takes saves of any length, so size alone refuses none of these.
    await expect(read(genesis, bytes)).rejects.toThrow(what);
  });

  test.each([3, 512, 5000, 8 * KB + 99, 1024 * KB])("%i bytes for 8 KB of RAM", async (length) => {
    await expect(read(nes, noise(length))).rejects.toThrow(/which keeps 8192 bytes/);
  });

  test("any save, where the cartridge has no battery", async () => {
    await expect(read(await started("atari2600"), save)).rejects.toThrow(/no battery RAM/);
  });
});

describe("a save comes out of what it came in", () => {
  test.each([
    ["nothing", save],
    [
      "a zip",
      zipSync({ "x/game.srm": save, "__MACOSX/x/._game.srm": noise(9), "game.nes": probeRom("nes") }),
    ],
    ["a zip, with no extension", zipSync({ slot1: save, "readme.txt": utf8ToBytes("hello") })],
    ["gzip", gzipSync(save)],
    ["RetroArch's compression", rzip(save, 3000)],
    ["both", zipSync({ "game.srm": rzip(save, 128 * KB) })],
  ])("%s", async (_name, bytes) => {
    const imported = await read(nes, bytes);
    expect([equalBytes(imported.bytes, save), imported.notes.length > 0]).toEqual([true, bytes !== save]);
  });

  test.each([
    ["a flash cart's whole chip", noise(32 * KB)],
    ["padding", concatBytes(save, new Uint8Array(1000).fill(0xff))],
    ["a blank that looks like text", new Uint8Array(8 * KB).fill(0x20)],
  ])("%s", async (_name, bytes) => {
    nes.writeBattery((await read(nes, bytes)).bytes);
    expect(equalBytes(nes.readBattery(), bytes.subarray(0, 8 * KB))).toBe(true);
  });

  test("SharkPort, which reverses an EEPROM's words", async () => {
    const sram = noise(32 * KB);
    expect(equalBytes((await read(gba, sharkPort(sram), "game.sps")).bytes, sram)).toBe(true);
    expect((await read(gba, sharkPort(sram, "OTHER"))).notes.join()).toMatch(/"OTHER", which is not/);
    await expect(read(gba, sharkPort(sram).subarray(0, 9000))).rejects.toThrow(/cut off/);
    const { bytes } = await unwrapSaveFile(gba.platform, { name: "a.sps", bytes: sharkPort(noise(512)) });
    expect(bytes.subarray(0, 8)).toEqual(noise(8).reverse());
  });

  test("a clock footer, which says when it was written", async () => {
    const file = concatBytes(noise(32 * KB), words(1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1_700_000_000));
    const { bytes, realTime } = await read(gb, file);
    expect([equalBytes(bytes, file), realTime]).toEqual([true, 1_700_000_000_000]);
    expect((await read(gba, noise(32 * KB + 16))).bytes.length).toBe(32 * KB + 16);
  });

  test("an MBC2's cells, two to a byte", async () => {
    const emulator = await started("gb", probeRom("gb").with(0x147, 0x06));
    const file = new Uint8Array(256);
    file.set([0x21, 0x43]);
    emulator.writeBattery((await read(emulator, file)).bytes);
    expect([...emulator.readBattery().subarray(0, 4)].map((cell) => cell & 15)).toEqual([1, 2, 3, 4]);
  });

  test.each([
    ["only the odd bytes", Uint8Array.of(0x01, 0x08, 0x0f, 0x16)],
    ["all the odd bytes", noise(8 * KB)],
    ["the bus, cut short", Uint8Array.of(0xff, 0x01, 0xff, 0x08, 0xff, 0x0f, 0xff, 0x16)],
    ["the bus, with zeros between", Uint8Array.of(0, 0x01, 0, 0x08, 0, 0x0f, 0, 0x16)],
    ["the whole bus", noise(64 * KB).map((byte, at) => (at < 8 && at % 2 ? noise(4)[at >> 1] : byte))],
  ])("a Genesis save of %s", async (_name, file) => {
    genesis.powerOn({ battery: (await read(genesis, file)).bytes, clock: 0 });
    runFrames(genesis, 20);
    expect(peek(genesis, [0x200001, 0x200003, 0x200005, 0x200007])).toEqual([0x01, 0x08, 0x0f, 0x16]);
  });
});
