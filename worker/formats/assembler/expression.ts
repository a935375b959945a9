/**
 * Evaluates an assembler's expressions. The debugger's parser cannot: it is set up for C, in which `*`, `<`, `%` and
 * `.` at the start of a value mean something else.
 */

import { CallError, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Term } from "./encoder.ts";
import { shown } from "./operands.ts";
import { STRING, stringBytes } from "./strings.ts";

export interface Scope {
  /** The address of the statement. */
  address: number;
  /** Throws if there is no such name. It is also given references such as `:+`, `--` and `1f`. */
  lookUp(name: string): Term;
  bankOf(name: string): number;
  /** Whether `10b` means the label `10:`, and not a binary number. */
  hasNumberedLabel(digits: string): boolean;
}

/** SDCC's local labels look like `00101$`. */
export const NAME = /[A-Za-z_.@?][\w.@$?]*(?:::[\w.@$?]+)*|\d+\$/;

const sticky = (pattern: RegExp) => new RegExp(pattern.source, "y");
const TOKENS = {
  space: /\s*/y,
  name: sticky(NAME),
  string: sticky(STRING),
  number: /[$%]\w+|\d\w*/y,
  anonymous: /:(?:\++|-+)|(?:\++|-+)(?=\s*(?:$|\)))/y,
  unary: /[-+~!<>^]/y,
  binary: /<<|>>|<=|>=|==|!=|<>|&&|\|\||[-+*/%&|^<>=]/y,
  here: /[*$]/y,
  open: /\(/y,
  close: /\)/y,
};

/** The binary operators from the loosest to the tightest, and whether `<a+1` takes the low byte of the whole sum. */
function grammar(levels: string, hasLooseBytes: boolean) {
  const ranks = levels
    .split(", ")
    .flatMap((level, rank) => level.split(" ").map((sign) => [sign, rank] as const));
  return { ranks: new Map(ranks), hasLooseBytes };
}

/** Assemblers disagree on precedence. An expression is read in both ways, and must have one value. */
const LIKE_C = grammar("||, &&, |, ^, &, == = != <>, < > <= >=, << >>, + -, * / %", true);
const LIKE_CA65 = grammar("||, &&, == = != <> < > <= >=, + - |, * / % & ^ << >>", false);

const BINARY: Record<string, (left: bigint, right: bigint) => bigint | boolean> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  "<": (left, right) => left < right,
  ">": (left, right) => left > right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "=": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<>": (left, right) => left !== right,
  "&&": (left, right) => left !== 0n && right !== 0n,
  "||": (left, right) => left !== 0n || right !== 0n,
};

function plain(value: number, width = 0): Term {
  if (!Number.isSafeInteger(value)) throw new CallError("A number in it is too large.");
  return { value, isAddress: false, width };
}

const byte = (index: number) => (term: Term) => plain(Math.floor(term.value / 256 ** index) & 0xff);

const UNARY: Record<string, (term: Term) => Term> = {
  "+": (term) => term,
  "-": ({ value }) => plain(0 - value),
  "~": ({ value }) => plain(-1 - value),
  "!": ({ value }) => plain(Number(value === 0)),
  "<": byte(0),
  ">": byte(1),
  "^": byte(2),
};

const FUNCTIONS = new Map<string, (term: Term) => Term>([
  ...["low", "lo", "lobyte"].map((name) => [name, byte(0)] as const),
  ...["high", "hi", "hibyte"].map((name) => [name, byte(1)] as const),
  ["bankbyte", byte(2)],
  ["loword", ({ value }) => plain(value & 0xffff, 2)],
  ["hiword", ({ value }) => plain(value >>> 16, 2)],
]);

function combine(operator: string, left: Term, right: Term): Term {
  if ("/%".includes(operator) && right.value === 0) throw new CallError("It divides by zero.");
  if ((operator === "<<" || operator === ">>") && (right.value < 0 || right.value > 63))
    throw new CallError(`A value cannot be shifted by ${right.value} bits.`);
  const { value } = plain(Number(BINARY[operator]?.(BigInt(left.value), BigInt(right.value))));
  // `x & $ffff` is an address of two bytes, however small it turns out.
  if (operator === "&") return plain(value, right.width);
  if (operator === "|") return plain(value, Math.max(left.width, right.width));
  if (operator !== "+" && operator !== "-") return plain(value);
  const isAddress = operator === "+" ? left.isAddress || right.isAddress : left.isAddress && !right.isAddress;
  // The distance between two addresses is as wide as its value, however they were spelled.
  const isDistance = operator === "-" && right.width >= left.width;
  return { value, isAddress, width: isDistance ? 0 : Math.max(left.width, right.width) };
}

function numberOf(text: string): Term {
  const [, prefixed, suffixed] = /^(?:(?:\$|0x)([\da-f_]+)|(\d[\da-f_]*)h)$/i.exec(text) ?? [];
  const hex = (prefixed ?? suffixed)?.replaceAll("_", "");
  // The first digit of `0FFh` is there only to make it a number.
  if (hex) return plain(Number(`0x${hex}`), (hex.length + (prefixed ? 1 : 0)) >> 1);
  const digits = text.replaceAll("_", "").toLowerCase();
  if (/^(?:(?:%|0b)[01]+|[01]+b)$/.test(digits))
    return plain(Number(`0b${digits.replace(/^%|^0b(?=.)|b$/g, "")}`));
  if (/^0+[1-9]\d+$/.test(digits))
    throw new CallError(
      `${quote(text)} is octal to some assemblers. Leave out the 0, or write $ for hex or % for binary.`,
    );
  if (/^(?:\d+|0o[0-7]+)$/.test(digits)) return plain(Number(digits));
  throw new CallError(`${quote(text)} is not a number. Write 26, $1A, 0x1A, 1Ah or %11010.`);
}

class Reading {
  #at = 0;
  #depth = 0;
  /** With fewer than two operators, precedence makes no difference. */
  operators = 0;

  constructor(
    readonly text: string,
    readonly scope: Scope,
    readonly grammar: typeof LIKE_C,
  ) {}

  whole(): Term {
    const term = this.#operation(0);
    if (this.#at < this.text.length) throw this.#unexpected("an operator");
    return term;
  }

  #take(token: RegExp): string | undefined {
    TOKENS.space.lastIndex = this.#at;
    TOKENS.space.test(this.text);
    this.#at = token.lastIndex = TOKENS.space.lastIndex;
    const found = token.exec(this.text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #unexpected(wanted: string): CallError {
    const rest = this.text.slice(this.#at);
    if (rest === "") return new CallError(`Expected ${wanted} after ${quote(this.text)}.`);
    const hint = /^[:\\]/.test(rest) ? ' Put " : " or a new line between two statements.' : "";
    return new CallError(`Expected ${wanted} at ${quote(rest)}.${hint}`);
  }

  #operation(leastRank: number): Term {
    let left = this.#value();
    for (;;) {
      const start = this.#at;
      const operator = this.#take(TOKENS.binary);
      if (operator === undefined) return left;
      const rank = this.grammar.ranks.get(operator) as number;
      if (rank < leastRank) {
        this.#at = start;
        return left;
      }
      this.operators++;
      left = combine(operator, left, this.#operation(rank + 1));
    }
  }

  #nested(read: () => Term): Term {
    if (++this.#depth > limits.expressionDepth)
      throw new CallError(`An expression can be ${limits.expressionDepth} levels deep at most.`);
    const term = read();
    this.#depth--;
    return term;
  }

  #restOfBrackets(): Term {
    const term = this.#nested(() => this.#operation(0));
    if (!this.#take(TOKENS.close)) throw this.#unexpected('")"');
    return term;
  }

  #value(): Term {
    const anonymous = this.#take(TOKENS.anonymous);
    if (anonymous) return this.scope.lookUp(anonymous);
    const startsGroup = /(?:^|\()\s*$/.test(this.text.slice(Math.max(0, this.#at - 8), this.#at));
    const sign = this.#take(TOKENS.unary);
    if (sign) {
      this.operators++;
      const isLoose = this.grammar.hasLooseBytes && startsGroup && "<>^".includes(sign);
      return UNARY[sign]?.(this.#nested(() => (isLoose ? this.#operation(0) : this.#value()))) as Term;
    }
    if (this.#take(TOKENS.open)) return this.#restOfBrackets();
    const name = this.#take(TOKENS.name);
    if (name === "." || name === "@") return this.#here();
    if (name) return this.#take(TOKENS.open) ? this.#call(name) : this.scope.lookUp(name);
    const number = this.#take(TOKENS.number);
    if (number) return this.#isLabel(number) ? this.scope.lookUp(number.toLowerCase()) : numberOf(number);
    if (this.#take(TOKENS.here)) return this.#here();
    const string = this.#take(TOKENS.string);
    if (string === undefined) throw this.#unexpected("a value");
    const codes = stringBytes(string);
    if (!codes) throw new CallError("A string has no closing quote.");
    if (codes.length !== 1) throw new CallError(`${quote(string.slice(1, -1))} is not one character.`);
    return plain(codes[0] as number);
  }

  #here(): Term {
    return { value: this.scope.address, isAddress: true, width: 0 };
  }

  #isLabel(number: string): boolean {
    const digits = /^(\d+)[bf]$/i.exec(number)?.[1];
    return digits !== undefined && (digits.length === 1 || this.scope.hasNumberedLabel(digits));
  }

  #call(name: string): Term {
    const plainName = name.toLowerCase().replace(/^\./, "");
    if (plainName === "bank") {
      const symbol = this.#take(TOKENS.name);
      if (!symbol || !this.#take(TOKENS.close)) throw this.#unexpected("one name in brackets");
      return plain(this.scope.bankOf(symbol));
    }
    const apply = FUNCTIONS.get(plainName);
    if (apply) return apply(this.#restOfBrackets());
    throw new CallError(
      `${quote(name)} is not one of the functions, which are ${[...FUNCTIONS.keys(), "bank"].join(", ")}.`,
    );
  }
}

export function evaluate(expression: string, scope: Scope): Term {
  const text = expression.trim();
  if (text === "") throw new CallError("A value is missing.");
  if (text.length > limits.expressionLength)
    throw new CallError(`An expression can have ${limits.expressionLength} characters at most.`);
  const reading = new Reading(text, scope, LIKE_C);
  const term = reading.whole();
  const other = reading.operators < 2 ? term : new Reading(text, scope, LIKE_CA65).whole();
  if (other.value === term.value) return term;
  throw new CallError(
    `${quote(text)} is ${shown(term.value)} to some assemblers and ${shown(other.value)} to others. Add brackets to say which part comes first.`,
  );
}
