import { locatePointer, type Region } from "../../base/memory/map.ts";
import { statics } from "../../cores/fceumm/layout.json";
import type { Heap } from "../../cores/libretro/heap.ts";
import { videoRegion } from "../shared/regions.ts";

const PAGE_SIZE = 0x400;
const PAGE_COUNT = 8;
/** `CHRptr`, `CHRsize` and `CHRram` each have a word for this many chips. */
const CHIP_COUNT = 32;

function chrRam(heap: Heap): Uint8Array {
  const flags = heap.span(statics.CHRram, CHIP_COUNT * 4);
  const chip = flags.findIndex(Boolean) >> 2;
  if (chip < 0) return new Uint8Array();
  return heap.span(heap.u32(statics.CHRptr + chip * 4), heap.u32(statics.CHRsize + chip * 4));
}

/** The cartridge's CHR RAM, and the pattern tables as they are banked now. */
export function chrRegions(heap: Heap): Region[] {
  const ram = videoRegion("chrram", "All CHR RAM", chrRam(heap));
  const seen = { name: "chr", description: "The 8 KB of tiles that the PPU sees now" };
  const bases = Array.from({ length: PAGE_COUNT }, (_, page) => heap.u32(statics.VPage + page * 4));
  const [first = 0] = bases;
  if (bases.every((base) => base === first)) {
    const kind = locatePointer([ram], first) ? "video" : "rom";
    return [ram, { ...seen, kind, bytes: heap.span(first, PAGE_COUNT * PAGE_SIZE) }];
  }
  // Scattered banks have no live view. A write to a copy would be lost, so it counts as ROM.
  const gathered: Region = {
    ...seen,
    kind: "rom",
    get bytes() {
      const bytes = new Uint8Array(PAGE_COUNT * PAGE_SIZE);
      for (const [page, base] of bases.entries()) {
        bytes.set(heap.span(base + page * PAGE_SIZE, PAGE_SIZE), page * PAGE_SIZE);
      }
      return bytes;
    },
  };
  return [ram, gathered];
}
