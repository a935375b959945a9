/** Reads what a C file declares: its variables, and the blocks and statements of its functions. */
import type { TypeId } from "../../../base/expressions/c-types.ts";
import { plainType } from "../../../base/expressions/type-names.ts";
import { UNKNOWN_TEXT } from "../../c-declarations/conditionals.ts";
import { CSyntaxError, Cursor, isWord, type Token } from "../../c-declarations/tokens.ts";
import { type Declarator, type Specifiers, TypeReader } from "../../c-declarations/type-reader.ts";
import type { TypeTable } from "../../c-declarations/type-table.ts";

export interface SourceVariable {
  name: string;
  type: TypeId;
  storage: string | undefined;
  /** A `compound` initialiser has an image of its own in the ROM. */
  initialiser?: "scalar" | "compound" | undefined;
  /** The last line of its declaration, if nothing else follows on that line. */
  lastLine?: number | undefined;
}

export interface SourceBlock {
  open: Token;
  close: Token;
  /** A declaration that could not be read is undefined. */
  variables: (SourceVariable | undefined)[];
  /** The lines that begin with a statement, before which all of the block's variables are on the stack. */
  statements: number[];
  blocks: SourceBlock[];
  /** Set for the body of a `switch`, if its closing brace has a line to itself. */
  switchLine?: number | undefined;
}

export interface SourceFunction {
  parameters: (SourceVariable | undefined)[];
  body: SourceBlock;
}

export interface Outline {
  table: TypeTable;
  variables: SourceVariable[];
  functions: Map<string, SourceFunction>;
}

const STATEMENT_WORD =
  /^(if|else|for|while|do|switch|case|default|return|goto|break|continue|sizeof|asm|__asm__)$/;
const BEFORE_TYPE = /^(typedef|extern|static|register|auto|const|volatile)$/;

class OutlineReader {
  readonly outline: Outline;
  readonly #cursor: Cursor;
  readonly #types: TypeReader;

  constructor(
    tokens: Token[],
    private readonly table: TypeTable,
  ) {
    this.#cursor = new Cursor(tokens);
    this.#types = new TypeReader(this.#cursor, table);
    this.outline = { table, variables: [], functions: new Map() };
    while (!this.#cursor.isDone) {
      if (this.#cursor.accept(";") || this.#cursor.accept("}")) continue;
      for (const variable of this.#declaration(true)) if (variable) this.outline.variables.push(variable);
    }
  }

  /** Runs `read`, and returns undefined with the cursor where it was if the text makes no sense. */
  #attempt<Result>(read: () => Result): Result | undefined {
    const start = this.#cursor.at;
    try {
      return read();
    } catch (error) {
      if (!(error instanceof CSyntaxError)) throw error;
      this.#cursor.at = start;
      return undefined;
    }
  }

  /** A type from a header that is not at hand still leaves the names that are declared with it, and pointers to it. */
  #specifiers(): Specifiers {
    const cursor = this.#cursor;
    let ahead = 0;
    while (BEFORE_TYPE.test(cursor.peek(ahead))) ahead++;
    const name = cursor.peek(ahead);
    if (isWord(name) && !this.#types.startsType(ahead) && /^[A-Za-z_*]/.test(cursor.peek(ahead + 1)))
      this.table.declare(name, { kind: "type", id: this.table.intern({ kind: "opaque", name }) });
    return this.#types.specifiers();
  }

  /** An array whose length cannot be worked out is read as one that has none. Its size may be known from the build. */
  #declarator(specifiers: Specifiers): Declarator {
    const cursor = this.#cursor;
    const start = cursor.at;
    const read = this.#attempt(() => this.#types.declarator(specifiers));
    if (read) return read;
    cursor.skipTo("[", ",", ";", "=", ")", "{");
    const open = cursor.at;
    if (cursor.peek() !== "[") cursor.unexpected("a declarator");
    cursor.skip();
    const close = cursor.at - 1;
    while (cursor.peek() === "[") cursor.skip();
    const tokens = [...cursor.tokens.slice(start, open + 1), ...cursor.tokens.slice(close, cursor.at)];
    return new TypeReader(new Cursor(tokens), this.table).declarator(specifiers);
  }

  #declaration(isOutermost: boolean): (SourceVariable | undefined)[] {
    const cursor = this.#cursor;
    const read = this.#attempt(() => this.#declarators(isOutermost));
    if (read) return read;
    for (let last = ""; !cursor.isDone && cursor.peek() !== "}" && !cursor.accept(";"); ) {
      const [isBody, start] = [cursor.peek() === "{" && last === ")", cursor.at];
      cursor.skip();
      if (isBody) break;
      last = cursor.tokens[Math.max(start, cursor.at - 1)]?.text ?? "";
    }
    return [undefined];
  }

  #declarators(isOutermost: boolean): SourceVariable[] {
    const [cursor, { table }] = [this.#cursor, this];
    const specifiers = this.#specifiers();
    const { storage } = specifiers;
    const found: SourceVariable[] = [];
    if (cursor.accept(";")) return found;
    do {
      const { name: token, type, parameters } = this.#declarator(specifiers);
      const name = token?.text ?? cursor.unexpected("a name");
      const plain = plainType(table.ref(type));
      if (storage === "typedef") {
        if (!/^[,;]$/.test(cursor.peek())) cursor.unexpected('";"');
        table.declare(name, { kind: "type", id: table.types.push({ kind: "typedef", name, of: type }) - 1 });
      } else if (plain.kind !== "function") {
        const isInitialised = cursor.accept("=");
        const isCompound =
          plain.kind === "array" || "members" in plain || (plain.kind === "opaque" && cursor.peek() === "{");
        if (isInitialised) cursor.skipTo(",", ";", "}");
        const [end, next] = cursor.tokens.slice(cursor.at, cursor.at + 2);
        const lastLine = end && next && next.line > end.line ? end.line : undefined;
        found.push({
          name,
          type,
          storage,
          lastLine,
          ...(isInitialised && { initialiser: isCompound ? "compound" : "scalar" }),
        });
        table.declare(name, { kind: "variable" });
      } else if (isOutermost && parameters !== undefined && !/^[,;]$/.test(cursor.peek())) {
        table.inBlock(() => this.#function(name, parameters));
        return found;
      }
    } while (cursor.accept(","));
    cursor.expect(";");
    return found;
  }

  /** `list` is the index of the bracket that opens its parameters. */
  #function(name: string, list: number): void {
    const cursor = this.#cursor;
    const afterList = cursor.at;
    let parameters: SourceFunction["parameters"] = [];
    cursor.at = list;
    while (cursor.peek() !== ")" && !cursor.isDone) {
      cursor.take();
      if (!/^(\)|\.\.\.|void\))/.test(cursor.peek() + cursor.peek(1)))
        parameters.push(this.#attempt(() => this.#parameter()));
      cursor.skipTo(",", ")");
    }
    cursor.at = afterList;
    // In the old style, the parameters are declared after the list, and cc65 then gives them those types.
    if (cursor.peek() !== "{") parameters = [undefined];
    if (cursor.peek() !== "{" && !this.#types.startsType()) cursor.unexpected("a function's body");
    cursor.skipTo("{");
    if (!cursor.isDone) this.outline.functions.set(name, { parameters, body: this.#block() });
  }

  #parameter(): SourceVariable {
    const { table } = this;
    const specifiers = this.#specifiers();
    const { name, type } = this.#declarator(specifiers);
    if (!/^[,)]$/.test(this.#cursor.peek())) this.#cursor.unexpected('")"');
    const plain = plainType(table.ref(type));
    const to = plain.kind === "array" ? plain.of : plain.kind === "function" ? type : undefined;
    if (name) table.declare(name.text, { kind: "variable" });
    const passed =
      to === undefined ? type : table.intern({ kind: "pointer", size: table.dialect.intSize, to });
    return { name: name?.text ?? "", type: passed, storage: specifiers.storage };
  }

  #startsDeclaration(): boolean {
    const cursor = this.#cursor;
    const [first, second] = [cursor.peek(), cursor.peek(1)];
    if (first === UNKNOWN_TEXT) return true;
    if (!isWord(first) || STATEMENT_WORD.test(first)) return false;
    return /^[A-Za-z_*@]/.test(second)
      ? cursor.peek(2) !== "=" || second !== "*"
      : /^[({]$/.test(second) && this.#types.startsType();
  }

  /** cc65 takes declarations only at the start of a block. */
  #block(): SourceBlock {
    const cursor = this.#cursor;
    const open = cursor.tokens[cursor.at++] as Token;
    const block: SourceBlock = { open, close: open, variables: [], statements: [], blocks: [] };
    while (this.#startsDeclaration()) block.variables.push(...this.#declaration(false));
    // The code that makes room for the variables counts as part of the first statement.
    let isFirst = block.variables.length > 0;
    let switchLine: number | undefined;
    while (!cursor.isDone && cursor.peek() !== "}") {
      const [before, token] = [cursor.tokens[cursor.at - 1] as Token, cursor.tokens[cursor.at] as Token];
      if (token.text === "{") {
        const inner = cursor.nested(() => this.table.inBlock(() => this.#block()));
        const isAlone =
          (cursor.tokens[cursor.at - 2]?.line ?? 0) < inner.close.line &&
          inner.close.line < (cursor.tokens[cursor.at]?.line ?? 0);
        block.blocks.push({ ...inner, switchLine: isAlone ? switchLine : undefined });
      } else {
        if (
          !isFirst &&
          token.line > before.line &&
          token.file === open.file &&
          !/^(else|do|case|default|;)$/.test(token.text)
        )
          block.statements.push(token.line);
        for (switchLine = undefined; !cursor.isDone && !/^[;{}]$/.test(cursor.peek()); cursor.skip())
          if (cursor.peek() === "switch") switchLine = cursor.tokens[cursor.at]?.line;
        if (cursor.accept(";")) switchLine = undefined;
      }
      isFirst = false;
      if (token.text === "{") switchLine = undefined;
    }
    block.close = cursor.tokens[cursor.at++] ?? open;
    return block;
  }
}

export function readOutline(tokens: Token[], table: TypeTable): Outline {
  return new OutlineReader(tokens, table).outline;
}
