import { CallError } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";

export function damaged(why: string): CallError {
  return new CallError(`is damaged: ${why}`);
}

export function allocateTarget(size: number): Uint8Array {
  if (size <= limits.romBytes) return new Uint8Array(size);
  throw new CallError(`would make a ROM of more than ${megabytes(limits.romBytes)}`, 413);
}

/** Reads through a patch, which may be cut off anywhere. */
export class PatchReader {
  constructor(
    private readonly patch: Uint8Array,
    private at: number,
  ) {}

  get left(): number {
    return this.patch.length - this.at;
  }

  bytes(count: number): Uint8Array {
    if (count > this.left) throw damaged("it ends in the middle of a record");
    this.at += count;
    return this.patch.subarray(this.at - count, this.at);
  }

  byte(): number {
    return this.left > 0 ? (this.patch[this.at++] as number) : this.bigEndian(1);
  }

  bigEndian(count: number): number {
    return this.bytes(count).reduce((value, byte) => value * 256 + byte, 0);
  }

  /** Reads a number as BPS and UPS store it: seven bits a byte, low first, with the top bit set on the last. */
  varint(): number {
    for (let value = 0, scale = 1; scale < 2 ** 49; scale *= 128, value += scale) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte & 0x80) return value;
    }
    throw damaged("a number in it is too long");
  }
}
