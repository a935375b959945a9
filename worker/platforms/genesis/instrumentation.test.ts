import { hex } from "@scure/base";
import { describe, expect, test } from "vitest";
import { boot, runFrames } from "../../../tests/support/cores.ts";
import { probeRom } from "../../../tests/support/roms.ts";
import { EVERYWHERE } from "../../cores/instrumentation/tracer.ts";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import { sms } from "../master-system/index.ts";
import { genesis } from "./index.ts";

/** Runs the probe ROM with other code at `start`, and notes all that its first frames do. */
async function watched(platform, start, code, regions) {
  const rom = probeRom(platform.id).slice();
  rom.set(hex.decode(code.join("").replaceAll(" ", "")), start);
  const emulator = await boot(platform, rom);
  const tracer = await emulator.debug.load();
  const { registers, bankKey } = tracer.instrumentation;
  const seen = { ports: [], stores: new Set(), before: new Map() };
  emulator.debug.watch({});
  const spans = regions.map((name) => [name, emulator.bus.region(name).bytes]);
  emulator.debug.watch({
    pcs: EVERYWHERE,
    stores: EVERYWHERE,
    instruction(cpu) {
      if (seen.before.has(cpu.pc)) return;
      const values = Object.entries(registers).map(([name, { read }]) => [name, read(cpu)]);
      seen.before.set(cpu.pc, { ...Object.fromEntries(values), site: cpu.site, banks: bankKey(cpu) });
      if (cpu.pc === start && registers.sr) {
        tracer.setRegister("usp", 0xff8000);
        tracer.setRegister("sr", 0x0715);
        seen.asUser = [registers.sp.read(cpu), registers.ssp.read(cpu), registers.sr.read(cpu)];
        tracer.setRegister("sr", 0x2715);
      }
    },
    port: (...access) => seen.ports.push(access),
    heap(_, at) {
      for (const [name, { byteOffset, length }] of spans) {
        if (at >= byteOffset && at < byteOffset + length) seen.stores.add(name);
      }
    },
  });
  runFrames(emulator, 3);
  return seen;
}

describe("the 68000", async () => {
  const regions = ["vram", "palette", "vdp", "psg", "io", "z80ram", "sram"];
  const code = [
    "40c0", // $202 move sr,d0
    "44fc 000a", // $204 move #N|V,ccr
    "23fc 8104 8f02 00c0 0004", // $208 mode 5, and a step of 2
    "23fc 4000 0000 00c0 0004 33fc 1234 00c0 0000", // $212 a word to VRAM
    "23fc c000 0000 00c0 0004 33fc 000e 00c0 0000", // $224 and one to CRAM
    "13fc 008a 00c0 0011 13fc 0040 00a1 0009", // $236 the PSG and the I/O chip
    "33fc 0100 00a1 1100 33fc 0100 00a1 1200 13fc 0001 00a0 0000", // $246 the Z80's RAM
    "13fc 0001 0020 0001", // $25E save RAM
    "1239 00a1 0001", // $266 the version
    "3239 00c0 0004 0801 0007 67f4", // $26C wait for a vblank interrupt to be pending
    "33fc 8124 00c0 0004", // $278 enabling it takes effect an instruction late
    "4e71 60fe", // $280
  ];
  const seen = await watched(genesis, 0x202, code, regions);

  test("the status register is the one that the program sees, and picks the stack", () => {
    expect(seen.before.get(0x204).d0 & 0xffff).toBe(0x2715);
    expect(seen.before.get(0x208).sr).toBe(0x270a);
    expect(seen.asUser).toEqual([0xff8000, 0xfffe00, 0x0715]);
  });

  test("hardware is reached by bytes and by words", () => {
    expect(seen.ports).toEqual(
      expect.arrayContaining([
        ["write", 0xc00004, 2, 0x8104],
        ["write", 0xc00006, 2, 0x8f02],
        ["write", 0xc00011, 1, 0x8a],
        ["read", 0xa10001, 1, expect.anything()],
        ["read", 0xc00004, 2, expect.anything()],
      ]),
    );
  });

  test("stores through ports are seen", () => expect(seen.stores).toEqual(new Set(regions)));

  test("the instruction that runs before a late interrupt is seen", () => {
    expect([0x278, 0x280, 0x282].map((pc) => seen.before.get(pc).site)).toEqual([0, 1, 0]);
  });
});

describe("the Z80", async () => {
  const regions = ["vram", "palette", "vdp", "psg", "io"];
  const INS = [
    "dbdd",
    "dddbdd",
    "ed78",
    "ed70",
    "ed68",
    "ed60",
    "ed58",
    "ed50",
    "ed40",
    "eda2",
    "edaa",
    "edb2",
    "edba",
    "ed48",
  ];
  const code = [
    "3e03 32feff", // $00 bank 3 at $4000
    "3e04 d3bf 3e80 d3bf", // $05 mode 4
    "af d3bf 3e40 d3bf d3be", // VRAM
    "af d3bf 3ec0 d3bf d3be", // CRAM
    "3e8a d37f 3eff d33f", // the PSG and the I/O chip
    ...INS.map((instruction) => `01dd01 2100c1 ${instruction}`),
    "3a0040 18fe", // a read of ROM
  ];
  const seen = await watched(sms, 0, code, regions);

  test("each form of IN gives its port and its byte", () => {
    expect(seen.ports.filter(([on, address]) => on === "read" && address >= IO_SPACE)).toEqual(
      INS.map(() => ["read", IO_SPACE + 0xdd, 1, 0xff]),
    );
  });

  test("stores through ports are seen", () => expect(seen.stores).toEqual(new Set(regions)));

  test("a read of ROM is seen, and no fetch is", () => {
    expect(seen.ports.map(([, address]) => address).filter((address) => address < IO_SPACE)).toEqual([
      // The write to the mapper comes first.
      0xfffe, 0x4000,
    ]);
  });

  test("the key of the banks changes when they do", () => {
    const [first, second, third] = [0, 2, 5].map((pc) => seen.before.get(pc).banks);
    expect([second === first, third === first]).toEqual([true, false]);
  });
});
