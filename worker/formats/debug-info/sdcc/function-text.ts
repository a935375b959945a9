/**
 * Reads from a function's source what SDCC does not record: where its blocks and statements are, and which statements
 * change each variable. The text is not preprocessed, so a branch of `#if` that was left out counts too.
 */

import { CSyntaxError, Cursor, isWord, type Token, tokenLines } from "../../c-declarations/tokens.ts";
import type { CodeSpan } from "../routine.ts";

/** The head of `if`, `switch` or a loop is a statement of its own. */
export interface Statement {
  kind: "simple" | "condition" | "while" | "for";
  tokens: Token[];
  /** The lines of the block or the loop in which what it declares can be named. */
  scope: CodeSpan;
  /** The last line of the loop that it is the head of. */
  loopEnd?: number;
}

/** Here a span holds line numbers, and includes its end. */
export interface FunctionText {
  /** What stands between the declaration before it and its opening brace. */
  header: Token[];
  parameters: Token[][];
  lines: CodeSpan;
  statements: Statement[];
  loops: CodeSpan[];
  /** The lines on which a `do` loop opens. */
  doLines: number[];
}

export interface FileText {
  /** The definitions of each name. `#if` can choose between several. */
  functions: Map<string, FunctionText[]>;
  /** The words in the body of each macro. */
  macros: Map<string, string[]>;
}

const JOINED = /^(\+\+|--|->|([-+*/%&|^]|<<|>>)=)$/;
const INLINE_ASSEMBLY = /\b__asm\b.*?(\b__endasm\b|$)/gs;

/** The tokenizer leaves apart the operators that no declaration has. */
function joinOperators(tokens: Token[]): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    const last = joined.at(-1);
    if (last && !token.isSpaced && JOINED.test(last.text + token.text)) last.text += token.text;
    else joined.push(token);
  }
  return joined;
}

/** Splits at each `separator` that is outside all brackets. */
export function split(tokens: Token[], separator: string): Token[][] {
  const parts: Token[][] = [];
  for (const cursor = new Cursor(tokens); !cursor.isDone; cursor.take()) {
    const start = cursor.at;
    cursor.skipTo(separator);
    parts.push(tokens.slice(start, cursor.at));
  }
  return parts;
}

class BodyReader {
  readonly statements: Statement[] = [];
  readonly loops: CodeSpan[] = [];

  constructor(private readonly cursor: Cursor) {}

  get #lastLine(): number {
    return this.cursor.tokens[this.cursor.at - 1]?.line ?? 0;
  }

  block(): CodeSpan {
    this.cursor.expect("{");
    const scope = { start: this.#lastLine, end: 0 };
    while (!this.cursor.accept("}")) {
      if (this.cursor.isDone) this.cursor.unexpected('"}"');
      this.#statement(scope);
    }
    scope.end = this.#lastLine;
    return scope;
  }

  #statement(scope: CodeSpan): void {
    const { cursor } = this;
    const word = cursor.peek();
    cursor.nested(() => {
      if (word === "{") this.block();
      else if (word === "case" || cursor.peek(1) === ":") {
        cursor.skipTo(":");
        cursor.take();
      } else if (word === "if" || word === "switch") this.#conditional(scope);
      else if (word === "for" || word === "while" || word === "do") this.#loop(scope);
      else this.#simple(scope);
    });
  }

  #conditional(scope: CodeSpan): void {
    const { cursor } = this;
    do {
      this.#head("condition", scope);
      this.#statement(scope);
      if (!cursor.accept("else")) return;
    } while (cursor.peek() === "if");
    this.#statement(scope);
  }

  #loop(scope: CodeSpan): void {
    const { cursor } = this;
    const lines = { start: cursor.tokens[cursor.at]?.line ?? 0, end: 0 };
    const head = cursor.accept("do")
      ? undefined
      : this.#head(cursor.peek() === "for" ? "for" : "while", lines);
    this.#statement(scope);
    if (!head) {
      this.#head("while", lines);
      cursor.accept(";");
    }
    lines.end = this.#lastLine;
    if (head) head.loopEnd = lines.end;
    while ((this.loops.at(-1)?.start ?? 0) >= lines.start) this.loops.pop();
    this.loops.push(lines);
  }

  #head(kind: Statement["kind"], scope: CodeSpan): Statement {
    const { cursor } = this;
    const start = cursor.at++;
    cursor.skip();
    const statement = { kind, scope, tokens: cursor.tokens.slice(start, cursor.at) };
    this.statements.push(statement);
    return statement;
  }

  /** A macro or `__critical` can also stand before a block, with no semicolon. */
  #simple(scope: CodeSpan): void {
    const { cursor } = this;
    const start = cursor.at;
    cursor.skipTo(";", "{", "}", "=", "struct", "union", "enum");
    const isBlockHead = cursor.peek() === "{";
    if (!isBlockHead) cursor.skipTo(";", "}");
    const tokens = cursor.tokens.slice(start, cursor.at);
    if (tokens.length > 0)
      this.statements.push({ kind: isBlockHead ? "condition" : "simple", scope, tokens });
    if (isBlockHead) this.#statement(scope);
    else cursor.accept(";");
  }
}

/** Any word before a bracket may be the function's name, because attributes and macros also stand there. */
function addFunction({ functions }: FileText, header: Token[], body: Token[]): void {
  const reader = new BodyReader(new Cursor(body));
  const { end } = reader.block();
  const { statements } = reader;
  const hasGoto = body.some(({ text }) => text === "goto");
  const doLines = body.flatMap(({ text, line }) => (text === "do" ? line : []));
  for (const [at, { text, line }] of header.entries()) {
    if (!isWord(text) || header[at + 1]?.text !== "(") continue;
    const list = new Cursor(header.slice(at + 1));
    list.skip();
    const lines = { start: line, end };
    const parameters = split(list.tokens.slice(1, list.at - 1), ",");
    const found = { header, parameters, lines, statements, doLines, loops: hasGoto ? [lines] : reader.loops };
    functions.set(text, [...(functions.get(text) ?? []), found]);
  }
}

const MAX_HEADER_TOKENS = 500;

export function readFileText(source: string): FileText {
  const file: FileText = { functions: new Map(), macros: new Map() };
  const lines = tokenLines(source.replace(INLINE_ASSEMBLY, (text) => text.replace(/[^\n]/g, "")));
  for (const [hash, directive, name, ...body] of lines)
    if (hash?.text === "#" && directive?.text === "define" && name)
      file.macros.set(name.text, body.map(({ text }) => text).filter(isWord));
  const cursor = new Cursor(joinOperators(lines.filter(([first]) => first?.text !== "#").flat()));
  while (!cursor.isDone) {
    const start = cursor.at;
    cursor.skipTo(";", "{");
    const brace = cursor.at;
    cursor.skip();
    const header = cursor.tokens.slice(Math.max(start, brace - MAX_HEADER_TOKENS), brace);
    if (cursor.tokens[brace]?.text !== "{" || header.some(({ text }) => text === "=")) continue;
    try {
      addFunction(file, header, cursor.tokens.slice(brace, cursor.at));
    } catch (error) {
      // Such a function is described from its records alone.
      if (!(error instanceof CSyntaxError)) throw error;
    }
  }
  return file;
}
