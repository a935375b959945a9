import { CallError } from "../errors.ts";

/** All that expressions and RAM search need of a machine. */
export interface MemoryReader {
  endian: "little" | "big";
  addressBits?: number;
  readByte(address: number): number;
  /** Reads the ROM by its offset, whichever bank is mapped. */
  readRom?(offset: number): number;
}

/** `digits` is one decimal digit a byte, the most significant first, which is how many games keep a score. */
export const VALUE_FORMATS = ["unsigned", "signed", "bcd", "digits"] as const;
export type ValueFormat = (typeof VALUE_FORMATS)[number];

export interface ValueType {
  size: number;
  format: ValueFormat;
}

/** The types of values, by the names that expressions use. */
export const VALUE_TYPES: Record<string, ValueType> = Object.fromEntries([
  ...[1, 2, 3, 4].flatMap((size) => [
    [`u${size * 8}`, { size, format: "unsigned" }],
    [`s${size * 8}`, { size, format: "signed" }],
    [size === 1 ? "bcd" : `bcd${size * 8}`, { size, format: "bcd" }],
  ]),
  ...[2, 3, 4, 5, 6, 7, 8].map((size) => [`digits${size}`, { size, format: "digits" }]),
]);

/** Returns NaN if the bytes are not the decimal digits that `format` asks for, so that no comparison matches. */
export function readValue(memory: MemoryReader, address: number, size: number, format: ValueFormat): number {
  const highFirst = memory.endian === "big" || format === "digits";
  let value = 0;
  for (let index = 0; index < size; index++) {
    const byte = memory.readByte(address + (highFirst ? index : size - 1 - index));
    if (format === "digits") value = byte > 9 ? Number.NaN : value * 10 + byte;
    else if (format !== "bcd") value = value * 256 + byte;
    else value = byte >> 4 > 9 || (byte & 15) > 9 ? Number.NaN : value * 100 + (byte >> 4) * 10 + (byte & 15);
  }
  const range = 256 ** size;
  return format === "signed" && value >= range / 2 ? value - range : value;
}

/** The bytes from which `readValue` would read `value`. `type` is a key of `VALUE_TYPES`. */
export function valueBytes(
  value: number | undefined,
  type: string,
  endian: MemoryReader["endian"],
): Uint8Array {
  const { size, format } = VALUE_TYPES[type] as ValueType;
  const base = format === "digits" ? 10 : format === "bcd" ? 100 : 256;
  const least = format === "signed" ? -(base ** size) / 2 : 0;
  if (value === undefined || !Number.isInteger(value) || value < least || value >= least + base ** size)
    throw new CallError(`${value} does not fit in a ${type}.`);
  const bytes = Uint8Array.from({ length: size }, (_, at) => {
    const digit = Math.floor((value + base ** size) / base ** at) % base;
    return format === "bcd" ? Math.floor(digit / 10) * 16 + (digit % 10) : digit;
  });
  return endian === "big" || format === "digits" ? bytes.reverse() : bytes;
}
