/** Reads the types, constants and variables that C text declares. */
import { CallError, quote } from "../../base/errors.ts";
import type { TypeId } from "../../base/expressions/c-types.ts";
import { plainType } from "../../base/expressions/type-names.ts";
import { limits } from "../../base/limits.ts";
import { type Declaration, namesOf } from "./declaration.ts";
import { type Preprocessed, type PreprocessOptions, preprocess } from "./preprocess.ts";
import { CSyntaxError, Cursor, isWord, spellTokens, type Token, tokenLines } from "./tokens.ts";
import { type Declarator, type Specifiers, TypeReader } from "./type-reader.ts";
import type { TypeTable } from "./type-table.ts";

/** Past this, the text is not C. */
const MAX_SKIPPED = 2000;

export interface DeclaredVariable {
  name: string;
  type: TypeId;
  /** Its type as C text, which `parseTypeName` reads. */
  typeName: string;
  storage?: string | undefined;
  /** The address that SDCC's `__at` gives it. */
  address?: number | undefined;
  /** The function that it is an argument or a local of. */
  function?: string | undefined;
  isArgument?: true | undefined;
  line: number;
  /** The header that declares it, if it was included. */
  file?: string | undefined;
}

export interface Declared {
  declarations: Declaration[];
  variables: DeclaredVariable[];
  /** Why each declaration that could not be read was passed over, with its line. */
  skipped: string[];
  undefinedMacros: string[];
}

interface Options extends PreprocessOptions {
  /** Reads a whole C file with the variables in its functions, and passes over what it does not understand. */
  lenient?: boolean | undefined;
  /** Leaves out the variables in functions even so. */
  onlyGlobals?: boolean;
}

function located({ message, at }: CSyntaxError): string {
  return at ? `Line ${at.line}${at.file ? ` of ${at.file}` : ""}: ${message}` : message;
}

/** The value of a macro's expansion, if that is a whole number. */
export function wholeNumberOf(tokens: Token[], table: TypeTable): number | undefined {
  const cursor = new Cursor(tokens);
  try {
    const value = new TypeReader(cursor, table, 0).constant();
    return cursor.isDone ? value : undefined;
  } catch (error) {
    if (error instanceof CSyntaxError) return undefined;
    throw error;
  }
}

class DeclarationReader {
  readonly found: Declared;
  readonly #cursor: Cursor;
  readonly #types: TypeReader;

  constructor(
    private readonly text: Preprocessed,
    private readonly table: TypeTable,
    private readonly options: Options,
  ) {
    this.#cursor = new Cursor(text.tokens);
    this.#types = new TypeReader(this.#cursor, table);
    this.found = { declarations: [], variables: [], skipped: [], undefinedMacros: text.undefinedMacros };
  }

  readAll(): void {
    const cursor = this.#cursor;
    while (!cursor.isDone) {
      if (this.found.skipped.length > MAX_SKIPPED)
        cursor.fail(`More than ${MAX_SKIPPED} declarations could not be read.`);
      const start = cursor.at;
      this.#types.defined = { types: [], constants: [] };
      // The braces of `extern "C"` are passed over too.
      if (cursor.peek() === "extern" && cursor.peek(1).startsWith('"'))
        cursor.at += cursor.peek(2) === "{" ? 3 : 2;
      else if (cursor.accept(";") || cursor.accept("}")) continue;
      else if (isWord(cursor.peek()) && cursor.peek(1) === "(" && !this.#types.startsType()) this.#skipCall();
      else if (this.#attempt(undefined) && namesOf(this.#types.defined).length > 0) this.#record(start);
    }
    for (const { name, tokens } of this.text.definitions) this.#defineConstant(name.text, tokens);
  }

  /** Steps over a `_Static_assert`, a macro from a header that is not at hand, or a function with no return type. */
  #skipCall(): void {
    this.#cursor.take();
    this.#cursor.skip();
    if (this.#cursor.peek() === "{") this.#cursor.skip();
  }

  #record(start: number): void {
    const text = spellTokens(this.#cursor.tokens.slice(start, this.#cursor.at));
    const packing = this.#cursor.tokens[start]?.packing;
    const source = packing ? `#pragma pack(push, ${packing})\n${text}\n#pragma pack(pop)` : text;
    this.found.declarations.push({ ...this.#types.defined, source });
  }

  /** A macro that is not a whole number is no constant, and has done its work by being expanded. */
  #defineConstant(name: string, tokens: Token[]): void {
    const value = tokens[0]?.text === name ? undefined : wholeNumberOf(tokens, this.table);
    if (value === undefined) return;
    this.table.declare(name, { kind: "constant", value });
    this.found.declarations.push({ types: [], constants: [name], source: `#define ${name} ${value}` });
  }

  /** Reads one declaration, and returns whether it could. A function's types do not matter, so it may always fail. */
  #attempt(owner: string | undefined): boolean {
    const cursor = this.#cursor;
    const start = cursor.at;
    try {
      this.#declaration(owner);
      return true;
    } catch (error) {
      if (!(error instanceof CSyntaxError)) throw error;
      cursor.at = start;
      const { name, parameters } = this.#skipHead();
      if (parameters === undefined && !this.options.lenient) throw error;
      if (parameters === undefined) this.found.skipped.push(located(error));
      else this.#function(owner === undefined ? name : undefined, parameters);
      if (cursor.at === start) cursor.take();
      return false;
    }
  }

  /** Steps to the end of a declaration or, if it is of a function, past its parameters. */
  #skipHead(): { name?: string; parameters?: number } {
    const cursor = this.#cursor;
    let mayBeFunction = true;
    while (!cursor.isDone && cursor.peek() !== "}" && !cursor.accept(";")) {
      const name = cursor.peek();
      if (["typedef", "=", "{"].includes(name)) mayBeFunction = false;
      const isName = /^(?!__)[A-Za-z_]/.test(name) && !this.#types.startsType();
      cursor.skip();
      if (mayBeFunction && isName && cursor.peek() === "(" && cursor.peek(1) !== "*") {
        const parameters = cursor.at;
        cursor.skip();
        return { name, parameters };
      }
    }
    return {};
  }

  #declaration(owner: string | undefined): void {
    const [cursor, types] = [this.#cursor, this.#types];
    const specifiers = types.specifiers();
    if (cursor.accept(";")) return;
    do {
      // A build tells how long its variables are.
      const mayLackLength = this.options.build !== undefined && specifiers.storage !== "typedef";
      const declarator = types.declarator(specifiers, mayLackLength);
      const name = declarator.name?.text ?? cursor.unexpected("a name");
      if (specifiers.storage === "typedef") this.#typedef(name, declarator);
      else if (plainType(this.table.ref(declarator.type)).kind === "function") {
        if (cursor.peek() === ",") continue;
        this.#function(owner === undefined ? name : undefined, declarator.parameters);
        return;
      } else this.#variable(specifiers, declarator, owner);
    } while (cursor.accept(","));
    cursor.expect(";");
  }

  #typedef(name: string, { type, alignment }: Declarator): void {
    const id = this.table.types.push({ kind: "typedef", name, of: type }) - 1;
    if (alignment !== undefined) this.table.alignments.set(id, alignment);
    this.table.declare(name, { kind: "type", id });
    this.#types.defined.types.push(name);
  }

  #variable(
    specifiers: Specifiers,
    declarator: Declarator,
    owner: string | undefined,
    isArgument?: true,
  ): void {
    const [cursor, { table }] = [this.#cursor, this];
    const { text: name, line, file } = declarator.name as Token;
    const plain = plainType(table.ref(declarator.type));
    let { type } = declarator;
    if (isArgument && (plain.kind === "array" || plain.kind === "function"))
      type = table.intern({
        kind: "pointer",
        size: table.dialect.intSize,
        to: plain.kind === "array" ? plain.of : type,
      });
    if (!isArgument && cursor.accept("=")) cursor.skipTo(",", ";", "}");
    else if (!isArgument && ![",", ";"].includes(cursor.peek()))
      cursor.unexpected(`";" after ${quote(name)}`);
    if (owner !== undefined) table.declare(name, { kind: "variable" });
    const { storage } = specifiers;
    const typeName = this.#types.spell(specifiers, declarator);
    this.found.variables.push({
      name,
      type,
      typeName,
      storage,
      address: declarator.address,
      function: owner,
      isArgument,
      line,
      file,
    });
  }

  /** Reads what follows a function's parameters, which start at the index `parameters`. */
  #function(name: string | undefined, parameters: number | undefined): void {
    const cursor = this.#cursor;
    cursor.skipTo(";", "{", "}");
    if (cursor.peek() !== "{") return void cursor.accept(";");
    const body = cursor.at;
    const defined = structuredClone(this.#types.defined);
    if (this.options.lenient && !this.options.onlyGlobals && name !== undefined && parameters !== undefined)
      this.table.inBlock(() => {
        this.#arguments(name, parameters);
        cursor.at = body;
        this.#block(name);
      });
    cursor.at = body;
    cursor.skip();
    this.#types.defined = defined;
  }

  #arguments(owner: string, parameters: number): void {
    const cursor = this.#cursor;
    cursor.at = parameters;
    do {
      const start = ++cursor.at;
      try {
        if (cursor.peek() === ")" || cursor.peek() === "...") return;
        const specifiers = this.#types.specifiers();
        const declarator = this.#types.declarator(specifiers);
        if (declarator.name && [",", ")"].includes(cursor.peek()))
          this.#variable(specifiers, declarator, owner, true);
      } catch (error) {
        if (!(error instanceof CSyntaxError)) throw error;
        this.found.skipped.push(located(error));
      }
      cursor.at = start;
      cursor.skipTo(",", ")");
    } while (cursor.peek() === ",");
  }

  #block(owner: string): void {
    const cursor = this.#cursor;
    cursor.take();
    while (!cursor.isDone && !cursor.accept("}")) {
      if (cursor.peek() === "{") cursor.nested(() => this.table.inBlock(() => this.#block(owner)));
      else if (cursor.peek() === "for" && cursor.peek(1) === "(") cursor.at += 2;
      else if (this.#types.startsType() && !/^[-=.[:]/.test(cursor.peek(1))) this.#attempt(owner);
      else {
        cursor.skipTo(";", "{", "}", "for");
        if (cursor.peek() === ";" || (cursor.peek() === "for" && cursor.peek(1) !== "(")) cursor.take();
      }
    }
  }
}

/** Adds what `source` declares to `table`. Functions are passed over. */
export function parseDeclarations(source: string, table: TypeTable, options: Options = {}): Declared {
  if (source.length > limits.declarationCharacters)
    throw new CallError(`C text can have ${limits.declarationCharacters} characters at most.`, 413);
  const macros = {
    ...Object.fromEntries(table.dialect.macros.map((name) => [name, "1"])),
    ...options.macros,
  };
  try {
    const reader = new DeclarationReader(preprocess(source, { ...options, macros }), table, options);
    reader.readAll();
    return reader.found;
  } catch (error) {
    if (!(error instanceof CSyntaxError)) throw error;
    if (!options.lenient) throw new CallError(located(error));
    return { declarations: [], variables: [], skipped: [located(error)], undefinedMacros: [] };
  }
}

/** Reads a type as a cast spells it, such as `struct Coin *` or `u8[16]`. It declares nothing. */
export function parseTypeName(text: string, table: TypeTable): TypeId {
  const cursor = new Cursor(tokenLines(text).flat());
  return table.inBlock(() => {
    const type = new TypeReader(cursor, table).typeName();
    return cursor.isDone ? type : cursor.unexpected("the end of the type");
  });
}

/** Puts a name where C wants it in a type, so that `u8[16]` becomes `u8 tiles[16]`. */
export function declaratorOf(typeName: string, name: string, table: TypeTable): string {
  const cursor = new Cursor(tokenLines(typeName).flat());
  const types = new TypeReader(cursor, table);
  const { nameAt } = types.declarator(types.specifiers());
  const isSpaced = cursor.tokens[nameAt - 1]?.text !== "*";
  return spellTokens(cursor.tokens.toSpliced(nameAt, 0, { text: name, line: 1, isSpaced }));
}
