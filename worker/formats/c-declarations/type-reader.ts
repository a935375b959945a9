/** Reads the types in C declarations: specifiers such as `struct Coin {…}`, and declarators such as `*coins[8]`. */
import { quote, unknownName } from "../../base/errors.ts";
import type { CType, TypeId } from "../../base/expressions/c-types.ts";
import { plainType, sizeOf, spellType } from "../../base/expressions/type-names.ts";
import { keywordType, TYPE_KEYWORDS } from "./builtin-types.ts";
import { readConstant } from "./constants.ts";
import type { Declaration } from "./declaration.ts";
import { type Field, layOut, roundUp } from "./layout.ts";
import { CSyntaxError, type Cursor, isWord, spellTokens, type Token } from "./tokens.ts";
import type { TypeTable } from "./type-table.ts";

const words = (list: string) => new Set(list.split(" "));
const STORAGE = words("typedef extern static register auto");
const TAGS = words("struct union enum");
/** These change nothing of a layout. */
const QUALIFIERS = words(
  "const volatile restrict __restrict __restrict__ __volatile__ inline __inline __inline__ _Noreturn __extension__ __fastcall__ __cdecl__ fastcall cdecl __near__ __critical __banked __nonbanked __naked __reentrant __z88dk_fastcall __z88dk_callee",
);
/** Nor do these, which take arguments. */
const ANNOTATIONS = words("asm __asm __asm__ __sdcccall __preserves_regs __declspec");
const ATTRIBUTES = words("__attribute__ __attribute __at _Alignas alignas");
/** No console has a larger address space, and sizes stay exact below it. */
const ESCAPE = /\\(x[\da-f]+|[0-7]{1,3}|.)/gi;
const MAX_SIZE = 2 ** 32;

interface Attributes {
  isPacked?: boolean;
  alignment?: number;
  /** From SDCC's `__at`. */
  address?: number;
}

export interface Specifiers extends Attributes {
  type: TypeId;
  storage?: string;
  saysSigned: boolean;
  /** The tokens that name the type. The body of a struct that has a tag is left out. */
  tokens: Token[];
}

export interface Declarator extends Attributes {
  name?: Token | undefined;
  type: TypeId;
  /** Where its tokens are, with the name among them. */
  span: [start: number, end: number];
  /** The index at which its name is, or would be. */
  nameAt: number;
  /** For a function, the index of the bracket that opens its parameters. */
  parameters?: number | undefined;
}

export class TypeReader {
  /** The tags, typedefs and enum constants that have been defined since this was last emptied. */
  defined: Omit<Declaration, "source"> = { types: [], constants: [] };

  constructor(
    private readonly cursor: Cursor,
    private readonly table: TypeTable,
    /** How many errors get a "did you mean", which is slow where there are many names. */
    private suggestions = 10,
  ) {}

  startsType(ahead = 0): boolean {
    const word = this.cursor.peek(ahead);
    const isKeyword = [TYPE_KEYWORDS, STORAGE, TAGS, QUALIFIERS, ATTRIBUTES].some((set) => set.has(word));
    return isKeyword || (isWord(word) && this.table.typeNamed(word) !== undefined);
  }

  /** Reads a type as a cast spells it. */
  typeName(): TypeId {
    const { name, type } = this.declarator(this.specifiers());
    return name ? this.cursor.fail(`${quote(name.text)} does not belong in the name of a type.`) : type;
  }

  constant(): number {
    const value = Number(readConstant(this.cursor, (unary) => this.#operand(unary)));
    return Number.isSafeInteger(value) ? value : this.cursor.fail("This number is too large.");
  }

  specifiers(): Specifiers {
    const { cursor, table } = this;
    const found: Omit<Specifiers, "type"> = { saysSigned: false, tokens: [] };
    const keywords: string[] = [];
    let type: TypeId | undefined;
    for (this.#attributes(found); isWord(cursor.peek()); this.#attributes(found)) {
      const [word, start] = [cursor.peek(), cursor.at];
      if (STORAGE.has(word)) {
        found.storage = cursor.take();
        continue;
      }
      if (type !== undefined || (keywords.length > 0 && !TYPE_KEYWORDS.has(word))) break;
      if (TAGS.has(word)) {
        type = cursor.nested(() => this.#tagged(found));
        continue;
      }
      if (TYPE_KEYWORDS.has(word)) keywords.push(word);
      else type = table.typeNamed(word);
      if (type === undefined && keywords.length === 0) break;
      found.tokens.push(...cursor.tokens.slice(start, ++cursor.at));
    }
    if (type !== undefined) return { ...found, type };
    if (keywords.length === 0 && !isWord(cursor.peek())) cursor.unexpected("a type");
    if (keywords.length === 0)
      this.#unknown("type", () => [...table.names("type"), "uint8_t", "int8_t", "uint16_t", "int"]);
    const named =
      keywordType(keywords, table.dialect) ??
      cursor.fail(`${quote(keywords.join(" "))} is not a type that romtab reads.`);
    return { ...found, type: table.intern(named), saysSigned: keywords.includes("signed") };
  }

  declarator({ type, isPacked, alignment, address }: Specifiers, mayLackLength = false): Declarator {
    const start = this.cursor.at;
    const found: Declarator = { type, isPacked, alignment, address, span: [start, start], nameAt: start };
    for (const derive of this.#derivations(found, mayLackLength)) found.type = derive(found.type);
    return { ...found, span: [start, this.cursor.at] };
  }

  /** Spells the type of a declarator so that `typeName` reads it back. */
  spell(specifiers: Specifiers, { name, span }: Declarator): string {
    const rest = this.cursor.tokens.slice(...span).filter((token) => token !== name);
    return spellTokens([...specifiers.tokens, ...rest]);
  }

  /** Gives the steps that make the declared type from the specified one, in order. */
  #derivations(found: Declarator, mayLackLength = false): ((type: TypeId) => TypeId)[] {
    const { cursor, table } = this;
    const pointer = (to: TypeId) => table.intern({ kind: "pointer", size: table.dialect.intSize, to });
    const pointers = [];
    for (this.#attributes(found); cursor.accept("*"); this.#attributes(found)) pointers.push(pointer);
    let inner: ((type: TypeId) => TypeId)[] = [];
    const next = cursor.peek(1);
    if (
      cursor.peek() === "(" &&
      (next === "*" || next === "(" || QUALIFIERS.has(next) || (isWord(next) && !this.startsType(1)))
    ) {
      cursor.take();
      inner = cursor.nested(() => this.#derivations(found));
      cursor.expect(")");
    } else {
      found.nameAt = cursor.at;
      if (isWord(cursor.peek())) found.name = cursor.tokens[cursor.at++];
    }
    const suffixes = [];
    for (this.#attributes(found); cursor.peek() === "(" || cursor.peek() === "["; this.#attributes(found)) {
      if (cursor.accept("[")) {
        const count = this.#length(mayLackLength && inner.length + suffixes.length === 0);
        cursor.expect("]");
        suffixes.push((of: TypeId) => this.#arrayOf(of, count));
      } else {
        found.parameters ??= cursor.at;
        cursor.skip();
        suffixes.push(() => table.intern({ kind: "function" }));
      }
    }
    return [...pointers, ...suffixes.reverse(), ...inner];
  }

  #arrayOf(of: TypeId, count: number | undefined): TypeId {
    if (count !== undefined && (count < 0 || count >= MAX_SIZE || count * this.#sizeOf(of) >= MAX_SIZE))
      this.cursor.fail(`An array cannot have ${count} elements of this type.`);
    return this.table.intern({ kind: "array", of, count });
  }

  #sizeOf(type: TypeId): number {
    const ref = this.table.ref(type);
    return (
      sizeOf(ref) ??
      this.cursor.fail(`The size of ${quote(spellType(ref))} is not known here. Declare it first.`)
    );
  }

  #unknown(kind: string, known: () => string[]): never {
    if (this.suggestions-- <= 0) this.cursor.fail(`Unknown ${kind} ${quote(this.cursor.peek())}.`);
    return this.cursor.fail(unknownName(kind, this.cursor.peek(), known()).message);
  }

  #operand(unary: () => bigint): bigint | undefined {
    const { cursor, table } = this;
    const isSize = cursor.accept("sizeof");
    if (isSize && cursor.peek(Number(cursor.peek() === "(")).startsWith('"')) return this.#stringSize();
    if (isSize || (cursor.peek() === "(" && this.startsType(1))) {
      cursor.expect("(");
      const id = this.typeName();
      cursor.expect(")");
      if (isSize) return BigInt(this.#sizeOf(id));
      const type = plainType(table.ref(id));
      if (!("isSigned" in type)) return cursor.fail("A constant can be cast only to an integer.");
      return (type.isSigned ? BigInt.asIntN : BigInt.asUintN)(type.size * 8, unary());
    }
    if (!isWord(cursor.peek())) return undefined;
    const value =
      table.constantNamed(cursor.peek()) ?? this.#unknown("constant", () => table.names("constant"));
    cursor.take();
    return BigInt(value);
  }

  #stringSize(): bigint {
    const { cursor } = this;
    const isBracketed = cursor.accept("(");
    let size = 1;
    while (cursor.peek().startsWith('"'))
      size += new TextEncoder().encode(cursor.take().slice(1, -1).replace(ESCAPE, "?")).length;
    if (isBracketed) cursor.expect(")");
    return BigInt(size);
  }

  /** With `mayBeUnknown`, a length that cannot be worked out counts as left out. */
  #length(mayBeUnknown: boolean): number | undefined {
    const { cursor } = this;
    const start = cursor.at;
    try {
      return cursor.peek() === "]" ? undefined : this.constant();
    } catch (error) {
      if (!mayBeUnknown || !(error instanceof CSyntaxError)) throw error;
      cursor.at = start;
      cursor.skipTo("]");
      return undefined;
    }
  }

  #attributes(found: Attributes): void {
    const { cursor } = this;
    for (let word = cursor.peek(); ; word = cursor.peek()) {
      if (![QUALIFIERS, ANNOTATIONS, ATTRIBUTES].some((set) => set.has(word))) return;
      cursor.take();
      if (word === "__at") found.address = this.constant();
      else if (/alignas/i.test(word)) found.alignment = this.#alignment();
      else if (ATTRIBUTES.has(word)) this.#gccAttributes(found);
      else if (ANNOTATIONS.has(word) && cursor.peek() === "(") cursor.skip();
    }
  }

  #gccAttributes(found: Attributes): void {
    const { cursor, table } = this;
    cursor.expect("(");
    cursor.expect("(");
    while (!cursor.isDone && cursor.peek() !== ")") {
      const word = cursor.take().replace(/^__(\w+)__$/, "$1");
      if (word === "packed") found.isPacked = true;
      if (/^(mode|vector_size|scalar_storage_order)$/.test(word))
        cursor.fail(`romtab cannot lay out the attribute ${quote(word)}.`);
      if (word === "aligned")
        found.alignment = cursor.peek() === "(" ? this.#alignment() : table.dialect.maxAlignment;
      else if (cursor.peek() === "(") cursor.skip();
    }
    cursor.expect(")");
    cursor.expect(")");
  }

  #alignment(): number {
    this.cursor.expect("(");
    const bytes = this.constant();
    if (!Number.isInteger(Math.log2(bytes)) || bytes > 0x10000)
      this.cursor.fail(`${bytes} is not an alignment.`);
    this.cursor.expect(")");
    return bytes;
  }

  #tagged(found: Pick<Specifiers, "tokens">): TypeId {
    const { cursor, table } = this;
    const start = cursor.at;
    const kind = cursor.take() as "struct" | "union" | "enum";
    const attributes: Attributes = {};
    this.#attributes(attributes);
    const tag = isWord(cursor.peek()) ? cursor.tokens[cursor.at++] : undefined;
    const name = tag && `${kind} ${tag.text}`;
    const hasBody = cursor.peek() === "{";
    if (!hasBody && !name) cursor.unexpected(`a name or "{" after ${quote(kind)}`);
    const id = this.#slotFor(name, hasBody);
    if (hasBody) {
      const body = kind === "enum" ? this.#enumBody(attributes) : this.#structBody(kind, id, attributes);
      table.types[id] = { ...body, name: tag?.text };
      if (name) this.defined.types.push(name);
    }
    found.tokens = tag ? [cursor.tokens[start] as Token, tag] : cursor.tokens.slice(start, cursor.at);
    return id;
  }

  /** A tag has its place in the table from its first mention, so that pointers to it can come before its body. */
  #slotFor(name: string | undefined, hasBody: boolean): TypeId {
    const { table } = this;
    const here = name === undefined ? undefined : table.declaredHere(name);
    if (here?.kind === "type" && (!hasBody || table.types[here.id]?.kind === "opaque")) return here.id;
    const known = name === undefined || hasBody ? undefined : table.typeNamed(name);
    if (known !== undefined) return known;
    const id = table.types.push({ kind: "opaque", name }) - 1;
    if (name !== undefined) table.declare(name, { kind: "type", id });
    return id;
  }

  #enumBody(attributes: Attributes): Extract<CType, { kind: "enum" }> {
    const { cursor, table } = this;
    const values: { name: string; value: number }[] = [];
    let [least, most] = [0, 0];
    cursor.expect("{");
    do {
      if (cursor.peek() === "}") break;
      const name = isWord(cursor.peek()) ? cursor.take() : cursor.unexpected("the name of a constant");
      this.#attributes({});
      const value = cursor.accept("=") ? this.constant() : (values.at(-1)?.value ?? -1) + 1;
      values.push({ name, value });
      table.declare(name, { kind: "constant", value });
      this.defined.constants.push(name);
      [least, most] = [Math.min(least, value), Math.max(most, value)];
    } while (cursor.accept(","));
    cursor.expect("}");
    this.#attributes(attributes);
    const isSigned = least < 0;
    const holds = (size: number) => Math.max(most + 1, -least) <= 256 ** size / (isSigned ? 2 : 1);
    const smallest = table.dialect.hasShortEnums || attributes.isPacked ? 1 : table.dialect.intSize;
    const size = [1, 2, 4].find((bytes) => bytes >= smallest && holds(bytes)) ?? 8;
    return { kind: "enum", size, isSigned, values };
  }

  #structBody(
    kind: "struct" | "union",
    id: TypeId,
    attributes: Attributes,
  ): Extract<CType, { members: unknown }> {
    const { cursor, table } = this;
    const fields: Field[] = [];
    const names = new Set<string | undefined>();
    cursor.expect("{");
    while (!cursor.accept("}")) {
      if (cursor.accept(";")) continue;
      for (const field of this.#fields()) {
        if (field.name !== undefined && names.has(field.name))
          cursor.fail(`The member ${quote(field.name)} is declared twice.`);
        names.add(field.name);
        fields.push(field);
      }
      cursor.expect(";");
    }
    const pragma = cursor.tokens[cursor.at - 1]?.packing;
    this.#attributes(attributes);
    const packed = fields.map((field) => ({
      ...field,
      packing: attributes.isPacked ? 1 : (field.packing ?? pragma),
    }));
    const { members, size, alignment } = layOut(kind, packed, table.dialect);
    if (size >= MAX_SIZE) cursor.fail(`A ${kind} cannot have ${size} bytes.`);
    table.alignments.set(id, Math.max(alignment, attributes.alignment ?? 1));
    return { kind, members, size: roundUp(size, table.alignmentOf(id)) };
  }

  #fields(): Field[] {
    const { cursor, table } = this;
    const specifiers = this.specifiers();
    const fields: Field[] = [];
    do {
      const declarator = this.declarator(specifiers);
      const width = cursor.accept(":") ? this.constant() : undefined;
      this.#attributes(declarator);
      const { name, type } = declarator;
      const plain = plainType(table.ref(type));
      // Without a name, only a struct or union that has no tag either is a member.
      if (
        !name &&
        width === undefined &&
        !("members" in plain && specifiers.tokens.at(-1)?.text !== plain.name && specifiers.tokens.length > 2)
      ) {
        if (specifiers.tokens.length < 2 || !TAGS.has(specifiers.tokens[0]?.text ?? ""))
          cursor.unexpected("the name of a member");
        continue;
      }
      const isFlexible = plain.kind === "array" && plain.count === undefined;
      fields.push({
        name: name?.text,
        type: width === undefined ? type : this.#bitFieldType(type, width, specifiers),
        size: isFlexible ? 0 : this.#sizeOf(type),
        alignment: table.alignmentOf(type),
        width: width === 0 && name ? cursor.fail(`${quote(name.text)} has no bits.`) : width,
        forcedAlignment: declarator.alignment,
        packing: declarator.isPacked ? 1 : undefined,
      });
    } while (cursor.accept(","));
    return fields;
  }

  #bitFieldType(id: TypeId, width: number, { saysSigned }: Specifiers): TypeId {
    const { cursor, table } = this;
    const type = plainType(table.ref(id));
    if (!("isSigned" in type)) return cursor.fail("A bit field must be an integer or an enum.");
    if (width < 0 || width > type.size * 8)
      cursor.fail(`A bit field of this type cannot have ${width} bits.`);
    const rule = table.dialect.signedBitFields;
    // A name such as int8_t stands for a type that says `signed`.
    const isPlain = /^(int|short|long)$/.test(type.name ?? "");
    const staysSigned =
      rule === "byType" || (!isPlain && type.kind === "integer") || (rule === "explicit" && saysSigned);
    return type.isSigned && !staysSigned ? table.intern({ ...type, isSigned: false }) : id;
  }
}
