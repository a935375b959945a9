import type { CType, TypeId } from "../../../base/expressions/c-types.ts";

/** Collects a symbol file's types, and keeps each only once. */
export class TypeTable {
  readonly types: CType[] = [];
  readonly #ids = new Map<string, TypeId>();

  add(type: CType): TypeId {
    const key = JSON.stringify(type);
    if (!this.#ids.has(key)) this.#ids.set(key, this.types.push(type) - 1);
    return this.#ids.get(key) as TypeId;
  }

  opaque(size: number | undefined): TypeId {
    return this.add({ kind: "opaque", size });
  }
}
