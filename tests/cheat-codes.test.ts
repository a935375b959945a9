import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { NO_MODS, withChange } from "../worker/engine/journal/mods.ts";
import { CheatList } from "../worker/features/cheats/cheat-list.ts";
import { makeCodes } from "../worker/features/cheats/make-codes.ts";
import { boot, readBytes, runFrames } from "./support/cores.ts";
import { probes } from "./support/probes.ts";

async function cheating(platform, file, frames) {
  const emulator = await boot(platform, file);
  runFrames(emulator, frames);
  const list = await CheatList.on({
    emulator,
    apply: (change) => emulator.modify(withChange(emulator.mods, change)),
  });
  return { emulator, list, reader: list.reader, apply: (code) => list.apply({ code }, true) };
}

const booted = new Map();

/** One core for each platform, put back in its main loop. */
async function running(id) {
  const probe = probes.find(({ platform }) => platform.id === id);
  if (!booted.has(id)) {
    const machine = await cheating(probe.platform, await readBytes(probe.rom), probe.bootFrames);
    booted.set(id, { ...machine, start: machine.emulator.snapshot() });
  }
  const { emulator, start, ...rest } = booted.get(id);
  emulator.restore(start, NO_MODS);
  const byteAfter = (frames, address = probe.echo) => {
    runFrames(emulator, frames);
    return emulator.bus.readByte(address);
  };
  return { probe, emulator, byteAfter, ...rest };
}

/** The probe copies `scratch` to `echo`. This makes it copy the first byte of the signature. */
async function operandPoke({ probe, emulator }) {
  const reader = Buffer.from(probe.debug.scratchReader, "hex");
  const offset = Buffer.from(emulator.rom).indexOf(reader) + reader.indexOf(probe.scratch & 0xff);
  const address = probe.platform.addressMap(emulator.rom).addressOf(offset);
  return { address, size: 1, value: probe.signature & 0xff };
}

describe.for(probes.map((probe) => [probe.platform.id, probe]))("on %s", ([id, { debug, codeFormats }]) => {
  test("each kind of RAM code holds a byte until it is removed", async () => {
    const { probe, reader, list, apply, byteAfter } = await running(id);
    const { codes } = makeCodes(reader, { address: probe.counter, size: 1, value: 0x5a });
    expect(Object.keys(codes).join(" ")).toBe(codeFormats?.ram ?? "raw");
    for (const code of Object.values(codes)) {
      expect(apply(code).status).toBe("on");
      expect(byteAfter(3, probe.counter)).toBe(0x5a);
      list.remove(list.all);
      expect(byteAfter(3, probe.counter)).toBe(0x5d);
    }
    apply(makeCodes(reader, { address: probe.scratch, size: 1, value: 0x77 }).codes.raw);
    expect(byteAfter(3)).toBe(0x77);
  });

  test.skipIf(debug.routine.inRam)(
    "each kind of ROM code changes the program until it is removed",
    async () => {
      const machine = await running(id);
      const { probe, emulator, reader, list, apply, byteAfter } = machine;
      const poke = await operandPoke(machine);
      const { codes } = makeCodes(reader, poke);
      expect(Object.keys(codes).join(" ")).toBe(codeFormats?.rom ?? "raw");
      const compared = makeCodes(reader, { ...poke, compare: probe.scratch & 0xff }).codes;
      for (const code of [...Object.values(codes), ...Object.values(compared)]) {
        expect(apply(code).status).toBe("on");
        expect(byteAfter(2), code).toBe(emulator.bus.readByte(probe.signature));
        list.remove(list.all);
        expect(byteAfter(2), code).toBe(0);
      }
      const [wrong] = Object.values(makeCodes(reader, { ...poke, compare: 0xee }).codes);
      expect(apply(wrong)).toMatchObject({
        status: "no effect",
        notes: [expect.stringMatching(/not the compare byte 0xEE/)],
      });
      expect(byteAfter(2)).toBe(0);
    },
  );
});

test.for([
  ["nes", "gameGenie", "rom"],
  ["gb", "gameGenie", "rom"],
  ["gb", "gameShark", "ram"],
  ["snes", "gameGenie", "rom"],
  ["snes", "actionReplay", "ram"],
  ["genesis", "gameGenie", "rom"],
  ["gg", "gameGenie", "rom"],
  ["gg", "actionReplay", "ram"],
  ["gba", "codeBreaker", "ram"],
  ["gba", "gameShark", "ram"],
  ["gba", "actionReplay", "ram"],
])("the %s core's own decoder agrees on a %s code", async ([id, format, target]) => {
  const machine = await running(id);
  const { probe, emulator, reader, byteAfter } = machine;
  const value = emulator.bus.readByte(probe.signature);
  const compare = ["nes", "gb", "gg"].includes(id) ? probe.scratch & 0xff : undefined;
  const poke =
    target === "rom"
      ? { ...(await operandPoke(machine)), compare }
      : { address: probe.scratch, size: 1, value };
  emulator.core.setCheats([makeCodes(reader, poke).codes[format]]);
  expect(byteAfter(3)).toBe(value);
});

test.for([
  // The worked examples of the NESdev wiki, Pan Docs and Charles MacDonald's notes.
  ["nes", "gossip", [[0xd1dd, 0x14]]],
  ["nes", "ZEXP-YGLA", [[0x94a7, 0x02, 0x03]]],
  ["gb", "010238CD", [[0xcd38, 0x02]]],
  ["genesis", "SCRA-BJXO", [[0x009c76, 0x5478]]],
  // From libretro's database, which writes "+" for any separator.
  ["nes", "00075A02", [[0x075a, 0x02]]],
  ["snes", "7E0DBF63", [[0x7e0dbf, 0x63]]],
  ["gg", "000+2B7+806", [[0x802b, 0x00, 0x1b]]],
  ["sms", "00CA-9203", [[0xca92, 0x03]]],
  ["genesis", "FF34030032", [[0xff3403, 0x32]]],
  ["gba", "641509AD+E6FC9895+6C744397+A3C00EE4", [[0x0805c2d0, 0x1a00]]],
  [
    "nes",
    " $75:9, 0x8000?b0:0x01\r\nC000:02:B1; ",
    [
      [0x75, 9],
      [0x8000, 1, 0xb0],
      [0xc000, 2, 0xb1],
    ],
  ],
])("%s reads %j", async ([id, text, expected]) => {
  const { reader, emulator } = await running(id);
  const { code, format } = reader.read(text);
  const { pokes } = reader.formats[format].decode(code.split("+"), emulator);
  expect(
    pokes.map(({ address, value, compare }) => [address, value, compare].filter((n) => n !== undefined)),
  ).toEqual(expected);
});

test("a code for the Master System's first slot changes the bank that is there", async () => {
  const { probe, emulator: small } = await running("sms");
  const rom = new Uint8Array(0x20000);
  rom.set(small.rom);
  const { emulator, apply } = await cheating(probe.platform, rom, probe.bootFrames);
  emulator.poke({ region: "bus", offset: 0xfffd, bytes: Uint8Array.of(5), acts: true });
  apply("3000:5A");
  expect([
    emulator.bus.readByte(0x3000),
    emulator.image.bytes[0x17000],
    emulator.image.bytes[0x3000],
  ]).toEqual([0x5a, 0x5a, rom[0x3000]]);
});

const within = (min, max, step = 1) =>
  fc.integer({ min: min / step, max: Math.floor(max / step) }).map((n) => n * step);
const pokes = (address, size = 1, compares = false) =>
  fc.record({
    address,
    size: fc.constant(size),
    value: within(0, 256 ** size - 1),
    ...(compares && { compare: fc.option(within(0, 256 ** size - 1), { nil: undefined }) }),
  });
const gbaPokes = (sizes) =>
  fc.oneof(
    pokes(within(0x08000000, 0x09ffffff, 2), 2),
    ...sizes.flatMap((size) => [
      pokes(within(0x02000000, 0x0203ffff, size), size),
      pokes(within(0x03000000, 0x03007fff, size), size),
    ]),
  );

test.for([
  ["nes", "gameGenie", pokes(within(0x8000, 0xffff), 1, true)],
  ["gb", "gameGenie", pokes(within(0, 0x7fff), 1, true)],
  ["gb", "gameShark", pokes(within(0x8000, 0xffff))],
  ["gg", "gameGenie", pokes(within(0, 0xffff), 1, true)],
  ["sms", "actionReplay", pokes(within(0, 0xffff))],
  ["snes", "gameGenie", pokes(within(0, 0xffffff))],
  ["snes", "actionReplay", pokes(within(0, 0xffffff))],
  ["genesis", "gameGenie", pokes(within(0, 0xffffff, 2), 2)],
  ["genesis", "actionReplay", fc.oneof(pokes(within(0, 0x3fffff, 2), 2), pokes(within(0xff0000, 0xffffff)))],
  ["gba", "codeBreaker", gbaPokes([1, 2])],
  ["gba", "gameShark", gbaPokes([1, 2, 4])],
  ["gba", "actionReplay", gbaPokes([1, 2, 4])],
  ["gba", "raw", fc.oneof(...[1, 2, 4].map((size) => pokes(within(0, 0x0fffffff), size, true)))],
])("%s %s decodes what it encodes", async ([id, name, arbitrary]) => {
  const { reader, emulator } = await running(id);
  const roundTrip = (poke) => {
    const { code } = reader.read(reader.formats[name].encode(poke).toLowerCase(), { format: name });
    const decoded = reader.formats[name].decode(code.split("+"), emulator);
    expect([...decoded.pokes, ...decoded.effects.map(({ kind, ...write }) => write)]).toEqual([{ ...poke }]);
  };
  fc.assert(fc.property(arbitrary, roundTrip), { seed: 8, numRuns: 100 });
});

describe("the GBA's programs", () => {
  const AT = 0x02000100;
  async function outcome(code, { held = [], frames = 1 } = {}) {
    const { emulator, apply } = await running("gba");
    emulator.bus.region("ewram").bytes.set([5, 0, 0xf0, 0xff, 0, 0, 0, 0, 0x04, 0x01, 0x00, 0x02], 0x100);
    apply(code);
    emulator.hold([held]);
    runFrames(emulator, frames);
    return Buffer.from(Array.from({ length: 8 }, (_, at) => emulator.bus.readByte(AT + at))).toString("hex");
  }

  test.for([
    ["or, and, add", "22000100 0102+62000102 0FFF+E2000104 0003", "0701f00f03000000"],
    ["a slide", "42000100 0010+00010003 0002", "1000110012000000"],
    ["bytes", "52000100 0004+11223344 5566+77880000 0000", "1122334455667788"],
    ["tests", "72000100 0005+32000104 0001+A2000100 0005+32000105 0001+32000106 0001", "0500f0ff01000100"],
    [
      "a test of lines",
      "E0020006 02000100+02000104 00000001+02000105 00000001+12000106 00000102",
      "0500f0ff00000201",
    ],
    ["a list", "30000003 0A0B0C0D+02000100 02000104", "0d0c0b0a0d0c0b0a"],
    ["a fill", "00200104 00000207", "0500f0ff07070700"],
    ["a pointer", "42200108 00011234", "0500f0ff00003412"],
    [
      "signed and unsigned tests",
      "1A200102 00000001+00200104 00000001+2A200102 00000001+00200105 00000001",
      "0500f0ff01000000",
    ],
    [
      "if and else",
      "8A200100 00000006+00200104 00000001+00000000 60000000+00200105 00000001+00000000 40000000+00200106 00000001",
      "0500f0ff00010100",
    ],
    ["version 3's slide", "00000000 80200104+00000001 02020002", "0500f0ff01000300"],
  ])("run %s", async ([, code, expected]) => {
    expect(await outcome(code)).toBe(expected);
  });

  test.for(["D0000020 0201+32000104 0001", "74000130 01FE+32000104 0001"])(
    "%s waits for A and L",
    async (code) => {
      expect(await outcome(code, { held: ["a"] })).toBe("0500f0ff00000000");
      expect(await outcome(code, { held: ["a", "l"] })).toBe("0500f0ff01000000");
    },
  );

  test("are decrypted", async () => {
    const { apply } = await running("gba");
    expect(apply("CD93194F 089CE0B4")).toMatchObject({ format: "gameShark", does: ["0x03001C88 = 0x2F"] });
    expect(apply("D8BAE4D9 4864DCE5 A86CDBA5 19BA49B3")).toMatchObject({
      format: "actionReplay",
      status: "no effect",
    });
    expect(() => apply("ABE1504800E7")).toThrow(/master code/);
    apply("930CFE0E61A7+5E4E1F94523A+DB3A64369A43");
    expect(apply("ABE1504800E7")).toMatchObject({
      code: "930CFE0E 61A7+ABE15048 00E7",
      does: [expect.stringMatching(/^0x020[0-3]\w{4} = 0x4000$/)],
    });
  });
});

test("a code for a switched bank changes only the banks that have its compare byte", async () => {
  const { emulator, reader, apply } = await running("gb");
  const banks = () => [1, 2, 3].map((bank) => emulator.image.bytes[bank * 0x4000]);
  const made = makeCodes(reader, { address: 0x4000, size: 1, value: 7 });
  expect(made.compare).toBe(0xb1);
  apply(made.codes.gameGenie);
  expect(banks()).toEqual([7, 0xb2, 0xb3]);
  expect(apply("4000?B2:08").notes).toEqual([expect.stringMatching(/acts when another is there/)]);
  expect(banks()).toEqual([7, 8, 0xb3]);
});

test("a GameShark code names its bank of RAM, and a PC Engine code its physical address", async () => {
  const colour = await running("gbc");
  colour.apply("934210D0");
  expect(colour.byteAfter(1, 0xd010)).not.toBe(0x42);
  expect(colour.emulator.bus.region("ram").bytes[0x3010]).toBe(0x42);
  const engine = await running("pce");
  engine.apply("1f0014:09");
  expect(engine.byteAfter(3)).toBe(9);
});

test.for([
  ["genesis", "RA:15:7"],
  ["genesis", "RA:20:700:1:4", 0xff0020],
  ["gba", "RA:14:7"],
  ["atari7800", "RA:2054:7"],
  ["nes", "RA:12:34:4+RA:14:FF:1:0:0:7"],
])("%s finds RetroArch's address in %s", async ([id, code, address]) => {
  const { apply, byteAfter } = await running(id);
  apply(code);
  expect(byteAfter(3, address)).toBe(7);
});
