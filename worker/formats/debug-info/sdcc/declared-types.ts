/**
 * SDCC records no type for a constant, and none of the names of typedefs and enums. These come from the source. The
 * compiler's own options are not known, so a declaration counts only if it agrees with what the build does record.
 */

import type { CType, TypeId, TypeRef } from "../../../base/expressions/c-types.ts";
import { plainType, sizeOf } from "../../../base/expressions/type-names.ts";
import { limits } from "../../../base/limits.ts";
import { UNKNOWN_TEXT } from "../../c-declarations/conditionals.ts";
import { DIALECTS, otherCompilers } from "../../c-declarations/dialects.ts";
import { type DeclaredVariable, parseDeclarations } from "../../c-declarations/parse-declarations.ts";
import { isSameLayout } from "../../c-declarations/same-layout.ts";
import { TypeTable, typeCopier } from "../../c-declarations/type-table.ts";
import type { Mark } from "./marks.ts";
import type { ScopedName } from "./records.ts";

/** The room that a constant has before the next symbol. It is `isExact` unless other things may be in it too. */
export interface Room {
  bytes: number;
  isExact: boolean;
}

interface Declaration extends DeclaredVariable {
  module: string;
  ref: TypeRef;
}

export class DeclaredTypes {
  readonly #byName = new Map<string, Declaration[]>();
  readonly #copy: (ref: TypeRef) => TypeId;
  readonly #named = new Map<string, TypeRef>();

  /** Types are added to `table` as they are asked for. */
  constructor(private readonly table: CType[]) {
    this.#copy = typeCopier(table);
  }

  /** `marks` are those of the file itself, which tell the branches of `#if` that were compiled. */
  read(module: string, text: string, marks: Mark[], include: (name: string) => string | undefined): void {
    if (text.length > limits.declarationCharacters) return;
    const table = new TypeTable(DIALECTS.sdcc);
    const { variables } = parseDeclarations(text, table, {
      lenient: true,
      include,
      macros: { __SDCC: UNKNOWN_TEXT },
      build: {
        absentMacros: otherCompilers(DIALECTS.sdcc),
        hasCode: (file, from, to) => file === undefined && marks.some(({ line }) => line > from && line < to),
      },
    });
    for (const variable of variables) {
      const all = this.#byName.get(variable.name) ?? [];
      this.#byName.set(variable.name, all);
      all.push({ ...variable, module, ref: table.ref(variable.type) });
    }
    for (const [id, type] of table.types.entries()) {
      const name =
        type.kind === "enum"
          ? type.values[0]?.name
          : "members" in type || type.kind === "typedef"
            ? type.name
            : undefined;
      if (name && !this.#named.has(`${type.kind} ${name}`))
        this.#named.set(`${type.kind} ${name}`, table.ref(id));
    }
  }

  /** Adds every type that has a name and every enum, so that expressions can use them. */
  addNamed(): void {
    for (const ref of this.#named.values()) this.#copy(ref);
  }

  #declarationsOf({ name, module, routine }: ScopedName): Declaration[] {
    return (this.#byName.get(name) ?? []).filter(
      (each) =>
        each.function === routine &&
        (module === undefined ? each.storage !== "static" : each.module === module),
    );
  }

  /** Gives the declared form of a recorded type, or else the recorded one. `line` tells apart locals of one name. */
  refine(named: ScopedName, recorded: TypeId, line?: number): TypeId {
    const ref = { table: this.table, id: recorded };
    const all = this.#declarationsOf(named).filter((each) => line === undefined || each.line === line);
    const found = all.find((each) => isSameLayout(each.ref, ref));
    return found ? this.#sized(found.ref, sizeOf(ref)) : recorded;
  }

  ofConstant(named: ScopedName, { bytes, isExact }: Room): TypeId | undefined {
    const all = this.#declarationsOf(named);
    // A function can have constants of one name in several blocks.
    if (named.routine !== undefined && all.length > 1) return undefined;
    const fits = ({ ref }: Declaration) => {
      const [type, size] = [plainType(ref), sizeOf(ref)];
      if (size !== undefined) return isExact ? size === bytes : size <= bytes;
      const element = type.kind === "array" && sizeOf({ ...ref, id: type.of });
      return Boolean(element && (!isExact || bytes % element === 0));
    };
    const found = all.find((each) => sizeOf(each.ref) !== undefined) ?? all[0];
    return found && fits(found) ? this.#sized(found.ref, isExact ? bytes : undefined) : undefined;
  }

  /** An array may be declared with no length. */
  #sized(ref: TypeRef, bytes: number | undefined): TypeId {
    const type = plainType(ref);
    if (type.kind !== "array" || type.count !== undefined) return this.#copy(ref);
    const element = { ...ref, id: type.of };
    const of = this.#copy(element);
    return this.table.push({ kind: "array", of, count: bytes && bytes / (sizeOf(element) ?? 1) }) - 1;
  }
}
