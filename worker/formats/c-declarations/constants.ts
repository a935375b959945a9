/** Works out C's constant expressions: array lengths, enum values, and the conditions of `#if`. */
import { quote } from "../../base/errors.ts";
import type { Cursor } from "./tokens.ts";

/** Reads a name, a `sizeof` or a cast. Returns undefined, having read nothing, if none comes next. */
export type ReadOperand = (unary: () => bigint) => bigint | undefined;

type Operator = (a: bigint, b: bigint) => bigint | boolean | undefined;

const isShift = (bits: bigint) => bits >= 0n && bits < 64n;

/** From the loosest to the tightest. An operator gives undefined where C gives it no value. */
const LEVELS: Record<string, Operator>[] = [
  { "||": (a, b) => Boolean(a || b) },
  { "&&": (a, b) => Boolean(a && b) },
  { "|": (a, b) => a | b },
  { "^": (a, b) => a ^ b },
  { "&": (a, b) => a & b },
  { "==": (a, b) => a === b, "!=": (a, b) => a !== b },
  { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b },
  { "<<": (a, b) => (isShift(b) ? a << b : undefined), ">>": (a, b) => (isShift(b) ? a >> b : undefined) },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => (b ? a / b : undefined), "%": (a, b) => (b ? a % b : undefined) },
];

const UNARY = new Map<string, (a: bigint) => bigint>([
  ["-", (a) => -a],
  ["+", (a) => a],
  ["~", (a) => ~a],
  ["!", (a) => BigInt(!a)],
]);

/** `$1F` is not C, but it is how the rest of romtab lets a number be written. */
function literal(text: string): bigint | undefined {
  const [, digits] =
    /^((?:0x|\$)[\da-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19})[ul]{0,3}$/i.exec(text) ?? [];
  if (digits !== undefined) return BigInt(digits.replace("$", "0x").replace(/^0(?=\d)/, "0o"));
  if (/^'[ -[\]-~]'$/.test(text)) return BigInt(text.charCodeAt(1));
  return text === String.raw`'\0'` ? 0n : undefined;
}

export function readConstant(cursor: Cursor, operand: ReadOperand): bigint {
  const unary = (): bigint =>
    cursor.nested(() => {
      const known = operand(unary);
      if (known !== undefined) return known;
      if (cursor.accept("(")) {
        const inner = conditional();
        cursor.expect(")");
        return inner;
      }
      const apply = UNARY.get(cursor.peek());
      const value = apply ? 0n : (literal(cursor.peek()) ?? cursor.unexpected("a whole number"));
      cursor.take();
      return apply ? apply(unary()) : value;
    });

  const binary = (level: number): bigint => {
    const operators = LEVELS[level];
    if (!operators) return unary();
    let value = binary(level + 1);
    while (Object.hasOwn(operators, cursor.peek())) {
      const operator = cursor.take();
      const right = binary(level + 1);
      const result =
        operators[operator]?.(value, right) ?? cursor.fail(`${quote(`${operator} ${right}`)} has no value.`);
      value = BigInt.asIntN(64, BigInt(result));
    }
    return value;
  };

  const conditional = (): bigint => {
    const test = binary(0);
    if (!cursor.accept("?")) return test;
    const yes = cursor.nested(conditional);
    cursor.expect(":");
    const no = cursor.nested(conditional);
    return test ? yes : no;
  };

  return conditional();
}
