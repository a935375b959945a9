/**
 * Translates a condition from romtab's expression language to that of MAME's debugger. MAME's text is
 * written afresh from the parsed tree, so nothing that a caller typed reaches its console.
 */
import { CallError, quote } from "../../../../../worker/base/errors.ts";
import { compileExpression } from "../../../../../worker/base/expressions/compile.ts";
import { type Node, parseExpression } from "../../../../../worker/base/expressions/parse.ts";
import { VALUE_TYPES, type ValueType } from "../../../../../worker/base/memory/reader.ts";

const MAX_LENGTH = 3000;
const READS: Record<number, string> = { 1: "b", 2: "w", 4: "d" };

interface CpuInfo {
  endian: "little" | "big";
  /** Maps each name, in lower case, to MAME's symbol for it. */
  symbols: Map<string, string>;
}

export const literal = (value: number | bigint) => `0x${value.toString(16)}`;

/** MAME's numbers are unsigned 64-bit ones. With the top bit flipped they order as signed ones do. */
const flip = (a: string) => `(${a}^${literal(1n << 63n)})`;
const negative = (a: string) => `(${a}>>0x3f)`;
const negatedIf = (test: string, a: string) => `(${a}*(0x1-0x2*${test}))`;
const abs = (a: string) => negatedIf(negative(a), a);
const low32 = (a: string) => `(${a}&0xffffffff)`;

/** The most significant digit comes first. */
function joinDigits(parts: string[], base: number): string {
  return `(${parts.map((part, index) => `${part}*${literal(base ** (parts.length - 1 - index))}`).join("+")})`;
}

function fromBcd(a: string, digits: number): string {
  const shifts = Array.from({ length: digits }, (_, index) => 4 * (digits - 1 - index));
  const nibbles = shifts.map((shift) => `((${a}>>${literal(shift)})&0xf)`);
  return joinDigits(nibbles, 10);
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
  if (name === "bcd") return fromBcd(a, 8);
  if (name === "min" || name === "max") return flip(`${name}(${flip(a)},${flip(b)})`);
  throw new CallError(
    `${name}() compares frames, so a breakpoint cannot use it. Add one "on": "write" instead.`,
  );
}

function read({ size, format }: ValueType, address: string, endian: CpuInfo["endian"]): string {
  const bytes = Array.from({ length: size }, (_, index) => `(b@(${address}+${literal(index)}))`);
  if (format === "digits") return joinDigits(bytes, 10);
  if (endian === "little") bytes.reverse();
  const value = READS[size] ? `(${READS[size]}@(${address}))` : joinDigits(bytes, 256);
  if (format === "bcd") return fromBcd(value, 2 * size);
  const sign = literal(256 ** size / 2);
  return format === "signed" ? `((${value}^${sign})-${sign})` : value;
}

function translate(node: Node, cpu: CpuInfo): string {
  const child = (inner: unknown) => {
    const text = translate(inner as Node, cpu);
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
      return cpu.symbols.get(node.name.toLowerCase()) as string;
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
        cpu.endian,
      );
    case "CallExpression":
      return call(nameOf(node.callee), child(node.arguments[0]), child(node.arguments.at(-1)));
    default:
      throw new CallError("A condition is one expression of whole numbers.");
  }
}

export function translateCondition(text: string, cpu: CpuInfo): string {
  // Compiling refuses every name, operator and shape that is not part of the language.
  compileExpression(text, {
    memory: () => ({ endian: cpu.endian, readByte: () => 0 }),
    names: () => [...cpu.symbols.keys()],
    lookup: (name) => (cpu.symbols.has(name.toLowerCase()) ? () => 0 : undefined),
  });
  return `(${translate(parseExpression(text), cpu)}!=0x0)`;
}
