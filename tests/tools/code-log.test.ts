/** The code/data log, `.cdl` files and coverage, on ROMs whose every read is known. */
import { crc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { codeLogs, loggedPlay } from "../../worker/engine/storage/records.ts";
import { addressRunAt, Logged } from "../../worker/formats/code-log/code-log.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { cartridge } from "../support/c64-media.ts";
import { choosingRom, knownReads } from "../support/known-reads.ts";
import { logOf, offsetsWith } from "../support/logs.ts";
import { probeRom } from "../support/roms.ts";
import { platformsOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

test.each(
  platformsOf(
    platforms.map(({ id }) => id),
    "nes",
  ),
)("%s: the log has exactly what ran and what was read", { timeout: 120_000 }, async (id) => {
  const { rom, frames, labels, at, run, readers, maybe, ...expected } = await knownReads(id);
  const call = tab.session("agent");
  await tab.load(call, `reads.${platforms.find((one) => one.id === id).extensions[0]}`, rom, {
    platform: id,
  });
  await call("frame", { op: "step", frames });
  const log = await logOf(call);
  const sure = (offsets) => offsets.filter((offset) => !maybe.includes(offset));
  expect.soft(offsetsWith(log, Logged.CODE)).toEqual(expected.code);
  expect.soft(sure(offsetsWith(log, Logged.DATA))).toEqual(sure(expected.read));
  expect.soft(sure(offsetsWith(log, Logged.DRAWN))).toEqual(expected.drawn);

  const own = (offsets) => offsets.filter((offset) => offset > at("start"));
  const named = (prefix) =>
    [
      ...new Set(
        Object.keys(labels)
          .filter((name) => prefix.test(name))
          .map(at),
      ),
    ].sort((a, b) => a - b);
  expect.soft(own(offsetsWith(log, Logged.OPCODE))).toEqual(own(run.map(({ offset }) => offset)));
  expect.soft(own(offsetsWith(log, Logged.ROUTINE))).toEqual(named(/^(routine|copied_code)/));
  expect.soft(own(offsetsWith(log, Logged.JUMPED_TO))).toEqual(named(/^(jumped|copied_wait)/));
  for (const way of ["vector", "return"].filter((way) => `from_${way}` in labels))
    expect.soft([...(log.arrivals.get(at(`from_${way}`)) ?? [])], way).toEqual([at(`jumped_by_${way}`)]);
  const modes = ({ thumb, shortA, shortIndex } = {}) =>
    (thumb || shortA ? Logged.THUMB_OR_SHORT_A : 0) | (shortIndex ? Logged.SHORT_INDEX : 0);
  if (id === "snes" || id === "gba")
    expect
      .soft(run.map(({ offset }) => log.flags[offset] & 0xc0))
      .toEqual(run.map(({ mode }) => modes(mode)));
  expect.soft(addressRunAt(log, at("jumped_loop"))).toBe(labels.jumped_loop);
  expect.soft(addressRunAt(log, at("copied_code"))).not.toBe(labels.copied_code);

  const { data } = await call("watch", { op: "coverage", from: 0, data: true, limit: 100 });
  for (const [name, via] of Object.entries(readers)) {
    const found = data.find(
      ({ romOffset, length }) => at(name) >= +romOffset && at(name) < +romOffset + length,
    );
    expect.soft(found?.by[0].via, name).toBe(via);
    if (via === "BIOS") expect.soft(found?.by[0].instruction).toMatch(/^s(wi|vc)/);
  }
});

slowTest(
  "a C64 cartridge's reads are logged in the bank that was selected",
  { timeout: 120_000 },
  async () => {
    const OCEAN = 5;
    const call = tab.session("agent");
    const chips = [0, 1, 2, 3].map((bank) => [bank, 0x80, 32]);
    await tab.load(call, "game.crt", cartridge(OCEAN, [0, 1], chips, 2));
    await call("frame", { op: "step", frames: 10 });
    const startOf = (bank) => 0x50 + bank * 0x2010;
    const read = offsetsWith(await logOf(call), Logged.DATA);
    // The KERNAL reads the signature and the vector in the first bank.
    expect(read.filter((offset) => offset > startOf(0) + 8)).toContain(startOf(2) + 0x1000);
    expect(read.filter((offset) => offset % 0x2010 === 0x1050)).toHaveLength(1);
  },
);

/** A game that runs the routine, and reads the table, whose number is in RAM at $10. */
async function choosing(session = "agent", args = {}) {
  const game = await choosingRom();
  const call = tab.session(session);
  await tab.load(call, "game.nes", game.rom, args);
  const step = (frames = 3) => call("frame", { op: "step", frames });
  await step(5);
  const choose = async (number) => {
    await call("memory", { op: "write", address: 0x10, hex: `0${number}` });
    await step();
    await call("memory", { op: "write", address: 0x10, hex: "00" });
  };
  const chosen = async (bit = Logged.OPCODE, name = "routine") => {
    const { flags } = await logOf(call);
    return [1, 2, 3].filter((number) => flags[game.at(`${name}${number}`)] & bit);
  };
  return { ...game, call, step, choose, chosen };
}

describe("the log", () => {
  test("takes in every branch and the other runs, and leaves the machine as it was", async () => {
    const [one, other] = [await choosing(), await choosing("other")];
    await one.choose(1);
    await one.call("timeline", { op: "seek", frame: 4 });
    await one.step();
    await other.choose(3);
    await one.call("cpu", { op: "step", count: 5 });
    const look = () =>
      Promise.all([
        one.call("cpu", { op: "read" }),
        one.call("memory", { op: "read", address: 0, length: 256 }),
      ]);
    const before = await look();
    expect(await one.chosen()).toEqual([1, 3]);
    expect(await look()).toEqual(before);
    await one.choose(2);
    expect(await one.chosen(Logged.DATA, "table")).toEqual([1, 2, 3]);
  });

  slowTest("outlives its runs, and takes in a run with other options", async () => {
    const first = await choosing("agent", { coreOptions: { fceumm_region: "PAL" } });
    await first.choose(2);
    const second = await choosing();
    expect(await second.chosen()).toEqual([2]);
    const { runs } = await second.call("library", { op: "history", rom: "game.nes" });
    await second.call("library", {
      op: "remove",
      rom: "game.nes",
      run: runs.at(-1).id,
      permanently: true,
    });
    await tab.reload();
    expect(await loggedPlay.keys()).toHaveLength(1);
    expect(await second.chosen()).toEqual([2]);
  });

  slowTest("keeps its progress when the time runs out", async () => {
    const { call, step, choose, chosen } = await choosing();
    await step(1500);
    await choose(1);
    const framesLeft = async () => {
      const { stopped, notes } = await call("disasm", { op: "log", timeBudget: 0.05 });
      return stopped ? Number.parseInt(notes[0], 10) : 0;
    };
    const [first, second] = [await framesLeft(), await framesLeft()];
    expect(first).toBeGreaterThan(second);
    expect(await chosen()).toEqual([1]);
    expect(await framesLeft()).toBe(0);
  });

  slowTest("loses nothing when two machines add to it at once", async () => {
    const [one, other] = [await choosing(), await choosing("other")];
    await Promise.all([one.choose(1), other.choose(2)]);
    await Promise.all([one, other].map(({ call }) => call("disasm", { op: "log" })));
    expect(await one.chosen()).toEqual([1, 2]);
    expect((await loggedPlay.values()).map(({ ends }) => ends[0].frame)).toEqual([8, 8]);
  });

  test("keeps the code that an edit led to with that edit", async () => {
    const { call, at, labels, choose, chosen } = await choosing();
    const jump = Buffer.from([0x4c, labels.routine2 & 0xff, labels.routine2 >> 8]).toString("hex");
    await choose(1);
    await call("romPatch", { op: "write", offset: at("routine1"), hex: jump });
    expect(await chosen()).toEqual([]);
    await choose(1);
    expect(await chosen()).toEqual([1, 2]);
    await call("romPatch", { op: "revert" });
    const { flags } = await logOf(call);
    // The routine starts with an instruction of two bytes.
    expect(
      [...flags.subarray(at("routine1"), at("routine1") + 3)].map((flag) => flag & Logged.OPCODE),
    ).toEqual([1, 0, 1]);
    expect([await chosen(), await chosen(Logged.DATA, "table")]).toEqual([[1], [1, 2]]);
  });

  test.each(["an edit", "a loaded state"])(
    "takes no return from an interrupt for a jump after %s",
    async (cause) => {
      // The Game Boy's frames start in the handler, which here is a lone `reti`.
      const HANDLER = 0x40;
      const call = await tab.playing("agent", "gb", 10);
      if (cause === "an edit") await call("romPatch", { op: "write", offset: 0x2100, hex: "12" });
      else for (const op of ["save", "load"]) await call("state", { op, name: "here" });
      await call("frame", { op: "step", frames: 2 });
      const { flags, arrivals } = await logOf(call);
      expect(flags[HANDLER] & Logged.ROUTINE).toBe(Logged.ROUTINE);
      expect(arrivals.get(HANDLER)).toBeUndefined();
    },
  );

  slowTest("has a 6502's read of the byte after the instruction, and not its dummy read there", async () => {
    const { call, at, choose } = await choosing();
    const asm = "bit next : next: clv : rts";
    await call("romPatch", { op: "write", offset: at("routine1"), asm });
    await choose(1);
    const { flags } = await logOf(call);
    expect([3, 4].map((byte) => flags[at("routine1") + byte] & Logged.DATA)).toEqual([Logged.DATA, 0]);
  });

  slowTest("leaves out an instruction that a cheat changed, and what that put out of step", async () => {
    const { call, at, labels, choose } = await choosing();
    await call("cheats", { op: "apply", code: `${labels.routine1.toString(16)}:EA` });
    await choose(1);
    const { flags } = await logOf(call);
    expect([...flags.subarray(at("routine1"), at("routine1") + 3)].map((flag) => flag & Logged.CODE)).toEqual(
      [0, 0, 2],
    );
  });

  slowTest("leaves out what a CPU ran on its way from a wild jump to a jam", async () => {
    const { at, call, choose } = await choosing();
    await choose(4);
    const { flags } = await logOf(call);
    expect([flags[at("dispatch")] & Logged.OPCODE, flags[at("wild")], flags[at("wild") + 2]]).toEqual([
      1, 0, 0,
    ]);
  });

  slowTest("of a booted copy starts from that of its base, with play that had not been logged", async () => {
    const { call, at, rom, choose, chosen } = await choosing();
    await choose(1);
    await choose(2);
    await call("romPatch", { op: "write", offset: at("routine2") + 1, hex: "77" });
    await call("romPatch", { op: "write", offset: rom.length, hex: "01", length: 16 });
    expect((await logOf(call)).flags).toHaveLength(rom.length + 16);
    await choose(3);
    await call("romPatch", { op: "boot" });
    expect([await chosen(), await chosen(Logged.DATA, "table")]).toEqual([
      [1, 3],
      [1, 2, 3],
    ]);
  });

  slowTest("goes with its revision through a backup, the bin, a split and a join", async () => {
    const { call, rom, choose, chosen } = await choosing();
    await choose(1);
    const { base64 } = await call("disasm", { op: "log", format: "mesen" });
    await tab.wipe();
    await (await choosing()).choose(2);
    await call("disasm", { op: "log", base64 });
    expect(await chosen()).toEqual([1, 2]);
    await call("library", { op: "backup", path: "all.zip" });
    await tab.wipe();
    await (await choosing()).choose(3);
    expect(await chosen()).toEqual([3]);
    await call("library", { op: "restore", path: "all.zip" });
    expect(await chosen()).toEqual([1, 2, 3]);

    const other = tab.session("other");
    const { game: otherGame } = await tab.load(other, "other.nes", probeRom("nes"));
    const { sha1 } = await tab.load(call, "game.nes", rom);
    const gamesWithLog = async () => [...new Set((await codeLogs.keys()).map(([game]) => game))];
    await call("library", { op: "join", rom: sha1, into: otherGame });
    expect([await gamesWithLog(), await chosen()]).toEqual([[otherGame], [1, 2, 3]]);
    await call("library", { op: "split", rom: sha1 });
    expect(await gamesWithLog()).not.toContain(otherGame);
    await call("host", { op: "unload" });
    const { undo } = await call("library", { op: "remove", rom: sha1 });
    await call("library", { op: "recover", id: undo });
    await call("loadMedia", { rom: sha1 });
    expect(await chosen()).toEqual([1, 2, 3]);
    await call("host", { op: "unload" });
    await call("library", { op: "remove", rom: sha1, permanently: true });
    expect([await codeLogs.keys(), await loggedPlay.keys()]).toEqual([[], []]);
  });
});

describe("a .cdl file", () => {
  const exported = async (call, format) =>
    Buffer.from((await call("disasm", { op: "log", format })).base64, "base64");
  const importing = (call, bytes) =>
    call("disasm", { op: "log", base64: Buffer.from(bytes).toString("base64") });

  test("has each emulator's bits, and one of another ROM is refused", async () => {
    const { call, rom, at, choose } = await choosing();
    await choose(1);
    const [fceux, mesen] = [await exported(call, "fceux"), await exported(call, "mesen")];
    const bits = (file, start) =>
      ["routine1", "table1", "routine2", "dispatch"].map((name) => file[start + at(name) - 16]);
    // The code is at $C000, which is FCEUX's third window, and an indirect jump leads to the routine.
    expect([fceux.length, ...bits(fceux, 0)]).toEqual([0xa000, 0x19, 0x0a, 0, 0x09]);
    expect([mesen.length, ...bits(mesen, 9)]).toEqual([0xa009, 0x05, 0x02, 0, 0x09]);
    expect([mesen.toString("latin1", 0, 5), mesen.readUint32LE(5)]).toEqual([
      "CDLv2",
      crc32(rom.subarray(16, 0x8010)),
    ]);

    await expect(importing(call, mesen.with(5, mesen[5] ^ 1))).rejects.toThrow(
      /another ROM: it has the CRC-32/,
    );
    await expect(importing(call, mesen.subarray(0, 100))).rejects.toThrow(/cut off/);
    await expect(importing(call, fceux.subarray(0, 0x8000))).rejects.toThrow(
      /32768 bytes, and FCEUX's log of this ROM has 40960/,
    );
    const elsewhere = new Uint8Array(0xa000).map((_, offset) => Number(offset > 0x5000 && offset % 16 < 8));
    await expect(importing(call, elsewhere)).rejects.toThrow(/are not whole code here/);
  });

  slowTest.each(["fceux", "mesen"])(
    "of %s merges with the log, and keeps the bits that romtab has no use for",
    async (format) => {
      const first = await choosing();
      await first.choose(1);
      const played = await logOf(first.call);
      const [start, sample] = format === "fceux" ? [0, 0x4e] : [9, 0x82];
      const file = (await exported(first.call, format)).with(start + 0x7000, sample);
      await tab.wipe();
      const { call, choose, chosen, at, labels } = await choosing();
      await choose(2);
      expect((await importing(call, file)).imported).toMatchObject({ format });
      expect(await chosen()).toEqual([1, 2]);
      const log = await logOf(call);
      expect(offsetsWith(log, Logged.OPCODE)).toEqual(
        expect.arrayContaining(offsetsWith(played, Logged.OPCODE)),
      );
      expect(addressRunAt(log, at("routine1"))).toBe(labels.routine1);
      const again = await exported(call, format);
      expect([...file.keys()].filter((offset) => (again[offset] & file[offset]) !== file[offset])).toEqual(
        [],
      );
    },
  );

  slowTest.each([
    ["snes", 0x10000, "jumped_loop", 0x25],
    ["gba", 0x80000, "jumped_loop", 0x25],
    ["gb", 0x10000, "routine_plain", 0x09],
    ["sms", 0x10000, "read_plain", 0x02],
    ["pce", 0x4000, "routine_peek", 0x09],
  ])(
    "for Mesen's %s gives the same flags when it is read back",
    { timeout: 120_000 },
    async (id, size, name, bits) => {
      const { rom, at } = await knownReads(id);
      const call = tab.session("agent");
      await tab.load(call, `game.${id}`, rom);
      await call("frame", { op: "step", frames: 12 });
      await call("disasm", { op: "log", path: "game.cdl" });
      const [played, file] = [await logOf(call), Buffer.from(tab.disk.get("game.cdl"))];
      expect([file.length - 9, file.readUint32LE(5), file[9 + at(name)]]).toEqual([size, crc32(rom), bits]);
      await tab.wipe();
      await tab.load(call, `game.${id}`, rom);
      await call("disasm", { op: "log", import: true, path: "game.cdl" });
      expect(Buffer.compare((await logOf(call)).flags, played.flags)).toBe(0);
    },
  );

  slowTest.each(["a state that was undone", "an undo step", "a released patch", "a child", "a sibling"])(
    "of %s counts for the bytes that are unchanged",
    { timeout: 60_000 },
    async (form) => {
      const { call, rom, at, choose, chosen } = await choosing();
      const write = (offset, hex) => call("romPatch", { op: "write", offset, hex });
      const [SPARE, UNSEEN] = [0x7000, 0x7100];
      await write(SPARE, "12");
      const file = await exported(call, "mesen");
      // This stands for another emulator's play, which has read the edit and a byte that romtab never sees read.
      for (const offset of [SPARE, UNSEEN]) file[9 + offset - 16] = 0x02;
      await choose(1);
      const played = await exported(call, "mesen");
      for (const [offset, bits] of played.entries()) file[offset] |= bits;
      await call("romPatch", { op: "create", path: "mine.bps" });
      const patch = tab.disk.get("mine.bps");
      if (form !== "a state that was undone") {
        await tab.wipe();
        tab.disk.set("mine.bps", patch);
        await tab.load(call, "game.nes", rom, form.match(/child|sibling/) ? { patches: ["mine.bps"] } : {});
        await expect(importing(call, file.with(5, file[5] ^ 1))).rejects.toThrow(/another ROM/);
        if (form.match(/undo|released/)) await write(SPARE, "12");
        if (form.match(/released/)) await call("romPatch", { op: "create", path: "again.bps" });
        if (form !== "an undo step") await tab.load(call, "game.nes", rom);
      }
      if (form.match(/undone|released/)) await call("romPatch", { op: "undo" }).catch(() => {});
      if (form !== "a child") await write(SPARE, "34");
      if (form === "a sibling") await call("romPatch", { op: "boot" });

      await importing(call, file);
      const { flags } = await logOf(call);
      expect([flags[SPARE], flags[UNSEEN], flags[at("table1")]]).toEqual([0, Logged.DATA, Logged.DATA]);
      expect(await chosen()).toEqual([1]);
      await expect(importing(call, file.with(5, file[5] ^ 1))).rejects.toThrow(/another ROM/);
    },
  );

  slowTest("is refused for a console that neither emulator runs", async () => {
    const call = await tab.playing("agent", "genesis", 1);
    await expect(call("disasm", { op: "log", path: "game.cdl" })).rejects.toThrow(
      /Neither FCEUX nor Mesen runs/,
    );
  });
});

test("coverage lists the data that is new in a span first, with its reader", async () => {
  const { call, at, labels, choose, step } = await choosing();
  await choose(1);
  await call("memory", { op: "write", address: 0x10, hex: "02" });
  const { data, from } = await call("watch", { op: "coverage", frames: 2 });
  await step();
  const level = {
    length: 40,
    bank: 1,
    new: true,
    frame: from,
    by: [{ instruction: `lda $${labels.table2.toString(16)},x` }],
  };
  expect(data[0]).toMatchObject(level);
  expect([+data[0].romOffset, +data[0].address]).toEqual([at("table2"), labels.table2]);
  expect(data.filter((range) => +range.romOffset === at("table1"))).toEqual([]);
  expect(data.find((range) => +range.romOffset === at("always"))).toMatchObject({ length: 100 });
  expect(data.find((range) => +range.romOffset === at("always")).new).toBeUndefined();
  expect((await call("watch", { op: "coverage", from, to: from + 2 })).data).toEqual(data);
});
