/**
 * Conditions, from the expression language of every tool to that of MAME's debugger. MAME's text is
 * written afresh from the parsed tree, so nothing that a caller typed reaches its console.
 */
import { CallError, quote } from "../../../../../worker/base/errors.ts";
import { compileExpression } from "../../../../../worker/base/expressions/compile.ts";
import { type Node, parseExpression } from "../../../../../worker/base/expressions/parse.ts";
import { VALUE_TYPES, type ValueType } from "../../../../../worker/base/memory/reader.ts";

const MAX_LENGTH = 3000;
const READS: Record<number, string> = { 1: "b", 2: "w", 4: "d" };

export interface Vocabulary {
  endian: "little" | "big";
  /** MAME's symbol for each name, which is in lower case. */
  symbols: Map<string, string>;
}

export const literal = (value: number | bigint) => `0x${value.toString(16)}`;

/** MAME's numbers are unsigned 64-bit ones. With the top bit flipped they order as signed ones do. */
const flip = (a: string) => `(${a}^${literal(1n << 63n)})`;
const negative = (a: string) => `(${a}>>0x3f)`;
const negatedIf = (test: string, a: string) => `(${a}*(0x1-0x2*${test}))`;
const abs = (a: string) => negatedIf(negative(a), a);
const low32 = (a: string) => `(${a}&0xffffffff)`;

function weigh(parts: string[], base: number): string {
  return `(${parts.map((part, index) => `${part}*${literal(base ** (parts.length - 1 - index))}`).join("+")})`;
}

function decimal(a: string, digits: number): string {
  const shifts = Array.from({ length: digits }, (_, index) => 4 * (digits - 1 - index));
  return weigh(
    shifts.map((shift) => `((${a}>>${literal(shift)})&0xf)`),
    10,
  );
}

function binary(operator: string, a: string, b: string): string {
  if (["<", "<=", ">", ">="].includes(operator)) return `(${flip(a)}${operator}${flip(b)})`;
  if (["&", "|", "^"].includes(operator)) return low32(`(${a}${operator}${b})`);
  if (operator === "<<") return `(${low32(`(${a}<<${b})`)}*(${b}<0x20))`;
  if (operator === ">>") return `((${flip(a)}>>${b})-(${flip("0x0")}>>${b}))`;
  if (operator === "/") return negatedIf(negative(`(${a}^${b})`), `(${abs(a)}/${abs(b)})`);
  if (operator === "%") return negatedIf(negative(a), `(${abs(a)}%${abs(b)})`);
  return `(${a}${operator.slice(0, 2)}${b})`;
}

function unary(operator: string, a: string): string {
  if (operator === "~") return low32(`(~${a})`);
  return operator === "!" ? `(${a}==0x0)` : `(0x0${operator}${a})`;
}

function call(name: string, a: string, b: string): string {
  if (name === "abs") return abs(a);
  if (name === "bcd") return decimal(a, 8);
  if (name === "min" || name === "max") return flip(`${name}(${flip(a)},${flip(b)})`);
  throw new CallError(
    `${name}() compares frames, so a breakpoint cannot use it. Add one "on": "write" instead.`,
  );
}

function read({ size, format }: ValueType, address: string, endian: Vocabulary["endian"]): string {
  const bytes = Array.from({ length: size }, (_, index) => `(b@(${address}+${literal(index)}))`);
  if (format === "digits") return weigh(bytes, 10);
  if (endian === "little") bytes.reverse();
  const value = READS[size] ? `(${READS[size]}@(${address}))` : weigh(bytes, 256);
  if (format === "bcd") return decimal(value, 2 * size);
  const sign = literal(256 ** size / 2);
  return format === "signed" ? `((${value}^${sign})-${sign})` : value;
}

function write(node: Node, vocabulary: Vocabulary): string {
  const child = (inner: unknown) => {
    const text = write(inner as Node, vocabulary);
    if (text.length <= MAX_LENGTH) return text;
    throw new CallError(
      "This condition is too long for MAME's debugger. Split it between several breakpoints.",
    );
  };
  const nameOf = (inner: unknown) => (inner as { name: string }).name;
  switch (node.type) {
    case "Literal":
      if (Number.isSafeInteger(Number(node.value))) return literal(Number(node.value));
      throw new CallError(`${quote(node.raw)} is too large for a condition, or not a whole number.`);
    case "Identifier":
      return vocabulary.symbols.get(node.name.toLowerCase()) as string;
    case "UnaryExpression":
      return unary(node.operator, child(node.argument));
    case "BinaryExpression":
      return binary(node.operator, child(node.left), child(node.right));
    case "ConditionalExpression":
      return `if(${child(node.test)},${child(node.consequent)},${child(node.alternate)})`;
    case "MemberExpression":
      return read(
        VALUE_TYPES[nameOf(node.object).toLowerCase()] as ValueType,
        child(node.property),
        vocabulary.endian,
      );
    case "CallExpression":
      return call(nameOf(node.callee), child(node.arguments[0]), child(node.arguments.at(-1)));
    default:
      throw new CallError("A condition is one expression of whole numbers.");
  }
}

export function translateCondition(text: string, vocabulary: Vocabulary): string {
  // Compiling refuses every name, operator and shape that is not part of the language.
  compileExpression(text, {
    memory: () => ({ endian: vocabulary.endian, readByte: () => 0 }),
    names: () => [...vocabulary.symbols.keys()],
    lookup: (name) => (vocabulary.symbols.has(name.toLowerCase()) ? () => 0 : undefined),
  });
  return `(${write(parseExpression(text), vocabulary)}!=0x0)`;
}
