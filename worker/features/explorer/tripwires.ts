/**
 * Probes that call the host only the first time that an address runs. The core looks each address up in a table
 * at the far end of its memory, past all that a snapshot holds, and sets the top bit of the pc that it reports
 * if the entry is clear. So a loop costs a load and a compare, and the tracer watches the upper half of all pcs.
 */

import type { Expression, Instrumentation } from "../../cores/instrumentation/description.ts";
import { add, and, or, shiftLeft, u8 } from "../../cores/instrumentation/expressions.ts";
import type { Interval } from "../../cores/instrumentation/tracer.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { constant } from "../../cores/wasm/encode.ts";

const TABLE_BYTES = 1 << 20;
/** Kept free below the table, for a core that allocates as it runs. */
const CLEARANCE = 8 << 20;
/** Spreads the 64 KB pages of a wide bus over the table. */
const PAGE_STRIDE = 0x9e378;
const PAGE_BITS = 16;
const TOP_BIT = 31;
const [MEMORY_SIZE, I32_MUL, I32_SHR_U] = [[0x3f, 0], 0x6c, 0x76];

export const TRIPPED: Interval = [2 ** TOP_BIT, 2 ** 32 - 2];

const shiftRight = (value: Expression, bits: number) => [...value, ...constant(bits), I32_SHR_U];
/** An ARM's pc needs all 32 bits, but is even. */
const spareBits = ({ instructionSet }: Instrumentation) => Number(instructionSet === "arm");

const wired = new WeakMap<Instrumentation, Instrumentation>();

/** Without the probes on memory, which the explorer would only pay for. */
export function withTripwires(instrumentation: Instrumentation): Instrumentation {
  const instructions = instrumentation.instructions.map((site) => {
    const page = [...shiftRight(site.pc, PAGE_BITS), ...constant(PAGE_STRIDE), I32_MUL];
    const table = add(shiftLeft(MEMORY_SIZE, PAGE_BITS), -TABLE_BYTES);
    const entry = u8(add(table, and(add(site.pc, page), TABLE_BYTES - 1)));
    return {
      ...site,
      pc: or(shiftRight(site.pc, spareBits(instrumentation)), shiftLeft(add(entry, 1), TOP_BIT)),
    };
  });
  if (!wired.has(instrumentation))
    wired.set(instrumentation, { ...instrumentation, instructions, stores: [], loads: [], ports: [] });
  return wired.get(instrumentation) as Instrumentation;
}

export class Tripwires {
  /** The heap addresses of the entries that are set. */
  readonly #tripped: number[] = [];

  constructor(
    private readonly heap: Heap,
    private readonly instrumentation: Instrumentation,
  ) {}

  /** The real address, from what the core reports. */
  addressOf(reported: number): number {
    return (reported % 2 ** TOP_BIT) * 2 ** spareBits(this.instrumentation);
  }

  /** The address will not be heard of again until `reset`. */
  disarm(address: number): void {
    const { bytes, top } = this.heap;
    const table = bytes.length - TABLE_BYTES;
    if (top > table) return;
    const entry = table + ((address + Math.imul(address >>> PAGE_BITS, PAGE_STRIDE)) & (TABLE_BYTES - 1));
    bytes[entry] = 1;
    this.#tripped.push(entry);
  }

  reset(): void {
    const { bytes, top } = this.heap;
    for (const entry of this.#tripped.splice(0)) if (entry >= top) bytes[entry] = 0;
  }

  /** For a heap that ends at `top`. This spoils the core's state, so a restore must follow. */
  makeRoom(top: number): void {
    this.reset();
    const { heap } = this;
    const needed = top + CLEARANCE + TABLE_BYTES;
    // Through malloc, so that Emscripten renews its own views of the grown memory.
    while (heap.bytes.length < needed) heap.allocate(needed - heap.top);
  }
}
