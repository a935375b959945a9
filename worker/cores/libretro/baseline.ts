import {
  constant,
  integerFunction,
  Kind,
  MODULE_HEADER,
  NAME_F,
  NO_RESULT,
  Op,
  Section,
  Simd,
  section,
  unsignedLeb,
  vector,
} from "../wasm/encode.ts";

export const BLOCK_BYTES = 256;
/** A piece is small enough to stay in the processor's cache between being copied and compared. */
const PIECE_BYTES = 64 * 1024;
const PAGE_BYTES = 65536;
const VECTOR_BYTES = 16;

/** `skipEqual(at, other, end)` compares the blocks from `at` with those from `other`, and returns the address of the first that differs. */
function skipEqualModule(): WebAssembly.Module {
  const [AT, OTHER, END] = [0, 1, 2];
  const load = (local: number, offset: number) => [
    Op.LOCAL_GET,
    local,
    Simd.PREFIX,
    Simd.LOAD,
    4,
    ...unsignedLeb(offset),
  ];
  const advance = (local: number) => [
    Op.LOCAL_GET,
    local,
    ...constant(BLOCK_BYTES),
    Op.I32_ADD,
    Op.LOCAL_SET,
    local,
  ];
  const differences = Array.from({ length: BLOCK_BYTES / VECTOR_BYTES }, (_, index) => [
    ...[AT, OTHER].flatMap((local) => load(local, index * VECTOR_BYTES)),
    ...[Simd.PREFIX, Simd.XOR, ...(index > 0 ? [Simd.PREFIX, Simd.OR] : [])],
  ]);
  const body = [
    ...[0, Op.BLOCK, NO_RESULT, Op.LOOP, NO_RESULT],
    ...[...differences.flat(), Simd.PREFIX, Simd.ANY_TRUE, Op.BR_IF, 1],
    ...[...advance(AT), ...advance(OTHER), Op.LOCAL_GET, AT, Op.LOCAL_GET, END, Op.I32_LT_U, Op.BR_IF, 0],
    ...[Op.END, Op.END, Op.LOCAL_GET, AT, Op.END],
  ];
  return new WebAssembly.Module(
    new Uint8Array([
      ...MODULE_HEADER,
      ...section(Section.TYPE, vector([integerFunction(3, 1)])),
      ...section(Section.IMPORT, vector([[...NAME_F, ...NAME_F, Kind.MEMORY, 0, 0]])),
      ...section(Section.FUNCTION, vector([[0]])),
      ...section(Section.EXPORT, vector([[...NAME_F, Kind.FUNCTION, 0]])),
      ...section(Section.CODE, vector([[...unsignedLeb(body.length), ...body]])),
    ]),
  );
}

/** A copy of a heap to compare later ones with. The comparison runs in WASM, which is several times faster than JavaScript. */
export class Baseline {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** A piece of the heap under comparison, then the baseline, then at least a piece of zeros. */
  readonly #memory: Uint8Array<ArrayBuffer>;
  readonly #skipEqual: (at: number, other: number, end: number) => number;

  constructor(heap: Uint8Array) {
    const memory = new WebAssembly.Memory({
      initial: Math.ceil((heap.length + 2 * PIECE_BYTES) / PAGE_BYTES),
    });
    this.#memory = new Uint8Array(memory.buffer);
    this.bytes = this.#memory.subarray(PIECE_BYTES, PIECE_BYTES + heap.length);
    this.#skipEqual = new WebAssembly.Instance(skipEqualModule(), { f: { f: memory } }).exports
      .f as () => number;
    // Most of a heap is zeros, and pages that are never written cost neither time nor memory.
    const zeros = PIECE_BYTES + heap.length;
    for (let start = 0; start < heap.length; start += PIECE_BYTES) {
      const piece = heap.subarray(start, start + PIECE_BYTES);
      this.#memory.set(piece);
      if (this.#skipEqual(0, zeros, piece.length) < piece.length) this.bytes.set(piece, start);
    }
  }

  /** The indices of the blocks that differ. Past its end, the baseline counts as zeros. */
  changedBlocks(heap: Uint8Array): number[] {
    const changed: number[] = [];
    for (let start = 0; start < heap.length; start += PIECE_BYTES) {
      const piece = heap.subarray(start, start + PIECE_BYTES);
      const twin = PIECE_BYTES + Math.min(start, this.bytes.length);
      this.#memory.set(piece);
      for (let at = 0; at < piece.length; at += BLOCK_BYTES) {
        at = this.#skipEqual(at, twin + at, piece.length);
        if (at < piece.length) changed.push((start + at) / BLOCK_BYTES);
      }
    }
    return changed;
  }
}
