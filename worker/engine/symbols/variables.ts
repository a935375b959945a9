import { CallError, quote, unknownName } from "../../base/errors.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { type MemoryReader, readValue, VALUE_TYPES } from "../../base/memory/reader.ts";
import type { Definition } from "../../formats/symbols/symbol-file.ts";
import type { Register } from "./registers.ts";

/** A name from any source, resolved for this build. */
export type KnownSymbol = Definition & Register;

const NAME = /^[A-Za-z_@][\w@]*((\.|::)[A-Za-z_@][\w@]*)*$/;
const RESERVED = ["frame", "true", "false", "null", "this", ...Object.keys(VALUE_TYPES)];

export function checkDefinition(definition: Definition): Definition {
  const { name, type } = definition;
  if (!NAME.test(name) || RESERVED.includes(name))
    throw new CallError(
      `${quote(name)} cannot be a name. Use letters, digits and underscores, starting with a letter, and not "frame" or a type.`,
    );
  if (type !== undefined && !Object.hasOwn(VALUE_TYPES, type))
    throw unknownName("type", type, Object.keys(VALUE_TYPES));
  return definition;
}

export function isSameDefinition(a: Definition, b: Definition): boolean {
  const placeOf = ({ follows, address, romOffset }: Definition) =>
    follows ? `${follows.name} ${follows.offset}` : `${address} ${romOffset}`;
  return placeOf(a) === placeOf(b) && a.type === b.type && a.endian === b.endian && a.mask === b.mask;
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
  const { bytes, wordSwapped } = bus.region("rom");
  const readByte = (offset: number) => bytes[offset ^ Number(wordSwapped ?? false)] ?? Number.NaN;
  return readVariable({ endian: bus.endian, readByte }, { ...symbol, address: romOffset });
}
