/** Stella's table of what answers in each 64 bytes of the bus. */
import type { Heap } from "../../cores/libretro/heap.ts";

/** Where `System` keeps its pointer to the table. */
export const PAGE_TABLE = 12;
export const PAGE_SIZE = 64;
const ENTRY_SIZE = 20;
const Entry = { READ: 0, WRITE: 4, ROM_OFFSET: 8, DEVICE: 12 } as const;

/** Stella's `PageAccess`. A pointer is 0 where a device answers in code. */
interface Page {
  read: number;
  write: number;
  /** A pointer into a debugger's table that this build never allocates, and so a plain ROM offset. */
  romOffset: number;
  device: number;
}

const entryOf = (address: number) => Math.floor(address / PAGE_SIZE) * ENTRY_SIZE;

/** Where in the table the `romOffset` of an address is. */
export const romOffsetField = (address: number): number => entryOf(address) + Entry.ROM_OFFSET;

export function pageAt(heap: Heap, table: number, address: number): Page {
  const field = (offset: number) => heap.u32(table + entryOf(address) + offset);
  return {
    read: field(Entry.READ),
    write: field(Entry.WRITE),
    romOffset: field(Entry.ROM_OFFSET),
    device: field(Entry.DEVICE),
  };
}
