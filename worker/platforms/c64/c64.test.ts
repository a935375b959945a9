import { concatBytes } from "@noble/hashes/utils.js";
import { describe, expect, test } from "vitest";
import { ascii, cartridge, disk, SEEN } from "../../../tests/support/c64-media.ts";
import { boot, readBytes, runFrames } from "../../../tests/support/cores.ts";
import { slowTest } from "../../../tests/support/tier.ts";
import { identify } from "../../engine/media/identify.ts";
import { stepsToType } from "../../engine/timeline/input-steps.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { c64 } from "./index.ts";

const probe = await readBytes(new URL("../../../tests/probes/c64/probe.prg", import.meta.url));
const SIGNATURE = 0x12;
const BANKING = 0x1b;
const PROMPT_FRAMES = 170;
const SLOW = { timeout: 60_000 };

const ram = (emulator) => emulator.bus.region("ram").bytes;
const peek = (emulator, addresses) => addresses.map((address) => emulator.bus.readByte(address));
const isRunning = (emulator) => peek(emulator, [SIGNATURE, SIGNATURE + 1]).join() === "52,18";
/** 10 REM */
const remark = Uint8Array.of(1, 8, 7, 8, 10, 0, 0x8f, 0, 0, 0);

function runUntil(emulator, condition, limit) {
  for (let frame = 0; frame < limit && !condition(emulator); frame++) emulator.runFrame();
  expect(condition(emulator)).toBe(true);
}

function type(emulator, text) {
  for (const { buttons, frames } of stepsToType(c64, text)) {
    emulator.hold([buttons]);
    runFrames(emulator, frames);
  }
}

function screenText(emulator) {
  const codes = ram(emulator).subarray(0x400, 0x400 + 1000);
  return String.fromCharCode(...codes.map((code) => (code < 32 ? code + 64 : code)));
}

function tape(programs, falseEnd) {
  const header = new Uint8Array(0x40 + programs.length * 32);
  const view = new DataView(header.buffer);
  header.set(ascii("C64S tape image file"));
  header.set([0, 1, programs.length, 0, programs.length], 0x20);
  let offset = header.length;
  for (const [index, { length }] of programs.entries()) {
    const at = 0x40 + index * 32;
    header.set([1, 0x82, 1, 8], at);
    view.setUint16(at + 4, falseEnd ?? 0x7ff + length, true);
    view.setUint32(at + 8, offset, true);
    header.set(ascii(`PART ${index}`.padEnd(16)), at + 16);
    offset += length - 2;
  }
  return concatBytes(header, ...programs.map((program) => program.subarray(2)));
}

const banks = (pages) => [0, 1, 2, 3].flatMap((bank) => pages.map((page) => [bank, page, 0x20]));
const plain = cartridge(0, [0, 1], [[0, 0x80, 0x20]]);

describe("files", () => {
  test.each([
    ["prg", remark],
    ["crt", plain],
    ["d64", disk(probe)],
    ["t64", tape([probe, remark])],
  ])("a %s is told by its content, and is clean", (extension, bytes) => {
    const rom = identify({ name: "GAME.BIN", bytes }, [c64]);
    expect([rom.extension, rom.notes, Buffer.compare(rom.bytes, bytes)]).toEqual([extension, [], 0]);
  });

  test.each([
    ["prg", probe, [1, 5, 14]],
    ["prg", remark, [7, 8]],
    ["crt", plain, [0x20, 0x48]],
    ["d64", disk(probe), [0x4000, 0x12000, 0x20000]],
    ["t64", tape([probe, remark]), [0x20, 0x50, 0x100]],
  ])("a %s that is cut off is refused", (extension, file, lengths) => {
    for (const length of lengths) {
      const bytes = file.slice(0, length);
      expect(() => identify({ name: `a.${extension}`, bytes }, [c64]), `${length}`).toThrow(/cut off/);
    }
  });

  test.each([
    ["crt", plain.slice(0, 0x1000)],
    ["crt", cartridge(19, [0, 1], banks([0x80])).slice(0, 0x2058)],
    ["t64", tape([probe, remark]).slice(0, -1)],
  ])("a %s that lacks only its end is noted as short", (extension, bytes) => {
    expect(identify({ name: `a.${extension}`, bytes }, [c64]).isShort).toBe(true);
  });

  test("a tape of one program is that program, even with the well-known false end address", () => {
    for (const end of [undefined, 0xc3c6]) expect(c64.clean(tape([probe], end)).bytes).toEqual(probe);
  });

  test("padding after a cartridge is left out", () => {
    const { bytes, notes } = c64.clean(concatBytes(plain, new Uint8Array(48).fill(0x1a)));
    expect([bytes.length, notes.join()]).toEqual([plain.length, expect.stringMatching(/48 bytes/)]);
  });

  test("bare machine code needs its extension, and the note says how to start it", () => {
    const bytes = Uint8Array.of(0x00, 0xc0, 0x60);
    expect(() => identify({ name: "a.bin", bytes }, [c64])).toThrow(/no header/);
    expect(identify({ name: "a.prg", bytes }, [c64]).notes.join()).toMatch(/SYS 49152/);
  });

  slowTest("a tape of several programs runs the first", SLOW, async () => {
    runUntil(await boot(c64, tape([probe, remark])), isRunning, 1000);
  });
});

describe("banking", SLOW, () => {
  test("the bus follows the processor port", async () => {
    const emulator = await boot(c64, probe);
    runUntil(emulator, isRunning, PROMPT_FRAMES);
    runFrames(emulator, 2);
    const addresses = [0xa000, 0xd000, 0xe000];
    for (const address of addresses) ram(emulator)[address] = address >> 8;
    const running = emulator.snapshot();
    const views = new Set();
    for (let port = 0x30; port <= 0x37; port++) {
      emulator.restore(running);
      ram(emulator)[BANKING] = port;
      runFrames(emulator, 2);
      expect(peek(emulator, [1, ...addresses])).toEqual([port, ...ram(emulator).subarray(SEEN, SEEN + 3)]);
      views.add(peek(emulator, addresses).join());
    }
    // $30 and $34 are both all RAM.
    expect(views.size).toBe(7);
  });

  test.each([
    ["16 KB", cartridge(0, [0, 0], [[0, 0x80, 0x40]]), { 0: 1, 1: 0x80 }],
    ["Ultimax", cartridge(0, [1, 0], [[0, 0xe0, 0x20]]), { 2: 1 }],
    ["Ocean", cartridge(5, [0, 0], banks([0x80]), 2), { 0: 3, 1: 3 }],
    ["Magic Desk", cartridge(19, [0, 1], banks([0x80]), 2), { 0: 3 }],
    ["EasyFlash", cartridge(32, [1, 0], banks([0x80, 0xa0]), 2), { 0: 5, 2: 6 }],
  ])("the bus follows a cartridge: %s", async (_name, file, expected) => {
    const emulator = await boot(c64, file, { vice_sid_engine: "FastSID" });
    runFrames(emulator, 20);
    for (const [index, byte] of Object.entries(expected)) {
      expect(peek(emulator, [[0x9000, 0xb000, 0xf000][index], SEEN + Number(index)])).toEqual([byte, byte]);
    }
  });

  test("the debugger sees a cartridge's reads and banks", async () => {
    const file = cartridge(19, [0, 1], banks([0x80]), 2);
    const emulator = await boot(c64, file, { vice_sid_engine: "FastSID" });
    const { instrumentation } = await emulator.debug.load();
    emulator.debug.watch({});
    const [reads, keys] = [new Set(), new Set()];
    emulator.debug.watch({
      pcs: [0x8000, 0x9fff],
      instruction: (cpu) => keys.add(instrumentation.bankKey(cpu)),
      port: (on, address) => on === "read" && reads.add(address),
    });
    runFrames(emulator, 20);
    const [{ offset }] = emulator.bus.spansAt(0x9000, 1);
    expect([reads.has(0x9000), keys.size, c64.addressMap(file).bankOf(offset)]).toEqual([true, 2, 2]);
  });
});

test("a BASIC line can be typed, with all of its punctuation", SLOW, async () => {
  const emulator = await boot(c64, remark);
  runFrames(emulator, PROMPT_FRAMES);
  const text = "!#$%&'()*+,-./:;<=>?@[]^ 0123456789 AABB";
  type(emulator, `print "${text}";6*7\n`);
  expect(screenText(emulator)).toContain(`${text} 42`);
  expect(c64.keyboard.chordFor("{")).toBeUndefined();
});

describe("disks", SLOW, () => {
  const play = (emulator, frames) =>
    Array.from({ length: frames / 20 }, () => {
      runFrames(emulator, 20);
      return `${screenHash(emulator.picture())} ${Buffer.from(ram(emulator)).toString("base64", 0, 0x2000)}`;
    });
  const image = (emulator) => Buffer.from(emulator.core.runtime.emscripten.FS.readFile("/game/game.d64"));

  slowTest.each(["enabled", "disabled"])(
    "a load replays in another instance (true drive %s)",
    async (drive) => {
      const file = disk(concatBytes(probe, new Uint8Array(1500).fill(0x55)));
      const options = { vice_drive_true_emulation: drive };
      const emulator = await boot(c64, file, options);
      runUntil(emulator, () => /SEARCHING|LOAD/.test(screenText(emulator)), 400);
      if (drive === "enabled") runUntil(emulator, () => ram(emulator)[0xa00] === 0x55, 600);
      expect(isRunning(emulator)).toBe(false);
      const loading = emulator.snapshot();
      const expected = play(emulator, 400);
      expect(isRunning(emulator)).toBe(true);
      const other = await boot(c64, file, options);
      other.restore(loading);
      expect(play(other, 400)).toEqual(expected);
    },
  );

  slowTest("what is saved belongs to the snapshot", async () => {
    const file = disk(remark);
    const emulator = await boot(c64, file);
    runUntil(emulator, () => /RUN.*READY/.test(screenText(emulator)), 600);
    const before = emulator.snapshot();
    type(emulator, 'save"copy",8\n');
    runFrames(emulator, 500);
    const saved = emulator.snapshot();
    expect(image(emulator).includes("COPY")).toBe(true);

    const other = await boot(c64, file);
    other.restore(saved);
    expect(image(other).equals(image(emulator))).toBe(true);
    other.restore(before);
    expect(image(other).equals(file)).toBe(true);
    type(other, 'save"copy",8\n');
    runFrames(other, 500);
    expect(image(other).equals(image(emulator))).toBe(true);
  });
});
