import type { Runtime } from "./runtime.ts";

/** A core's linear memory. Growing detaches views, so nobody keeps one across a call into the core. */
export class Heap {
  #bytes: Uint8Array<ArrayBuffer>;
  #view: DataView;

  constructor(private readonly runtime: Runtime) {
    this.#bytes = new Uint8Array(runtime.memory.buffer);
    this.#view = new DataView(runtime.memory.buffer);
  }

  get bytes(): Uint8Array<ArrayBuffer> {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.runtime.memory.buffer);
      this.#view = new DataView(this.runtime.memory.buffer);
    }
    return this.#bytes;
  }

  get view(): DataView {
    return this.bytes && this.#view;
  }

  /** The end of all the memory that the core has ever used. */
  get top(): number {
    return this.u32(this.runtime.breakAddress);
  }

  u8(address: number): number {
    return this.view.getUint8(address);
  }

  u32(address: number): number {
    return this.view.getUint32(address, true);
  }

  setU32(address: number, value: number): void {
    this.view.setUint32(address, value, true);
  }

  /** A live view, not a copy. */
  span(address: number, length: number): Uint8Array {
    return this.bytes.subarray(address, address + length);
  }

  string(address: number): string {
    return this.runtime.emscripten.UTF8ToString(address);
  }

  allocateString(text: string): number {
    return this.runtime.emscripten.stringToNewUTF8(text);
  }

  /** The new block is filled with zeros. */
  allocate(size: number): number {
    const address = this.runtime.emscripten._malloc(size);
    if (address === 0) throw new WebAssembly.RuntimeError("out of memory");
    this.bytes.fill(0, address, address + size);
    return address;
  }

  allocateCopy(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length);
    this.bytes.set(bytes, address);
    return address;
  }

  free(address: number): void {
    this.runtime.emscripten._free(address);
  }
}
