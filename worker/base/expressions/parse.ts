import jsep from "jsep";
import { CallError, messageOf, quote } from "../errors.ts";
import { limits } from "../limits.ts";
import { parseNumber } from "./address.ts";

export type Node = jsep.CoreExpression;

// The parser knows only decimal numbers, and would read $10 as a name.
jsep.hooks.add("gobble-token", function (token) {
  const [raw] = /^[\d$]\w*/.exec(this.expr.slice(this.index)) ?? [];
  if (raw === undefined) return;
  const value = parseNumber(raw) ?? this.throwError(`${quote(raw)} is not a number`);
  this.index += raw.length;
  token.node = { type: "Literal", value, raw };
});
jsep.addIdentifierChar("@");
jsep.addUnaryOp("&");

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
