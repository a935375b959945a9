/** Splits source into labels, constants and statements. Their operands stay text. */

import { isDirective } from "./directives.ts";
import type { Dialect } from "./encoder.ts";
import { NAME } from "./expression.ts";
import { maskStrings, STRING } from "./strings.ts";

export interface Words {
  mnemonic: string;
  operands: string;
}

type Content =
  | { kind: "label"; name: string }
  | { kind: "constant"; name: string; expression: string; canChange: boolean }
  | ({ kind: "statement" } & Words)
  /** What follows a `;` that may have been meant to part two statements. */
  | ({ kind: "comment" } & Words)
  | { kind: "fault"; message: string };

/** `text` is the statement that it is part of, with any label. */
export type Entry = Content & { line: number; text: string };

const name = `(${NAME.source})`;
/** The colon of `a:name`, which forces an address's size, never comes first in a statement. */
const LABEL = new RegExp(`^(?:(${NAME.source}|\\d+)::?|(\\++|-+):?|(:))\\s*`);
const ALL_LABELS = new RegExp(LABEL.source.slice(1), "gy");
const ALL_NAMES = new RegExp(NAME.source, "g");
const CONSTANT = new RegExp(`^(?:def\\s+)?${name}(?::?\\s*(:?=)|(?::\\s*|\\s+)\\.?(equ|set)\\s)(.*)$`, "is");
const CONSTANT_DIRECTIVE = new RegExp(`^\\.(equ|equiv|set|define|def)\\s+${name}\\s*[,=\\s](.*)$`, "is");
const FIRST_WORD = new RegExp(`^${name}\\s*`);
const SEPARATOR = /\s::?(?:\s+|$)/g;

function wordsOf(text: string): Words {
  const [mnemonic = ""] = /^[\w.]+|^\S*/.exec(text) ?? [];
  return { mnemonic: mnemonic.toLowerCase(), operands: text.slice(mnemonic.length).trim() };
}

interface Line {
  code: string;
  /** The comment, if it starts with a `;`. */
  remark: string;
  /** Whether that `;` follows the code with no space. */
  isAttached: boolean;
}

function withoutComments(
  lines: string[],
  dialect: Dialect,
): { lines: Line[]; unclosedAt: number | undefined } {
  const starts = [STRING, /\/\*|\/\/|;/, ...(dialect.comment ? [dialect.comment] : [])];
  const token = new RegExp(starts.map((start) => start.source).join("|"), "g");
  let unclosedAt: number | undefined;
  const strip = (line: string, index: number): Line => {
    let [code, at] = ["", 0];
    for (;;) {
      if (unclosedAt !== undefined) {
        at = line.indexOf("*/", at) + 2;
        if (at < 2) return { code, remark: "", isAttached: false };
        [code, unclosedAt] = [`${code} `, undefined];
      }
      token.lastIndex = at;
      const found = token.exec(line);
      code += line.slice(at, found?.index);
      const [start = ""] = found ?? [];
      at = token.lastIndex;
      if (start === "/*") unclosedAt = index;
      else if (/^["']/.test(start)) code += start;
      else
        return { code, remark: start === ";" ? line.slice(at) : "", isAttached: /\S/.test(code.slice(-1)) };
    }
  };
  return { lines: lines.map(strip), unclosedAt };
}

function statementsOf(code: string): string[] {
  const cuts = Array.from(maskStrings(code).matchAll(SEPARATOR), (cut) => [
    cut.index,
    cut.index + cut[0].length,
  ]);
  return [...cuts, [code.length]].map(([end], at) => code.slice(cuts[at - 1]?.[1], end).trim());
}

function constantOf(text: string, dialect: Dialect): Content | undefined {
  const [, directive, declared, value = ""] = CONSTANT_DIRECTIVE.exec(text) ?? [];
  if (declared)
    return { kind: "constant", name: declared, expression: value, canChange: /set/i.test(directive ?? "") };
  const [, name, , keyword = "", expression = ""] = CONSTANT.exec(text) ?? [];
  const canChange = /set/i.test(keyword);
  // Both `jmp set + 1` and the Z80's `here: set 0, a` are instructions.
  if (!name || (keyword && dialect.isMnemonic(name.toLowerCase()))) return undefined;
  if (canChange && dialect.isMnemonic("set") && !/\.set\s/i.test(text)) return undefined;
  return { kind: "constant", name, expression, canChange };
}

function namesInOperands(statement: string): string[] {
  const names = maskStrings(statement).replace(ALL_LABELS, "").match(ALL_NAMES) ?? [];
  return names.slice(1);
}

export function parseSource(source: string, dialect: Dialect): Entry[] {
  const { lines, unclosedAt } = withoutComments(source.split(/\r\n?|\n/), dialect);
  const isOperation = (word: string) => dialect.isMnemonic(word) || isDirective(word, dialect);
  const statements = lines.map(({ code }) => statementsOf(code.trim()));
  const mentioned = new Set(statements.flat().flatMap(namesInOperands));

  /** A word with no colon is a label only where it cannot be a misspelt instruction. */
  function bareLabel(text: string): RegExpExecArray | null {
    const found = FIRST_WORD.exec(text);
    if (!found?.[1] || isOperation(wordsOf(text).mnemonic)) return null;
    const rest = text.slice(found[0].length);
    const isLabel = rest === "" || isOperation(wordsOf(rest).mnemonic);
    return isLabel && (mentioned.has(found[1]) || rest.includes(" ")) ? found : null;
  }

  function* contentsOf(statement: string): Generator<Content> {
    let text = statement;
    while (text !== "") {
      const constant = constantOf(text, dialect);
      if (constant) return yield constant;
      const label = LABEL.exec(text) ?? bareLabel(text);
      if (!label) return yield { kind: "statement", ...wordsOf(text) };
      const name = label[1] ?? label[2] ?? ":";
      text = text.slice(label[0].length);
      if (text !== "" && dialect.isMnemonic(name.toLowerCase()) && !mentioned.has(name))
        yield {
          kind: "fault",
          message: `"${name}:" is a label. Put " : " or a new line between two statements.`,
        };
      else yield { kind: "label", name };
    }
  }

  const isOneLine = lines.filter(({ code }) => code.trim() !== "").length === 1;
  const entries = lines.flatMap(({ code, remark, isAttached }, index) => {
    const found: Entry[] = (statements[index] ?? []).flatMap((text) =>
      Array.from(contentsOf(text), (content) => ({ ...content, line: index + 1, text })),
    );
    const next = wordsOf((remark.split(";")[0] ?? "").trim().replace(LABEL, ""));
    if (found.length > 0 && (isOneLine || isAttached) && isOperation(next.mnemonic))
      found.push({ kind: "comment", ...next, line: index + 1, text: `${code};${remark}`.trim() });
    return found;
  });
  if (unclosedAt !== undefined)
    entries.push({
      kind: "fault",
      message: "The comment has no closing */.",
      line: unclosedAt + 1,
      text: "/*",
    });
  return entries;
}
