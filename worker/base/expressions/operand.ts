/** What a part of an expression compiles to, and how its value is read. */
import { CallError, quote } from "../errors.ts";
import { type MemoryReader, readValue } from "../memory/reader.ts";
import type { Member, Storage, TypeRef } from "./c-types.ts";
import { membersOf, plainType, spellType } from "./type-names.ts";
import {
  integerBytes,
  isScalar,
  readScalar,
  type Scalar,
  storageAt,
  type TypedValue,
  unreadable,
} from "./typed-value.ts";

export interface Machine {
  /** This is called at each evaluation, because banks move. */
  memory(): MemoryReader;
  /** Is told of each reason to doubt a result, perhaps many times. */
  note?(text: string): void;
}

interface Part {
  /** The part of the expression that it came from. */
  text: string;
  /** For what is in ROM or points there: what is added to its address to give its offset in the ROM. */
  romShift?: number | undefined;
}

/** A number that is worked out. Only casts, pointers and fractions have a type. */
export interface Computed extends Part {
  kind: "computed";
  read(): number;
  type?: TypeRef | undefined;
  isConstant?: boolean | undefined;
  /** Set for `&name`, whose sums are in bytes, as an assembler's are. */
  countsBytes?: true;
  /** Set for an address that is sound even if it is 0, where the memory of most consoles starts. */
  isNeverNull?: boolean | undefined;
  /** For a pointer plus a number: that pointer, which is the one that may be null. */
  origin?: Operand | undefined;
}

/** A variable, or a part of one. */
export interface Place extends Part {
  kind: "place";
  type: TypeRef;
  bits?: Member["bits"];
  /** Finds the variable if it moves. Without this, `offset` is an address. */
  base?: (() => Storage) | undefined;
  offset(): number;
}

export type Operand = Computed | Place;

export function constant(text: string, value: number): Computed {
  return { kind: "computed", text, read: () => value, isConstant: true };
}

export function storageOf({ text, base, offset, romShift }: Place, machine: Machine): Storage {
  if (!base) {
    const address = offset();
    return { kind: "memory", address, romOffset: romShift === undefined ? undefined : address + romShift };
  }
  const [whole, at] = [base(), offset()];
  if (whole.kind === "bytes" && at < 0) return { kind: "missing", why: `it lies outside ${whole.where}` };
  if ("doubt" in whole && whole.doubt) machine.note?.(`${quote(text)} may be wrong: ${whole.doubt}`);
  return storageAt(whole, at);
}

export function valueOfPlace(place: Place, machine: Machine): TypedValue {
  return { expression: place.text, type: place.type, storage: storageOf(place, machine), bits: place.bits };
}

/** A number that has no C type, or only that of a fraction, stays a number. */
export function resultOf(operand: Operand, machine: Machine): TypedValue | number {
  if (operand.kind === "place") return valueOfPlace(operand, machine);
  const [number, type] = [operand.read(), operand.type && plainType(operand.type)];
  if (!operand.type || !type || !isScalar(type) || type.kind === "float" || !Number.isInteger(number))
    return number;
  const bytes = integerBytes(BigInt(number), type.size, machine.memory());
  return {
    expression: operand.text,
    type: operand.type,
    storage: { kind: "bytes", bytes, where: "a calculation" },
  };
}

function notOneNumber({ text, type }: Place): CallError {
  const plain = plainType(type);
  const [member] = membersOf(type);
  const part = plain.kind === "array" ? `${text}[0]` : member ? `${text}.${member.name}` : `u8[${text}]`;
  return new CallError(
    `${quote(text)} is not one number, but has the type ${spellType(type)}. Read a part, as in ${part}, or write &${text} for its address.`,
  );
}

/** Conditions run millions of times, so an integer in ordinary memory is read without making any object. */
function quickReader({ text, bits, offset }: Place, type: Scalar, machine: Machine): () => number {
  const isSigned = "isSigned" in type && type.isSigned;
  const [size, format] = [bits?.bytes ?? type.size, isSigned && !bits ? "signed" : "unsigned"] as const;
  const read = () => {
    const address = offset();
    try {
      return readValue(machine.memory(), address, size, format);
    } catch (error) {
      throw error instanceof CallError ? unreadable(text, error) : error;
    }
  };
  if (!bits) return read;
  const [above, beside] = [32 - bits.shift - bits.size, 32 - bits.size];
  return isSigned ? () => (read() << above) >> beside : () => (read() << above) >>> beside;
}

/** Throws at once if the operand is not one number. */
export function readerOf(operand: Operand, machine: Machine): () => number {
  if (operand.kind === "computed") return operand.read;
  const type = plainType(operand.type);
  if (!isScalar(type)) throw notOneNumber(operand);
  const isSmall = type.kind !== "float" && (operand.bits?.bytes ?? type.size) <= 4;
  if (isSmall && !operand.base && operand.romShift === undefined) return quickReader(operand, type, machine);
  return () => {
    const value = readScalar(valueOfPlace(operand, machine), type, machine.memory());
    if (typeof value === "number") return value;
    throw new CallError(`${quote(operand.text)} is ${value}, which is too large to calculate with exactly.`);
  };
}
