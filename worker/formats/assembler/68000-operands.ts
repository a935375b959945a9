/** Reads the 68000's operands in Motorola's syntax, old (`4(a0)`) and new (`(4,a0)`), with or without GNU's `%`. */
import { CallError, quote } from "../../base/errors.ts";
import { inside, splitOperands } from "./operands.ts";

/** The first twelve are the modes of an effective address, in the order of their encodings. */
export const MODES = [
  "Dn",
  "An",
  "(An)",
  "(An)+",
  "-(An)",
  "d(An)",
  "d(An,Xn)",
  "(address).w",
  "(address).l",
  "label(pc)",
  "label(pc,Xn)",
  "#n",
  "ccr",
  "sr",
  "usp",
  "a list of registers",
] as const;

export type AddressMode = (typeof MODES)[number];

export interface Operand {
  mode: AddressMode;
  /** From 0 to 7. */
  register: number;
  /** The displacement, address or immediate. */
  expression: string;
  /** The register and size bits of an index's extension word. */
  index?: number;
  /** The registers that it names, from d0 in bit 0 to a7 in bit 15. */
  list?: number;
  /** Set for an address with no `.w` or `.l`, whose value decides. */
  isUnsized?: true;
}

const FIRST_ADDRESS_REGISTER = 8;
const LONG_INDEX = 0x800;

/** Counts d0 to d7, and then a0 to a7. */
function registerNumber(text: string): number | undefined {
  const [, letter, digit] =
    /^%?([ad])([0-7])$/i.exec(text.replace(/^%?sp$/i, "a7").replace(/^%fp$/i, "a6")) ?? [];
  return letter ? Number(digit) + (/a/i.test(letter) ? FIRST_ADDRESS_REGISTER : 0) : undefined;
}

const isPc = (text = "") => /^%?pc$/i.test(text);
const isRegister = (text = "") => isPc(text) || registerNumber(text) !== undefined;

function listOf(text: string): number | undefined {
  let mask = 0;
  for (const range of text.split("/")) {
    const [from = "", to = from, ...more] = range.split("-").map((name) => name.trim());
    // `d0-3` is short for `d0-d3`.
    const [first, last] = [
      registerNumber(from),
      registerNumber(/^\d$/.test(to) ? from.slice(0, -1) + to : to),
    ];
    if (first === undefined) return undefined;
    if (last === undefined || last < first || more.length > 0)
      throw new CallError("A list holds registers and rising ranges of them, as in d0-d3/a0.");
    mask |= (2 << last) - (1 << first);
  }
  return mask;
}

function indexOf(text: string): number {
  const [, name = "", size, scale = "1"] = /^(%?\w+)(?:[.:]([wl]))?(?:\s*[*:]\s*(\d))?$/i.exec(text) ?? [];
  const number = registerNumber(name);
  if (number === undefined)
    throw new CallError(`An index is a register such as d0.w or a1.l, and not ${quote(text)}.`);
  if (scale !== "1") throw new CallError("The 68000 cannot scale an index. That needs a 68020.");
  // With no size an index is a word to Motorola's assemblers, and a long to GNU's, which alone has the `%`.
  const isLong = size ? /l/i.test(size) : name.startsWith("%");
  return (number << 12) | (isLong ? LONG_INDEX : 0);
}

function addressRegister(text: string): number {
  const number = registerNumber(text) ?? 0;
  if (number >= FIRST_ADDRESS_REGISTER) return number - FIRST_ADDRESS_REGISTER;
  throw new CallError(`${quote(text)} cannot hold an address there. Only a0 to a7 can.`);
}

/** Splits off a size such as `.w`, which a local label named `.w` is not. */
function withoutSize(text: string): [expression: string, size: string | undefined] {
  return /[\w)][.:][bwl]$/i.test(text)
    ? [text.slice(0, -2), text.slice(-1).toLowerCase()]
    : [text, undefined];
}

/** Where the brackets that end `text` open. */
function lastBrackets(text: string): number {
  for (let at = text.length - 1, depth = 0; at >= 0 && text.endsWith(")"); at--) {
    depth += Number(text[at] === ")") - Number(text[at] === "(");
    if (depth === 0) return at;
  }
  return text.length;
}

function indirect(text: string): Operand | undefined {
  const increments = text.endsWith("+");
  const body = increments ? text.slice(0, -1).trim() : text;
  const opening = lastBrackets(body);
  const parts = splitOperands(inside(body.slice(opening), "(") ?? "");
  let before = body.slice(0, opening).trim();
  if (before === "" && !isRegister(parts[0]) && isRegister(parts[1])) before = parts.shift() as string;
  const [base = "", index, ...more] = parts;
  if (!isRegister(base)) return undefined;

  const [expression, size] = withoutSize(before);
  const isStepping = increments || before === "-";
  if (
    more.length > 0 ||
    size === "l" ||
    (isStepping && (index !== undefined || before !== (increments ? "" : "-")))
  )
    throw new CallError(`The 68000 has no address of the form ${quote(text)}.`);
  if (isStepping)
    return { mode: increments ? "(An)+" : "-(An)", register: addressRegister(base), expression: "0" };
  const common = { register: isPc(base) ? 0 : addressRegister(base), expression: expression || "0" };
  if (index !== undefined)
    return { ...common, mode: isPc(base) ? "label(pc,Xn)" : "d(An,Xn)", index: indexOf(index) };
  return { ...common, mode: isPc(base) ? "label(pc)" : expression ? "d(An)" : "(An)" };
}

/** GCC and objdump write some addresses in MIT's syntax: `%a0@`, `%a0@+`, `%a0@-` and `%pc@(2,%d0:w)`. */
function fromMit(text: string): string {
  const [, base, rest = ""] = /^(%?\w\w)@([-+]?|\(.*\))$/.exec(text) ?? [];
  if (!isRegister(base)) return text;
  if (!rest.startsWith("(")) return rest === "-" ? `-(${base})` : `(${base})${rest}`;
  const [first = "", ...others] = splitOperands(rest.slice(1, -1));
  const isIndex = isRegister(first.split(":")[0]);
  return `(${(isIndex ? [base, first, ...others] : [first, base, ...others]).join(",")})`;
}

export function parseOperand(typed: string): Operand {
  const text = fromMit(typed);
  const plain = { register: 0, expression: "0" };
  if (text.startsWith("#")) return { ...plain, mode: "#n", expression: text.slice(1) };
  const special = MODES.find(
    (mode) => /^(ccr|sr|usp)$/.test(mode) && mode === text.toLowerCase().replace(/^%/, ""),
  );
  if (special) return { ...plain, mode: special };
  const number = registerNumber(text);
  if (number !== undefined)
    return {
      ...plain,
      mode: number < FIRST_ADDRESS_REGISTER ? "Dn" : "An",
      register: number & 7,
      list: 1 << number,
    };
  const list = listOf(text);
  if (list !== undefined) return { ...plain, mode: "a list of registers", list };
  const found = indirect(text);
  if (found) return found;
  if (/(?<![\w$.@])([ad][0-7]|sp|pc)(?![\w.$])/i.test(text))
    throw new CallError(`${quote(text)} is not an operand. Put ";" before a comment.`);
  const [expression, size] = withoutSize(text);
  if (size === "b") throw new CallError("An address is .w or .l, and cannot be .b.");
  const mode = size === "w" ? "(address).w" : "(address).l";
  return size ? { ...plain, mode, expression } : { ...plain, mode, expression, isUnsized: true };
}
