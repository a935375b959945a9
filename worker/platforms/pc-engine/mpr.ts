import { statics } from "../../cores/mednafen-pce/layout.json";
import { BANK_SIZE } from "./hucard.ts";

export const PAGE_COUNT = 8;

/** Maps a bank into a page of the bus, as the TAM instruction does. */
export function setMpr(heap: DataView, page: number, bank: number): void {
  const pointer = heap.getUint32(statics.HuCPU.FastMap + bank * 4, true);
  // A ninth page repeats the first, for code that runs past $FFFF.
  for (const at of page === 0 ? [0, PAGE_COUNT] : [page]) {
    heap.setUint8(statics.HuCPU.MPR + at, bank);
    heap.setUint32(statics.HuCPU.FastPageR + at * 4, pointer && pointer - at * BANK_SIZE, true);
  }
}
