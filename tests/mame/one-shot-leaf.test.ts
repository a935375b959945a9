import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mameCaller, NES_PROBE } from "./support.ts";

const { call } = mameCaller();
const captureLeaf = (args) => call("capture_leaf_io", args);
const WORD_LEAF = { system: "superman", entryPc: "0x1000", varAddress: "0xF00010" };
const INPUTS = [0, 0xfe, 0xff, 0x1ffff, 0x12345678, -1];

test("records vectors, registers and the log", async () => {
  const result = await captureLeaf({ ...WORD_LEAF, inputs: [5, -1], regs: ["D1", "Q9"] });
  expect(result).toMatchObject({
    ok: true,
    entryPc: 0x1000,
    varAddress: 0xf00010,
    width: 2,
    regs: ["D1", "Q9"],
  });
  expect(result.notes).toEqual([expect.stringContaining('no register "Q9"')]);
  expect(result.capture).toEqual({
    logExists: true,
    complete: true,
    count: 2,
    vectors: [
      { input: 5, output: 16, regs: { D1: 5, Q9: 0 }, ccr: 0 },
      { input: 0xffff, output: 0xfffe, regs: { D1: 0xffff, Q9: 0 }, ccr: 8 },
    ],
  });
  expect(result.logPath).toMatch(/superman_leaf_001000_\d{8}_\d{6}\.log$/);
  expect(readFileSync(result.logPath, "utf8")).toBe(`# entry=001000 var=F00010 width=2
# input output D1 Q9 ccr
0005 0010 00000005 00000000 00
FFFF FFFE 0000FFFF 00000000 08
# CAP done captured=2 reads=2 writes=2
`);
});

test.each([
  ["an even byte on a 16-bit bus", "superman", 0x1100, 0xf00012, 1, (x) => x + 3],
  ["an odd byte", "superman", 0x1200, 0xf00013, 1, (x) => x ^ 0x5a],
  ["a long in two words", "superman", 0x1300, 0xf00014, 4, (x) => x + 0x10001],
  ["a little-endian word in two bytes", "pacman", 0x280, 0x4c12, 2, (x) => x * 2],
  ["a word whose high byte is not always written", "pacman", 0x2d0, 0x4c14, 2, (x) => x + 1],
])("captures %s", async (_, system, entryPc, varAddress, width, leaf) => {
  const result = await captureLeaf({ system, entryPc, varAddress, width, inputs: INPUTS });
  const masked = (value) => (value >>> 0) % 256 ** width;
  expect(result.capture.vectors).toMatchObject(
    INPUTS.map(masked).map((input) => ({ input, output: masked(leaf(input)) })),
  );
});

test("takes another CPU's flags", async () => {
  const leaf = { system: "pacman", entryPc: 0x200, varAddress: 0x4c10, width: 1, inputs: [1, 0xfd] };
  const { capture, flags } = await captureLeaf({ ...leaf, flagsMask: 0x41, regs: ["a"] });
  expect(flags).toEqual({ register: "AF", mask: 0x41 });
  // Zero and carry.
  expect(capture.vectors).toEqual([
    { input: 1, output: 4, regs: { a: 4 }, ccr: 0 },
    { input: 0xfd, output: 0, regs: { a: 0 }, ccr: 0x41 },
  ]);
});

test("counts the two writes of a 6502's INC as one", async () => {
  const rom = readFileSync(NES_PROBE);
  const nmi = rom.readUInt16LE(16 + 0x7ffa);
  const leaf = { system: "nes", media: { cart: NES_PROBE }, entryPc: nmi, varAddress: 0x10, width: 1 };
  const { capture, flags } = await captureLeaf({ ...leaf, inputs: [7, 0xff, 40] });
  expect(flags.register).toBe("P");
  expect(capture.vectors.map(({ output }) => output)).toEqual([8, 0, 41]);
});

test("says why a capture is incomplete", async () => {
  const short = await captureLeaf({ ...WORD_LEAF, inputs: INPUTS, maxFrames: 3 });
  expect(short).toMatchObject({ ok: false, error: expect.stringMatching(/2 of 6.*Raise "maxFrames"/) });
  expect(short.capture).toMatchObject({ complete: false, count: 2 });
  expect(readFileSync(short.logPath, "utf8")).toMatch(
    /\n# CAP timeout captured=2 reads=2 writes=2 frames=3\n$/,
  );

  const outside = await captureLeaf({
    ...WORD_LEAF,
    inputs: [1],
    frameCap: 3,
    pcHigh: 0x1002,
    flagsRegister: "D0",
  });
  expect(outside.flags).toEqual({ register: "D0", mask: 0xffffffff });
  expect(outside.error).toMatch(/read the variable 0 times.*"pcHigh"/);

  const noRoms = await captureLeaf({ ...WORD_LEAF, system: "galaga", inputs: [1] });
  expect(noRoms.capture).toEqual({ logExists: false, complete: false, vectors: [] });
  await expect(captureLeaf({ ...WORD_LEAF, inputs: [1], width: 3 })).rejects.toThrow("1, 2 or 4");
});
