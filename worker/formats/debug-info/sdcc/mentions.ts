/** Finds each place where a function's source names one of its variables, and what is done with it there. */

import { Cursor, isWord, type Token } from "../../c-declarations/tokens.ts";
import type { CodeSpan } from "../routine.ts";
import { type FileText, type FunctionText, type Statement, split } from "./function-text.ts";

export interface Mention {
  statement: Statement;
  /** An `assignment` is the whole of its statement, a `postfix` is `x++` inside one, and a `write` is any other change. */
  kind: "read" | "assignment" | "postfix" | "write" | "address" | "macro";
}

export interface Declaration {
  name: string;
  line: number;
  scope: CodeSpan;
  /** Its place among the function's parameters. */
  parameter?: number | undefined;
  isVolatile: boolean;
  mentions: Mention[];
}

interface Names {
  variables: Set<string>;
  functions: Set<string>;
  macros: FileText["macros"];
}

const KEYWORD = /^(if|else|for|while|do|switch|case|return|goto|break|continue|sizeof)$/;
const BUILT_IN_TYPE =
  /^(void|char|short|int|long|float|double|signed|unsigned|struct|union|enum|u?int\d+_t)$/;
const ASSIGNS = /^([-+*/%&|^]|<<|>>)?=$/;
const STEPS = /^(\+\+|--)$/;
const SELECTS = /^(\[|\.|->|\()$/;

const textsOf = (tokens: Token[]) => tokens.map(({ text }) => text);

function isDeclaration(tokens: Token[], variables: Set<string>): boolean {
  const [first = "", ...rest] = textsOf(tokens);
  if (!isWord(first) || KEYWORD.test(first) || variables.has(first)) return false;
  return BUILT_IN_TYPE.test(first) || isWord(rest.find((text) => text !== "*") ?? "");
}

/** The name is the last word before any initialiser, bounds or list of parameters that is a variable's. */
function declaredIn(declarator: Token[], variables: Set<string>): Token | undefined {
  const [head = []] = split(declarator, "=");
  const texts = textsOf(head);
  const start = texts.lastIndexOf("}") + 1;
  const end = texts.findIndex(
    (text, at) => at > start && (text === "[" || (text === ")" && texts[at + 1] === "(")),
  );
  return head.slice(start, end < 0 ? undefined : end).findLast(({ text }) => variables.has(text));
}

/** `end` is the index of the token before an operator, which is binary if a value ends there. */
function endsValue(texts: string[], end: number, variables: Set<string>): boolean {
  const text = texts[end] ?? "";
  if (text !== ")") return /^(\w|['"\]]|\+\+|--)/.test(text) && !KEYWORD.test(text);
  const open = texts.lastIndexOf("(", end);
  const isCast = texts
    .slice(open + 1, end)
    .every((part) => part === "*" || (isWord(part) && !variables.has(part)));
  return !isCast;
}

function isMacroArgument(texts: string[], at: number, { functions, variables }: Names): boolean {
  let open = at - 1;
  for (let depth = 0; open >= 0 && (texts[open] !== "(" || depth > 0); open--)
    depth += Number(texts[open] === ")") - Number(texts[open] === "(");
  const callee = texts[open - 1] ?? "";
  return isWord(callee) && !KEYWORD.test(callee) && !functions.has(callee) && !variables.has(callee);
}

function kindOf({ kind }: Statement, texts: string[], at: number, names: Names): Mention["kind"] {
  let [first, last] = [at, at];
  while (texts[first - 1] === "(" && texts[last + 1] === ")" && !isWord(texts[first - 2] ?? ""))
    [first, last] = [first - 1, last + 1];
  const [before = "", after = ""] = [texts[first - 1], texts[last + 1]];
  if (SELECTS.test(after)) return "read";
  if (before === "&" && !endsValue(texts, first - 2, names.variables)) return "address";
  if (STEPS.test(before) || STEPS.test(after)) {
    if (kind === "simple" && texts.length === 2) return "assignment";
    const isLoopStep = kind === "for" && first > texts.lastIndexOf(";");
    return STEPS.test(after) && !isLoopStep ? "postfix" : "write";
  }
  if (ASSIGNS.test(after) && before !== "*") return kind === "simple" && first === 0 ? "assignment" : "write";
  return /^[(,]$/.test(before) && /^[),]$/.test(after) && isMacroArgument(texts, first, names)
    ? "macro"
    : "read";
}

/** Lists the variables that a statement declares, each with whether it is given a value. */
function declaratorsOf({ kind, tokens }: Statement, variables: Set<string>): Map<Token, boolean> {
  const [declaration = []] =
    kind === "for" ? split(tokens.slice(2, -1), ";") : kind === "simple" ? [tokens] : [];
  const declarators = isDeclaration(declaration, variables) ? split(declaration, ",") : [];
  return new Map(
    declarators.flatMap((declarator) => {
      const name = declaredIn(declarator, variables);
      return name ? [[name, split(declarator, "=").length > 1]] : [];
    }),
  );
}

/** Lists the names that a statement assigns to, or to whose members or elements it does. */
export function assignedBy({ tokens }: Statement): string[] {
  const texts = textsOf(tokens);
  return texts.filter((name, at) => {
    if (!isWord(name) || /^(\.|->)$/.test(texts[at - 1] ?? "")) return false;
    const cursor = new Cursor(tokens);
    cursor.at = at + 1;
    while (cursor.peek() === "[" || cursor.accept(".")) cursor.skip();
    return ASSIGNS.test(cursor.peek()) || STEPS.test(cursor.peek()) || STEPS.test(texts[at - 1] ?? "");
  });
}

/** The declarations are in the order of the source. */
export function declarationsOf(text: FunctionText, names: Names): Declaration[] {
  const { variables, macros } = names;
  const declarations: Declaration[] = [];
  const declare = ({ text: name, line }: Token, scope: CodeSpan, tokens: Token[], parameter?: number) => {
    const isVolatile =
      textsOf(tokens).includes("volatile") && !textsOf(split(tokens, "=")[0] ?? []).includes("*");
    declarations.push({ name, line, scope, parameter, isVolatile, mentions: [] });
  };
  const mention = (name: string, { line }: Token, made: Mention) =>
    declarations.findLast((each) => each.name === name && line <= each.scope.end)?.mentions.push(made);

  for (const [index, tokens] of text.parameters.entries()) {
    const name = declaredIn(tokens, variables);
    if (name) declare(name, text.lines, tokens, index);
  }
  for (const statement of text.statements) {
    const declarators = declaratorsOf(statement, variables);
    const texts = textsOf(statement.tokens);
    for (const [at, token] of statement.tokens.entries()) {
      const isInitialised = declarators.get(token);
      if (isInitialised !== undefined) {
        declare(token, statement.scope, statement.tokens);
        if (isInitialised)
          mention(token.text, token, { statement, kind: statement.kind === "for" ? "write" : "assignment" });
      } else if (variables.has(token.text) && !/^(\.|->)$/.test(texts[at - 1] ?? "")) {
        const kind = kindOf(statement, texts, at, names);
        mention(token.text, token, { statement, kind });
        if (kind !== "read" && texts[at + 1] !== "=") mention(token.text, token, { statement, kind: "read" });
      }
      for (const name of macros.get(token.text) ?? [])
        for (const kind of variables.has(name) ? (["macro", "read"] as const) : [])
          mention(name, token, { statement, kind });
    }
  }
  return declarations;
}
