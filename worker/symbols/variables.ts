import { CallError, quote, unknownName } from "../calls/errors.ts";
import { type MemoryReader, readValue, VALUE_TYPES } from "../memory/reader.ts";

/** A name that a person or an agent gave to an address. With a `type` it is a variable, and without one a label. */
export interface Definition {
  name: string;
  address: number;
  /** A key of `VALUE_TYPES`. */
  type?: string | undefined;
  /** Where that is not the CPU's. */
  endian?: "little" | "big" | undefined;
  mask?: number | undefined;
  /** Where the address led when a label in the ROM was named, which tells its bank. */
  romOffset?: number | undefined;
}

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
  return (["address", "type", "endian", "mask", "romOffset"] as const).every(
    (field) => a[field] === b[field],
  );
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
