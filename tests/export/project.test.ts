import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runsOf } from "../../worker/features/export/data-runs.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { exported, rebuild, syntheticGame, writeFiles } from "./synthetic.ts";

const NOPS = {
  "6502": [0xea],
  "65816": [0xea],
  sm83: [0x7f],
  z80: [0x7f],
  "68000": [0x4e, 0x71],
  arm: [0, 0, 0xa0, 0xe1],
};
const SETS = casesOf(["6502", "sm83"], ["65816", "z80", "68000", "arm"]);
const CODE_BYTES = 256;

/** Code that does nothing, then padding, then 16 bytes of data. */
function paddedGame(set, more) {
  const rom = new Uint8Array(1024).fill(0xff);
  for (let at = 0; at < CODE_BYTES; at += NOPS[set].length) rom.set(NOPS[set], at);
  rom.set(
    Array.from({ length: 16 }, (_, at) => at + 1),
    1024 - 16,
  );
  return syntheticGame(set, rom, { modeAt: (offset) => offset < CODE_BYTES && {}, ...more });
}

const NAMES = [
  "a",
  "X",
  "lda",
  "hl",
  "nz",
  "d0",
  "SP",
  "r7",
  "cal",
  "fill",
  "not_quick",
  "bank_00",
  "s__CODE",
  "__A__",
].concat([
  "same",
  "same",
  "same_2",
  "a.b",
  "a::b",
  "@loop",
  "1st",
  "héros",
  "日本",
  "",
  "x".repeat(500),
  "a\n.byte 1",
]);
const COMMENTS = [
  "one\r\n.byte 1\r.byte 2\u2028.byte 3",
  '"; /* \\',
  "\0\x1a\f\ud800",
  "日本".repeat(400),
  "# 1 ]]> & <a",
];

test.for(SETS)("any name or comment stays text for the %s", async (set) => {
  const game = await paddedGame(set, {
    labels: NAMES.map((name, at) => ({ name, romOffset: 3 * at })),
    variables: NAMES.map((name, at) => ({ name, address: 0xc000 + at, comment: COMMENTS[at] })),
    comments: COMMENTS.map((text, at) => ({ text, romOffset: 200 * at })),
  });
  const { faults, files } = await rebuild(game);
  expect(faults).toEqual([]);
  const source = [...files].find(([path]) => path.startsWith("src/"))[1];
  expect(source).toMatch(/[;|@] one\n\t[;|@] \.byte 1\n/);
  expect(source.match(/日本/g).length).toBeGreaterThan(390);
  expect(files.get("variables.inc")).toMatch(/[;|@] héros\nheros = /);
});

test.for(SETS)("padding gives way to new %s code, until there is none", async (set) => {
  const game = await paddedGame(set);
  const { files } = await exported(game);
  const [path, source] = [...files].find(([name]) => name.startsWith("src/"));
  const [line] = /^\t(nop|ld a, a|mov r0, r0).*\n/m.exec(source);
  const withMore = (bytes) => {
    const cwd = writeFiles(
      new Map(files).set(path, source.replace(line, line.repeat(1 + bytes / NOPS[set].length))),
    );
    execSync("make", { cwd, stdio: "pipe" });
    return new Uint8Array(readFileSync(join(cwd, "build/game.bin")));
  };
  const expected = game.program.rom.slice();
  expect(withMore(8)).toEqual(expected.copyWithin(CODE_BYTES, 0, 8));
  expect(() => withMore(1024 - 16 - CODE_BYTES + 4)).toThrow(
    /Range error|bank_00\.s:\d+: Error|move \.org backwards/,
  );
});

slowTest(
  "a Game Boy ROM with more banks than the linker has room for builds the same",
  { timeout: 200_000 },
  async () => {
    const rom = Uint8Array.from({ length: 300 * 0x4000 }, (_, at) => (at >> 14) + (at % 251));
    const { faults, files } = await rebuild(
      await syntheticGame("sm83", rom, { modeAt: (offset) => offset % 0x4000 < 8 && {} }),
    );
    expect(faults).toEqual([]);
    expect(files.has("image-1.lk")).toBe(true);
  },
);

test("text and padding are told from tables and sound", () => {
  const kindsOf = (text) =>
    runsOf(Buffer.from(text, "latin1"), 0, text.length).map(({ kind, length }) => `${kind} ${length}`);
  expect(kindsOf("\x01\x02GAME OVER\0Again?\0\x03")).toEqual(["bytes 2", "text 10", "text 7", "bytes 1"]);
  expect(kindsOf("\x80]^`acegikmoqsuwy{}\x80xofbbdipx\0DUUfwwDU\0")).toEqual(["bytes 39"]);
  expect(kindsOf(`\x01${"\0".repeat(32)}\x01${"\xff".repeat(32)}`)).toEqual(["bytes 34", "fill 32"]);
});

test("an address that 6502 code stores a byte at a time follows its label, if that place was read", async () => {
  const stores = (low) => [0xa9, 0x01, 0xa2, low, 0x85, 0x11, 0x86, 0x10];
  const rom = new Uint8Array(0x200);
  rom.set([...stores(0x20), ...stores(0x30)]);
  const game = await syntheticGame("6502", rom, { modeAt: (offset) => offset < 16 && {} });
  const { kindAt } = game.program;
  game.program.kindAt = (offset) => (offset === 0x120 ? "data" : kindAt(offset));
  const { faults, files } = await rebuild(game);
  expect(faults).toEqual([]);
  const loads = files.get("src/bank_00.s").match(/ld[ax] #\S+/g);
  expect(loads).toEqual(["lda #>data_0120", "ldx #<data_0120", "lda #$01", "ldx #$30"]);
});

test("a vector stays in its place when code before it is taken out", async () => {
  const rom = Uint8Array.of(0xea, 0xe8, 0x60, 0x01, 0x00);
  const entries = [{ name: "reset", address: 1, vector: { offset: 3, length: 2 } }];
  const { files } = await exported(
    await syntheticGame("6502", rom, { modeAt: (offset) => offset < 3 && {}, entries }),
  );
  const cwd = writeFiles(files.set("src/bank_00.s", files.get("src/bank_00.s").replace(/\tnop.*/, "")));
  execSync("make", { cwd });
  expect([...readFileSync(join(cwd, "build/game.bin"))]).toEqual([0xe8, 0x60, 0xff, 0x00, 0x00]);
});

test("64 KB of padding, which is more than ca65 takes in one line, builds the same", async () => {
  const game = await syntheticGame("6502", new Uint8Array(0x10000), { modeAt: () => undefined });
  Object.assign(game.map, { addressOf: () => undefined, bankOf: () => undefined });
  expect((await rebuild(game)).faults).toEqual([]);
});
