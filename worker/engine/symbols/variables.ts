import { CallError, quote, unknownName, unlessRefused } from "../../base/errors.ts";
import type { TypeRef } from "../../base/expressions/c-types.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { type MemoryReader, readValue, VALUE_TYPES } from "../../base/memory/reader.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import type { KnownTypes } from "./known-types.ts";
import type { Register } from "./registers.ts";

/** A name from any source, resolved for this build. */
export type KnownSymbol = Definition &
  Register & {
    typed?: TypeRef | undefined;
    /** Why its declared type may be out of date. */
    doubt?: string | undefined;
  };

const NAME = /^[A-Za-z_@][\w@]*((\.|::)[A-Za-z_@][\w@]*)*$/;
const RESERVED = ["frame", "true", "false", "null", "this", ...Object.keys(VALUE_TYPES)];

/** Sorts the `type` that a user gave into a key of `VALUE_TYPES`, in any case, or C. */
export function typeFields(given: string | undefined): Pick<Definition, "type" | "declaredAs"> {
  const type = given?.trim().toLowerCase();
  return type === undefined || Object.hasOwn(VALUE_TYPES, type) ? { type } : { declaredAs: given?.trim() };
}

export function checkDefinition(definition: Definition, types?: KnownTypes): Definition {
  const { name, type, declaredAs, endian, mask } = definition;
  if (!NAME.test(name) || RESERVED.includes(name))
    throw new CallError(
      `${quote(name)} cannot be a name. Use letters, digits and underscores, starting with a letter, and not "frame" or a type.`,
    );
  if (type !== undefined && !Object.hasOwn(VALUE_TYPES, type))
    throw unknownName("type", type, Object.keys(VALUE_TYPES));
  if (declaredAs === undefined || !types) return definition;
  if (/^\w+$/.test(declaredAs) && !unlessRefused(() => types.named(declaredAs)))
    throw unknownName("type", declaredAs, [...types.typeNames(), ...Object.keys(VALUE_TYPES)]);
  types.complete(declaredAs);
  if (endian === undefined && mask === undefined) return definition;
  throw new CallError(
    `A C type such as ${quote(declaredAs)} takes no "endian" or "mask". Give a type such as u16.`,
  );
}

/** Writes what a definition follows as an `address`, such as `coins[1].x+1`. */
export function followedText({ name, part = "", offset }: NonNullable<Definition["follows"]>): string {
  return `${name}${part}${offset === 0 ? "" : `${offset > 0 ? "+" : ""}${offset}`}`;
}

export function isSameDefinition(a: Definition, b: Definition): boolean {
  const placeOf = ({ follows, address, romOffset }: Definition) =>
    follows ? `${follows.name} ${follows.part} ${follows.offset}` : `${address} ${romOffset}`;
  const readings = ["type", "declaredAs", "endian", "mask"] as const;
  return placeOf(a) === placeOf(b) && readings.every((key) => a[key] === b[key]);
}

export function readVariable(
  memory: MemoryReader,
  { address, type = "u8", endian, mask }: Definition,
): number {
  const { size, format } = VALUE_TYPES[type] as (typeof VALUE_TYPES)[string];
  const reader = endian ? { endian, readByte: (at: number) => memory.readByte(at) } : memory;
  const value = readValue(reader, address, size, format);
  return mask === undefined ? value : (value & mask) >>> 0;
}

/** Data that a symbol file places in ROM is read from its own bank, whichever is mapped. */
export function readSymbol(bus: Bus, symbol: KnownSymbol): number {
  const { romOffset, kind } = symbol;
  if (romOffset === undefined || kind !== "data") return readVariable(bus, symbol);
  const readByte = (offset: number) => bus.readRom(offset);
  return readVariable({ endian: bus.endian, readByte }, { ...symbol, address: romOffset });
}
