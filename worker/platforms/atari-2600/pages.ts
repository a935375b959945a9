/** Stella's page table says which device answers in each 64 bytes of the bus. */
import type { Heap } from "../../cores/libretro/heap.ts";
import { fields, sizes } from "../../cores/stella2014/layout.json";

export const PAGE_SIZE = 64;

/** Stella's `PageAccess`. A pointer is 0 if the device handles the access in code. */
interface Page {
  read: number;
  write: number;
  /** This points into a debugger table that this build never allocates, so it is simply a ROM offset. */
  romOffset: number;
  device: number;
}

const entryOf = (address: number) => Math.floor(address / PAGE_SIZE) * sizes.PageAccess;

/** Where in the table the `romOffset` of an address is. */
export const romOffsetField = (address: number): number =>
  entryOf(address) + fields.PageAccess.codeAccessBase;

export function pageAt(heap: Heap, table: number, address: number): Page {
  const field = (offset: number) => heap.u32(table + entryOf(address) + offset);
  return {
    read: field(0),
    write: field(fields.PageAccess.directPokeBase),
    romOffset: field(fields.PageAccess.codeAccessBase),
    device: field(fields.PageAccess.device),
  };
}
