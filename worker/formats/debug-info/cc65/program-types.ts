import type { CType, TypeId, TypeRef } from "../../../base/expressions/c-types.ts";
import { typeCopier } from "../../c-declarations/type-table.ts";

/** Collects the types of a whole program. */
export class ProgramTypes {
  readonly types: CType[] = [];
  /** Copies a type from the table of one C file. */
  readonly copy: (ref: TypeRef) => TypeId = typeCopier(this.types);
  readonly #ids = new Map<string, TypeId>();

  /** Equal types share an id. */
  add(type: CType): TypeId {
    const key = JSON.stringify(type);
    if (!this.#ids.has(key)) this.#ids.set(key, this.types.push(type) - 1);
    return this.#ids.get(key) as TypeId;
  }

  opaque(size: number | undefined): TypeId {
    return this.add({ kind: "opaque", size });
  }
}
