/** The C types and constants that can be named on one build: those that were declared, and its symbol files'. */
import { CallError, quote, unknownName, unlessRefused } from "../../base/errors.ts";
import type { CType, TypeRef } from "../../base/expressions/c-types.ts";
import { MAX_TYPE_DEPTH, plainType, sizeOf } from "../../base/expressions/type-names.ts";
import { type Declaration, namesOf } from "../../formats/c-declarations/declaration.ts";
import { DIALECTS, type Dialect } from "../../formats/c-declarations/dialects.ts";
import { parseDeclarations, parseTypeName } from "../../formats/c-declarations/parse-declarations.ts";
import { isSameLayout } from "../../formats/c-declarations/same-layout.ts";
import { type OuterNames, TypeTable } from "../../formats/c-declarations/type-table.ts";
import type { SymbolFile } from "../../formats/symbols/symbol-file.ts";

/** The name by which C text can mention a type. */
function declaredName(type: CType): string | undefined {
  if (type.kind === "typedef") return type.name;
  const isTagged = type.kind === "struct" || type.kind === "union" || type.kind === "enum";
  return isTagged && type.name !== undefined ? `${type.kind} ${type.name}` : undefined;
}

interface Constant {
  value: number;
  type: TypeRef;
}

/** Two C files may give one name two meanings, and then neither can be assumed. */
class Meanings<Value> {
  readonly first = new Map<string, Value>();
  readonly #ambiguous = new Set<string>();

  constructor(private readonly keyOf: (value: Value) => number | undefined) {}

  add(name: string, value: Value): void {
    const first = this.first.get(name);
    if (first === undefined || this.keyOf(first) === undefined) this.first.set(name, value);
    else if ((this.keyOf(value) ?? this.keyOf(first)) !== this.keyOf(first)) this.#ambiguous.add(name);
  }

  get(name: string): Value | undefined {
    if (!this.#ambiguous.has(name)) return this.first.get(name);
    throw new CallError(
      `The program's source files give ${quote(name)} different meanings. Declare the one that you mean with symbols op "declare".`,
    );
  }
}

interface Reading {
  table: TypeTable;
  order: Declaration[];
  faults: Map<Declaration, string>;
}

const wordsIn = (text: string): string[] => text.match(/\w+/g) ?? [];

function isSameType(declared: TypeRef, recorded: TypeRef): boolean {
  const [a, b] = [plainType(declared), plainType(recorded)];
  const hasOtherValues = a.kind === "enum" && b.kind === "enum" && a.values.length !== b.values.length;
  return !hasOtherValues && isSameLayout(declared, recorded);
}

export class KnownTypes {
  #recorded: { types: Meanings<TypeRef>; constants: Meanings<Constant> } | undefined;
  #declared: Reading | undefined;
  #doubts: Map<string, string> | undefined;
  readonly #named = new Map<string, TypeRef>();

  constructor(
    private readonly files: Pick<SymbolFile, "types">[],
    readonly declarations: Declaration[] = [],
    readonly dialect: Dialect = DIALECTS.cc65,
  ) {}

  /** Reads a type as a cast spells it, and throws if it cannot. */
  named(text: string): TypeRef {
    const { table } = this.#read;
    if (!this.#named.has(text)) this.#named.set(text, table.ref(parseTypeName(text, table)));
    return this.#named.get(text) as TypeRef;
  }

  /** Reads the type of a variable, which must tell what its bytes are. */
  complete(text: string): TypeRef {
    const type = this.named(text);
    if (sizeOf(type) !== undefined || plainType(type).kind === "array") return type;
    const guess = unknownName("type", text, this.typeNames()).message;
    throw new CallError(`${guess} To add one, use symbols op "declare".`);
  }

  typeNames(): string[] {
    return this.#read.table.names("type");
  }

  constant(name: string): number | undefined {
    return this.#read.table.constantNamed(name) ?? (name === "NULL" ? 0 : undefined);
  }

  constantNames(): string[] {
    return [...new Set([...this.#read.table.names("constant"), ...this.#inFiles.constants.first.keys()])];
  }

  /** Why a declaration cannot be read now, as when a type that it uses has been removed. */
  faultOf(declaration: Declaration): string | undefined {
    return this.#read.faults.get(declaration);
  }

  /** Whether a declaration was read from a file and disagrees with the build, and so is not used. */
  isOutdated(declaration: Declaration): boolean {
    return !this.#read.faults.has(declaration) && !this.#read.order.includes(declaration);
  }

  /** Whether a declaration was read from a file, and the build tells all that it does. */
  isRedundant({ file, types, constants }: Declaration): boolean {
    const isKnown = types.every((name) => this.#builtType(name));
    return (
      file !== undefined && isKnown && constants.every((name) => this.#builtConstant(name) !== undefined)
    );
  }

  /** Gives a note if a type or a constant depends on a declaration that was typed in and disagrees with the build. */
  doubtAbout(text: string): string | undefined {
    const doubts = this.#doubts ?? new Map<string, string>();
    const inherited = (source: string) => wordsIn(source).flatMap((word) => doubts.get(word) ?? [])[0];
    for (const declaration of this.#doubts ? [] : this.#read.order) {
      const name = this.#disagreement(declaration, this.#read.table);
      const doubt = name
        ? `${quote(name)} was declared differently from what this build has. To use the build's, remove it with symbols op "remove".`
        : inherited(declaration.source);
      if (doubt) for (const own of namesOf(declaration)) doubts.set(own.replace(/^\w+ /, ""), doubt);
    }
    this.#doubts = doubts;
    return inherited(text);
  }

  recordedNames(): string[] {
    return [...this.#inFiles.types.first.keys()];
  }

  /** The declarations in an order in which C can read them. Those with a fault come last. */
  inOrder(): Declaration[] {
    const { order, faults } = this.#read;
    return [...order, ...faults.keys()];
  }

  /** The symbol files' types that a word can name, or whose constant it can be. */
  recordedBehind(word: string): TypeRef[] {
    const { types, constants } = this.#inFiles;
    const named = ["", "struct ", "union ", "enum "].map((keyword) => types.first.get(keyword + word));
    return [...named, constants.first.get(word)?.type].flatMap((type) => type ?? []);
  }

  /** An empty table in which C text can use all that is known here, and declare it again. */
  innerTable(): TypeTable {
    const { table } = this.#read;
    const type = (name: string) => {
      const id = table.typeNamed(name);
      return id === undefined ? undefined : table.ref(id);
    };
    return new TypeTable(this.dialect, {
      type,
      constant: (name) => this.constant(name),
      typeNames: () => table.names("type"),
    });
  }

  get #inFiles() {
    if (this.#recorded) return this.#recorded;
    const [types, constants] = [new Meanings(sizeOf), new Meanings<Constant>(({ value }) => value)];
    for (const { types: table = [] } of this.files)
      for (const [id, type] of table.entries()) {
        const name = declaredName(type);
        if (name !== undefined) types.add(name, { table, id });
        if (type.kind === "enum")
          for (const { name, value } of type.values) constants.add(name, { value, type: { table, id } });
      }
    this.#recorded = { types, constants };
    return this.#recorded;
  }

  /** A name with several meanings in the build, or a struct with no members, is left for a declaration to settle. */
  #builtType(name: string): TypeRef | undefined {
    const type = unlessRefused(() => this.#inFiles.types.get(name));
    return type && sizeOf(type) !== undefined ? type : undefined;
  }

  #builtConstant(name: string): number | undefined {
    return unlessRefused(() => this.#inFiles.constants.get(name))?.value;
  }

  /** Returns a name to which a declaration gives another meaning than the build does. */
  #disagreement({ types, constants }: Declaration, table: TypeTable): string | undefined {
    const isOtherType = (name: string) => {
      const [id, built] = [table.typeNamed(name), this.#builtType(name)];
      return id !== undefined && built !== undefined && !isSameType(table.ref(id), built);
    };
    const isOtherConstant = (name: string) =>
      ![undefined, table.constantNamed(name)].includes(this.#builtConstant(name));
    return types.findLast(isOtherType) ?? constants.find(isOtherConstant);
  }

  /** A file may have been edited since it was declared, so where the two disagree the build is right. */
  get #read(): Reading {
    if (this.#declared) return this.#declared;
    const all = this.#parse(this.declarations);
    const isOutdated = (each: Declaration) =>
      all.faults.has(each)
        ? this.isRedundant(each)
        : each.file !== undefined && this.#disagreement(each, all.table);
    const current = this.declarations.filter((each) => !isOutdated(each));
    this.#declared = current.length === this.declarations.length ? all : this.#parse(current);
    return this.#declared;
  }

  /** A declaration may use one that was made after it, so those that fail are tried again while others succeed. */
  #parse(declarations: Declaration[]): Reading {
    const own = new Set(declarations.flatMap(namesOf));
    const outer: OuterNames = {
      type: (name) => (own.has(name) ? undefined : this.#inFiles.types.get(name)),
      constant: (name) => (own.has(name) ? undefined : this.#inFiles.constants.get(name)?.value),
      typeNames: () => this.recordedNames(),
    };
    const table = new TypeTable(this.dialect, outer);
    const faults = new Map(declarations.map((declaration) => [declaration, ""]));
    const order: Declaration[] = [];
    for (let [round, before] = [0, -1]; faults.size !== before && round < MAX_TYPE_DEPTH; round++) {
      before = faults.size;
      for (const declaration of faults.keys()) {
        try {
          parseDeclarations(declaration.source, table);
          faults.delete(declaration);
          order.push(declaration);
        } catch (error) {
          if (!(error instanceof CallError)) throw error;
          faults.set(declaration, error.message.replace(/^Line \d+: /, ""));
        }
      }
    }
    return { table, order, faults };
  }
}
