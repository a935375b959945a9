/** Carries out the directives of C's preprocessor. */
import { branchesFrom, directiveOf, isIncludeGuard, standInFor, UNKNOWN_TEXT } from "./conditionals.ts";
import { readConstant } from "./constants.ts";
import { Macros } from "./macros.ts";
import { CSyntaxError, Cursor, isWord, spellTokens, type Token, tokenLines } from "./tokens.ts";

export interface PreprocessOptions {
  /** Gives the text of a header. One that it does not have is passed over. */
  include?: ((name: string) => string | undefined) | undefined;
  /** The macros that the compiler and its command line define, each with its text. */
  macros?: Record<string, string> | undefined;
  /**
   * Given where the command line is not known, so that a name which nothing defines may still have been set. An `#if`
   * on such a name takes the branch that has code. If none has, its text and its macros become `UNKNOWN_TEXT`.
   */
  build?:
    | { absentMacros: string[]; hasCode(file: string | undefined, from: number, to: number): boolean }
    | undefined;
}

export interface Preprocessed {
  tokens: Token[];
  /**
   * The text's own macros that take no arguments, each with what it expands to. With `build`, one that is not the same
   * throughout the text expands to `UNKNOWN_TEXT`.
   */
  definitions: { name: Token; tokens: Token[] }[];
  /** The names that a condition tested and nothing defined, other than include guards. */
  undefinedMacros: string[];
}

const MAX_INCLUDES = 500;
const MAX_INCLUDE_DEPTH = 32;

/** One `#if` that is open. It is `done` once a branch has been taken, or if it is itself left out. */
type Branch = { state: "taken" | "waiting" | "done"; at: Token };

class Preprocessor {
  readonly tokens: Token[] = [];
  readonly macros = new Macros();
  readonly names = new Map<string, Token>();
  readonly undefinedMacros = new Set<string>();
  /** The macros that have had more than one text. */
  readonly changing = new Set<string>();
  readonly #texts = new Map<string, string>();
  readonly #packs: (number | undefined)[] = [];
  readonly #once = new Set<string | undefined>();
  /** The names that are certainly not defined, and those that may be. */
  readonly #absent: Set<string>;
  readonly #doubtful = new Set<string>();
  /** Whether the last condition depended on something unknown. */
  #isUnsure = false;
  #includes = 0;
  #packing: number | undefined;

  constructor(private readonly options: PreprocessOptions) {
    this.#absent = new Set(options.build?.absentMacros);
    for (const [name, text] of Object.entries(options.macros ?? {}))
      this.macros.define(tokenLines(`${name} ${text}`).flat());
  }

  read(source: string, file?: string, depth = 0): void {
    const branches: Branch[] = [];
    let pending: Token[][] = [];
    const flush = () => {
      for (const token of this.macros.expand(pending.flat()))
        this.tokens.push({ ...token, packing: this.#packing });
      pending = [];
    };
    const lines = tokenLines(source, file);
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] as Token[];
      const isOn = (branches.at(-1)?.state ?? "taken") === "taken";
      const [hash, directive, ...rest] = line;
      if (hash?.text !== "#") {
        if (isOn) pending.push(line);
      } else if (directive) {
        flush();
        this.#isUnsure = false;
        if (/^((el)?if(n?def)?|else|endif)$/.test(directive.text)) this.#branch(branches, directive, rest);
        else if (isOn) this.#obey(directive, rest, depth);
        if (this.#isUnsure && /^(el)?if/.test(directive.text))
          at = this.#decide(branches.at(-1) as Branch, lines, at, depth);
      }
    }
    flush();
    if (branches[0]) throw new CSyntaxError("This #if has no #endif.", branches[0].at);
  }

  #branch(branches: Branch[], at: Token, rest: Token[]): void {
    const open = branches.at(-1);
    if (at.text.startsWith("if")) {
      if (open && open.state !== "taken") branches.push({ state: "done", at });
      else branches.push({ state: this.#holds(at, rest) ? "taken" : "waiting", at });
    } else if (!open) throw new CSyntaxError(`This #${at.text} has no #if.`, at);
    else if (at.text === "endif") branches.pop();
    else if (open.state !== "waiting") open.state = "done";
    else if (at.text === "else" || this.#holds(at, rest)) open.state = "taken";
  }

  /** Settles the `#if` at a line by what was compiled, and returns the index of the last line that it has dealt with. */
  #decide(branch: Branch, lines: Token[][], at: number, depth: number): number {
    const { build } = this.options;
    if (!build) return at;
    const starts = branchesFrom(lines, at);
    const lineOf = (index: number) => lines[starts[index] as number]?.[0]?.line ?? 0;
    const compiled = starts
      .slice(1)
      .findIndex((_, index) => build.hasCode(branch.at.file, lineOf(index), lineOf(index + 1)));
    const isTaken = compiled === 0 || isIncludeGuard(lines, at);
    branch.state = isTaken ? "taken" : "waiting";
    if (isTaken || compiled > 0) return at;
    const end = starts.at(-1) as number;
    this.#doubt(lines.slice(at, end), depth);
    this.tokens.push(...standInFor(lines.slice(at, end)));
    return end - 1;
  }

  #doubt(lines: Token[][], depth: number): void {
    for (const line of lines) {
      const [directive, name] = [directiveOf(line), line[2]];
      if (!name) continue;
      if (directive === "define" || directive === "undef") {
        this.#define(name, [{ ...name, text: UNKNOWN_TEXT }]);
        this.#doubtful.add(name.text);
      } else if (directive === "include") {
        const header = spellTokens(line.slice(2)).slice(1, -1);
        const source = this.#headerText(header, name, depth) ?? "";
        const inner = tokenLines(source, header);
        // A header that has been read already is kept out by its guard.
        const guard = inner[1]?.[2]?.text ?? "";
        const isRead = isIncludeGuard(inner, 0) && this.macros.defined.has(guard);
        if (!isRead) this.#doubt(inner, depth + 1);
      }
    }
  }

  #define(name: Token, rest: Token[]): void {
    const text = rest.map((token) => token.text).join(" ");
    if ((this.#texts.get(name.text) ?? text) !== text) this.changing.add(name.text);
    this.#texts.set(name.text, text);
    this.macros.define([name, ...rest]);
    this.names.set(name.text, name);
  }

  #isDefined(name: string): boolean {
    const isDefined = this.macros.defined.has(name);
    this.#isUnsure ||= this.#doubtful.has(name) || (!isDefined && !this.#absent.has(name));
    if (!isDefined && name !== "__cplusplus") this.undefinedMacros.add(name);
    return isDefined;
  }

  #holds(at: Token, rest: Token[]): boolean {
    if (at.text.endsWith("def")) return this.#isDefined(rest[0]?.text ?? "") !== at.text.endsWith("ndef");
    const given = new Cursor(rest);
    const tested: Token[] = [];
    while (!given.isDone) {
      let text = given.take();
      if (text === "defined") {
        const isBracketed = given.accept("(");
        text = this.#isDefined(given.take()) ? "1" : "0";
        if (isBracketed) given.expect(")");
      }
      tested.push({ ...at, text });
    }
    const cursor = new Cursor([...this.macros.expand(tested), { ...at, text: "\n" }]);
    if (cursor.tokens.some(({ text }) => text === UNKNOWN_TEXT)) {
      this.#isUnsure = true;
      return false;
    }
    const unknown = () => {
      if (!isWord(cursor.peek())) return undefined;
      this.#isDefined(cursor.take());
      if (cursor.peek() === "(") cursor.skip();
      return 0n;
    };
    return readConstant(cursor, unknown) !== 0n;
  }

  #obey(at: Token, rest: Token[], depth: number): void {
    const [first] = rest;
    if (!first) return;
    if (at.text === "define" || at.text === "undef") this.#doubtful.delete(first.text);
    if (at.text === "undef") this.#absent.add(first.text);
    if (at.text === "define") {
      this.#define(first, rest.slice(1));
      this.undefinedMacros.delete(first.text);
    } else if (at.text === "undef") this.macros.defined.delete(first.text);
    else if (at.text === "include") this.#include(spellTokens(rest).slice(1, -1), first, depth);
    else if (at.text !== "pragma") return;
    else if (first.text === "once") this.#once.add(at.file);
    else if (first.text === "pack") this.#pack(rest.map(({ text }) => text));
  }

  #include(name: string, at: Token, depth: number): void {
    const source = this.#headerText(name, at, depth);
    if (source !== undefined) this.read(source, name, depth + 1);
  }

  #headerText(name: string, at: Token, depth: number): string | undefined {
    const source = this.#once.has(name) ? undefined : this.options.include?.(name);
    if (source !== undefined && (++this.#includes > MAX_INCLUDES || depth === MAX_INCLUDE_DEPTH))
      throw new CSyntaxError("Too many headers are included.", at);
    return source;
  }

  #pack(words: string[]): void {
    const now = this.#packing;
    const given = [1, 2, 4, 8, 16].find((bytes) => words.includes(String(bytes)));
    if (words.includes("push")) this.#packs.push(now);
    const otherwise = words.includes("push") ? now : words.includes("pop") ? this.#packs.pop() : undefined;
    this.#packing = given ?? otherwise;
  }
}

export function preprocess(source: string, options: PreprocessOptions = {}): Preprocessed {
  const preprocessor = new Preprocessor(options);
  preprocessor.read(source);
  const { tokens, macros, names, changing, undefinedMacros } = preprocessor;
  for (const name of options.build ? changing : [])
    macros.define(tokenLines(`${name} ${UNKNOWN_TEXT}`).flat());
  const definitions = [...names.values()].flatMap((name) => {
    const macro = macros.defined.get(name.text);
    return macro && !macro.parameters && macro.body.length > 0 ? { name, tokens: macros.expand([name]) } : [];
  });
  return { tokens, definitions, undefinedMacros: [...undefinedMacros] };
}
