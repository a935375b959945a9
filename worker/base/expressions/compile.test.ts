import { expect, test } from "vitest";
import { compileExpression } from "./compile.ts";

function compile(text, bytes = [0x34, 0x12, 0xfe, 0xff, 1, 2, 3], endian = "little") {
  const memory = { endian, readByte: (address) => bytes[address] };
  const lookup = (name) => (name === "frame" ? () => 60 : undefined);
  return compileExpression(text, { memory: () => memory, names: () => ["frame"], lookup });
}

test.each([
  ["1 + 2 * 3 - 7 / 2", 4],
  ["$10 | 0x01 | 0b100", 21],
  ["1 << 31 == 0x80000000", 1],
  ["u8[0] == $34 && !(frame < 60)", 1],
  ["u16[0]", 0x1234],
  ["s8[2] + s16[2]", -4],
  ["u32[0] & 0x80000000", 0x80000000],
  ["u8[u8[5] + 4]", 3],
  ["bcd[0] + bcd16[0] + bcd(u8[1])", 34 + 1234 + 12],
  ["bcd[2] > 0", 0],
  ["digits3[4]", 123],
  ["frame % 7 ? max(1, abs(-5)) : 0", 5],
])("%s is %d", (text, value) => {
  expect(compile(text)()).toBe(value);
});

test("words follow the CPU's byte order", () => {
  expect(compile("u16[0]", undefined, "big")()).toBe(0x3412);
});

test("changed sees every evaluation, even where it is short-circuited", () => {
  const bytes = [0, 0];
  const evaluate = compile("u8[1] && changed(u8[0])", bytes);
  const after = (...values) => Object.assign(bytes, values) && evaluate();
  expect([after(0, 1), after(5, 0), after(5, 1), after(6, 1)]).toEqual([0, 0, 0, 1]);
});

test.each([
  ["fram > 1", /Did you mean "frame"/],
  ["&frame", /has no address/],
  ["u9[0]", /Unknown type/],
  ["u8(0)", /square brackets/],
  ["constructor[0]", /Unknown type/],
  ["toString(1)", /Unknown function/],
  ["'a' == 1", /not one expression/],
  ["1 2", /not one expression/],
  ["0xZZ", /not a number/],
  ["", /empty/],
  [`${"(".repeat(100)}1${")".repeat(100)}`, /levels of brackets/],
])("%s is refused", (text, message) => {
  expect(() => compile(text)).toThrow(message);
});
