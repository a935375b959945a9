/** Reads C values from where they are kept, and finds their parts. */
import { CallError, quote, unlessRefused } from "../errors.ts";
import type { MemoryReader } from "../memory/reader.ts";
import type { Member, Storage, TypeRef } from "./c-types.ts";
import { membersOf, type PlainType, plainType, sizeOf, spellType } from "./type-names.ts";

export interface TypedValue {
  /** An expression that gives this value. Errors name it. */
  expression: string;
  type: TypeRef;
  storage: Storage;
  /** Set for a bit field, whose `storage` is that of the integer around it. */
  bits?: Member["bits"];
}

export type Scalar = Extract<PlainType, { kind: "integer" | "float" | "enum" | "pointer" }>;

/** Whether a value is one number that romtab can read. That leaves out the 68000's `long double`. */
export function isScalar(type: PlainType): type is Scalar {
  if (type.kind === "float") return type.size === 4 || type.size === 8;
  return type.kind === "integer" || type.kind === "enum" || type.kind === "pointer";
}

/** The storage of the part that starts `offset` bytes into a value. */
export function storageAt(storage: Storage, offset: number): Storage {
  if (storage.kind === "missing" || offset === 0) return storage;
  if (storage.kind === "bytes")
    return {
      ...storage,
      bytes: storage.bytes.subarray(offset),
      gaps: storage.gaps?.subarray(offset),
      registers: storage.registers?.slice(offset),
    };
  const { address, romOffset } = storage;
  const moved = { ...storage, address: address + offset };
  return romOffset === undefined ? moved : { ...moved, romOffset: romOffset + offset };
}

/** The 68000 ignores the top byte of a pointer, and SGDK's RAM is at 0xE0FF0000. */
export function addressIn(pointer: number, size: number, { addressBits = 32 }: MemoryReader): number {
  return 8 * size > addressBits ? pointer % 2 ** addressBits : pointer;
}

export function noValue(expression: string, why: string): CallError {
  return new CallError(`${quote(expression)} has no value, because ${why}.`);
}

/** The number that bytes in the CPU's order make. */
export function asUnsigned(bytes: Uint8Array | number[], { endian }: Pick<MemoryReader, "endian">): bigint {
  const highestFirst = endian === "little" ? [...bytes].reverse() : [...bytes];
  return highestFirst.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
}

/** Whether an optimiser dropped any bit of a value's first `length` bytes, or of a bit field. */
export function hasGap(
  { storage, bits }: Pick<TypedValue, "storage" | "bits">,
  length: number,
  memory: MemoryReader,
): boolean {
  if (storage.kind !== "bytes" || !storage.gaps) return false;
  const gaps = asUnsigned(storage.gaps.subarray(0, bits?.bytes ?? length), memory);
  return (bits ? BigInt.asUintN(bits.size, gaps >> BigInt(bits.shift)) : gaps) !== 0n;
}

/** The first `length` bytes of a value, in the CPU's order. */
export function readBytes(
  value: Pick<TypedValue, "expression" | "storage" | "bits">,
  length: number,
  memory: MemoryReader,
): Uint8Array {
  const { expression, storage } = value;
  if (hasGap(value, length, memory)) throw noValue(expression, "it is optimised out here");
  if (storage.kind === "missing") throw noValue(expression, storage.why);
  if (storage.kind === "bytes") {
    if (storage.bytes.length >= length) return storage.bytes.subarray(0, length);
    throw noValue(expression, `only a part of it is in ${storage.where}`);
  }
  const { address, romOffset } = storage;
  const bytes = new Uint8Array(length);
  try {
    for (let at = 0; at < length; at++)
      bytes[at] =
        romOffset !== undefined && memory.readRom
          ? memory.readRom(romOffset + at)
          : memory.readByte(address + at);
  } catch (error) {
    throw error instanceof CallError ? unreadable(expression, error) : error;
  }
  return bytes;
}

export function unreadable(expression: string, cause: CallError): CallError {
  return new CallError(`${quote(expression)} cannot be read. ${cause.message}`);
}

/** Gives a `bigint` only for an integer that a `number` cannot hold exactly. */
export function readScalar(value: TypedValue, type: Scalar, memory: MemoryReader): number | bigint {
  const { bits } = value;
  const bytes = readBytes(value, bits?.bytes ?? type.size, memory);
  const isLittle = memory.endian === "little";
  if (type.kind === "float") {
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    return type.size === 4 ? view.getFloat32(0, isLittle) : view.getFloat64(0, isLittle);
  }
  const whole = asUnsigned(bytes, memory);
  const cut = type.kind !== "pointer" && type.isSigned ? BigInt.asIntN : BigInt.asUintN;
  const exact = cut(bits?.size ?? type.size * 8, whole >> BigInt(bits?.shift ?? 0));
  return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
}

/** The lowest `size` bytes of a whole number, in the CPU's order. */
export function integerBytes(
  value: bigint,
  size: number,
  { endian }: Pick<MemoryReader, "endian">,
): Uint8Array {
  const bytes = Uint8Array.from({ length: size }, (_, at) => Number((value >> BigInt(8 * at)) & 0xffn));
  return endian === "little" ? bytes : bytes.reverse();
}

/** The bytes that give a value `number`. Those of a bit field keep the bits around it as they are now. */
export function scalarBytes(
  value: TypedValue,
  type: Scalar,
  number: number,
  memory: MemoryReader,
): Uint8Array {
  const misfit = () =>
    new CallError(`${number} does not fit in ${quote(value.expression)}, of type ${typeNameOf(value)}.`);
  if (type.kind === "float") {
    if (!Number.isFinite(type.size === 4 ? Math.fround(number) : number)) throw misfit();
    const view = new DataView(new ArrayBuffer(type.size));
    view[type.size === 4 ? "setFloat32" : "setFloat64"](0, number, memory.endian === "little");
    return new Uint8Array(view.buffer);
  }
  const { bytes, shift, size } = value.bits ?? { bytes: type.size, shift: 0, size: type.size * 8 };
  const least = type.kind !== "pointer" && type.isSigned ? -(2 ** (size - 1)) : 0;
  const end = type.kind === "integer" && type.style === "boolean" ? 2 : least + 2 ** size;
  if (!Number.isSafeInteger(number) || number < least || number >= end) throw misfit();
  const mask = integerBytes(((1n << BigInt(size)) - 1n) << BigInt(shift), bytes, memory);
  const before = value.bits ? readBytes(value, bytes, memory) : mask;
  return integerBytes(BigInt(number) << BigInt(shift), bytes, memory).map(
    (byte, at) => (byte & (mask[at] as number)) | ((before[at] as number) & ~(mask[at] as number)),
  );
}

/** Spells a value's type, with the width of a bit field. */
export function typeNameOf({ type, bits }: Pick<TypedValue, "type" | "bits">): string {
  return bits ? `${spellType(type)} : ${bits.size}` : spellType(type);
}

export interface Child extends TypedValue {
  /** A member's name, `[3]` for an element, or `*` for what a pointer points to. */
  name: string;
}

/** Brackets an expression unless `.`, `->` or `[…]` can follow it as it is. */
function operand(expression: string): string {
  return /^[A-Za-z_@](\w|[@.]|::|->|\[\w+\])*$/.test(expression) ? expression : `(${expression})`;
}

function membersIn(value: TypedValue, prefix: string): Child[] {
  return membersOf(value.type).map(({ name, type, offset, bits }) => ({
    name,
    expression: prefix + name,
    type: { table: value.type.table, id: type },
    storage: storageAt(value.storage, offset),
    bits,
  }));
}

/** The number of elements that an array is known to have. It is undefined for any other type. */
export function elementCount(ref: TypeRef): number | undefined {
  const type = plainType(ref);
  if (type.kind !== "array") return undefined;
  return sizeOf(ref) === undefined ? 0 : type.count;
}

/**
 * Lists one level of a value: members, elements from `start` on, or what a pointer points to. A pointer to a struct
 * gives the struct's members. A value that is missing, and a pointer that is null or cannot be read, have none.
 */
export function childrenOf(value: TypedValue, memory: MemoryReader, start = 0, count = 1000): Child[] {
  const { table } = value.type;
  const type = plainType(value.type);
  const parent = operand(value.expression);
  if (value.storage.kind === "missing") return [];
  if (type.kind === "array") {
    const element = { table, id: type.of };
    const length = Math.max(0, Math.min(count, (elementCount(value.type) ?? 0) - start));
    return Array.from({ length }, (_, at) => ({
      name: `[${start + at}]`,
      expression: `${parent}[${start + at}]`,
      type: element,
      storage: storageAt(value.storage, (start + at) * (sizeOf(element) ?? 0)),
    }));
  }
  if (type.kind !== "pointer") return membersIn(value, `${parent}.`).slice(start, start + count);
  const pointer = unlessRefused(() => Number(readScalar(value, type, memory)));
  const target = { table, id: type.to };
  if (!pointer || sizeOf(target) === undefined) return [];
  const address = addressIn(pointer, type.size, memory);
  const pointee = { expression: `*${parent}`, type: target, storage: { kind: "memory", address } as const };
  const children =
    "members" in plainType(target) ? membersIn(pointee, `${parent}->`) : [{ name: "*", ...pointee }];
  return children.slice(start, start + count);
}
