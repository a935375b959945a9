/** Files with the faults that real ones have, made from the probes. `files.test.ts` has the well-formed ones. */
import { concatBytes } from "@noble/hashes/utils.js";
import SevenZip from "7z-wasm";
import { gzipSync, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { prepareRom } from "../../worker/engine/media/prepare-rom.ts";
import { c64 } from "../../worker/platforms/c64/index.ts";
import { gb } from "../../worker/platforms/game-boy/index.ts";
import { gba } from "../../worker/platforms/gba/index.ts";
import { sms } from "../../worker/platforms/master-system/index.ts";
import { ascii, disk } from "../support/c64-media.ts";
import { tapeOf } from "../support/c64-tape.ts";
import { readHex } from "../support/calls.ts";
import { boot, runFrames } from "../support/cores.ts";
import { little, sm83 } from "../support/machine-code.ts";
import { probeRom } from "../support/roms.ts";
import { IPS, SYMBOL_FILES } from "../support/samples.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const nes = probeRom("nes");
const open = async (name, bytes, options = {}) => (await prepareRom({ name, bytes }, options)).rom;
const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);

async function afterTwoFrames(platform, rom, coreOptions) {
  const emulator = await boot(platform, rom, coreOptions);
  runFrames(emulator, 2);
  return emulator;
}

function withAt(rom, ...edits) {
  const bytes = rom.slice();
  for (const [at, part] of edits) bytes.set(typeof part === "string" ? ascii(part) : part, at);
  return bytes;
}

function unif(board, ...more) {
  const chunks = [
    ["MAPR", ascii(`${board}\0`)],
    ["PRG0", nes.subarray(16, 0x4010)],
    ["CHR0", nes.subarray(0x8010)],
    ["PRG1", nes.subarray(0x4010, 0x8010)],
    ["MIRR", Uint8Array.of(nes[6] & 1)],
    ...more,
  ];
  const parts = chunks.flatMap(([name, data]) => [ascii(name), words(data.length), data]);
  return concatBytes(ascii("UNIF"), words(7), new Uint8Array(24), ...parts);
}

async function packedWith(method, name) {
  const { FS, callMain } = await SevenZip({ print() {} });
  FS.writeFile("x".repeat(strToU8(name).length), nes);
  callMain(["a", `-mm=${method}`, "out.zip", "x*"]);
  // The name is put in afterwards, so that the zip lacks the flag for UTF-8.
  const zip = Buffer.from(FS.readFile("out.zip")).toString("latin1");
  return ascii(zip.replaceAll("x".repeat(strToU8(name).length), Buffer.from(name).toString("latin1")));
}

describe("what a file is taken for", () => {
  const blank = new Uint8Array(0x10000).fill(0x11);
  const ds = withAt(probeRom("gba"), [
    0x20,
    words(0x200, 0x2000000, 0x2000000, 4, 0x400, 0x37f8000, 0x37f8000, 4),
  ]);
  const plus4 = withAt(probeRom("c64"), [0, [0x01, 0x10]]);

  test.each([
    ["a.gba", concatBytes(ds, blank), "Nintendo DS"],
    ["a.bin", withAt(probeRom("genesis"), [0x100, "SEGA 32X"]), "32X"],
    [
      "a.md",
      withAt(probeRom("genesis"), [0x3f0, Buffer.from("287cffffffc023fc0000000000a15128", "hex")]),
      "32X",
    ],
    ["a.bin", withAt(probeRom("genesis"), [16, "SEGADISCSYSTEM"]), "Sega CD"],
    ["a.bin", withAt(blank, [0x8000, "\x01CD001"]), "CD or DVD"],
    ["a.nes", withAt(blank, [0, "FDS\x1a"]), "Famicom Disk"],
    ["a.bin", withAt(blank, [0, "\x01*NINTENDO-HVC*"]), "Famicom Disk"],
    ["a.sg", probeRom("sms").slice(0, 0x1000), "SG-1000"],
    ["a.tap", withAt(blank.subarray(0, 999), [0, "\x13\0\0\0"]), "ZX Spectrum"],
    ["a.prg", plus4, "Plus/4"],
    ["a.d64", disk(plus4), "Plus/4"],
    ["a.zip", zipSync({ "a.nds": concatBytes(ds, blank), "a.txt": ascii("Hi") }), "Nintendo DS"],
    ["a.zip", zipSync({ "A.EXE": withAt(blank, [0, "MZ"]), "A.DAT": probeRom("pce") }), "DOS"],
    ["a.bin", blank, "may be for a system that romtab lacks"],
  ])("%s is refused, and its system is named (%#)", async (name, bytes, system) => {
    await expect(open(name, bytes)).rejects.toThrow(system);
  });

  test('"platform" overrules a likeness, and never a signature', async () => {
    expect((await open("a.prg", plus4, { platform: "c64" })).platform.id).toBe("c64");
    await expect(open("a.nds", concatBytes(ds, blank), { platform: "gba" })).rejects.toThrow("Nintendo DS");
  });

  test.each([
    ["Demo (E).nes", nes, "PAL"],
    ["Demo (Europe, Australia) (Rev 1).nes", nes, "PAL"],
    ["Demo (Europe).zip", zipSync({ "demo.nes": nes }), "PAL"],
    ["Demo.nes", nes.with(9, 1), "PAL"],
    ["Demo.unf", unif("NES-NROM-256", ["TVCI", Uint8Array.of(1)]), "PAL"],
    ["Demo (USA, Europe).nes", nes, undefined],
    ["Demo (E).nes", nes.with(7, 8), undefined],
    ["a.zip", zipSync({ "(E)/demo.nes": nes }), undefined],
  ])("the region of %s (%#)", async (name, bytes, region) => {
    expect((await open(name, bytes)).assumed?.coreOptions.fceumm_region).toBe(region);
  });
});

describe("archives", () => {
  test.each([
    ["a stored zip", zipSync({ "a.nes": nes }, { level: 0 }), 5000],
    ["a deflated zip", zipSync({ "a.nes": nes }), 150],
    ["a gzip", gzipSync(nes, { level: 0 }), 5000],
  ])("%s with one byte changed is refused", async (_, archive, at) => {
    await expect(open("a", archive.with(at, archive[at] ^ 1))).rejects.toThrow(/CRC.* is wrong/);
  });

  test.each(["LZMA", "BZip2", "Deflate"])("a zip packed with %s loads by its UTF-8 name", async (method) => {
    const entry = "ゲーム é.nes";
    const { rom, name } = await prepareRom(
      { name: "a.zip", bytes: await packedWith(method, entry) },
      { entry },
    );
    expect([name, sha1Hex(rom.bytes)]).toEqual([entry, sha1Hex(nes)]);
  });
});

describe("a header that the core would not take", () => {
  test("a GBA ROM with code where the $96 goes runs, and reads its own bytes", async () => {
    // mov r0, #0x03000000; ldr r1, [pc, #0xA4]; str r1, [r0]; b .
    const code = words(0xe3a00403, 0xe59f10a4, 0xe5801000, 0xeafffffe);
    const rom = await open("a.gba", withAt(new Uint8Array(0x200), [0, code], [0xb0, [1, 2, 3, 4]]));
    expect(rom.notes.join()).toMatch(/\$96 at \$B2/);
    const emulator = await afterTwoFrames(gba, rom.bytes);
    expect([0, 1, 2, 3].map((at) => emulator.bus.readByte(0x03000000 + at))).toEqual([1, 2, 3, 4]);
  });

  test("a GBA ROM that only looks like a multiboot program runs from the cartridge", async () => {
    // A branch over some text, then: mov r0, #0x03000000; str pc, [r0]; b .
    const file = withAt(
      new Uint8Array(0x400),
      [0, words(0xea00002e)],
      [0xc0, words(0xea00000e)],
      [0x100, words(0xe3a00403, 0xe580f000, 0xeafffffe)],
    );
    const { assumed } = await open("a.gba", file);
    const ranFrom = async (options) => (await afterTwoFrames(gba, file, options)).bus.readByte(0x03000003);
    expect([await ranFrom(assumed.coreOptions), await ranFrom({})]).toEqual([8, 2]);
  });

  test.each([
    ["no mapper", 0x00, 4, 0],
    ["an MBC2", 0x06, 32, 512],
    ["an MBC1", 0x03, 256, 0x2000],
  ])("a Game Boy ROM that is too large for %s reaches its last bank", async (_, type, banks, saveSize) => {
    const copy = (from, to) => [...sm83.get(from), 0xea, ...little(to, 2)];
    // Selects the last bank, and copies its first byte and the cartridge type to $C000.
    const code = [
      ...sm83.put(0x2100, banks - 1),
      ...copy(0x4000, 0xc000),
      ...copy(0x147, 0xc001),
      ...sm83.stop,
    ];
    const file = withAt(
      new Uint8Array(banks * 0x4000),
      [0x100, [0xc3, 0x50, 1]],
      [0x147, [type, 0, type === 3 ? 2 : 0]],
      [0x150, code],
      [(banks - 1) * 0x4000, [0x77]],
    );
    const { bytes, assumed } = await open("a.gb", file);
    expect([sha1Hex(bytes), assumed.note]).toEqual([
      sha1Hex(file),
      expect.stringMatching(/runs with an MBC/),
    ]);
    const seen = async (options) => {
      const emulator = await afterTwoFrames(gb, bytes, options);
      return [
        ...[0xc000, 0xc001, 0x4000].map((at) => emulator.bus.readByte(at)),
        emulator.readBattery().length,
      ];
    };
    expect(await seen(assumed.coreOptions)).toEqual([0x77, type, 0x77, saveSize]);
    // A run that was stored without the option replays as it was played.
    expect(await seen({})).toEqual([0, type, 0, saveSize]);
  });

  test("a Master System ROM that ends within its third bank can read that bank", async () => {
    // ld a, ($8000); ld ($C000), a; halt
    const file = withAt(
      new Uint8Array(0xb000),
      [0, [0xf3, 0x3a, 0, 0x80, 0x32, 0, 0xc0, 0x76]],
      [0x8000, [0x77]],
    );
    const { bytes, assumed } = await open("a.sms", file);
    expect(bytes.length).toBe(file.length);
    const seen = async (options) => (await afterTwoFrames(sms, bytes, options)).bus.readByte(0xc000);
    expect([await seen(assumed.coreOptions), await seen({})]).toEqual([0x77, 0]);
  });

  slowTest("a bare C64 cartridge runs", async () => {
    const chip = withAt(
      new Uint8Array(0x4000),
      [0, [9, 0x80, 9, 0x80, 0xc3, 0xc2, 0xcd, 0x38, 0x30, 0xad, 0, 0xa0, 0x85, 0x20, 0x4c, 9, 0x80]],
      [0x2000, [0x77]],
    );
    const emulator = await boot(c64, (await open("a.bin", chip)).bytes);
    runFrames(emulator, 3);
    expect(emulator.bus.readByte(0x20)).toBe(0x77);
  });
});

describe("through the tools", () => {
  const tab = useWorkspace();
  const call = tab.session("agent");
  const load = (name, bytes, args) => tab.load(call, name, bytes, args);
  const pictureAfter = async (frames) => (await call("frame", { op: "step", frames })).screenHash;
  const fps = async () => Math.round((await call("host")).fps);

  test("a UNIF ROM and a short one play as the whole iNES ROM does", async () => {
    await load("whole.nes", nes);
    const picture = await pictureAfter(20);
    expect((await load("short.nes", nes.subarray(0, -100))).notes.join()).toMatch(/shorter than its header/);
    expect(await pictureAfter(20)).toBe(picture);
    await load("game.bin", unif("NES-NROM-256"));
    expect(await pictureAfter(20)).toBe(picture);
    expect([await peek(call, 0x8000), await peek(call, 0xc000)]).toEqual([0xb0, 0xb1]);
    expect((await call("romPatch", { op: "read", address: 0xc000, length: 1 })).hex).toBe("b1");
    await expect(load("odd.unf", unif("UNL-NOSUCH"))).rejects.toThrow(/NOSUCH/);
  });

  test("the extension picks the Game Gear or the Master System", async () => {
    await load("a.gg", probeRom("sms"));
    expect(await call("frame", { op: "stepAndShot", frames: 2, scale: 1 })).toMatchObject({ width: 160 });
    expect((await load("a.sms", probeRom("sms"))).notes.join()).toMatch(/same ROM as .* Game Gear/);
    expect((await load("b.sms", probeRom("gg"))).platform).toBe("sms");
  });

  test("a PAL game stays PAL in the library, a reload, a link, a state and a regression file", async () => {
    const { sha1, game, notes } = await load("Demo (E).nes", nes);
    expect([sha1, await fps(), notes.join()]).toEqual([sha1Hex(nes), 50, expect.stringMatching(/PAL/)]);
    await call("loadMedia", { rom: game });
    await pictureAfter(20);
    await call("state", { op: "save", name: "pal" });
    await tab.reload();
    expect([(await call("state", { op: "load", name: "pal" })).notes, await fps()]).toEqual([[], 50]);
    await call("loadMedia", { rom: game });
    await pictureAfter(20);
    const { link } = await call("timeline", { op: "link" });
    await call("regression", { op: "capture", path: "a.zip" });
    const [, scenario] = Object.entries(unzipSync(tab.disk.get("a.zip"))).find(([name]) =>
      name.endsWith(".json"),
    );
    expect(JSON.parse(Buffer.from(scenario).toString()).coreOptions).toEqual({ fceumm_region: "PAL" });

    expect([(await load("Demo.nes", nes)).game, await fps()]).toEqual([game, 60]);
    expect((await call("state", { op: "load", name: "pal" })).notes.join()).toMatch(/saved at 50 frames/);
    const ntsc = (await call("timeline", { op: "link" })).link;
    await call("timeline", { op: "import", link });
    expect(await fps()).toBe(50);
    await load("Demo (E).nes", nes);
    await call("timeline", { op: "import", link: ntsc });
    expect(await fps()).toBe(60);
  });

  test("an archive's symbols, patch and save do what the loose files do", async () => {
    const save = new Uint8Array(0x2000).fill(0x42);
    const release = zipSync({
      "r/game.nes": nes,
      "r/game.sym": ascii(SYMBOL_FILES["wla.sym"]),
      "r/game.sav": save,
      "r/hard.ips": IPS,
    });
    const plain = await load("a.zip", release);
    expect(plain).toMatchObject({ sha1: sha1Hex(nes), symbolFiles: ["game.sym"] });
    expect(plain.notes.join()).toMatch(/"a.zip#r\/hard.ips" in "patches".*"a.zip#r\/game.sav" in "saveRam"/);
    for (const [patch, saveRam] of [
      ["a.zip", "a.zip"],
      ["a.zip#hard.ips", "a.zip#r/game.sav"],
    ]) {
      await call("loadMedia", { path: "a.zip", patches: [patch], saveRam });
      expect([await peek(call, 0x8000), await peek(call, 0x6100)]).toEqual([0x99, 0x42]);
    }
    await call("loadMedia", { path: "a.zip" });
    await call("romPatch", { op: "apply", path: "a.zip" });
    expect(await peek(call, 0x8000)).toBe(0x99);
    tab.disk.set("two.zip", zipSync({ "a.ips": IPS, "b.ips": IPS }));
    await expect(load("a.nes", nes, { patches: ["two.zip"] })).rejects.toThrow(/2 patches: "a.ips", "b.ips"/);
  });

  test("Snes9x's cheat file and its spellings of a code", async () => {
    await load("a.sfc", probeRom("snes"));
    const file =
      "\ufeffcheat\r\n  name: Lives\r\n  code: 7e0100=09 + 7e0101=0a\r\n  enable\r\n\r\ncheat\r\n  name: Off\r\n  code: 7e0102=0b\r\n";
    tab.disk.set("a.cht", strToU8(file));
    expect(await call("cheats", { op: "import", path: "a.cht" })).toMatchObject({
      imported: 2,
      on: 1,
      cheats: [{ name: "Lives" }, { name: "Off" }],
    });
    await pictureAfter(10);
    // The core fills RAM with $55.
    for (const code of ["7e0103=0c", "7e0104/0d", "7e0105=55?0e", "7e0106=01?0f"])
      await call("cheats", { op: "apply", code });
    await pictureAfter(1);
    expect(await readHex(call, 0x7e0100, 7)).toBe("090a550c0d0e55");
    tab.disk.set("fceux.cht", ascii(":0075:09:Lives\n"));
    await expect(call("cheats", { op: "import", path: "fceux.cht" })).rejects.toThrow(/RetroArch's.*Snes9x/);
  });

  slowTest("a C64 tape loads and runs, and does so again after a rewind", { timeout: 300_000 }, async () => {
    // 10 POKE251,77
    const program = Uint8Array.of(1, 8, 0x0d, 8, 10, 0, 0x97, ...ascii("251,77"), 0, 0, 0);
    expect((await load("a.tap", tapeOf(program))).platform).toBe("c64");
    const run = async () => call("runUntil", { condition: "u8[251] == 77", maxFrames: 3000 });
    const { frame } = await run();
    expect(await peek(call, 251)).toBe(77);
    await call("timeline", { op: "seek", frame: 250 });
    expect((await run()).frame).toBe(frame);
  });
});
