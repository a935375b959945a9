/** Checks a table of types, and keeps one of each that several units describe alike. */

import type { CType, TypeId } from "../../../base/expressions/c-types.ts";
import { DamagedDwarf } from "./cursor.ts";

const MAX_NESTING = 100;
const MAX_MEMBERS = 100_000;
/** Two types that differ only this many references away take as many rounds to tell apart. */
const MAX_ROUNDS = 64;

function referencesOf(type: CType): TypeId[] {
  if ("members" in type) return type.members.map((member) => member.type);
  return "to" in type ? [type.to] : "of" in type ? [type.of] : [];
}

function renumbered(type: CType, idOf: (id: TypeId) => TypeId): CType {
  if ("members" in type)
    return { ...type, members: type.members.map((member) => ({ ...member, type: idOf(member.type) })) };
  return "to" in type ? { ...type, to: idOf(type.to) } : "of" in type ? { ...type, of: idOf(type.of) } : type;
}

/** Describes a type, apart from those that it refers to. */
function shapeOf(type: CType): string {
  if (type.kind === "pointer") return "*";
  if (type.kind === "array") return `[${type.count}]`;
  if (type.kind === "typedef") return `typedef ${type.name}`;
  if (!("members" in type)) return JSON.stringify(type);
  const members = type.members.map(
    ({ name, offset, bits }) => `${name} ${offset} ${bits?.shift} ${bits?.size}`,
  );
  return `${type.kind} ${type.name} ${type.size} ${members}`;
}

/** Numbers the keys in the order in which they first appear. */
function numbered(keys: (string | number)[]): { numbers: number[]; count: number } {
  const known = new Map<string | number, number>();
  const numbers = keys.map((key) => known.get(key) ?? known.set(key, known.size).size - 1);
  return { numbers, count: known.size };
}

/** A unit that only declares a struct gets the definition of the others, if they all agree on it. */
function definitionsOf(types: CType[], shapes: number[]): TypeId[] {
  const byName = new Map<string, { id: TypeId; layout: string } | undefined>();
  for (const [id, type] of types.entries()) {
    if (!("members" in type) || !type.name) continue;
    const name = `${type.kind} ${type.name}`;
    // A member's type may be only declared in some units, so what pointers lead to is not compared.
    const layout = [id, ...referencesOf(type)].map((each) => shapes[each]).join();
    if (!byName.has(name)) byName.set(name, { id, layout });
    else if (byName.get(name)?.layout !== layout) byName.set(name, undefined);
  }
  return types.map((type, id) => (type.kind === "opaque" ? (byName.get(type.name ?? "")?.id ?? id) : id));
}

/** Starts from types that look alike, and splits them by what they refer to until nothing changes. */
function groupsOf(shapes: number[], references: TypeId[][]): number[] {
  let [groups, count] = [shapes, -1];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const keyOf = (ids: TypeId[], id: TypeId) => {
      const [own = 0, only = 0] = [groups[id], groups[ids[0] ?? 0]];
      // Most types refer to one other at most, and a number is a much quicker key than a string.
      return ids.length > 1 ? `${own} ${ids.map((each) => groups[each])}` : own * shapes.length + only;
    };
    const next = numbered(references.map(keyOf));
    if (next.count === count) return next.numbers;
    [groups, count] = [next.numbers, next.count];
  }
  return shapes.map((_, id) => id);
}

/** Refuses a type that has no end along `partsOf`, or that anonymous members make enormous. */
function checkFinite(types: CType[], partsOf: (type: CType) => TypeId[]): void {
  const known = new Map<TypeId, { depth: number; members: number }>();
  const measure = (id: TypeId, level: number) => {
    let found = known.get(id);
    if (!found && level <= MAX_NESTING) {
      const type = types[id] as CType;
      found = { depth: 0, members: 0 };
      for (const [at, part] of partsOf(type).entries()) {
        const { depth, members } = measure(part, level + 1);
        found.depth = Math.max(found.depth, depth + 1);
        found.members += "members" in type && type.members[at]?.name ? 1 : members;
      }
      known.set(id, found);
    }
    if (!found || found.depth > MAX_NESTING || found.members > MAX_MEMBERS)
      throw new DamagedDwarf("one of its types contains itself, or is nested too deeply");
    return found;
  };
  for (const id of types.keys()) measure(id, 0);
}

/** `ids` gives each of the given types' place in the new table. */
export function shareTypes(given: CType[]): { types: CType[]; ids: TypeId[] } {
  const shapes = numbered(given.map(shapeOf)).numbers;
  const defined = definitionsOf(given, shapes);
  const groups = groupsOf(
    defined.map((id) => shapes[id] as number),
    defined.map((id) => referencesOf(given[id] as CType)),
  );
  const types: CType[] = [];
  for (const [id, group] of groups.entries())
    types[group] ??= renumbered(given[defined[id] as TypeId] as CType, (each) => groups[each] as TypeId);
  checkFinite(types, (type) => (type.kind === "pointer" ? [] : referencesOf(type)));
  checkFinite(types, (type) => ("members" in type ? [] : referencesOf(type)));
  return { types, ids: groups };
}
