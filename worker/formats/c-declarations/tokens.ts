/** Splits C into tokens, and steps through them. */
import { CallError, quote } from "../../base/errors.ts";

export interface Token {
  text: string;
  line: number;
  /** The header that it is from, if it was included. */
  file?: string | undefined;
  /** Whether white space or a comment comes before it. */
  isSpaced: boolean;
  /** The limit that `#pragma pack` puts on alignment here. */
  packing?: number | undefined;
}

/** Its message says what is wrong, and `at` says where. */
export class CSyntaxError extends CallError {
  constructor(
    message: string,
    readonly at: Token | undefined,
  ) {
    super(message);
  }
}

const SPACE = String.raw`[^\S\n]+|\\[^\S\n]*\n|/\*[^]*?(?:\*/|$)|//(?:\\\n|[^\n])*`;
const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`;
const TOKEN = new RegExp(
  String.raw`(${SPACE})|${QUOTED}|\d[\w.]*|[\w$]+|##|<<|>>|[<>=!]=|&&|\|\||\.\.\.|[^]`,
  "g",
);

export const isWord = (text: string) => /^[A-Za-z_]\w*$/.test(text);

/** Gives the tokens of each line that has any. A backslash or a comment can make one line of several. */
export function tokenLines(source: string, file?: string): Token[][] {
  const lines: Token[][] = [[]];
  let [line, isSpaced] = [1, true];
  for (const [text, space] of source.replace(/\r\n?/g, "\n").matchAll(TOKEN)) {
    if (text === "\n") lines.push([]);
    else if (space === undefined) lines.at(-1)?.push({ text, line, file, isSpaced });
    isSpaced = text === "\n" || space !== undefined;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) line++;
  }
  return lines.filter((tokens) => tokens.length > 0);
}

/** Writes tokens on one line, so that they read back as the same tokens. */
export function spellTokens(tokens: Token[]): string {
  return tokens
    .map(({ text, isSpaced }, at) => {
      const before = tokens[at - 1]?.text;
      if (before === undefined) return text;
      const wouldJoin = (before + text).match(TOKEN)?.[0] !== before;
      return isSpaced || wouldJoin ? ` ${text}` : text;
    })
    .join("");
}

const MAX_NESTING = 64;

export class Cursor {
  at = 0;
  #depth = 0;

  constructor(readonly tokens: Token[]) {}

  get isDone(): boolean {
    return this.at >= this.tokens.length;
  }

  /** Gives "" past the end. */
  peek(ahead = 0): string {
    return this.tokens[this.at + ahead]?.text ?? "";
  }

  take(): string {
    return this.tokens[this.at++]?.text ?? "";
  }

  accept(text: string): boolean {
    if (this.peek() !== text) return false;
    this.at++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(quote(text));
  }

  unexpected(wanted: string): never {
    return this.fail(`Expected ${wanted}, and found ${this.isDone ? "the end" : quote(this.peek())}.`);
  }

  fail(message: string): never {
    throw new CSyntaxError(message, this.tokens[this.at] ?? this.tokens.at(-1));
  }

  /** Steps over one token or, at an opening bracket, over all up to its partner. */
  skip(): void {
    let depth = 0;
    do {
      const text = this.take();
      if (/^[([{]$/.test(text)) depth++;
      else if (/^[)\]}]$/.test(text)) depth--;
    } while (depth > 0 && !this.isDone);
  }

  skipTo(...ends: string[]): void {
    while (!this.isDone && !ends.includes(this.peek())) this.skip();
  }

  /** Every recursion of a parser goes through this, so that no input can overflow the stack. */
  nested<Result>(parse: () => Result): Result {
    if (this.#depth === MAX_NESTING) this.fail(`This is nested more than ${MAX_NESTING} levels deep.`);
    this.#depth++;
    try {
      return parse();
    } finally {
      this.#depth--;
    }
  }
}
