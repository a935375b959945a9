/** The operators that need C types: members, elements, pointers, casts and `sizeof`. */
import { CallError, quote, unknownName } from "../errors.ts";
import type { TypedVariable, TypeRef } from "./c-types.ts";
import { type Computed, type Machine, type Operand, type Place, readerOf, storageOf } from "./operand.ts";
import { membersOf, type PlainType, plainType, sizeOf, spellType } from "./type-names.ts";
import { addressIn, isScalar, noValue } from "./typed-value.ts";

const DECLARE =
  'To give it one, use symbols op "define" with a C "type", or a cast as in ((struct Coin *)0xC100)->x.';

export class NullPointerError extends CallError {
  constructor(readonly pointer: string) {
    super(
      `${quote(pointer)} is a null pointer. In a condition, test it first, as in ${quote(`${pointer} && …`)}.`,
    );
  }
}

export const kindOf = ({ type }: Operand): PlainType["kind"] | undefined => type && plainType(type).kind;

/** A pointer that is read from memory has none of the traits of one that is calculated. */
export const traitsOf = (operand: Operand): Partial<Computed> => (operand.kind === "computed" ? operand : {});

function wrongType(operand: Operand, wanted: string): CallError {
  const has = operand.type ? `It has the type ${spellType(operand.type)}.` : `It has no C type. ${DECLARE}`;
  return new CallError(`${quote(operand.text)} is not ${wanted}. ${has}`);
}

export function variablePlace(text: string, { type, locate, isStatic }: TypedVariable): Place {
  const storage = isStatic && locate();
  if (storage?.kind !== "memory") return { kind: "place", text, type, base: locate, offset: () => 0 };
  const { address, romOffset } = storage;
  const romShift = romOffset === undefined ? undefined : romOffset - address;
  return { kind: "place", text, type, offset: () => address, romShift };
}

export function sizeIn(text: string, type: TypeRef | undefined): number {
  const size = type && sizeOf(type);
  if (size !== undefined) return size;
  const why = type ? `its type, ${spellType(type)}, does not give one` : "it has no C type";
  throw new CallError(`The size of ${quote(text)} is not known, because ${why}.`);
}

export class COperators {
  constructor(
    private readonly machine: Machine,
    private readonly pointerSize: number,
  ) {}

  /** As in GDB, a dot goes through a pointer too. */
  member(text: string, operand: Operand, name: string): Place {
    const whole = kindOf(operand) === "pointer" ? this.target(`*${operand.text}`, operand) : operand;
    if (whole.kind !== "place" || !("members" in plainType(whole.type)))
      throw wrongType(whole, "a struct or a union");
    const members = membersOf(whole.type);
    const member = members.find((each) => each.name === name);
    if (!member) {
      const names = members.map((each) => each.name);
      throw new CallError(`In ${quote(text)}: ${unknownName("member", name, names).message}`);
    }
    const [{ offset }, shift] = [whole, member.offset];
    const type = { table: whole.type.table, id: member.type };
    return { ...whole, text, type, bits: member.bits, offset: shift === 0 ? offset : () => offset() + shift };
  }

  element(text: string, operand: Operand, index: Operand): Place {
    const type = operand.type && plainType(operand.type);
    const isArray = operand.kind === "place" && type?.kind === "array";
    if (!isArray && type?.kind !== "pointer") throw wrongType(operand, "an array or a pointer");
    if (kindOf(index) === "float" || kindOf(index) === "pointer") throw wrongType(index, "an index");
    const first = isArray
      ? { ...operand, type: { table: operand.type.table, id: type.of } }
      : this.target(text, operand);
    const [size, read, { offset }] = [sizeIn(text, first.type), readerOf(index, this.machine), first];
    const count = (isArray && type.count) || undefined;
    const isOutside = (at: number) => count !== undefined && (at < 0 || at >= count);
    const bounds = `${quote(operand.text)}, whose indexes go from 0 to ${(count ?? 0) - 1}`;
    if (traitsOf(index).isConstant && isOutside(read()))
      throw new CallError(`${quote(text)} is outside ${bounds}.`);
    // A loop's counter ends just past its array, so that must not end a run.
    const warning = `${quote(text)} was outside ${bounds}, so other memory was used.`;
    const locate = () => {
      const at = read();
      if (Number.isNaN(at)) throw noValue(text, "its index is not a number");
      if (isOutside(at)) this.machine.note?.(warning);
      return offset() + at * size;
    };
    return { ...first, text, offset: locate };
  }

  /** What a pointer points to. */
  target(text: string, operand: Operand): Place {
    const pointer = this.decayed(operand);
    const type = pointer.type && plainType(pointer.type);
    if (!pointer.type || type?.kind !== "pointer") throw wrongType(operand, "a pointer");
    const { origin = pointer, romShift } = traitsOf(pointer);
    const [read, readOrigin] = [this.#readerOfAddress(pointer), readerOf(origin, this.machine)];
    const { isNeverNull } = traitsOf(origin);
    const offset = () => {
      const address = read();
      if (Number.isNaN(address)) throw noValue(text, `${quote(operand.text)} is not a number`);
      if (isNeverNull || (origin === pointer && address !== 0) || readOrigin() !== 0) return address;
      throw new NullPointerError(origin.text);
    };
    return { kind: "place", text, type: { table: pointer.type.table, id: type.to }, offset, romShift };
  }

  /** Two pointers can differ in bits that the CPU ignores, and still point to the same place. */
  readersOf(left: Operand, right: Operand): [() => number, () => number] {
    if (kindOf(left) === "pointer" && kindOf(right) === "pointer")
      return [this.#readerOfAddress(left), this.#readerOfAddress(right)];
    return [readerOf(left, this.machine), readerOf(right, this.machine)];
  }

  #readerOfAddress(pointer: Operand): () => number {
    const read = readerOf(pointer, this.machine);
    const size = sizeIn(pointer.text, pointer.type);
    return size > 2 ? () => addressIn(read(), size, this.machine.memory()) : read;
  }

  addressOf(text: string, place: Place): Computed {
    if (place.bits)
      throw new CallError(`${quote(place.text)} is a bit field, so it has no address of its own.`);
    const { table, id } = place.type;
    const type = {
      table: [...table, { kind: "pointer", size: this.pointerSize, to: id } as const],
      id: table.length,
    };
    const locate = () => {
      const storage = storageOf(place, this.machine);
      if (storage.kind === "memory") return storage.address;
      if (storage.kind === "missing") throw noValue(place.text, storage.why);
      throw new CallError(`${quote(place.text)} is in ${storage.where}, so it has no address.`);
    };
    return {
      kind: "computed",
      text,
      type,
      read: place.base ? locate : place.offset,
      romShift: place.romShift,
      isNeverNull: true,
    };
  }

  /** An array becomes a pointer to its first element. */
  decayed(operand: Operand): Operand {
    const type = operand.type && plainType(operand.type);
    if (operand.kind !== "place" || type?.kind !== "array") return operand;
    return this.addressOf(operand.text, { ...operand, type: { table: operand.type.table, id: type.of } });
  }

  cast(text: string, type: TypeRef, given: Operand): Computed {
    const plain = plainType(type);
    if (!isScalar(plain))
      throw new CallError(
        `${quote(text)} casts to what is not one number. Cast an address to a pointer, as in *(${spellType(type, "*")})0xC100.`,
      );
    const operand = this.decayed(given);
    const read = readerOf(operand, this.machine);
    const { isConstant, isNeverNull = isConstant, romShift } = traitsOf(operand);
    const result = { kind: "computed", text, type, isConstant } as const;
    if (plain.kind === "float")
      return { ...result, read: plain.size === 4 ? () => Math.fround(read()) : read };
    // A SNES address has a bank above the 16 bits of a pointer, so an address is never cut short.
    if (plain.kind === "pointer") return { ...result, romShift, isNeverNull, read: () => Math.trunc(read()) };
    if (plain.kind === "integer" && plain.style === "boolean")
      return { ...result, read: () => Number(read() !== 0) };
    const wrap = plain.isSigned ? BigInt.asIntN : BigInt.asUintN;
    const convert = () => {
      const value = Math.trunc(read());
      return Number.isFinite(value) ? Number(wrap(plain.size * 8, BigInt(value))) : Number.NaN;
    };
    return { ...result, read: convert };
  }

  /** Adds or subtracts in elements. Returns undefined where the operands are plain numbers, or count in bytes. */
  pointerSum(text: string, sign: 1 | -1, left: Operand, right: Operand): Computed | undefined {
    const pointers = [left, right].filter((operand) => kindOf(operand) === "pointer");
    const [pointer] = pointers;
    if (!pointer || pointers.some((each) => traitsOf(each).countsBytes)) return undefined;
    const [a, b] = this.readersOf(left, right);
    const [size = 1, otherSize] = pointers.map((each) => this.#stride(each));
    if (otherSize !== undefined) {
      if (sign < 0 && size === otherSize)
        return { kind: "computed", text, read: () => Math.trunc((a() - b()) / size) };
      throw new CallError(
        `${quote(text)} ${sign > 0 ? "adds two pointers" : "subtracts pointers to types of different sizes"}. To count in bytes, cast each to unsigned.`,
      );
    }
    if (pointer === right && sign < 0) return undefined;
    const read = pointer === left ? () => a() + sign * b() * size : () => a() * size + b();
    const { origin = pointer, romShift } = traitsOf(pointer);
    return { kind: "computed", text, type: pointer.type, read, romShift, origin };
  }

  /** As in GCC, a pointer to `void` counts in bytes. */
  #stride(pointer: Operand): number {
    const target = this.target(`*${pointer.text}`, pointer);
    return kindOf(target) === "void" || kindOf(target) === "function" ? 1 : sizeIn(target.text, target.type);
  }
}
