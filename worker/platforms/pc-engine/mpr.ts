import { HeapAddress } from "./heap.ts";
import { BANK_SIZE } from "./hucard.ts";

export const PAGE_COUNT = 8;

/** As TAM: puts a bank in a page of the bus. */
export function setMpr(heap: DataView, page: number, bank: number): void {
  const pointer = heap.getUint32(HeapAddress.BANKS + bank * 4, true);
  for (const at of page === 0 ? [0, PAGE_COUNT] : [page]) {
    heap.setUint8(HeapAddress.MPR + at, bank);
    heap.setUint32(HeapAddress.PAGES + at * 4, pointer && pointer - at * BANK_SIZE, true);
  }
}
