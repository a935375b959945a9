/** The types and constants that declarations have made, by name. */
import type { CType, TypeId, TypeRef } from "../../base/expressions/c-types.ts";
import { MAX_TYPE_DEPTH, plainType } from "../../base/expressions/type-names.ts";
import { wellKnownType } from "./builtin-types.ts";
import type { Dialect } from "./dialects.ts";

/** Names that come from elsewhere, such as a debug file. A tag is named with its keyword, as in `struct Coin`. */
export interface OuterNames {
  type(name: string): TypeRef | undefined;
  constant(name: string): number | undefined;
  typeNames(): string[];
}

/** What a name means. A variable is recorded too, since it hides a type or a constant of an outer block. */
export type Meaning =
  { kind: "type"; id: TypeId } | { kind: "constant"; value: number } | { kind: "variable" };

const TAGS = ["struct", "union", "enum"];

/** Gives a type in which each type that it names is replaced by `move` of it. */
function withMovedIds(type: CType, move: (id: TypeId) => TypeId): CType {
  if (type.kind === "pointer") return { ...type, to: move(type.to) };
  if (type.kind === "array" || type.kind === "typedef") return { ...type, of: move(type.of) };
  if (!("members" in type)) return type;
  return { ...type, members: type.members.map((member) => ({ ...member, type: move(member.type) })) };
}

/** Returns a function that copies a type and all that it names to the end of `target`, each type only once. */
export function typeCopier(target: CType[]): (ref: TypeRef) => TypeId {
  const copies = new Map<CType[], Map<TypeId, TypeId>>();
  return ({ table, id }) => {
    const moved = copies.get(table) ?? new Map<TypeId, TypeId>();
    copies.set(table, moved);
    const pending: [from: TypeId, to: TypeId][] = [];
    const move = (from: TypeId) => {
      if (!moved.has(from)) {
        moved.set(from, target.push({ kind: "opaque" }) - 1);
        pending.push([from, target.length - 1]);
      }
      return moved.get(from) as TypeId;
    };
    const copy = move(id);
    for (const [from, to] of pending) target[to] = withMovedIds(table[from] ?? { kind: "opaque" }, move);
    return copy;
  };
}

export class TypeTable {
  readonly types: CType[] = [];
  /** The alignment of each type whose members do not tell it. */
  readonly alignments = new Map<TypeId, number>();
  readonly #blocks = [new Map<string, Meaning>()];
  readonly #shared = new Map<string, TypeId>();
  readonly #copy = typeCopier(this.types);

  constructor(
    readonly dialect: Dialect,
    private readonly outer?: OuterNames,
  ) {}

  ref(id: TypeId): TypeRef {
    return { table: this.types, id };
  }

  /** Adds a type that will never be changed. Equal ones share an id. */
  intern(type: CType): TypeId {
    const key = JSON.stringify(type);
    if (!this.#shared.has(key)) this.#shared.set(key, this.types.push(type) - 1);
    return this.#shared.get(key) as TypeId;
  }

  /** Names that `read` declares are forgotten when it returns. */
  inBlock<Result>(read: () => Result): Result {
    this.#blocks.push(new Map());
    try {
      return read();
    } finally {
      this.#blocks.pop();
    }
  }

  declare(name: string, meaning: Meaning): void {
    this.#blocks.at(-1)?.set(name, meaning);
  }

  /** What the innermost block itself has declared a name as. */
  declaredHere(name: string): Meaning | undefined {
    return this.#blocks.at(-1)?.get(name);
  }

  /** As in C++, a tag names its type without its keyword too, where nothing else has that name. */
  typeNamed(name: string): TypeId | undefined {
    const meaning = this.#meaningOf(name);
    if (meaning) return meaning.kind === "type" ? meaning.id : undefined;
    const outer = this.outer?.type(name);
    if (outer) return this.#copy(outer);
    const known = wellKnownType(name, this.dialect);
    if (known) return this.intern(known);
    return name.includes(" ") ? undefined : TAGS.flatMap((tag) => this.typeNamed(`${tag} ${name}`) ?? [])[0];
  }

  constantNamed(name: string): number | undefined {
    const meaning = this.#meaningOf(name);
    if (!meaning) return this.outer?.constant(name);
    return meaning.kind === "constant" ? meaning.value : undefined;
  }

  names(kind: "type" | "constant"): string[] {
    const own = this.#blocks.flatMap((block) =>
      [...block].flatMap(([name, is]) => (is.kind === kind ? name : [])),
    );
    return [...new Set([...own, ...((kind === "type" && this.outer?.typeNames()) || [])])];
  }

  /** A debug file does not say that a struct is packed, so it is taken to be if its layout shows that. */
  alignmentOf(id: TypeId, depth = 0): number {
    const [known, type] = [this.alignments.get(id), this.types[id]];
    if (known !== undefined || !type || depth === MAX_TYPE_DEPTH) return known ?? 1;
    if (type.kind === "typedef" || type.kind === "array") return this.alignmentOf(type.of, depth + 1);
    const plain = plainType(this.ref(id));
    const size = ("size" in plain && plain.size) || 1;
    if (!("members" in plain)) return Math.min(size & -size, this.dialect.maxAlignment);
    // This also ends the recursion if a damaged file has a struct inside itself.
    this.alignments.set(id, 1);
    let most = 1;
    for (const { type: member, offset, bits } of plain.members) {
      const alignment = bits && this.dialect.bitFields === "packed" ? 1 : this.alignmentOf(member, depth + 1);
      if (size % alignment !== 0 || (!bits && offset % alignment !== 0)) return 1;
      most = Math.max(most, alignment);
    }
    this.alignments.set(id, most);
    return most;
  }

  #meaningOf(name: string): Meaning | undefined {
    return this.#blocks.findLast((block) => block.has(name))?.get(name);
  }
}
