/** The assembler for the 8-bit CPUs and the 65816, against the real assemblers and against the disassembler. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { LONGEST_INSTRUCTION } from "../../worker/formats/instructions/instruction.ts";
import { ca65, inSdasSyntax, SDAS_LACKS, sdas } from "../disassembly/assemblers.ts";
import { range } from "../disassembly/round-trip.ts";
import { isFull } from "../support/tier.ts";

const origin = 0x200;
const hexOf = (bytes) => Buffer.from(bytes).toString("hex");
const after = (...prefix) =>
  range(256).map((opcode) => Uint8Array.of(...prefix, opcode, 0x10, 0x94, 0x56, 0x78, 0x21, 0x43));
const Z80_SAMPLES = [[], [0xcb], [0xed], [0xdd], [0xfd], [0xdd, 0xcb, 0x85], [0xfd, 0xcb, 5]].flatMap(
  (prefix) => after(...prefix),
);
const WIDTHS = [true, false].flatMap((shortA) => [true, false].map((shortIndex) => ({ shortA, shortIndex })));

/** Gives each line's target relative to the line, so that the lines can stand in any order. */
function everyInstruction(decode, samples, mode) {
  const texts = samples.map((bytes) => {
    const { text, target = Number.NaN } = decode(bytes, origin, mode);
    const isNear = /^(b(?!rk)|per|jr|djnz)/.test(text) && !text.startsWith("bit");
    const distance = text.startsWith("per") ? 0x100 : (target - origin) % 100;
    return isNear ? text.replace(/\$\w+$/, `here${distance < 0 ? "" : "+"}${distance}`) : text;
  });
  return [...new Set(texts)].filter((text) => !text.startsWith(".byte"));
}

function expectSame(assembly, expected) {
  const slices = (bytes) =>
    assembly.lines.map(
      ({ text, address, length }) => `${text} ${hexOf(bytes.subarray(address - origin).subarray(0, length))}`,
    );
  expect(slices(assembly.bytes)).toEqual(slices(expected));
}

test.each([
  { set: "6502", cpu: "6502X", count: 221 },
  { set: "65c02", cpu: "65C02", count: 212 },
  { set: "huc6280", cpu: "huc6280", count: 234 },
  ...WIDTHS.map((mode) => ({ set: "65816", cpu: "65816", mode, count: 256 })),
])("every instruction of the $set assembles as in ca65 ($mode)", async ({ set, cpu, mode = {}, count }) => {
  const lines = everyInstruction(await loadDecoder(set), after(), mode)
    .filter((text) => set !== "65c02" || !text.startsWith("nop "))
    .map((text, at) => `line${at}: ${text.replace("here", `line${at}`)}`);
  expect(lines).toHaveLength(count);
  const assembly = (await loadAssembler(set))(lines.join("\n"), { address: origin, mode });
  expectSame(assembly, ca65(cpu, mode)(lines, origin));
});

test.each([
  { set: "sm83", cpu: "gb", samples: [...after(), ...after(0xcb)], count: 500 },
  { set: "z80", cpu: "z80", samples: Z80_SAMPLES, count: 696 },
])(
  "every instruction of the $set assembles as in SDCC's assembler, in both syntaxes",
  async ({ set, cpu, samples, count }) => {
    const all = everyInstruction(await loadDecoder(set), samples, {}).map((text) =>
      text.replace("here", "."),
    );
    // A prefix that changes nothing gives an instruction again, with other numbers.
    const lines = [
      ...new Map(all.map((text) => [text.replace(/[-+]\$?\w+|\$\w+(?<!rst.*)/g, ""), text])).values(),
    ].filter((text) => !SDAS_LACKS.test(text));
    expect(lines).toHaveLength(count);
    const [assemble, expected] = [await loadAssembler(set), sdas(cpu)(lines, origin)];
    for (const source of [lines, lines.map(inSdasSyntax), lines.map((line) => line.toUpperCase())])
      expectSame(assemble(source.join("\n"), { address: origin }), expected);
  },
);

test("the Z80's undocumented instructions come back from their listing", async () => {
  const [decode, assemble] = [await loadDecoder("z80"), await loadAssembler("z80")];
  const listed = Z80_SAMPLES.map((bytes) => ({ bytes, ...decode(bytes, origin, {}) })).filter(({ text }) =>
    SDAS_LACKS.test(text),
  );
  expect(new Set(listed.map(({ text }) => text)).size).toBeGreaterThan(8 + 2 + 2 * 46 + 2 * 169 - 1);
  const { bytes } = assemble(listed.map(({ text }) => text).join("\n"), { address: origin });
  expect(hexOf(bytes)).toBe(listed.map(({ bytes, length }) => hexOf(bytes.subarray(0, length))).join(""));
});

/** The opcodes that do what another does, and so cannot come back from their text. */
const DUPLICATES = {
  "6502": /^(nop|jam|anc|sbc #)/,
  "65c02": /^nop/,
  huc6280: /^nop/,
  "65816": /^$/,
  sm83: /^stop/,
  z80: /^(dd|fd|ed)/,
};

test.each(Object.keys(DUPLICATES))(
  "assembling a listing of the %s gives its bytes, with or without names",
  async (set) => {
    const [decode, assemble] = [await loadDecoder(set), await loadAssembler(set)];
    const isWide = set === "65816";
    // Small and large bytes make the addresses whose size is in doubt, and prefixes.
    const anyByte = fc.oneof(
      fc.nat(255),
      fc.noBias(fc.nat(255)),
      fc.constantFrom(0, 0x20, 0xff, 0xcb, 0xdd, 0xed, 0xfd),
    );
    const anyMode = fc.record({
      shortA: fc.boolean(),
      shortIndex: fc.boolean(),
      dataBank: fc.constantFrom(0, 0x7e, 0xff),
      directPage: fc.constantFrom(0, 0x2000, 0xff80),
    });
    const property = fc.property(
      fc.noBias(fc.nat(255)),
      fc.array(anyByte, { minLength: LONGEST_INSTRUCTION, maxLength: LONGEST_INSTRUCTION }),
      fc.nat(isWide ? 0xffffff : 0xffff),
      isWide ? anyMode : fc.constant({}),
      fc.boolean(),
      (opcode, rest, address, mode, hasNames) => {
        const sample = Uint8Array.of(opcode, ...rest);
        const nameOf = (at) => (hasNames ? `at_${at.toString(16)}` : undefined);
        const addressOf = (name) => (name.startsWith("at_") ? Number.parseInt(name.slice(3), 16) : undefined);
        const { text, length } = decode(sample, address, mode, nameOf);
        const { bytes } = assemble(text, { address, mode, addressOf });
        const hex = hexOf(sample.subarray(0, length));
        if (!DUPLICATES[set].test(set === "z80" ? hex : text)) expect(hexOf(bytes), text).toBe(hex);
        else expect(decode(bytes, address, mode, nameOf).text).toBe(text);
      },
    );
    fc.assert(property, { numRuns: isFull ? 50_000 : 400, seed: 1 });
  },
);
