/**
 * Makes the instrumented core call the host only the first time that an address runs. The core looks each address up in
 * a table at the far end of its memory, past all that a snapshot holds. If the entry is clear, it sets the top bit of
 * the pc that it reports, and the tracer watches only such pcs. So a loop costs one load and one compare.
 */

import type { Interval } from "../../cores/instrumentation/address-filter.ts";
import type { Expression, Instrumentation } from "../../cores/instrumentation/description.ts";
import { add, and, or, shiftLeft, u8 } from "../../cores/instrumentation/expressions.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { constant } from "../../cores/wasm/encode.ts";

const TABLE_BYTES = 1 << 20;
/** This much is kept free below the table, for a core that allocates as it runs. */
const CLEARANCE = 8 << 20;
/** Spreads the 64 KB pages of a wide bus over the table. */
const PAGE_STRIDE = 0x9e378;
const PAGE_BITS = 16;
const TOP_BIT = 31;
const [MEMORY_SIZE, I32_MUL, I32_SHR_U] = [[0x3f, 0], 0x6c, 0x76];

export const UNCOVERED_PCS: Interval = [2 ** TOP_BIT, 2 ** 32 - 2];

const shiftRight = (value: Expression, bits: number) => [...value, ...constant(bits), I32_SHR_U];
/** An ARM's pc needs all 32 bits, but it is even, so it is reported shifted down by one. */
const spareBits = ({ instructionSet }: Instrumentation) => Number(instructionSet === "arm");

const derived = new WeakMap<Instrumentation, Instrumentation>();

/** It also drops the instrumentation of memory accesses, which the explorer does not need. */
export function withCoverageMap(instrumentation: Instrumentation): Instrumentation {
  const known = derived.get(instrumentation);
  if (known) return known;
  const instructions = instrumentation.instructions.map((site) => {
    const page = [...shiftRight(site.pc, PAGE_BITS), ...constant(PAGE_STRIDE), I32_MUL];
    const table = add(shiftLeft(MEMORY_SIZE, PAGE_BITS), -TABLE_BYTES);
    const entry = u8(add(table, and(add(site.pc, page), TABLE_BYTES - 1)));
    return {
      ...site,
      pc: or(shiftRight(site.pc, spareBits(instrumentation)), shiftLeft(add(entry, 1), TOP_BIT)),
    };
  });
  const made = { ...instrumentation, instructions, stores: [], loads: [], ports: [] };
  derived.set(instrumentation, made);
  return made;
}

export class CoverageMap {
  /** The heap addresses of the entries that are set. */
  readonly #covered: number[] = [];

  constructor(
    private readonly heap: Heap,
    private readonly instrumentation: Instrumentation,
  ) {}

  /** Recovers the real address from the pc that the core reports. */
  addressOf(reported: number): number {
    return (reported % 2 ** TOP_BIT) * 2 ** spareBits(this.instrumentation);
  }

  /** The core will not report the address again until `reset`. */
  markCovered(address: number): void {
    const { bytes, top } = this.heap;
    const table = bytes.length - TABLE_BYTES;
    if (top > table) return;
    const entry = table + ((address + Math.imul(address >>> PAGE_BITS, PAGE_STRIDE)) & (TABLE_BYTES - 1));
    bytes[entry] = 1;
    this.#covered.push(entry);
  }

  reset(): void {
    const { bytes, top } = this.heap;
    for (const entry of this.#covered.splice(0)) if (entry >= top) bytes[entry] = 0;
  }

  /**
   * Grows the memory until the table fits above a heap that ends at `top`. This spoils the core, so a restore must
   * follow.
   */
  makeRoom(top: number): void {
    this.reset();
    const { heap } = this;
    const needed = top + CLEARANCE + TABLE_BYTES;
    // It grows through malloc, so that Emscripten renews its own views of the memory.
    while (heap.bytes.length < needed) heap.allocate(needed - heap.top);
  }
}
