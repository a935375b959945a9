import { concatBytes } from "@noble/hashes/utils.js";
import { decode, encode } from "fast-png";
import { expect, test } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";
import { applyPatch } from "../../worker/formats/patches/apply.ts";
import { probeRom } from "../support/roms.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const nes = probeRom("nes");
const CHR = 0x8010;
/** The operand of the probe's `lda scratch`. $12 makes it copy the signature's $34 to `ECHO`. */
const OPERAND = Buffer.from(nes).indexOf("a514", "hex") + 1;
const ECHO = 0x15;

async function editing(platform = "nes", frames = 12) {
  const call = await tab.playing("agent", platform, frames);
  return Object.assign((op, args) => call("romPatch", { op, ...args }), { call });
}

async function echo(call, frames = 2) {
  await call("frame", { op: "step", frames });
  return peek(call, ECHO);
}

test("an edit is live, outlasts a reload, a rewind and a new load, and can be reverted", async () => {
  const rom = await editing();
  const { call } = rom;
  const { matches } = await rom("find", { hex: "A5 14 ?? 15" });
  expect(matches).toMatchObject([{ bank: 1 }]);
  const address = Number(matches[0].address) + 1;
  expect(await rom("write", { address, hex: "12" })).toMatchObject({ was: "14", changed: 1, live: true });
  await tab.reload();
  expect(await echo(call)).toBe(0x34);

  await call("timeline", { op: "seek", frame: 11 });
  expect(await echo(call)).toBe(0);
  expect(await rom("info")).toMatchObject({ needs: "try", changes: [{ hex: "12", was: "14" }] });
  await rom("try");
  expect(await echo(call)).toBe(0x34);

  await call("loadMedia", { path: "probe.nes" });
  await tab.workspace.trim(0);
  const { changed, otherCopies } = await rom("info");
  expect(changed).toBe(0);
  await rom("write", { offset: CHR, hex: "5a" });
  await expect(rom("try", { copy: otherCopies[0].copy })).rejects.toThrow(/edits of its own/);
  await rom("revert");
  await rom("try", { copy: otherCopies[0].copy });
  expect(await echo(call, 12)).toBe(0x34);
  await rom("revert", { offset: OPERAND, length: 1 });
  expect(await echo(call)).toBe(0);
});

test("a ROM that grows is booted as a revision, and its patch is still against the original", async () => {
  const rom = await editing();
  await rom("write", { offset: OPERAND, hex: "12" });
  await rom("write", { offset: 5, hex: (nes[5] + 1).toString(16).padStart(2, "0") });
  expect(await rom("write", { offset: nes.length, hex: "ff", length: 0x2000 })).toMatchObject({
    needs: "boot",
  });
  const { sha1 } = await rom("boot");
  expect(await echo(rom.call, 12)).toBe(0x34);
  expect(await rom("info")).toMatchObject({ live: true, changed: 0x2002, base: { sha1: sha1Hex(nes) } });

  await rom("create", { path: "hack.bps" });
  await tab.wipe();
  expect(await rom.call("loadMedia", { path: "probe.nes", patches: ["hack.bps"] })).toMatchObject({ sha1 });
  expect(await rom("create", { path: "again.ips" })).toMatchObject({ format: "ips", patched: { sha1 } });
  await expect(rom("apply", { path: "hack.bps" })).rejects.toThrow(/already patched.*"revert"/);
  await rom("revert");
  expect((await rom("apply", { path: "again.ips" })).live).toBe(true);
});

test("a patch sets the checksum, and loads on a dump with or without a copier header", async () => {
  const [plain, call] = [probeRom("snes"), tab.session("agent")];
  const headered = concatBytes(new Uint8Array(512).fill(1), plain);
  tab.disk.set("plain.sfc", plain).set("headered.smc", headered);
  await call("loadMedia", { path: "headered.smc" });
  const rom = (op, args) => call("romPatch", { op, ...args });
  expect(await rom("write", { address: "$00F000", text: "HI" })).toMatchObject({ offset: "0x7000" });
  const { patched, notes } = await rom("create", { path: "plain.ips" });
  expect(notes.join()).toMatch(/Set the checksum.*give its path as "base"/);
  await rom("create", { path: "headered.ips", base: "headered.smc" });
  await rom("create", { path: "headered.bps", base: "headered.smc" });
  const { bytes } = applyPatch(headered, { name: "p", bytes: tab.disk.get("headered.bps") });
  expect(sha1Hex(bytes.subarray(512))).toBe(patched.sha1);
  for (const path of ["plain.sfc", "headered.smc"])
    await expect(rom("export", { path })).rejects.toThrow(/original ROM/);
  expect(tab.disk.get("headered.smc")).toBe(headered);

  await rom("revert");
  await rom("apply", { path: "headered.ips" });
  expect((await rom("export")).sha1).toBe(patched.sha1);
  expect((await call("loadMedia", { path: "headered.smc", patches: ["plain.ips"] })).sha1).toBe(patched.sha1);
  expect((await rom("info")).checksums.map(({ isRight }) => isRight)).toEqual([true, true]);
});

test("a read stops at the end of its bank, and text at the end of the old text", async () => {
  const rom = await editing("gb", 1);
  await rom("write", { offset: 0x8000, hex: "ff", length: 0x8000 });
  for (const place of [{ address: 0x7ffc }, { address: 0x7ffc, bank: 2 }, { address: 0x7ffc, path: "a.bin" }])
    expect((await rom("read", { ...place, length: 8 })).notes).toEqual([
      expect.stringMatching(/ends after 4 bytes/),
    ]);
  expect(tab.disk.get("a.bin")).toHaveLength(4);
  expect((await rom("read", { offset: 0x7ffc, length: 8 })).length).toBe(8);
  await expect(rom("revert", { address: 0x7ffc, length: 8 })).rejects.toThrow(/end of the bank/);

  const offset = 0x2000;
  const overruns = async (old, args) => {
    await rom("write", { offset, hex: old });
    return (await rom("write", { offset, ...args })).notes.filter((note) => note.includes("replaced"));
  };
  // "HI", its terminator, and code.
  await expect(overruns("484900c3500101", { text: "HELLO" })).rejects.toThrow(
    /\[00\], after 2 bytes.*"length": 5/,
  );
  expect((await rom("read", { offset, length: 5 })).hex).toBe("484900c350");
  expect(await overruns("484900c3500101", { text: "HELLO", length: 5 })).toEqual([
    expect.stringMatching(/2 bytes beyond/),
  ]);
  for (const text of ["YO", "Y[00]", "YO[00]"]) expect(await overruns("484900c3", { text })).toEqual([]);
  expect(await overruns("484900000000c3", { text: "HELLO[00]" })).toHaveLength(1);
  tab.disk.set("end.tbl", Buffer.from("0A=A\n0B=B\nFF=[END]\n"));
  await expect(overruns("0aff0b0b", { text: "BBB", table: "end.tbl" })).rejects.toThrow(/\[END\], after 1/);
});

test("text is found by its letters' distances, and written through a table", async () => {
  const rom = await editing("nes", 1);
  const table = { A: 0x8a, a: 0x24, " ": 0xfe };
  await rom("write", { offset: 0x1000, text: "Game Over[7f]", table });
  expect((await rom("read", { address: 0x8ff0, length: 5 })).hex).toBe("90243028fe");
  const { matches } = await rom("find", { text: "Game Over", relative: true });
  expect(matches).toMatchObject([{ offset: "0x1000", address: "0x8FF0", bank: 0, table }]);
  expect(matches[0].text).toMatch(/^Game Over\[7F\]/);
  await rom("write", { offset: 0x1100, hex: "41 20 4c 20 48 20 40 20" });
  expect((await rom("find", { text: "BMIA", relative: true })).matches).toMatchObject([
    { offset: "0x1100", step: 2 },
  ]);

  tab.disk.set("game.tbl", Buffer.from("\ufeff; Menus\r\n90=G\r\n\r\n2430=am\r\n28=e\r\nfe= \r\n*01\r\n"));
  await rom("write", { offset: 0x1200, text: "Game\nG e", table: "game.tbl" });
  expect(await rom("read", { offset: 0x1200, length: 8, table: "game.tbl" })).toMatchObject({
    hex: "902430280190fe28",
    text: "Game\nG e",
  });
  expect((await rom("find", { text: "Game", table: "game.tbl", offset: 0x1001 })).count).toBe(1);

  tab.disk.set("kana.tbl", Buffer.from("00=A\n01=\x82\xa0", "latin1"));
  for (const [op, args, cause] of [
    ["write", { offset: 0, text: "Game!", table }, /"!" is not in the table/],
    ["write", { offset: 0, text: "Game", length: 3 }, /room for 3/],
    ["write", { address: 0xffff, hex: "0102" }, /end of the bank/],
    ["write", { address: 0x10, hex: "01" }, /no ROM at 0x0010/],
    ["read", { address: 0x8000, bank: 9 }, /in bank 9/],
    ["read", { offset: nes.length + 1 }, /past the end/],
    ["read", { offset: 0, table: "probe.nes" }, /Line 1 of the table/],
    ["read", { offset: 0, table: "kana.tbl" }, /Line 2 .* Shift JIS/],
    ["find", { hex: "a9f" }, /two hex digits/],
    ["find", { text: "Hi", relative: true }, /three or more/],
    ["create", { path: "a.ips", format: "bps" }, /ends in .ips/],
    ["apply", { path: "game.tbl" }, /not an IPS, BPS or UPS/],
  ])
    await expect(rom(op, args)).rejects.toThrow(cause);
});

test("tiles go to a PNG and come back, however a paint program saves it", async () => {
  const rom = await editing();
  const shot = async () => (await rom.call("frame", { op: "stepAndShot", frames: 1 })).screenHash;
  const before = await shot();
  await rom("read", { offset: CHR, length: 32 * 16, path: "sheet.png" });
  expect(decode(tab.disk.get("sheet.png"))).toMatchObject({ width: 128, height: 16 });
  expect(await rom("write", { offset: CHR, path: "sheet.png" })).toMatchObject({ tiles: 32, changed: 0 });

  // Every row is 0 1 2 3 0 1 2 3.
  const tile = (pixels, options) =>
    encode({ width: 8, height: 8, data: Uint8Array.from(Array(16).fill(pixels).flat(2)), ...options });
  const colours = [
    [0, 0, 90],
    [200, 0, 0],
    [0, 200, 0],
    [255, 255, 0],
  ];
  for (const [png, palette] of [
    [tile([0, 85, 170, 255], { channels: 1 })],
    [tile([0b00011011], { channels: 1, depth: 2, palette: colours.toReversed() })],
    [tile([[255, 255, 255, 0], ...colours.slice(1).map((colour) => [...colour, 255])], { channels: 4 })],
    [tile(colours.toReversed(), { channels: 3 }), ["#ffff00", "#00C800", "#c80000", "#00005a"]],
  ]) {
    await rom("revert");
    tab.disk.set("tile.png", png);
    await rom("write", { offset: CHR, path: "tile.png", palette });
    expect((await rom("read", { offset: CHR })).hex).toBe("55".repeat(8) + "33".repeat(8));
  }
  expect(await shot()).not.toBe(before);
  await expect(rom("write", { offset: CHR, path: "tile.png", format: "1bpp" })).rejects.toThrow(/4 colours/);
  await expect(rom("write", { offset: nes.length - 8, path: "tile.png" })).rejects.toThrow(/room for 0/);
});

test("a regression file tells a ROM with an edit from one without", async () => {
  const rom = await editing();
  const { call } = rom;
  await rom("write", { offset: OPERAND, hex: "12" });
  await echo(call);
  const regression = (op, args) => call("regression", { op, ...args });
  expect(await regression("diverge", { other: "probe.nes" })).toMatchObject({ diverged: true, frame: 13 });
  const capture = { path: "hack.playtest.json", expect: [`u8[${ECHO}] == 0x34`], picture: false };
  await regression("capture", capture);
  expect((await regression("check", { path: capture.path })).notes.join()).toMatch(
    "edits the ROM as it plays",
  );

  await call("timeline", { op: "seek", frame: 11 });
  expect(await rom("read", { offset: OPERAND, length: 1 })).toMatchObject({ hex: "12", live: false });
  await rom("boot");
  await echo(call, 14);
  expect((await regression("capture", capture)).files).toContain("hack.bps");
  expect(await regression("check", { path: capture.path })).toMatchObject({ passed: true });
});

test("shorter text tells of what it leaves, and a SNES bank is the top of the address", async () => {
  const rom = await editing("snes");
  const place = { address: "0xF000", bank: 0x80 };
  expect(await rom("write", { ...place, text: "HIGH SCORE" })).toMatchObject({
    address: "0x80F000",
    notes: [],
  });
  expect((await rom("write", { ...place, text: "LOW" })).notes).toEqual([
    expect.stringContaining('"H SCORE"'),
  ]);
  expect((await rom("write", { ...place, text: "LOW[00]" })).notes).toEqual([]);
});
