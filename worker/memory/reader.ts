/** All that expressions and RAM search need of a machine. */
export interface MemoryReader {
  endian: "little" | "big";
  readByte(address: number): number;
}

export function formatAddress(address: number): string {
  const digits = Math.abs(address).toString(16).toUpperCase();
  return `${address < 0 ? "-" : ""}0x${digits.padStart(Math.max(4, digits.length + (digits.length % 2)), "0")}`;
}

export type ValueFormat = "unsigned" | "signed" | "bcd";

/** NaN where `format` is "bcd" and the bytes are not, so that no comparison matches them. */
export function readValue(memory: MemoryReader, address: number, size: number, format: ValueFormat): number {
  let value = 0;
  for (let index = 0; index < size; index++) {
    const byte = memory.readByte(address + (memory.endian === "big" ? index : size - 1 - index));
    if (format !== "bcd") value = value * 256 + byte;
    else value = byte >> 4 > 9 || (byte & 15) > 9 ? Number.NaN : value * 100 + (byte >> 4) * 10 + (byte & 15);
  }
  const range = 256 ** size;
  return format === "signed" && value >= range / 2 ? value - range : value;
}
