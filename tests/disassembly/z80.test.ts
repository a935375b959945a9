import { expect, test } from "vitest";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { SDAS_LACKS, sdas } from "./assemblers.ts";
import { changed, counts, listing, opcodesByFlow, range, roundTrip } from "./round-trip.ts";

const [sm83, z80] = [await loadDecoder("sm83"), await loadDecoder("z80")];
const origin = 0x200;
const after = (...prefix) => range(256).map((opcode) => [...prefix, opcode, 0x92, 0x34]);

function z80RoundTrip(samples, alsoLacks = () => false) {
  const lacks = (entry) => SDAS_LACKS.test(entry.text) || alsoLacks(entry);
  return roundTrip({ decode: z80, assemble: sdas("z80"), samples, origin, lacks });
}

test("every opcode of the SM83 comes back from sdasgb", () => {
  const samples = [...after().with(0x10, [0x10, 0]), ...after(0xcb)];
  const result = roundTrip({ decode: sm83, assemble: sdas("gb"), samples, origin });
  expect(result.same).toHaveLength(501);
  expect(result.invalid.map(({ hex }) => hex).join(" ")).toBe("d3 db dd e3 e4 eb ec ed f4 fc fd");
  expect(opcodesByFlow(result)).toEqual({
    jump: "18 c3 e9",
    branch: "20 28 30 38 c2 ca d2 da",
    call: "c4 c7 cc cd cf d4 d7 dc df e7 ef f7 ff",
    return: "c0 c8 c9 d0 d8 d9",
  });
});

test("the Z80's plain and CB opcodes come back from sdasz80", () => {
  const plain = after().filter(([opcode]) => ![0xcb, 0xdd, 0xed, 0xfd].includes(opcode));
  const result = z80RoundTrip([...plain, ...after(0xcb)]);
  expect(counts(result)).toEqual({ same: 252 + 248, aliases: 0, unchecked: 8, invalid: 0 });
  expect(opcodesByFlow(result)).toEqual({
    jump: "18 c3 e9",
    branch: "10 20 28 30 38 c2 ca d2 da e2 ea f2 fa",
    call: "c4 c7 cc cd cf d4 d7 dc df e4 e7 ec ef f4 f7 fc ff",
    return: "c0 c8 c9 d0 d8 e0 e8 f0 f8",
  });
});

test("the Z80's ED opcodes come back from sdasz80", () => {
  // The assembler would choose the shorter encodings of these.
  const result = z80RoundTrip(after(0xed), ({ text }) => /^(nop|ld .*hl)/.test(text));
  expect(result.same).toHaveLength(56);
  expect(changed(result.aliases)).toEqual([]);
  expect(opcodesByFlow(result, 4)).toEqual({ return: "ed45 ed4d ed55 ed5d ed65 ed6d ed75 ed7d" });
});

test.each([0xdd, 0xfd])("the Z80's opcodes after prefix %i come back from sdasz80", (prefix) => {
  const indexed = after(prefix).filter(([, opcode]) => opcode !== 0xcb);
  const result = z80RoundTrip([...indexed, ...after(prefix, 0xcb, 5)], ({ text }) => !/i[xy]/.test(text));
  expect(result.same).toHaveLength(39 + 31);
  expect(changed(result.aliases)).toEqual([]);
});

test.each([
  ["cb37", "sll a"],
  ["ed70", "in f, (c)"],
  ["ed71", "out (c), 0"],
  ["ed633412", "ld ($1234), hl"],
  ["ed00", "nop"],
  ["dd65", "ld ixh, ixl"],
  ["fd2e05", "ld iyl, $05"],
  ["fd84", "add a, iyh"],
  ["ddeb", "ex de, hl"],
  ["dd013412", "ld bc, $1234"],
  ["ddcbfe00", "rlc (ix-$02), b"],
  ["fdcb01ff", "set 7, (iy+$01), a"],
])("the undocumented %s, which sdasz80 lacks, is %s", (hex, text) => {
  expect(z80(Buffer.from(`${hex}0000`, "hex"), 0, {})).toMatchObject({ text, length: hex.length / 2 });
});

test("of two Z80 prefixes, the first does nothing", () => {
  expect(z80(Uint8Array.of(0xdd, 0xfd, 0xe9), 0, {})).toEqual({ text: "nop", length: 1, flow: "next" });
});

test.each([
  [
    "gb",
    sm83,
    ["ldh [$ff40], a", "next", { operand: 0xff40 }],
    ["ld a, [$c000]", "next", { operand: 0xc000 }],
  ],
  ["z80", z80, ["djnz $0200", "branch", { target: origin }], ["ld ix, ($c000)", "next", { operand: 0xc000 }]],
])("targets and operands are those given to sdas%s", (cpu, decode, ...own) => {
  const rows = [
    ...own,
    ["jr nz, $0240", "branch", { target: 0x240 }],
    ["call c, $4000", "call", { target: 0x4000 }],
    ["rst $38", "call", { target: 0x38 }],
    ["ld hl, $c000", "next"],
  ];
  expect(listing({ decode, assemble: sdas(cpu), rows, origin })).toEqual(rows);
});
