/** Defines and expands C's macros. */
import { CSyntaxError, Cursor, spellTokens, type Token } from "./tokens.ts";

interface Macro {
  parameters?: string[] | undefined;
  body: Token[];
}

const MAX_DEPTH = 64;
/** Macros that double at each level would otherwise never finish. */
const MAX_EXPANDED_TOKENS = 2_000_000;

/** Reads the arguments of a call, from its opening bracket. The last of `count` takes all that are left. */
function readArguments(cursor: Cursor, count: number): Token[][] {
  const found: Token[][] = [];
  do {
    const start = ++cursor.at;
    cursor.skipTo(")", found.length < count - 1 ? "," : ")");
    found.push(cursor.tokens.slice(start, cursor.at));
  } while (cursor.peek() === ",");
  cursor.at++;
  return found;
}

export class Macros {
  readonly defined = new Map<string, Macro>();
  #expanded = 0;

  /** `tokens` are those that follow `#define`. */
  define([name, ...rest]: Token[]): void {
    if (!name) return;
    const end = rest[0]?.text === "(" && !rest[0].isSpaced ? rest.findIndex(({ text }) => text === ")") : -1;
    const listed = rest
      .slice(1, end)
      .flatMap(({ text }) => (text === "," ? [] : text.replace("...", "__VA_ARGS__")));
    this.defined.set(name.text, { parameters: end < 0 ? undefined : listed, body: rest.slice(end + 1) });
  }

  /** `active` has the macros that are being expanded, which C does not expand again. */
  expand(tokens: Token[], active: string[] = []): Token[] {
    const cursor = new Cursor(tokens);
    const output: Token[] = [];
    for (let token = tokens[0]; token; token = tokens[cursor.at]) {
      cursor.at++;
      const macro = active.includes(token.text) ? undefined : this.defined.get(token.text);
      if (!macro || (macro.parameters && cursor.peek() !== "(")) {
        output.push(token);
        continue;
      }
      if (active.length >= MAX_DEPTH) throw new CSyntaxError("Macros are nested too deeply.", token);
      const given = macro.parameters ? readArguments(cursor, macro.parameters.length) : [];
      const replaced = this.expand(this.#substitute(macro, given, token, active), [...active, token.text]);
      for (const [at, each] of replaced.entries())
        output.push(at === 0 ? { ...each, isSpaced: token.isSpaced } : each);
      this.#spend(replaced.length + 1, token);
    }
    return output;
  }

  #substitute({ parameters = [], body }: Macro, given: Token[][], use: Token, active: string[]): Token[] {
    const output: Token[] = [];
    for (const [at, { text, isSpaced }] of body.entries()) {
      const [before, after] = [body[at - 1]?.text, body[at + 1]?.text];
      const argument = parameters.includes(text) ? (given[parameters.indexOf(text)] ?? []) : undefined;
      if (text === "##" || (text === "#" && parameters.includes(after ?? ""))) continue;
      let tokens = argument ?? [{ ...use, text, isSpaced }];
      if (argument && before === "#") tokens = [{ ...use, text: JSON.stringify(spellTokens(argument)) }];
      else if (argument && before !== "##" && after !== "##") tokens = this.expand(argument, [...active, ""]);
      const joined = before === "##" && tokens[0] && output.pop();
      for (const [index, token] of tokens.entries())
        output.push(joined && index === 0 ? { ...joined, text: joined.text + token.text } : token);
      this.#spend(tokens.length + (output.at(-1)?.text.length ?? 0) / 16, use);
    }
    return output;
  }

  #spend(tokens: number, at: Token): void {
    this.#expanded += tokens;
    if (this.#expanded > MAX_EXPANDED_TOKENS)
      throw new CSyntaxError("The macros expand to too much text.", at);
  }
}
