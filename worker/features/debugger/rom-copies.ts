import { equalBytes } from "../../base/bytes.ts";

const WINDOW = 48;
const WINDOWS_TRIED = 512;

export interface RomCopy {
  /** What to add to an offset in the ROM file to find it in the heap. */
  base: number;
  /** It is 1 where the two bytes of each word are swapped. */
  swap: number;
}

const found = new WeakMap<Uint8Array, RomCopy[]>();

/** Finds the most varied stretch of the ROM, which is the least likely to occur anywhere else. */
function distinctiveOffset(rom: Uint8Array): number {
  const step = Math.max(WINDOW, Math.floor(rom.length / WINDOWS_TRIED / 2) * 2);
  let best = { offset: 0, variety: 0 };
  for (let offset = Math.min(rom.length >> 3, 0x200) & ~1; offset + WINDOW <= rom.length; offset += step) {
    const variety = new Set(rom.subarray(offset, offset + WINDOW)).size;
    if (variety > best.variety) best = { offset, variety };
  }
  return best.offset;
}

/** Cores keep the ROM in their heap, often more than once. Only the copy that the CPU reads is ever hit. */
export function romCopies(rom: Uint8Array, heap: Uint8Array): RomCopy[] {
  const known = found.get(rom);
  if (known) return known;
  const offset = distinctiveOffset(rom);
  const search = (swap: number) => {
    const wanted = rom.slice(offset, offset + WINDOW).map((_, at) => rom[offset + (at ^ swap)] as number);
    const key = wanted.findIndex((byte) => byte !== 0 && byte !== 0xff);
    const keyByte = wanted[key] as number;
    const copies: RomCopy[] = [];
    for (let at = heap.indexOf(keyByte); at >= 0; at = heap.indexOf(keyByte, at + 1)) {
      const start = at - key;
      if (heap[at + 1] === wanted[key + 1] && equalBytes(heap.subarray(start, start + wanted.length), wanted))
        copies.push({ base: start - offset, swap });
    }
    return copies;
  };
  const copies = [0, 1].flatMap(search);
  found.set(rom, copies);
  return copies;
}
