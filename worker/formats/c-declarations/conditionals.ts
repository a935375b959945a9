/** Looks ahead through an `#if` whose condition depends on a macro that the compiler's command line may have set. */
import { CSyntaxError, type Token } from "./tokens.ts";

/** Stands for text that is not known. No declaration that holds it can be read. */
export const UNKNOWN_TEXT = "@";

export const directiveOf = ([hash, name]: Token[] = []) =>
  hash?.text === "#" ? (name?.text ?? "") : undefined;

/** Returns the indexes of the lines that start each branch from `start` on, and then that of the `#endif`. */
export function branchesFrom(lines: Token[][], start: number): number[] {
  const found = [start];
  for (let [at, depth] = [start + 1, 0]; at < lines.length; at++) {
    const directive = directiveOf(lines[at]) ?? "";
    if (directive.startsWith("if")) depth++;
    else if (directive === "endif" && depth-- === 0) return [...found, at];
    else if (directive.startsWith("el") && depth === 0) found.push(at);
  }
  throw new CSyntaxError("This #if has no #endif.", lines[start]?.[0]);
}

/** A guard defines the name that it tests. One that gives it a value, other than in a file's first line, is a default. */
export function isIncludeGuard(lines: Token[][], at: number): boolean {
  const [test = [], next = []] = [lines[at], lines[at + 1]];
  const isNegated = /^#(ifndef\w+|if!defined(\w+|\(\w+\)))$/.test(test.map(({ text }) => text).join(""));
  const isDefined =
    directiveOf(next) === "define" && test.findLast(({ text }) => text !== ")")?.text === next[2]?.text;
  return (
    isNegated && isDefined && (next.length === 3 || (at === 0 && directiveOf(lines[at + 2]) !== "endif"))
  );
}

/** Returns the tokens that take the place of lines which may or may not have been compiled. */
export function standInFor(lines: Token[][]): Token[] {
  const runs: Token[][] = [[]];
  for (const line of lines)
    if (directiveOf(line) === undefined) for (const token of line) runs.at(-1)?.push(token);
    else if (/^(if|el|endif)/.test(directiveOf(line) ?? "")) runs.push([]);
  const tokens = runs.flat();
  const [first] = tokens;
  if (!first) return [];
  let depth = 0;
  for (const { text } of tokens) if (depth >= 0) depth += Number(text === "{") - Number(text === "}");
  if (depth !== 0) throw new CSyntaxError("The braces here depend on a macro that is not known.", first);
  const isWhole = runs.every((run) => /^[;}]$/.test(run.at(-1)?.text ?? ";"));
  return [{ ...first, text: UNKNOWN_TEXT }, ...(isWhole ? [{ ...(tokens.at(-1) as Token), text: ";" }] : [])];
}
