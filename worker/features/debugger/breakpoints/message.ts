/** The message of a logging breakpoint: text with expressions between braces, such as "x={hero.x} flags={flags:02x}". */

import { CallError, quote } from "../../../base/errors.ts";
import { compileExpression, type Scope } from "../../../base/expressions/compile.ts";

const PIECE = /\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+/g;
const FORMAT = /^(.*[^:]):(0?)(\d{0,2})([xXbdc])$/s;
const RADIXES: Record<string, number> = { x: 16, X: 16, b: 2, d: 10 };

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

function compileField(field: string, scope: Scope): () => string {
  const { expression, format } = splitFormat(field);
  const evaluate = compileExpression(expression, scope);
  return () => {
    try {
      return format ? formatted(evaluate(), 32, format) : String(evaluate());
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
