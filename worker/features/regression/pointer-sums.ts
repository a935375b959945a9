/** Up to format 2 a pointer was a plain number, so its sums counted bytes. Now they count elements, as in C. */
import { unlessRefused } from "../../base/errors.ts";
import { parseExpression } from "../../base/expressions/parse.ts";
import { print, termsOf } from "../../base/expressions/terms.ts";
import { plainType, sizeOf } from "../../base/expressions/type-names.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";

/** A cast, an arrow, `sizeof`, or a `*` before a pointer, none of which a file of format 2 could have had. */
const TYPED_SYNTAX = /->|\bsizeof\b|(^|[^\w\s)\]])\s*\*|\)\s*[\w(]/;

/** Gives an expression that keeps the old meaning of `text`, or undefined if its meaning has not changed. */
export function countingBytes(text: string, symbols: SymbolTable): string | undefined {
  if (!/[+-]/.test(text) || TYPED_SYNTAX.test(text)) return undefined;
  const terms = unlessRefused(() => termsOf(text)) ?? [];
  const found = terms.map((term) => unlessRefused(() => symbols.rootOf(term)));
  if (found.some((root) => root && (root.part !== "" || root.symbol.kind === "block"))) return undefined;
  const pointers = terms.filter((_, at) => {
    const typed = found[at]?.symbol.typed;
    const type = typed && plainType(typed);
    return typed && type?.kind === "pointer" && sizeOf({ ...typed, id: type.to }) !== 1;
  });
  return pointers.length > 0 ? print(parseExpression(text), pointers, "(unsigned long)") : undefined;
}
