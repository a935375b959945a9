/** Who made an access, and to what, for small programs that run from RAM. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hex } from "@scure/base";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { formatAddress } from "../../worker/base/hex.ts";
import { demoRom } from "../support/demo.ts";
import { armWords, little, z80 } from "../support/machine-code.ts";
import { probesFor } from "../support/probes.ts";
import { probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { isFull, slowTest } from "../support/tier.ts";
import { openWorkspace, peek } from "../support/workspace.ts";

const tab = openWorkspace();

slowTest("a watch of reads from ROM says so where it covers only one of several banks", async () => {
  await tab.wipe();
  const call = await tab.playing();
  const notes = async () =>
    (await call("watch", { op: "log", ranges: [{ address: 0x8000, on: "read" }], frames: 1 })).notes;
  expect(await notes()).toContainEqual(expect.stringMatching(/^0x8000 was watched in bank 0 alone/));
  await tab.load(call, "demo.nes", demoRom());
  expect(await notes()).toBeUndefined();
});

slowTest("a watch of reads from the file of a program that is loaded into RAM is refused", async () => {
  await tab.wipe();
  const call = await tab.playing("agent", "lynx", 2);
  const ranges = [{ region: "rom", offset: 0x20, on: "read" }];
  await expect(call("watch", { op: "log", ranges, frames: 1 })).rejects.toThrow(/Watch RAM/);
});

slowTest(
  "a watch of reads from a ROM that repeats itself hears only the bytes that it was given",
  async () => {
    await tab.wipe();
    const call = tab.session("agent");
    const rom = Uint8Array.from(probeRom("gb"));
    for (let at = 0x1000; at < 0x1400; at++) rom[at] = at;
    await tab.load(call, "repeats.gb", rom);
    // Nothing reads these, but the program runs 256 bytes further on.
    const ranges = [{ address: 0x50, length: 0x80, on: "read" }];
    expect((await call("watch", { op: "log", ranges, frames: 10 })).accesses).toEqual([]);
  },
);

describe.each(probesFor("nes", "snes", "genesis", "gba"))("$platform.id", (probe) => {
  const { platform, bootFrames, scratch, scratchMirrors, counter, debug, program, accesses = {} } = probe;
  const { id } = platform;
  const [cpu, origin, START] = [program.cpu, program.origin, bootFrames + 4];
  const only = (...ids) => test.runIf(ids.includes(id));
  /** For a test of every platform, which the short run keeps to one. */
  const isDue = (chosen) => isFull || id === chosen;
  const puts = (stores = []) => stores.flatMap((store) => cpu.put(...store));
  let call;
  const lastWrite = (place, more) => call("watch", { op: "lastWrite", ...place, ...more });
  const log = async (range) => (await call("watch", { op: "log", ranges: [range], from: START })).accesses;
  const poke = (address, bytes) =>
    call("memory", { op: "write", address, hex: hex.encode(Uint8Array.from(bytes)) });

  /** Runs the pieces in turn. Gives for each a test of whether an access is by the last instruction of that piece. */
  async function run(pieces, frames = 2) {
    const prelude = [...cpu.quiet, ...puts(accesses.screenOff)];
    await poke(origin, [...prelude, ...pieces.flat(), ...cpu.stop]);
    if (id === "gba") await call("cpu", { op: "setReg", reg: "cpsr", value: 0x9f });
    await call("cpu", { op: "setReg", reg: "pc", value: origin });
    if (frames > 0) await call("frame", { op: "step", frames });
    let end = origin + prelude.length;
    return pieces.map(({ length }) => {
      end += length;
      const address = end;
      return async ({ pc }) =>
        pc !== null && Number((await call("disasm", { address: pc, count: 1 })).next) === address;
    });
  }
  const ours = (rows) => rows.filter(({ pc }) => pc >= origin && pc < origin + 0x50);

  beforeAll(async () => {
    await tab.wipe();
    // With frames to spare, each test starts a branch of its own.
    call = await tab.playing("agent", id, START + 2);
  });
  beforeEach(() => call("timeline", { op: "seek", branch: 0, frame: START }));
  afterAll(() => tab.workspace.close());

  test.runIf(accesses.video && isDue("genesis"))(
    "a write that leaves video memory as it was is seen, and DMA is marked",
    async () => {
      const twice = accesses.video.flatMap(([, , stores]) => [puts(stores), puts(stores)]);
      // The SNES's colours are read again when its brightness changes.
      const isLastOf = await run([...twice, id === "snes" ? puts([[0x2100, 0x83]]) : []]);
      for (const [at, [region, offset, , via]] of accesses.video.entries()) {
        const { write, notes } = await lastWrite({ region, offset });
        const value = await peek(call, undefined, { region, offset });
        const answer = [write?.via, write?.value, write && (await isLastOf[2 * at + 1](write)), notes];
        expect(answer, `${region} ${offset}`).toEqual([via, value, true, undefined]);
      }
    },
  );

  test.each(accesses.later ?? [])(
    "DMA into %s is put down to the instruction that started it",
    async (region, offset, stores, via) => {
      // The Game Boy's CPU can only run from high RAM meanwhile.
      if (id === "gb") await poke(0xff90, [...puts(stores), ...cpu.stop]);
      const [isLast] = await run([id === "gb" ? [0xc3, 0x90, 0xff] : puts(stores)], 3);
      const { write } = await lastWrite({ region, offset });
      expect([write.via, id === "gb" ? write.pc === "0xFF92" : await isLast(write)]).toEqual([via, true]);
    },
  );

  test.runIf(isDue("nes"))("a byte of RAM is the same in every mirror", async () => {
    const all = [scratch, ...scratchMirrors.filter((address) => id !== "pce" || address < 0x4000)];
    await call("symbols", { op: "define", name: "spare", address: all.at(-1) + 8 });
    const [isLast] = await run([cpu.put(all.at(-1) + 8, 7)]);
    for (const address of all.map((one) => one + 8)) {
      const { write } = await lastWrite({ address });
      expect([write.value, write.name, await isLast(write)]).toEqual([7, "spare", true]);
      const { xrefs } = await call("disasm", { op: "xrefs", address, from: START });
      expect(xrefs.filter(({ pc }) => pc >= origin && pc <= write.pc * 1)).toHaveLength(1);
    }
  });

  test.runIf(accesses.registers && isDue("nes"))(
    "a hardware register is the same in every mirror",
    async () => {
      const access = (on, address) => (on === "write" ? cpu.put(address, 0x9f) : cpu.get(address));
      await run(accesses.registers.flatMap(([on, usual, mirror]) => [access(on, usual), access(on, mirror)]));
      for (const [on, usual, mirror, name] of accesses.registers) {
        for (const address of [usual, mirror]) {
          const row = {
            name,
            address: formatAddress(address),
            count: 1,
            ...(on === "write" && { value: 0x9f }),
          };
          expect(ours(await log({ address, on }))).toMatchObject([row, row]);
          expect(ours((await call("disasm", { op: "xrefs", address, from: START })).xrefs)).toHaveLength(2);
        }
      }
    },
  );

  test.runIf(accesses.romMirror && isDue("snes"))("code is the same in every mirror", async () => {
    const { inner } = debug.routine;
    const address = inner + accesses.romMirror;
    await call("symbols", { op: "define", name: "inner", address });
    const { id: added } = await call("breakpoint", { op: "add", on: "pc", address });
    const { hit } = await call("breakpoint", { op: "continue", maxFrames: 2 });
    await call("breakpoint", { op: "remove", id: added });
    expect(hit).toMatchObject({ pc: formatAddress(inner), symbol: "inner" });
    expect((await call("disasm", { op: "xrefs", address, from: START - 2 })).xrefs).toHaveLength(2);
    expect(await log({ address, length: 2, on: "read" })).toEqual([]);
  });

  test.runIf(isDue("nes"))(
    "lastWrite names a cheat that holds the byte, in any mirror and after its removal",
    async () => {
      const mirror = id === "pce" ? counter : (scratchMirrors[0] ?? scratch) - scratch + counter;
      const code = `${mirror.toString(16)}:63`;
      await call("cheats", { op: "apply", code });
      await call("frame", { op: "step", frames: 2 });
      const setBy = expect.stringMatching(new RegExp(`^the cheat "0*${code}" at frame ${START + 2}$`, "i"));
      const held = await lastWrite({ address: counter });
      expect(held).toMatchObject({
        setBy,
        write: { value: 0x64 },
        notes: [expect.stringMatching(/held by the cheat/)],
      });
      await poke(counter, [1]);
      expect((await lastWrite({ address: counter })).setBy).toMatch(/memory write call/);

      await call("timeline", { op: "seek", branch: (await call("timeline")).branch, frame: START + 1 });
      await call("frame", { op: "step" });
      await call("cheats", { op: "remove", code });
      const removed = await lastWrite({ address: counter });
      expect([removed.setBy, removed.notes]).toEqual([setBy, undefined]);
      await call("frame", { op: "step", frames: 2 });
      expect((await lastWrite({ address: counter })).setBy).toBeUndefined();
    },
  );

  const withRomEdits = only("nes", "snes", "gba");
  withRomEdits("lastWrite names an edit or a cheat that has changed the ROM", async () => {
    const address = debug.routine.address - 1;
    await call("romPatch", { op: "write", address, hex: "5a" });
    expect(await lastWrite({ address })).toMatchObject({
      write: null,
      setBy: `an edit of the ROM at frame ${START}`,
    });
    await call("romPatch", { op: "revert" });
    await call("cheats", { op: "apply", code: `${address.toString(16)}:63` });
    expect((await lastWrite({ address })).setBy).toMatch(/^the cheat/);
    await call("cheats", { op: "remove", all: true });
  });

  only("nes")("a log's row has the address, value and bank of one access", async () => {
    // ldx #3, then lda $c000,x and dex until it is negative.
    await run([[0xa2, 3, 0xbd, 0x00, 0xc0, 0xca, 0x10, 0xfa], [0xce, 0x00, 0x03], cpu.put(0x311, 9)]);
    expect(await log({ address: 0xc000, length: 4, on: "read" })).toMatchObject([
      {
        address: "0xC000",
        value: await peek(call, 0xc000),
        dataBank: 1,
        dataRomOffset: "0x4010",
        span: ["0xC000", "0xC003"],
      },
    ]);
    const before = ((await peek(call, 0x300)) + 1) & 0xff;
    expect(await log({ address: 0x300, on: "read" })).toMatchObject([{ value: before }]);
    expect(await log({ address: 0x310, length: 2 })).toMatchObject([{ address: "0x0311", value: 9 }]);
    expect((await lastWrite({ address: 0x310, length: 2 })).write).toMatchObject({
      address: "0x0310",
      length: 2,
    });
  });

  const on6502 = only("nes", "pce", "atari2600", "atari7800", "c64");
  on6502("only the reads that the program asked for count", async () => {
    const at = scratch + 10;
    // With X at 1: two indexed stores and a load, then a store and a load through a pointer.
    const zero = at & 0xff;
    const isLastOf = await run([
      [0xa2, 1, 0x9d, ...little(at - 1, 2), 0x95, zero],
      [0xb5, zero],
      [...cpu.put(at + 2, zero), ...cpu.put(at + 3, at >> 8), 0xa0, 0, 0x91, zero + 2],
      [0xb1, zero + 2],
    ]);
    const rows = ours(await log({ address: at, on: "read" }));
    expect([rows.length, await isLastOf[3](rows[0])]).toEqual([1, true]);
    expect(ours(await log({ address: at + 1, on: "read" }))).toHaveLength(1);
    expect(ours(await log({ address: at + 2, length: 2, on: "read" }))).toMatchObject([
      { length: 2 },
      { length: 2 },
    ]);
    expect(await log({ address: origin, length: 0x30, on: "read" })).toEqual([]);
  });

  only("nes")("a dummy read of a register is marked, and so are DMA's reads", async () => {
    await run([
      [0xa2, 0, 0x9d, 0x07, 0x20],
      puts([
        [0x4014, 3],
        [0x4010, 15],
        [0x4012, 0x40],
        [0x4013, 0],
        [0x4015, 0x10],
      ]),
    ]);
    expect(await log({ address: 0x2007, on: "read" })).toMatchObject([{ via: "dummy read" }]);
    expect(await log({ address: 0x380, on: "read" })).toMatchObject([
      { via: "DMA", instruction: "sta OAMDMA" },
    ]);
    expect(await log({ address: 0xd000, on: "read" })).toMatchObject([{ via: "sample DMA", pc: null }]);
    expect((await lastWrite({ address: 0x8000 })).notes.join()).toMatch(/mapper's register/);
  });

  const withInterrupts = only("nes", "gb", "sms", "genesis", "pce");
  withInterrupts("an interrupt's pushes are no instruction's", async () => {
    const ranges = [{ address: Number((await call("cpu")).registers.sp) - 0x18, length: 0x1c }];
    const { accesses } = await call("watch", { op: "log", ranges, from: START - 2 });
    expect(accesses.filter(({ via }) => via)).toMatchObject([{ via: "interrupt", pc: null }]);
    for (const { instruction } of accesses.filter(({ via }) => !via))
      expect(instruction).toMatch(/^(jsr|ph|call|push|bsr|movem?)/);
  });

  only("gb")("lastWrite names a reset that has cleared the byte", async () => {
    await run([cpu.put(0xc700, 0x5b)]);
    await call("host", { op: "reset" });
    await call("frame", { op: "step" });
    expect((await lastWrite({ address: 0xc700 })).setBy).toBe(`a reset at frame ${START + 2}`);
  });

  only("sms")("a write to a mapper over ROM is seen", async () => {
    const [isLast] = await run([cpu.put(0x8000, 1)]);
    expect(await isLast((await lastWrite({ address: 0x8000 })).write)).toBe(true);
  });

  only("genesis")("the Z80's writes are its own", async () => {
    const program = [...z80.put(0x1000, 0x42), ...z80.stop].map((byte, at) => [0xa00000 + at, byte]);
    const control = (...pairs) => pairs.map(([address, value]) => [0xa11000 + address, value, 2]);
    await run([
      puts([
        ...control([0x100, 0x100], [0x200, 0x100]),
        ...program,
        ...control([0x200, 0], [0x100, 0], [0x200, 0x100]),
      ]),
    ]);
    expect((await lastWrite({ address: 0xa01000 })).write).toMatchObject({
      via: "Z80",
      pc: null,
      value: 0x42,
    });
    expect((await lastWrite({ address: 0xa04001 }, { maxFrames: 1 })).notes.join()).toMatch(/Z80/);
  });

  only("snes")("an operand is in the data bank and the direct page", async () => {
    // DB becomes $7E and then $7F, and D becomes $1F00.
    const inBank = (bank) => [0xa9, bank, 0x48, 0xab, 0xad, 0xa9, 0x37, 0xad, 0x17, 0x1f];
    await run([inBank(0x7e), inBank(0x7f), [0xf4, 0x00, 0x1f, 0x2b, 0xa5, 0x17]]);
    const xrefs = async (address) =>
      ours((await call("disasm", { op: "xrefs", address, from: START })).xrefs).map(
        ({ instruction }) => instruction,
      );
    expect(await xrefs(0x7e37a9)).toEqual(["lda $37a9"]);
    expect(await xrefs(0x37a9)).toHaveLength(2);
    expect(await xrefs(0x801f17)).toEqual(["lda $1f17", "lda $17"]);
    expect(await xrefs(0x17)).toEqual([]);
  });

  only("snes")("HDMA's writes to a register are its own", async () => {
    await poke(0x7e1800, [0x10, 0x55, 0]);
    await run(
      [
        puts([
          [0x4370, 0],
          [0x4371, 0x26],
          [0x4372, 0],
          [0x4373, 0x18],
          [0x4374, 0x7e],
          [0x420c, 0x80],
        ]),
      ],
      3,
    );
    expect((await lastWrite({ address: 0x2126 })).write).toMatchObject({
      via: "HDMA",
      pc: null,
      value: 0x55,
    });
  });

  only("snes")("disasm takes the widths from what has run, and says when it guesses", async () => {
    // rep #$20, lda #$1234, sep #$20, lda #$56, and then a loop that nothing leaves.
    await run([[0xc2, 0x20, 0xa9, 0x34, 0x12, 0xe2, 0x20, 0xa9, 0x56]], 12);
    const ran = await call("disasm", { address: origin + cpu.quiet.length + 8, count: 3 });
    expect(ran).toMatchObject({ modeFrom: "ran", mode: { shortA: false } });
    expect(ran.notes).toBeUndefined();
    expect(ran.lines.map(({ text }) => text)).toEqual(["lda #$1234", "sep #$20", "lda #$56"]);
    await poke(0x7e1900, [0xa9, 0x01, 0x00, 0x8d, 0x00, 0x10, 0x60]);
    const unrun = await call("disasm", { address: 0x7e1900, count: 2 });
    expect(unrun).toMatchObject({ modeFrom: "guess", lines: [{ text: "lda #$0001", guess: true }, {}] });
    expect(unrun.notes.join()).toMatch(/guess/);
    expect((await call("disasm", { address: 0x7efffe, count: 8 })).notes.join()).toMatch(/end of the bank/);
  });

  only("gba")("disasm tells Thumb by what has run, by alignment and by the symbols", async () => {
    const { address, inner } = debug.routine;
    expect(await call("disasm", { address, count: 1 })).toMatchObject({
      mode: { thumb: true },
      modeFrom: "ran",
    });
    expect((await call("disasm", { address: inner, count: 1 })).lines[0].bytes).toHaveLength(4);
    expect(await call("disasm", { address: 0x02000002, count: 1 })).toMatchObject({ modeFrom: "address" });

    const folder = scratchFolder();
    writeFileSync(join(folder, "a.s"), ".arm\nmov r0, #1\n.thumb\nmovs r1, #2\nbx lr\n.word 0x12345678\n");
    const tools = "as -o a.o a.s,ld -Ttext=0x02001000 -e 0 -o a.elf a.o,objcopy -O binary a.elf a.bin";
    for (const [tool, ...args] of tools.split(",").map((line) => line.split(" ")))
      execFileSync(`arm-none-eabi-${tool}`, args, { cwd: folder });
    await poke(0x02001000, readFileSync(join(folder, "a.bin")));
    const at = { address: 0x02001000, count: 4 };
    expect(await call("disasm", at)).toMatchObject({
      modeFrom: "guess",
      notes: [expect.stringMatching(/guess/)],
    });
    tab.disk.set("a.elf", readFileSync(join(folder, "a.elf")));
    await call("symbols", { op: "load", path: "a.elf" });
    const { lines, modeFrom, notes } = await call("disasm", at);
    expect([modeFrom, notes, lines[1].mode]).toEqual(["symbols", undefined, { thumb: true }]);
    expect(lines.map(({ text }) => text)).toEqual(["mov r0, #1", "movs r1, #2", "bx lr", ".word 0x12345678"]);
  });

  only("gba")("what the BIOS writes is marked", async () => {
    // RegisterRamReset of the palette, and CpuSet of two halfwords.
    const reset = [...cpu.load(0, 4), ...armWords(0xef010000)];
    const copy = [
      ...cpu.load(0, 0x08000000),
      ...cpu.load(1, 0x02002000),
      ...cpu.load(2, 2),
      ...armWords(0xef0b0000),
    ];
    const [isReset] = await run([reset, copy]);
    const { write } = await lastWrite({ address: 0x05000100 });
    expect([write.via, await isReset(write)]).toEqual(["BIOS", true]);
    expect((await lastWrite({ address: 0x02002000 })).write.via).toBe("BIOS");
  });
});
