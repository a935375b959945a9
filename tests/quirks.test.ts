import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cpuStatics } from "../worker/cores/genesis-plus-gx/code.json";
import { statics } from "../worker/cores/genesis-plus-gx/layout.json";
import { BOOT_TIME } from "../worker/cores/libretro/core.ts";
import { lagCaveats } from "../worker/engine/emulator/caveat-log.ts";
import { startingOptions } from "../worker/platforms/contract/starting-options.ts";
import { platformById } from "../worker/platforms/index.ts";
import { boot, readBytes, runFrames } from "./support/cores.ts";
import { probeRom } from "./support/roms.ts";
import { scratchFolder } from "./support/scratch.ts";
import { slowTest } from "./support/tier.ts";

const defaultsOf = async (id, bytes, given) =>
  (await startingOptions({ platform: platformById(id), bytes }, given)).coreOptions;
const peek = (emulator, address) => emulator.bus.readByte(address);
const notesOf = (emulator) => emulator.powerOn({ battery: new Uint8Array(), clock: BOOT_TIME }).join(" ");

async function started(id, rom, frames = 0, given = {}) {
  const emulator = await boot(platformById(id), rom, await defaultsOf(id, rom, given));
  runFrames(emulator, frames);
  return emulator;
}

function patched(rom, ...edits) {
  for (const [at, bytes] of edits) rom.set(typeof bytes === "string" ? Buffer.from(bytes) : bytes, at);
  return rom;
}

/** The caveats of some frames with buttons down. */
function hold(emulator, held, frames = 2) {
  emulator.hold(held);
  return Array.from({ length: frames }, () => {
    emulator.runFrame();
    return emulator.takeCaveats();
  }).flat();
}

test("every 68000 instruction tells just the odd addresses at which the core would fault", async () => {
  const { core } = await started("genesis", probeRom("genesis"));
  const { heap, runtime } = core;
  const operands = new Uint16Array(heap.bytes.buffer, core.memory(2).byteOffset + 0x1000, 4);
  const opcodes = new Map(
    Array.from({ length: 0x10000 }, (_, opcode) => [
      heap.u32(cpuStatics.m68ki_instruction_jump_table + 4 * opcode),
      opcode,
    ]),
  );
  let heard;
  core.hooks = { tapped: (tap, address) => tap === 0 && heard.push(address >>> 0) };
  heap.setU32(statics.m68k.aerr_enabled, 1);
  const wrong = new Set();
  let faults = 0;
  // The source is in A0 where the instruction allows, so that it and the destination can be odd in turn.
  for (const [handler, last] of opcodes) {
    const opcode =
      heap.u32(cpuStatics.m68ki_instruction_jump_table + 4 * (last & ~7)) === handler ? last & ~7 : last;
    for (let variant = 0; variant < 8; variant++) {
      for (const at of [0, 1, 2, 3]) operands[at] = 0x80fe | (variant === 4 + at ? 1 : 0);
      for (let n = 0; n < 16; n++) {
        const isOdd = variant < 4 && variant & (n === 8 ? 1 : 2);
        heap.setU32(cpuStatics.m68k.dar + 4 * n, n < 8 ? 2 : 0xff8000 + 64 * n + (isOdd ? 1 : 0));
      }
      for (const [at, value] of [
        [statics.m68k.pc, 0xff1000],
        [statics.m68k.ir, opcode],
        [cpuStatics.m68k.s_flag, 4],
      ])
        heap.setU32(at, value);
      heard = [];
      let expected = [];
      try {
        runtime.table.get(handler)();
      } catch {
        expected = [heap.u32(statics.m68k.aerr_address)];
        faults++;
      }
      if (heard.join() !== expected.join()) wrong.add(opcode.toString(16));
    }
  }
  expect([...wrong]).toEqual([]);
  expect(faults).toBeGreaterThan(1000);
});

describe("Master System mappers", () => {
  /** Each bank starts with its number. The code stores a byte, copies $8000 to $C000, and waits. */
  function banked(banks, [address, value]) {
    const rom = new Uint8Array(banks * 0x4000).map((_, at) => (at % 0x4000 === 0 ? at / 0x4000 : 0));
    const store = [0x3e, value, 0x32, address & 0xff, address >> 8];
    return patched(
      rom,
      [1, [...store, ...store, 0x3a, 0x00, 0x80, 0x32, 0x00, 0xc0, 0x18, 0xfe]],
      [0x7ff0, "TMR SEGA"],
      [0x7fff, [0x4c]],
    );
  }

  test.each([
    ["Sega", banked(3, [0xffff, 1]), 1],
    ["Codemasters", patched(banked(8, [0x8000, 5]), [0x7fe6, [0x34, 0x12, 0xcc, 0xed]]), 5],
    ["Korean", banked(8, [0xa000, 6]), 6],
  ])("a new ROM gets the %s mapper", async (name, rom, bank) => {
    expect(await defaultsOf("sms", rom)).toEqual({ romtab_mapper: name });
    expect(peek(await started("sms", rom, 1), 0xc000)).toBe(bank);
  });

  test("a ROM of 32 KB can save", async () => {
    const rom = patched(banked(2, [0xfffc, 8]), [11, [0x32]]);
    expect((await started("sms", rom, 1)).readBattery()[0]).toBe(8);
  });

  test("others are left to the core", async () => {
    const fromMsx = banked(2, [0xffff, 1]).fill(0, 0x7ff0);
    for (const rom of [banked(8, [0xffff, 5]), banked(2, [0xc100, 1]), fromMsx])
      expect(await defaultsOf("sms", rom)).toEqual({});
  });
});

describe("PC Engine", () => {
  /** Maps the ports and RAM, and runs `code` for ever. */
  const card = (code) =>
    patched(
      new Uint8Array(0x2000),
      [0, [0x78, 0xa9, 0xff, 0x53, 1, 0xa9, 0xf8, 0x53, 2, ...code, 0x4c, 9, 0xe0]],
      [0x1ffe, [0, 0xe0]],
    );

  test("a game that does not know the multitap reads its pad, and says so of the others", async () => {
    // SEL high, then low, and the buttons go to $2000.
    const emulator = await started(
      "pce",
      card([0xa9, 1, 0x8d, 0, 0x10, 0x9c, 0, 0x10, 0xad, 0, 0x10, 0x85, 0]),
      1,
    );
    expect([hold(emulator, [["i"]]), peek(emulator, 0x2000) & 15]).toEqual([[], 14]);
    expect(hold(emulator, [[], ["i"]])).toMatchObject([{ kind: "buttonUnseen" }]);
  });

  slowTest("one that does keeps it", async () => {
    const emulator = await started("pce", probeRom("pce"), 30);
    const idle = peek(emulator, 0x201c);
    expect([hold(emulator, [["i"]]), peek(emulator, 0x201c)]).toEqual([[], idle]);
  });

  slowTest("a game that writes to a second VDC gets a SuperGrafx", async () => {
    const emulator = await started(
      "pce",
      card([0x08, 0x09, 0x10, 0x12].flatMap((port) => [0x8d, port, 0])),
      1,
    );
    expect([emulator.bus.region("ram").bytes.length, notesOf(emulator)]).toEqual([
      0x8000,
      expect.stringMatching(/SuperGrafx/),
    ]);
  });
});

describe("Atari 7800", () => {
  test("a difficulty switch stays where it is put, and the left one starts at B", async () => {
    const emulator = await started("atari7800", probeRom("atari7800"), 5);
    const movedBy = (...buttons) => {
      hold(emulator, [buttons]);
      hold(emulator, [[]]);
      return peek(emulator, 0x59) >> 6;
    };
    expect([
      movedBy(),
      movedBy("rightDifficultyB"),
      movedBy("leftDifficultyA"),
      movedBy("rightDifficultyA"),
    ]).toEqual([2, 0, 1, 3]);
  });

  /** How many cycles the CPU has in a frame whose every line draws one object, `width` bytes from `page`. */
  async function cyclesLeft({ width, page, zoneFlags = 0 }, given) {
    const rom = new Uint8Array(0x4000);
    for (let zone = 0; zone < 256; zone++) rom.set([zoneFlags, 0xc1, 0], 0x1000 + 3 * zone);
    const setUp = [0xa9, 0xd0, 0x85, 0x2c, 0xa9, 0, 0x85, 0x30, 0xa9, 0x40, 0x85, 0x3c];
    // A round of inc, bne takes 8 cycles, and one in 256 takes 7 more.
    const count = [0xe6, 0x50, 0xd0, 0xfc, 0xe6, 0x51, 0x4c, setUp.length, 0xc0];
    patched(
      rom,
      [0, [...setUp, ...count]],
      [0x100, [0, 32 - width, page, 0]],
      [0x3ff8, [0xff, 0xc7, 0, 0xc0, 0, 0xc0]],
    );
    const emulator = await started("atari7800", rom, 2, given);
    const rounds = () => peek(emulator, 0x50) + 256 * peek(emulator, 0x51);
    const before = rounds();
    emulator.runFrame();
    return (rounds() - before) * (8 + 7 / 256);
  }

  test("MARIA takes 16 of her cycles for a line, 8 for a header and 3 for a byte that is in no hole", async () => {
    const [LINES, MARIA_CYCLES_A_CYCLE] = [242, 4];
    const whole = await cyclesLeft({ width: 20, page: 0xf0 }, { romtab_maria_cycles: "by checksum" });
    const taken = async (object) => ((whole - (await cyclesLeft(object))) * MARIA_CYCLES_A_CYCLE) / LINES;
    expect(await taken({ width: 20, page: 0xf0 })).toBeCloseTo(16 + 8 + 60, 0);
    expect(await taken({ width: 20, page: 0xf0, zoneFlags: 0x40 })).toBeCloseTo(16 + 8, 0);
  });
});

describe("Lynx", () => {
  slowTest("an opcode that the core lacks is told", async () => {
    const rom = patched(probeRom("lynx"), [10, [0xea, 0x03, 0x9f, 0xea, 0xea, 0x80, 0xfe]]);
    const emulator = await started("lynx", rom);
    expect(hold(emulator, [[]])).toMatchObject([
      { kind: "missingOpcode", instruction: { pc: 0x402, text: "bbs1" } },
    ]);
  });

  slowTest("an upright game is turned, and one at 50 Hz has its lag doubted", async () => {
    const folder = scratchFolder();
    const source = "#include <lynx.h>\nvoid main(void) { MIKEY.timer0.reload = 189; for (;;); }";
    writeFileSync(join(folder, "main.c"), source);
    // Some versions of cc65 do not link without this segment.
    writeFileSync(join(folder, "low.s"), '.segment "LOWCODE"\n');
    execFileSync("cl65", ["-t", "lynx", "-o", "game.lnx", "main.c", "low.s"], { cwd: folder });
    const rom = (await readBytes(join(folder, "game.lnx"))).with(58, 1);
    const emulator = await started("lynx", rom, 20);
    expect(emulator.picture()).toMatchObject({ width: 102, height: 160 });
    expect(lagCaveats(emulator)).toMatchObject([{ message: expect.stringMatching(/50 Hz/) }]);
    expect(await defaultsOf("lynx", rom, { handy_rot: "None" })).toEqual({ handy_rot: "None" });
    expect(lagCaveats(await started("lynx", probeRom("lynx"), 5))).toEqual([]);
  });
});

slowTest("a C64 sees SHIFT with the key that it is pressed with, and tells what it cannot do", async () => {
  // 10 SYS 2061, and there an endless loop with the KERNAL's interrupt handler left on.
  const program = [1, 8, 11, 8, 10, 0, 0x9e, ...Buffer.from("2061"), 0, 0, 0, 0x4c, 13, 8];
  const emulator = await started("c64", Uint8Array.from(program), 165, { vice_sid_engine: "FastSID" });
  const [TYPED, COUNT] = [0x277, 0xc6];
  for (let press = 0; press < 10; press++) {
    hold(emulator, [["1", "leftShift"]], 2);
    hold(emulator, [[]], 4);
  }
  expect(
    String.fromCharCode(...emulator.bus.region("ram").bytes.subarray(TYPED, TYPED + peek(emulator, COUNT))),
  ).toBe("!".repeat(10));
  expect(lagCaveats(emulator)).toMatchObject([{ kind: "lagFrames" }]);
  expect(hold(emulator, [["left", "right"]], 1)).toMatchObject([{ kind: "buttonUnseen" }]);
  expect(hold(emulator, [["left", "up"]], 1)).toEqual([]);
});

slowTest("a 2600 paddle game says so when the joystick is first moved", async () => {
  const rom = patched(
    new Uint8Array(0x1000),
    [0, [0x85, 0x02, 0xa5, 0x08, 0x30, 0xfa, 0x10, 0xf8]],
    [0xffc, [0, 0xf0]],
  );
  const emulator = await started("atari2600", rom);
  expect(hold(emulator, [["select"]], 1)).toEqual([]);
  expect(hold(emulator, [["left"]], 1)).toMatchObject([{ kind: "wrongController" }]);
  expect(hold(await started("atari2600", probeRom("atari2600")), [["left"]], 1)).toEqual([]);
});

test.each([
  [
    "gb",
    [
      [0x146, [3]],
      [0x14b, [0x33]],
    ],
    /Super Game Boy/,
  ],
  ["gbc", [[0x143, [0]]], /in grey/],
  ["gba", [[0xac, "KYGE"]], /tilt sensor/],
  [
    "nes",
    [
      [7, [8]],
      [15, [8]],
    ],
    /Zapper/,
  ],
  [
    "atari7800",
    [
      [55, [2]],
      [58, [1]],
    ],
    /light gun.*nothing is saved/,
  ],
  [
    "atari2600",
    [
      [0x800, "CDF CDF CDF"],
      [0x900, [0xa9, 8, 0x8d, 0x80, 2, 0xa9, 12, 0x8d, 0x81]],
    ],
    /CDF.*SaveKey/,
  ],
  [
    "c64",
    [
      [0, "C64 CARTRIDGE"],
      [0x16, [0, 62]],
    ],
    /GMod3/,
  ],
])("power-on says what a %s ROM will not get", async (id, edits, note) => {
  const platform = platformById(id);
  const { quirks } = await platform.quirks();
  // Only the 2600's notes depend on its core.
  const core = id === "atari2600" ? (await started(id, probeRom(id))).core : { heap: { bytes: [] } };
  const notes = (rom) => quirks.attach({ core, rom, options: platform.coreOptions }).powerOn().join(" ");
  expect(notes(probeRom(id))).toBe("");
  expect(notes(patched(probeRom(id), ...edits))).toMatch(note);
});
