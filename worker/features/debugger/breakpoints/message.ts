/** The message of a logging breakpoint: text with expressions between braces, such as "x={hero.x} flags={flags:02x}". */

import { CallError, quote } from "../../../base/errors.ts";
import { compileExpression, compileValue, type Scope, typeOf } from "../../../base/expressions/compile.ts";
import { summarizeValue } from "../../../base/expressions/show-value.ts";
import { sizeOf } from "../../../base/expressions/type-names.ts";

const PIECE = /\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+/g;
const FORMAT = /^(.*[^:]):(0?)(\d{0,2})([xXbdc])$/s;
const RADIXES: Record<string, number> = { x: 16, X: 16, b: 2, d: 10 };
const UNTYPED_BYTES = 4;
const VALUE_CHARACTERS = 200;

interface Format {
  fill: string;
  width: number;
  style: string;
}

function splitFormat(field: string): { expression: string; format?: Format } {
  const [, expression, zero, width, style] = FORMAT.exec(field) ?? [];
  if (expression === undefined || style === undefined) return { expression: field };
  // In "a ? b :x" the colon is the conditional operator's.
  const marks = expression.replaceAll("::", "");
  if (marks.split("?").length > marks.split(":").length) return { expression: field };
  return { expression, format: { fill: zero || " ", width: Number(width), style } };
}

/** As in C, hex and binary show a negative number by its bits. */
function formatted(value: number, bits: number, { fill, width, style }: Format): string {
  if (!Number.isInteger(value)) return String(value);
  if (style === "c") return String.fromCharCode(value & 0xff).padStart(width);
  if (style === "d" && value < 0 && fill === "0") return `-${String(-value).padStart(width - 1, fill)}`;
  const digits = (style === "d" || value >= 0 ? value : BigInt.asUintN(bits, BigInt(value))).toString(
    RADIXES[style],
  );
  return (style === "X" ? digits.toUpperCase() : digits).padStart(width, fill);
}

function compileShown(field: string, scope: Scope): () => string {
  const { expression, format } = splitFormat(field);
  if (format) {
    const [evaluate, type] = [compileExpression(expression, scope), typeOf(expression, scope)];
    const bits = 8 * ((type && sizeOf(type)) ?? UNTYPED_BYTES);
    return () => formatted(evaluate(), bits, format);
  }
  const evaluate = compileValue(expression, scope);
  return () => {
    const value = evaluate();
    return typeof value === "number"
      ? String(value)
      : summarizeValue(value, scope.memory(), VALUE_CHARACTERS);
  };
}

/** A field that has no value, or a doubtful one, says why, and the rest of the message is still printed. */
function compileField(field: string, scope: Scope): () => string {
  let doubt: string | undefined;
  const show = compileShown(field, { ...scope, note: (text) => (doubt = text) });
  return () => {
    doubt = undefined;
    try {
      const shown = show();
      return doubt === undefined ? shown : `${shown} <${doubt}>`;
    } catch (error) {
      if (error instanceof CallError) return `<${error.message}>`;
      throw error;
    }
  };
}

export function compileMessage(text: string, scope: Scope): () => string {
  const pieces = [...text.matchAll(PIECE)].map(([piece, field]) => {
    if (field?.trim()) return compileField(field, scope);
    if (piece === "{{" || piece === "}}") return () => piece.slice(1);
    if (!/^[{}]/.test(piece)) return () => piece;
    throw new CallError(
      `${quote(text)} has a brace with no expression, or with no partner. To print a brace, write it twice.`,
    );
  });
  return () => pieces.map((piece) => piece()).join("");
}
