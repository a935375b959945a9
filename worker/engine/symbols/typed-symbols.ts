/** Symbols whose C type is known. */
import { CallError, unlessRefused } from "../../base/errors.ts";
import type { TypedVariable, TypeId, TypeRef } from "../../base/expressions/c-types.ts";
import { findPlace } from "../../base/expressions/compile.ts";
import { MAX_TYPE_DEPTH, membersOf, plainType, sizeOf } from "../../base/expressions/type-names.ts";
import type { KnownSymbol } from "./variables.ts";

/** The key of `VALUE_TYPES` that reads a C type, if there is one. */
export function valueTypeOf(ref: TypeRef): string | undefined {
  const type = plainType(ref);
  if (!("isSigned" in type || type.kind === "pointer") || ![1, 2, 3, 4].includes(type.size)) return undefined;
  return `${"isSigned" in type && type.isSigned ? "s" : "u"}${8 * type.size}`;
}

/** A type that tells nothing of the bytes leaves the symbol as it is. */
export function withType(symbol: KnownSymbol, typed: TypeRef): KnownSymbol {
  if (["opaque", "function", "void"].includes(plainType(typed).kind)) return symbol;
  const type = valueTypeOf(typed);
  const size = sizeOf(typed) ?? symbol.size;
  return {
    ...symbol,
    typed,
    type,
    size,
    kind: type ? "data" : "block",
    isTypeAssumed: undefined,
    isConstant: undefined,
  };
}

export function variableOf({ typed, address, romOffset }: KnownSymbol): TypedVariable | undefined {
  return typed && { type: typed, isStatic: true, locate: () => ({ kind: "memory", address, romOffset }) };
}

/** `part` is such as `[1].x`. Returns undefined if there is no such part, if it is a bit field, or if it is behind a pointer. */
export function partOf(symbol: KnownSymbol, part: string): KnownSymbol | undefined {
  if (part === "") return symbol;
  if (!/^(\.[A-Za-z_]\w*|\[(\d\w*|\$\w+)\])+$/.test(part)) return undefined;
  const memory = () => {
    throw new CallError("Its place depends on memory.");
  };
  const scope = {
    memory,
    names: () => [],
    lookup: () => undefined,
    variable: (name: string) => (name === "whole" ? variableOf(symbol) : undefined),
  };
  const value = unlessRefused(() => findPlace(`whole${part}`, scope));
  if (value?.storage.kind !== "memory" || value.bits) return undefined;
  const { address, romOffset } = value.storage;
  return withType({ name: symbol.name + part, address, romOffset }, value.type);
}

/** The innermost member or element that holds all of some bytes. It stops at a union, which has no one answer. */
export function partAround(whole: TypeRef, start: number, length: number): { part: string; type: TypeRef } {
  let [type, offset, part] = [whole, start, ""];
  for (let depth = 0; depth < MAX_TYPE_DEPTH; depth++) {
    const plain = plainType(type);
    const refOf = (id: TypeId) => ({ table: whole.table, id });
    const size = plain.kind === "array" ? sizeOf(refOf(plain.of)) : undefined;
    const index = size ? Math.floor(offset / size) : 0;
    const isElement = plain.kind === "array" && size && index < (plain.count ?? Number.POSITIVE_INFINITY);
    const inside = isElement
      ? [{ step: `[${index}]`, type: plain.of, offset: index * size, bits: undefined }]
      : membersOf(type).map((member) => ({ ...member, step: `.${member.name}` }));
    const [inner, ...others] = inside.filter(
      (each) =>
        each.offset <= offset &&
        offset + length <= each.offset + (each.bits?.bytes ?? sizeOf(refOf(each.type)) ?? 0),
    );
    if (!inner || inner.bits || others.length > 0 || plain.kind === "union") break;
    [type, offset, part] = [refOf(inner.type), offset - inner.offset, part + inner.step];
  }
  return { part, type };
}
