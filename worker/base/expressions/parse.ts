import jsep from "jsep";
import { CallError, messageOf, quote } from "../errors.ts";
import { limits } from "../limits.ts";
import { parseNumber } from "./address.ts";

export type Node = jsep.CoreExpression;

// The parser knows only decimal numbers, and would read $10 as a name.
jsep.hooks.add("gobble-token", function (token) {
  const [raw, fraction] = /^(\d+\.\d+)f?\b|^[\d$]\w*/.exec(this.expr.slice(this.index)) ?? [];
  if (raw === undefined) return;
  const value = fraction
    ? Number(fraction)
    : (parseNumber(raw) ?? this.throwError(`${quote(raw)} is not a number`));
  this.index += raw.length;
  token.node = { type: "Literal", value, raw };
});

/** Words, stars, and the `(*)[4]` of a pointer to an array, between round brackets. */
const BRACKETED_TYPE = /^\(\s*([A-Za-z_][\w\s*]*(?:\(\s*\*\s*\)\s*(?:\[\w+\]\s*)+)?)\)\s*/;
const TYPE_WORD =
  /^(struct|union|enum|const|volatile|(un)?signed|char|short|int|long|float|double|bool|u?int\d+_t|[us](8|16|24|32))\b/;

/** Which names are types is not known while parsing, so `(Coin)` is a cast only where nothing else can be meant. */
function bracketedType(text: string): { name: string; length: number; isSure: boolean } | undefined {
  const [whole, name = ""] = BRACKETED_TYPE.exec(text) ?? [];
  if (whole === undefined || /\*\s*(?!const\b|volatile\b)\w/.test(name)) return undefined;
  return { name: name.trim(), length: whole.length, isSure: TYPE_WORD.test(name) || name.includes("*") };
}

// A cast becomes a unary operator such as "(struct Coin *)", and the type in a `sizeof` becomes a name.
jsep.hooks.add("gobble-token", function (token) {
  const [keyword = ""] = /^sizeof\b\s*(?=[\w(*&])/.exec(this.expr.slice(this.index)) ?? [];
  const rest = this.expr.slice(this.index + keyword.length);
  const type = bracketedType(rest);
  const operand = () => this.gobbleToken() || this.throwError("Expected a value");
  if (keyword) {
    this.index += keyword.length + (type?.isSure ? type.length : 0);
    const argument = type?.isSure ? { type: "Identifier", name: type.name } : operand();
    token.node = { type: "UnaryExpression", operator: "sizeof", argument };
  } else if (
    type &&
    (type.isSure ? /^([\w$@(~*+-]|!(?!=)|&(?!&))/ : /^([\w$@(~]|!(?!=))/).test(rest.slice(type.length))
  ) {
    this.index += type.length;
    token.node = { type: "UnaryExpression", operator: `(${type.name})`, argument: operand() };
  }
});

jsep.hooks.add("after-token", function (token) {
  this.gobbleSpaces();
  while (token.node && this.expr.startsWith("->", this.index)) {
    this.index += 2;
    this.gobbleSpaces();
    const member = { type: "MemberExpression", computed: false, isArrow: true, object: token.node };
    token.node = this.gobbleTokenProperty({ ...member, property: this.gobbleIdentifier() });
  }
});
jsep.addIdentifierChar("@");
jsep.addUnaryOp("&");
jsep.addUnaryOp("*");
// In C, `this` is a name like any other.
Object.assign((jsep as unknown as { Jsep: object }).Jsep, { this_str: "" });

function nesting(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const character of text) {
    if ("([".includes(character)) deepest = Math.max(deepest, ++depth);
    else if (")]".includes(character)) depth--;
  }
  return deepest;
}

export function parseExpression(text: string): Node {
  if (text.length > limits.expressionLength || nesting(text) > limits.expressionDepth) {
    throw new CallError(
      `An expression can have ${limits.expressionLength} characters and ${limits.expressionDepth} levels of brackets at most.`,
    );
  }
  if (text.trim() === "") throw new CallError('The expression is empty. Write one such as "u8[0x10] == 3".');
  try {
    return jsep(text) as Node;
  } catch (error) {
    const hint = /(?<![=!<>])=(?!=)/.test(text) ? ' To compare, write "==".' : "";
    throw new CallError(`Cannot read the expression ${quote(text)}: ${messageOf(error)}.${hint}`);
  }
}
