import { execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readHex } from "../support/calls.ts";
import { ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const put = (path, text) => tab.disk.set(path, new TextEncoder().encode(text));
const textAt = (path) => new TextDecoder().decode(tab.disk.get(path));
const untidy = (text) => `\ufeff; made by hand\n\n${text}\n`.replaceAll("\n", "  \r\n");
const resolve = (place) => call("symbols", { op: "resolve", ...place });
const nameAt = async (address) => (await resolve({ address })).name;

function copyFolder(folder, to) {
  for (const name of readdirSync(folder))
    tab.disk.set(`${to}${name}`, new Uint8Array(readFileSync(join(folder, name))));
}

function build(sources, command) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(sources)) writeFileSync(join(cwd, name), text);
  execSync(command, { cwd, stdio: "pipe" });
  copyFolder(cwd, "");
}

/** UxROM, whose start-up code maps bank 1 at $8000. */
function buildBanked() {
  const source = `.segment "HEADER"
.byte "NES", $1a, 4, 0, $20
.zeropage
lives: .res 2
.segment "B0"
title: lda #0
.segment "B1"
.scope Player
.proc update
  lda #1
@loop: jmp @loop
.endproc
.endscope
.code
one: .byte 1
reset: lda #1
  sta one
  jmp Player::update
.segment "VECTORS"
.word reset, reset, reset
`;
  const bank = (name, start) => `${name}: start=${start}, size=$4000, fill=yes;`;
  const config = `MEMORY { Z: start=0, size=256, file=""; H: start=0, size=16, fill=yes;
${bank("M0", "$8000")} ${bank("M1", "$8000")} ${bank("M2", "$8000")} ${bank("F", "$C000")} }
SEGMENTS { ZEROPAGE: load=Z, type=zp; HEADER: load=H; B0: load=M0; B1: load=M1; CODE: load=F; VECTORS: load=F, start=$FFFA; }`;
  build(
    { "game.s": source, "link.cfg": config },
    "ca65 -g game.s && ld65 -C link.cfg --dbgfile game.dbg -Ln vice.txt -o game.nes game.o",
  );
}

async function started(path) {
  const loaded = await call("loadMedia", { path });
  await call("frame", { op: "step", frames: 5 });
  return loaded;
}

test("the demo's symbols and source load from beside it, and belong to that revision", async () => {
  copyFolder(join(ROOT, "public/demo"), "/demo/");
  const loaded = await started("/demo/demo.nes");
  expect(loaded.notes).toEqual([expect.stringMatching(/^Loaded \d+ names from "demo.dbg"/)]);
  const lives = await resolve({ name: "lives" });
  expect(lives).toMatchObject({ address: "0x0017", source: { file: "demo.s", text: "lives:      .res 1" } });
  await call("memory", { op: "write", address: "lives", hex: "03" });
  const watched = await call("memory", { op: "evaluate", expressions: ["lives", "&lives"] });
  expect([watched.values, watched.notes]).toEqual([[3, 23], undefined]);
  const rom = Buffer.from(tab.disk.get("/demo/demo.nes"));
  const decrement = rom.indexOf(Buffer.from([0xc6, 0x17]));
  const line = textAt("/demo/demo.s").split("\n").indexOf("  dec lives") + 1;
  await tab.reload();
  // $8000 mirrors $C000.
  for (const base of [0x8000, 0xc000])
    expect((await resolve({ address: base + decrement - 16 })).source).toEqual({
      file: "demo.s",
      line,
      text: "dec lives",
    });
  expect(await nameAt(0x817)).toBe("lives");
  expect(await nameAt(0x7f0)).toBe(null);

  rom[0x3000] ^= 1;
  tab.disk.set("/demo/demo.nes", new Uint8Array(rom));
  put("/demo/demo.dbg", "<html>Not found</html>");
  const rebuilt = await call("loadMedia", { path: "/demo/demo.nes" });
  expect(rebuilt.game).toBe(loaded.game);
  expect(rebuilt.notes.at(-1)).toMatch(/"demo.dbg" is not a symbol file/);
  expect((await call("symbols")).count).toBe(0);
});

test("an address has the name of the bank that is mapped, and scoped names work in expressions", async () => {
  buildBanked();
  await call("loadMedia", { path: "game.nes" });
  expect(await nameAt(0x8000)).toBe("title");
  await call("frame", { op: "step", frames: 5 });
  expect(await nameAt(0x8001)).toBe("Player::update+1");
  expect(await nameAt("title+1")).toBe("title+1");
  expect(await resolve({ name: "title" })).toMatchObject({
    romOffset: "0x0010",
    switchedOut: true,
  });
  expect(await readHex(call, "Player::update@loop+1", 2)).toBe("0280");
  const expressions = ["u8[Player::update + 1]", "1 ? Player::update@loop : title"];
  expect((await call("memory", { op: "evaluate", expressions })).values).toEqual([1, 0x8002]);

  await expect(call("symbols", { op: "remove", name: "title" })).rejects.toThrow(/remove "game.dbg"/);
  await call("symbols", { op: "remove", name: "game.dbg" });
  expect(await call("symbols", { op: "load", path: "vice.txt" })).toMatchObject({ format: "VICE" });
  expect(await nameAt(0xc001)).toBe("reset");
});

test("a source that has changed since the build is not shown, but one with other line ends is", async () => {
  buildBanked();
  const source = textAt("game.s");
  put("game.s", source.replaceAll("\n", "\r\n"));
  put("game.dbg", untidy(textAt("game.dbg")));
  await started("game.nes");
  expect((await resolve({ name: "reset" })).source.text).toBe("reset: lda #1");
  put("game.s", `; new\n${source}`);
  expect((await call("symbols", { op: "load", path: "game.dbg" })).notes[0]).toMatch(
    /changed since the build/,
  );
  expect((await resolve({ name: "reset" })).source).toEqual({
    file: "game.s",
    line: 16,
  });
});

test("own labels keep their bank, and exports load back from beside the ROM", async () => {
  buildBanked();
  await started("game.nes");
  await call("symbols", { op: "define", name: "first", address: "title" });
  await call("symbols", { op: "define", name: "second", address: 0x8000 });
  await call("symbols", { op: "define", name: "score", address: 0x300, type: "u16" });
  await call("symbols", { op: "remove", name: "game.dbg" });
  expect(await nameAt(0x8000)).toBe("second");
  for (const path of ["a.mlb", "b.nes.nl", "c.sym"]) await call("symbols", { op: "export", path });
  expect(textAt("a.mlb")).toBe(
    "NesInternalRam:0300-0301:score\nNesPrgRom:0000:first\nNesPrgRom:4000:second\n",
  );
  expect(["ram", "0", "1"].map((bank) => textAt(`b.nes.${bank}.nl`))).toEqual([
    "$0300/02#score#\n",
    "$8000#first#\n",
    "$8000#second#\n",
  ]);
  expect(textAt("c.sym")).toBe("00:0300 score\n00:8000 first\n01:8000 second\n");
  await expect(call("symbols", { op: "export", path: "names.txt" })).rejects.toThrow(/End it with .sym/);
  for (const path of ["a.nes", "b.nes", "c.nes"]) {
    await tab.wipe();
    tab.disk.set(path, tab.disk.get("game.nes"));
    await started(path);
    expect([await nameAt(0x8000), await nameAt(0x301)]).toEqual(["second", "score+1"]);
  }
});

test.each([
  ["gb", "sym", "01:4000 Other\n02:4000 Main.loop ; here\n2a LIMIT", "Main.loop", "0x4000", "0x8000"],
  ["gb", "Mesen", "gbprgrom:8010:far:a: comment\nGbWorkRam:0001::only a comment", "far", "0x4010", "0x8010"],
  ["gbc", "Mesen", "GbWorkRam:3004-3005:deep", "deep", "0xD004", undefined],
  ["gb", "SDCC", "DEF l__CODE 0x20\nDEF _far 0x34002\nLOAD a.ihx", "_far", "0x4002", "0xC002"],
  [
    "sms",
    "sym",
    "[information]\nversion 3\n[labels]\n03:8004 far\n[definitions]\n00000010 _sizeof_far",
    "far",
    "0x8004",
    "0xC004",
  ],
  ["snes", "sym", "[labels]\n80:8010 Reset", "Reset", "0x808010", "0x0010"],
  ["gba", "sym", "08000000 .arm\n080000C0 start\n080000D0 .dbl:0004", "start", "0x080000C0", "0x00C0"],
  ["genesis", "sym", "00000200 T main\nE0FF0010 B lives", "lives", "0xFF0010", undefined],
  [
    "pce",
    "PCEAS",
    "Label\t\tAddr\tBank\n-----\t\t----\t----\nboot\t\te010\t 00\n\t.l1\t\te014\t 00",
    "boot.l1",
    "0xE014",
    "0x0014",
  ],
  [
    "atari2600",
    "DASM",
    '--- Symbol List (sorted by symbol)\nHEIGHT   0080   (R )\nlives    0080   (R )\nmsg   6869   str   "hi"\nnope   0000 ????   (R )\n--- End of Symbol List.',
    "lives",
    "0x0080",
    undefined,
  ],
  ["sms", "sym", "0038 OnVBlank\nc000 lives ; in RAM", "OnVBlank", "0x0038", "0x0038"],
  ["gb", "sym", "00:0150 Main\n0040 OnVBlank\n40 LIMIT", "OnVBlank", "0x0040", "0x0040"],
  ["lynx", "VICE", "al C:080d .start\nbreak 080d", "start", "0x080D", undefined],
  ["nes", "FCEUX", "$0300/10#buffer#one\n\\two\n$0310##a comment", "buffer", "0x0300", undefined],
  ["nes", "Mesen", "R:0017:lives\nG:2000:PPUCTRL", "PPUCTRL", "0x2000", undefined],
])(
  "%s: an untidy %s file is told by its content",
  async (platform, format, text, name, address, romOffset) => {
    await tab.playing("agent", platform, 1);
    put("names.txt", untidy(text));
    expect(await call("symbols", { op: "load", path: "names.txt" })).toMatchObject({ format, notes: [] });
    const found = await resolve({ name });
    expect([found.address, found.romOffset]).toEqual([address, romOffset]);
    expect(await nameAt(name)).toBe(name);
  },
);

test.each([
  [
    "gba",
    "arm-none-eabi",
    ".thumb\n.thumb_func\n",
    "-Ttext=0x08000000 -Tbss=0x03000000",
    0x08000000,
    0x03000000,
  ],
  ["genesis", "m68k-linux-gnu", "", "-Ttext=0x200 -Tbss=0xE0FF0000", 0x200, 0xff0000],
])("%s: ELF from the real linker", async (platform, tools, prelude, sections, code, data) => {
  const source = `.global _start\n${prelude}_start: nop\nnop\n.size _start, 4\n.bss\nlives: .space 2\n`;
  build({ "a.s": source }, `${tools}-as -o a.o a.s && ${tools}-ld ${sections} -o a.elf a.o`);
  await tab.playing("agent", platform, 1);
  await call("symbols", { op: "load", path: "a.elf" });
  const names = [];
  for (const address of [code, code + 2, code + 0x2000, data]) names.push(await nameAt(address));
  expect(names).toEqual(["_start", "_start+2", null, "lives"]);
  await expect(call("symbols", { op: "load", path: "a.o" })).rejects.toThrow(/object file/);
  tab.disk.set("cut.elf", tab.disk.get("a.elf").slice(0, 200));
  await expect(call("symbols", { op: "load", path: "cut.elf" })).rejects.toThrow(/cut off/);
});

test("cc65's C lines are shown, and not those of the assembly made from them", async () => {
  const source = "unsigned char lives;\nvoid main(void) {\n  lives = 3;\n  for (;;) ++lives;\n}\n";
  build({ "a.c": source }, "cl65 -t nes -g -Wl --dbgfile,a.dbg -o a.nes a.c");
  await started("a.nes");
  expect(await resolve({ address: "_main+2" })).toMatchObject({
    name: "_main+2",
    source: { file: "a.c", line: 3, text: "lives = 3;" },
  });
});

test("SDCC's and WLA's source lines", async () => {
  const source = "char lives;\nvoid main(void) {\n  lives = 3;\n  for (;;) lives++;\n}\n";
  build({ "a.c": source }, "sdcc -mz80 --debug --no-std-crt0 --code-loc 0x200 --data-loc 0xc000 a.c");
  await tab.playing("agent", "sms", 1);
  await call("symbols", { op: "load", path: "a.noi" });
  expect(await nameAt(0xe000)).toBe("_lives");
  expect(await resolve({ address: 0x200 })).toMatchObject({
    name: "_main",
    source: { line: 3, text: "lives = 3;" },
  });
  put("w.s", "start:\n  di\n");
  put(
    "w.sym",
    "[labels]\n00:0010 start\n[source files v2]\n0001:0001 12345678 w.s\n[addr-to-line mapping v2]\n00000010 00:0010 0010 0001:0001:00000002\n",
  );
  await call("symbols", { op: "load", path: "w.sym" });
  expect((await resolve({ name: "start" })).source).toEqual({
    file: "w.s",
    line: 2,
    text: "di",
  });
});

test("a file that cannot be used says why, and loses nothing", async () => {
  await tab.playing();
  const load = (text) => {
    put("names.mlb", text);
    return call("symbols", { op: "load", path: "names.mlb" });
  };
  expect((await load("R:0017:lives\nnonsense")).notes[0]).toMatch(/line 2: "nonsense"/);
  await expect(load("")).rejects.toThrow(/is empty/);
  await expect(load("SnesWorkRam:0017:hearts")).rejects.toThrow(/holds no names.*line 1/);
  expect(await nameAt(0x17)).toBe("lives");
});

test("100,000 names load, page and resolve", async () => {
  await tab.playing("agent", "gba", 1);
  const lines = Array.from({ length: 100_000 }, (_, at) => `0${(0x2000000 + at * 2).toString(16)} name${at}`);
  put("big.sym", lines.join("\n"));
  await call("symbols", { op: "load", path: "big.sym" });
  expect(await call("symbols")).toMatchObject({ count: 100_000, next: 30 });
  expect(await nameAt(0x2000000 + 199_999)).toBe("name99999+1");
}, 60_000);
