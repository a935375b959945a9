import { expect, test } from "vitest";
import { loadDecoder } from "../../worker/formats/instructions/decoders.ts";
import { gasArm } from "./assemblers.ts";
import { changed, counts, listing, range, roundTrip } from "./round-trip.ts";

const decode = await loadDecoder("arm");
const origin = 0x8000000;
const nameFrom = () => (address) => `start+(${address - origin})`;
const names = { [origin]: "start" };
const ARM = { decode, assemble: gasArm(false), origin, nameFrom, names };
const THUMB = { ...ARM, assemble: gasArm(true), mode: { thumb: true } };

const littleEndian = (hex) => Buffer.from(hex, "hex").reverse();

test("each class of ARM opcode comes back from the GNU assembler", () => {
  // Bits 27-20 and 7-4 choose the instruction.
  const samples = range(4096).map((bits) => [
    ((bits & 15) << 4) | 3,
    0x24,
    (bits & 0xf0) | 1,
    0xe0 | (bits >> 8),
  ]);
  const result = roundTrip({ ...ARM, samples });
  // Aliases differ in bits that the instruction does not use.
  expect(counts(result)).toEqual({ same: 2642, aliases: 250, unchecked: 0, invalid: 1204 });
  expect(changed(result.aliases)).toEqual([]);
});

test("every Thumb opcode below BL comes back from the GNU assembler", () => {
  const samples = range(0xf000).map((opcode) => [opcode & 255, opcode >> 8]);
  const unpredictable = ({ text }) => /^(cmp.*pc|\.inst)/.test(text);
  const result = roundTrip({ ...THUMB, samples, lacks: unpredictable });
  expect(counts(result)).toEqual({ same: 55_711, aliases: 128, unchecked: 241, invalid: 5360 });
  // The assembler writes `adds r0, r0, #1` as `adds r0, #1`.
  const shortened = (alias) => ({ ...alias, text: alias.text.replace(/(r\d, )\1#/, "$1#") });
  expect(changed(result.aliases.map(shortened))).toEqual([]);
});

test("ARM flows, targets and operands are those of the source", () => {
  const rows = [
    ["b start", "jump", { target: origin }],
    ["bls start", "branch", { target: origin }],
    ["blne start", "call", { target: origin }],
    ["ldr r9, start", "next", { operand: origin }],
    ["ldrsh r0, [pc, #0x14]", "next", { operand: origin + 0x2c }],
    ["ldr pc, start", "jump", { operand: origin }],
    ["addls pc, pc, r0, lsl #2", "branch"],
    ["bx r12", "jump"],
    ["svc #0x60000", "call"],
    ...["bx lr", "bxeq lr", "pop {pc}", "pop {r4, pc}", "ldmdb r11, {r11, sp, pc}"].map((text) => [
      text,
      "return",
    ]),
    ...["subs pc, lr, #4", "mov pc, lr", "movs pc, lr"].map((text) => [text, "return"]),
    ...["push {r4, pc}", "str pc, [r0]", "mov lr, pc", "swpb r0, r1, [r2]"].map((text) => [text, "next"]),
    ...["mrs r0, cpsr", "mrs r0, spsr", "msr cpsr_fc, r0", "msr cpsr_f, #0xf0000000"].map((text) => [
      text,
      "next",
    ]),
  ];
  expect(listing({ ...ARM, rows })).toEqual(rows);
});

test("Thumb flows, targets and operands are those of the source", () => {
  const rows = [
    ["b start", "jump", { target: origin }],
    ["ldr r0, [pc, #8]", "next", { operand: origin + 12 }],
    ["bgt start", "branch", { target: origin }],
    ["bl start", "next", { target: origin }],
    ["svc #5", "call"],
    ...["bx r3", "mov pc, r0", "add pc, r1"].map((text) => [text, "jump"]),
    ...["bx lr", "mov pc, lr", "pop {r4, pc}"].map((text) => [text, "return"]),
    ["push {r4, lr}", "next"],
  ];
  expect(listing({ ...THUMB, rows })).toEqual(rows);
});

test("the second half of BL is the call, and BX PC leaves Thumb", () => {
  const bytes = THUMB.assemble(["bl start+0x1234", "bx pc"], origin);
  const at = (offset) => decode(bytes.subarray(offset), origin + offset, { thumb: true });
  expect(at(0)).toEqual({ length: 4, text: "bl 0x08001234", flow: "next", target: origin + 0x1234 });
  expect(at(2)).toEqual({ length: 2, text: "bl lr+0x230", flow: "call" });
  expect(at(4)).toMatchObject({ flow: "jump", target: origin + 8, nextMode: { thumb: false } });
});

test.each([
  ["blx", "e12fff3e"],
  ["ldrd", "e1c000d0"],
  ["movw", "e3000000"],
  ["pld", "f5d0f000"],
  ["Thumb's blx", "4780"],
  ["Thumb's it", "bf08"],
  ["Thumb's cbz", "b100"],
])("%s, of later architectures, is invalid", (_, hex) => {
  const length = hex.length / 2;
  expect(decode(littleEndian(hex), origin, { thumb: length === 2 })).toMatchObject({
    flow: "invalid",
    length,
  });
});
