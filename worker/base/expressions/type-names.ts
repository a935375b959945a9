/** The size of a C type, and how C spells it. */
import type { CType, Member, TypeRef } from "./c-types.ts";

/** A damaged debug file can make a type contain itself, so every walk through types stops at this depth. */
export const MAX_TYPE_DEPTH = 64;

const MAX_ANONYMOUS = 1000;
const UNKNOWN: PlainType = { kind: "opaque" };

export type PlainType = Exclude<CType, { kind: "typedef" }>;

/** The type that is left once typedefs are seen through. */
export function plainType({ table, id }: TypeRef): PlainType {
  let type = table[id];
  for (let depth = 0; type?.kind === "typedef" && depth < MAX_TYPE_DEPTH; depth++) type = table[type.of];
  return !type || type.kind === "typedef" ? UNKNOWN : type;
}

/** In bytes. It is undefined for `void`, a function, an array with no length and a type that was only declared. */
export function sizeOf({ table, id }: TypeRef): number | undefined {
  let [type, count] = [plainType({ table, id }), 1];
  for (let depth = 0; type.kind === "array"; depth++) {
    if (type.count === undefined || depth === MAX_TYPE_DEPTH) return undefined;
    count *= type.count;
    type = plainType({ table, id: type.of });
  }
  return "size" in type && type.size !== undefined ? count * type.size : undefined;
}

/** Spells a type as a cast would, such as `struct Coin *[4]`, or with `name` as its declaration. */
export function spellType({ table, id }: TypeRef, name = ""): string {
  let [type, declarator] = [table[id] ?? UNKNOWN, name];
  const bound = () => (declarator.startsWith("*") ? `(${declarator})` : declarator);
  for (let depth = 0; depth < MAX_TYPE_DEPTH; depth++) {
    if (type.kind === "pointer") [type, declarator] = [table[type.to] ?? UNKNOWN, `*${declarator}`];
    else if (type.kind === "array")
      [type, declarator] = [table[type.of] ?? UNKNOWN, `${bound()}[${type.count ?? ""}]`];
  }
  if (type.kind === "function") return `function ${bound()}`.trimEnd();
  return `${baseName(type)}${/^(\[|$)/.test(declarator) ? "" : " "}${declarator}`;
}

function baseName(type: CType): string {
  if (type.kind === "struct" || type.kind === "union" || type.kind === "enum")
    return `${type.kind} ${type.name ?? "{…}"}`;
  return ("name" in type && type.name) || (type.kind === "void" ? "void" : "unknown");
}

/** The named members of a struct or union, with those of its anonymous members in their place. */
export function membersOf(ref: TypeRef, seen = new Set<CType>()): (Member & { name: string })[] {
  const type = plainType(ref);
  if (!("members" in type) || seen.has(type) || seen.size > MAX_ANONYMOUS) return [];
  seen.add(type);
  return type.members.flatMap(({ name, ...member }) => {
    if (name !== undefined) return { name, ...member };
    const inner = membersOf({ table: ref.table, id: member.type }, seen);
    return inner.map((each) => ({ ...each, offset: member.offset + each.offset }));
  });
}
