/** Builds a patch whose size is not known until it ends. */
export class PatchWriter {
  #buffer = new Uint8Array(1024);
  #length = 0;

  get written(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  bytes(bytes: ArrayLike<number>): void {
    this.#reserve(bytes.length);
    this.#buffer.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  byte(byte: number): void {
    this.#reserve(1);
    this.#buffer[this.#length++] = byte;
  }

  text(text: string): void {
    this.bytes(new TextEncoder().encode(text));
  }

  bigEndian(value: number, count: number): void {
    for (let place = count - 1; place >= 0; place--) this.byte(value >>> (8 * place));
  }

  littleEndian(value: number, count: number): void {
    for (let place = 0; place < count; place++) this.byte(value >>> (8 * place));
  }

  /** The reverse of `PatchReader.varint`. */
  varint(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80) - 1) this.byte(rest % 0x80);
    this.byte(rest | 0x80);
  }

  #reserve(count: number): void {
    if (this.#length + count <= this.#buffer.length) return;
    const larger = new Uint8Array(2 * (this.#length + count));
    larger.set(this.written);
    this.#buffer = larger;
  }
}
