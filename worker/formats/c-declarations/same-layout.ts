/** Compares a type that C text declares with the one that a compiler recorded. */
import type { TypeId, TypeRef } from "../../base/expressions/c-types.ts";
import { membersOf, plainType, sizeOf } from "../../base/expressions/type-names.ts";

export function isSameLayout(declared: TypeRef, recorded: TypeRef, seen = new Set<string>()): boolean {
  const key = `${declared.id} ${recorded.id}`;
  if (seen.has(key)) return true;
  seen.add(key);
  const [a, b] = [plainType(declared), plainType(recorded)];
  const isSame = (first: TypeId, second: TypeId) =>
    isSameLayout({ ...declared, id: first }, { ...recorded, id: second }, seen);
  if ("isSigned" in a) return "isSigned" in b && a.size === b.size && a.isSigned === b.isSigned;
  if (a.kind === "array") return b.kind === "array" && (a.count ?? b.count) === b.count && isSame(a.of, b.of);
  // What a pointer leads to has no size in SDCC's records, so there a long long looks like an int.
  if (a.kind === "pointer")
    return b.kind === "pointer" && (isSame(a.to, b.to) || sizeOf({ ...declared, id: a.to }) === 8);
  if (!("members" in a)) return a.kind === b.kind;
  const [own, others] = [
    membersOf(declared),
    membersOf(recorded).filter(({ name }) => !/^__\d+$/.test(name)),
  ];
  return (
    "members" in b &&
    a.size === b.size &&
    own.length === others.length &&
    own.every(({ name, offset, bits, type }, at) => {
      const other = others[at];
      if (name !== other?.name || offset !== other.offset) return false;
      if (!bits && !other.bits) return isSame(type, other.type);
      const signs = [plainType({ ...declared, id: type }), plainType({ ...recorded, id: other.type })].map(
        (each) => "isSigned" in each && each.isSigned,
      );
      return bits?.shift === other.bits?.shift && bits?.size === other.bits?.size && signs[0] === signs[1];
    })
  );
}
