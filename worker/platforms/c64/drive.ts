/**
 * The disk in VICE's drive 8. It is there twice: as a D64 file, and as tracks of GCR in the heap, which the emulated
 * 1541 reads and writes. A written track reaches the file only when the head leaves it.
 */
import type { Core } from "../../cores/libretro/core.ts";
import { GAME_DIRECTORY } from "../../cores/libretro/files.ts";
import { fields, statics } from "../../cores/vice-x64/layout.json";
import { blockAt, differingBlocks } from "../../formats/saves/changed-blocks.ts";
import { blockCountOf } from "./d64.ts";
import { blockOf, PLACES } from "./disk-files.ts";
import { readSectors, writeSector } from "./gcr.ts";

const PATH = `${GAME_DIRECTORY}/game.d64`;
/** `gcr_t` has a pointer and a size for each half track. */
const BYTES_PER_TRACK = 16;

function fieldOf({ heap }: Core, field: number): number {
  return heap.u32(heap.u32(heap.u32(statics.diskunit_context) + fields.diskunit_context.drives) + field);
}

function trackOf(core: Core, track: number): Uint8Array {
  const entry = fieldOf(core, fields.drive.gcr) + (track - 1) * BYTES_PER_TRACK;
  return core.heap.span(core.heap.u32(entry), core.heap.u32(entry + 4));
}

export function readDisk(core: Core): Uint8Array {
  const disk = core.runtime.emscripten.FS.readFile(PATH);
  if (fieldOf(core, fields.drive.GCR_dirty_track) === 0) return disk;
  const track = fieldOf(core, fields.drive.current_half_track) >> 1;
  for (const [sector, bytes] of readSectors(trackOf(core, track))) {
    const block = blockOf(track, sector);
    if (block !== undefined && block < blockCountOf(disk)) blockAt(disk, block).set(bytes);
  }
  return disk;
}

export function writeDisk(core: Core, disk: Uint8Array): void {
  for (const block of differingBlocks(readDisk(core), disk).filter((index) => index < blockCountOf(disk))) {
    const [track, sector] = PLACES[block] as [number, number];
    writeSector(trackOf(core, track), sector, blockAt(disk, block));
  }
  core.runtime.emscripten.FS.writeFile(PATH, disk);
}
