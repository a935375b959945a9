import { expect, test } from "vitest";
import { platforms } from "../../worker/platforms/index.ts";
import { probeOf } from "../support/probes.ts";
import { platformsOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const put = (path, text) => tab.disk.set(path, new TextEncoder().encode(text));
const textAt = (path) => new TextDecoder().decode(tab.disk.get(path));
const compact = async (args) => (await call("disasm", { compact: true, ...args })).text;
const comment = (args) => call("symbols", { op: "comment", ...args });

/** UxROM with bank 0 mapped. Each switched bank starts `lda #bank; sta $10; rts`, after `padding` NOPs. */
function banked(padding = 0) {
  const rom = new Uint8Array(16 + 4 * 0x4000 + 0x2000);
  rom.set([0x4e, 0x45, 0x53, 0x1a, 4, 1, 0x20]);
  for (const bank of [0, 1, 2])
    rom.set([...Array(padding).fill(0xea), 0xa9, bank, 0x85, 0x10, 0x60], 16 + bank * 0x4000);
  rom.set([0x4c, 0x00, 0xc0], 16 + 0xc000);
  rom.set([0, 0xc0, 0, 0xc0, 0, 0xc0], 16 + 0xfffa);
  return rom;
}

function load(rom = banked()) {
  tab.disk.set("game.nes", rom);
  return call("loadMedia", { path: "game.nes" });
}

test("a bank that is not mapped is listed by its number, an address in it or an offset", async () => {
  await load();
  const text = "8000 lda #$02\n8002 sta $10\n8004 rts";
  expect(await compact({ bank: 2, count: 3 })).toBe(text);
  expect(await compact({ bank: 2, address: "$8000", count: 3 })).toBe(text);
  expect(await compact({ offset: 0x8014, before: 9, count: 1 })).toBe(text);
  expect(await compact({ address: "$8000", count: 1 })).toBe("8000 lda #$00");
  await expect(compact({ bank: 4 })).rejects.toThrow("There is no bank 4. The last is 3.");
  await expect(compact({ offset: 0x10020 })).rejects.toThrow("never sees offset 0x010020 (chr+0x0010)");
  await expect(compact({ offset: 16, address: 0x8000 })).rejects.toThrow("not both");
});

test.each(
  platformsOf(
    platforms.map(({ id }) => id),

    "gb",
  ),
)("%s: a place in the file lists as its address does", async (platform) => {
  const playing = await tab.playing("agent", platform, 200);
  const { lines } = await playing("disasm", { count: 6 });
  // The Lynx runs a copy in RAM, and the C64 may be in its own ROM.
  if (lines[0].romOffset === undefined) return expect(["lynx", "c64"]).toContain(platform);
  const byOffset = await playing("disasm", { offset: lines[0].romOffset, count: 6 });
  const pick = ({ bytes, romOffset }) => ({ bytes, romOffset });
  expect(byOffset.lines.map(pick)).toEqual(lines.map(pick));
  const { address, bank } = lines[0];
  expect((await playing("disasm", { address, bank, count: 6 })).lines).toEqual(lines);
});

test("names and comments keep to their bank, and a replaced comment can be brought back", async () => {
  await load();
  await call("symbols", { op: "define", name: "second", address: "$8000", bank: 2 });
  await comment({ address: "second+2", text: "First\r\ntry" });
  expect(await compact({ address: "second", count: 2 })).toBe(
    "second:\n8000 lda #$02\n8002 sta $10 ; First ; try",
  );
  expect(await compact({ address: "$8000", count: 2 })).toBe("8000 lda #$00\n8002 sta $10");
  const { undo } = await comment({ address: "$8002", bank: 2, text: "Second" });
  expect((await comment({})).comments).toMatchObject([{ bank: 2, symbol: "second+2", text: "Second" }]);
  await call("library", { op: "recover", id: undo });
  expect((await comment({})).comments).toMatchObject([{ text: "First\ntry" }]);
  await comment({ address: "second+2", text: "" });
  expect((await comment({})).count).toBe(0);
  await expect(comment({ address: "second", text: "" })).rejects.toThrow("no comment of your own");
  await expect(comment({ address: "$10", bank: 2, text: "RAM" })).rejects.toThrow("no ROM at 0x0010");
});

test("a comment on RAM shows at its mirrors", async () => {
  await load();
  await comment({ address: "$0810", text: "The bank" });
  expect((await comment({ address: "$10" })).text).toBe("The bank");
});

test("a comment moves with its label, and leaves an instruction that has changed", async () => {
  const rebuild = (padding, label) => {
    put("game.mlb", `NesPrgRom:${label}:start`);
    return load(banked(padding));
  };
  await rebuild(0, "4000");
  await comment({ address: "start+2", text: "Keeps it" });
  await rebuild(1, "4001");
  expect(await compact({ address: "start", count: 2 })).toBe(
    "start:\n8001 lda #$01\n8003 sta $10 ; Keeps it",
  );
  await rebuild(2, "4000");
  expect(await compact({ address: "start" })).not.toContain("Keeps it");
  expect((await comment({})).comments).toEqual([{ text: "Keeps it", follows: "start+2", missing: true }]);
  tab.disk.delete("game.mlb");
});

test.each([
  ["out.mlb", ["out.mlb"], "NesPrgRom:8000:second:Two: a\\nb\nNesPrgRom:8002::Alone\n"],
  ["out.nl", ["out.2.nl"], "$8000#second#Two: a\n\\b\n$8002##Alone\n"],
])("comments go out to %s and come back", async (path, [written], text) => {
  await load();
  await call("symbols", { op: "define", name: "second", address: "$8000", bank: 2 });
  await comment({ address: "second", text: "Two: a\nb" });
  await comment({ address: "second+2", text: "Alone" });
  await call("symbols", { op: "export", path });
  expect(textAt(written)).toBe(text);
  for (const address of ["second", "second+2"]) await comment({ address, text: "" });
  await call("symbols", { op: "load", path: written });
  expect(await compact({ bank: 2, count: 2 })).toBe(
    "second:\n8000 lda #$02 ; Two: a ; b\n8002 sta $10 ; Alone",
  );
});

test("help says which arguments each op takes", async () => {
  expect((await call("help", { tool: "symbols" })).ops.remove).toBe("name, machine?");
  expect(
    (await call("help", { tool: "watch", of: "log" })).properties.ranges.items.properties.length,
  ).toEqual({
    type: "integer",
    description: "Default: the variable's size, or 1",
  });
  await expect(call("help", { tool: "wach" })).rejects.toThrow('Did you mean "watch"');
});

test("an analysed listing shows data as data, marks what has not run, and says where each line leads", async () => {
  const rom = banked();
  // lda table; sta $12; ldx $11; bne skip; inc $10; skip: jmp skip; table: .byte 0; then bytes that nothing names.
  rom.set(
    [0xad, 0x0e, 0xc0, 0x85, 0x12, 0xa6, 0x11, 0xd0, 2, 0xe6, 0x10, 0x4c, 0x0b, 0xc0, 0, 0x4c],
    16 + 0xc000,
  );
  await load(rom);
  await call("frame", { op: "step", frames: 3 });
  expect(
    (await compact({ address: "$C00C", before: 9, count: 3, analyse: true })).split("\n").slice(1),
  ).toEqual([
    "C000 lda $c00e",
    "C003 sta $12",
    "C005 ldx $11",
    "C007 bne $c00b",
    "C009? inc $10",
    "C00B jmp $c00b",
    "C00E .byte $00",
    "C00F .byte $4c ; unknown",
  ]);
  const { lines, next } = await call("disasm", { address: "$FFFC", before: 1, analyse: true });
  expect(lines.map(({ address, bytes, to }) => [address, bytes, to[0].romOffset])).toEqual(
    ["0xFFFA", "0xFFFC", "0xFFFE"].map((address) => [address, "00c0", "0xC010"]),
  );
  expect(next).toBeUndefined();
  await expect(compact({ address: "$10", analyse: true })).rejects.toThrow("0x0010 is not in the ROM");
});

slowTest("a listing takes the mode from the log of another run", async () => {
  const first = await tab.playing("first", "snes", 30);
  const { pc } = await first("disasm", {
    op: "routine",
    address: (await first("disasm", {})).lines[0].address,
  });
  const played = await first("disasm", { address: pc, count: 8 });
  const second = await tab.playing("second", "snes", 1);
  const unplayed = await second("disasm", { address: played.lines[4].address, count: 4 });
  expect(unplayed.modeFrom).toBe("ran");
  expect(unplayed.lines.map(({ bytes }) => bytes)).toEqual(played.lines.slice(4).map(({ bytes }) => bytes));
});

test("a name ends at the next routine that play has shown", async () => {
  const rom = banked();
  // jsr next; jmp start; next: rts
  rom.set([0x20, 0x06, 0xc0, 0x4c, 0x00, 0xc0, 0x60], 16 + 0xc000);
  await load(rom);
  await call("frame", { op: "step", frames: 3 });
  await call("disasm", { op: "log" });
  await call("symbols", { op: "define", name: "start", address: "$C000" });
  const nameAt = async (address) => (await call("symbols", { op: "resolve", address })).name;
  expect([await nameAt("$C005"), await nameAt("$C006")]).toEqual(["start+5", null]);
});

slowTest("xrefs takes a 65816's operand as a listing shows it, without its data bank", async () => {
  const playing = await tab.playing("agent", "snes", 30);
  const asm = "phb : pea $7e7e : plb : plb : sta $388a : plb";
  await playing("romPatch", { op: "hook", address: probeOf("snes").debug.routine.address, asm, save: true });
  for (const wanted of [0x388a, 0x7e388a])
    expect((await playing("disasm", { op: "xrefs", address: wanted, from: 30 })).xrefs).toMatchObject([
      { instruction: "sta $388a" },
    ]);
});

test("a trace of the past leaves a game playing, and a trace of what comes next pauses it", async () => {
  const playing = await tab.playing();
  await playing("host", { op: "resume" });
  expect((await playing("cpu", { op: "trace", back: true, count: 4 })).lines).toHaveLength(4);
  expect((await playing("host", {})).running).toBe(true);
  await playing("cpu", { op: "trace", count: 4 });
  expect((await playing("host", {})).running).toBe(false);
});
