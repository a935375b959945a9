import { hexDigits } from "../../base/hex.ts";
import type { Decoder, Instruction, Mode, NameOf } from "./instruction.ts";

export const hex = (value: number, digits = 1, prefix = "$") =>
  prefix + hexDigits(value, digits).toLowerCase();

export const signedHex = (value: number, digits = 1, prefix = "$") =>
  (value < 0 ? "-" : "") + hex(Math.abs(value), digits, prefix);

export const signed = (value: number, bits: number) => (value << (32 - bits)) >> (32 - bits);

/** Takes one instruction's bytes in order, and notes the addresses that it mentions. */
export class Reader {
  length = 0;
  readonly addresses: Pick<Instruction, "target" | "operand"> = {};

  constructor(
    readonly bytes: Uint8Array,
    readonly address: number,
    readonly nameOf: NameOf,
  ) {}

  /** The address of the first byte not yet taken. */
  get next(): number {
    return this.address + this.length;
  }

  /** A little-endian number of `size` bytes. */
  take(size = 1): number {
    let value = 0;
    for (let i = 0; i < size; i++) value += (this.bytes[this.length++] ?? 0) * 256 ** i;
    return value;
  }

  takeBigEndian(size: number): number {
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + this.take();
    return value;
  }

  /** Notes where the instruction goes, and returns its name or else `number`. */
  target(address: number, number: string): string {
    this.addresses.target = address;
    return this.nameOf(address) ?? number;
  }

  /** Notes what the instruction accesses (of two, the last), and returns its name or else `number`. */
  operand(address: number, number: string, isRead = false): string {
    this.addresses.operand = address;
    return this.nameOf(address, isRead) ?? number;
  }
}

export type DecodeResult = Pick<Instruction, "text" | "flow" | "nextMode">;

/** Lists as data the bytes that are not an instruction, or that the end of memory cuts short. */
function data(bytes: Uint8Array, length: number, prefix: string): Instruction {
  const values = Array.from(bytes.subarray(0, length), (byte) => hex(byte, 2, prefix));
  return { length, text: `.byte ${values.join(", ")}`.trim(), flow: "invalid" };
}

/** `decode` returns nothing for an invalid instruction, which then is one `unit` of data. */
export function decoder(
  decode: (reader: Reader, mode: Mode) => DecodeResult | undefined,
  { unit = 1, prefix = "$" } = {},
): Decoder {
  return (bytes, address, mode, nameOf = () => undefined) => {
    const reader = new Reader(bytes, address, nameOf);
    const decoded = decode(reader, mode);
    if (!decoded || reader.length > bytes.length)
      return data(bytes, Math.min(unit, bytes.length) || 1, prefix);
    return { length: reader.length, ...decoded, ...reader.addresses };
  };
}
