/** The files on a 1541 disk. A block is a sector, by its index in a D64. */
import { concatBytes } from "@noble/hashes/utils.js";
import { BLOCK_SIZE, blockAt } from "../../formats/saves/changed-blocks.ts";

export const DIRECTORY_TRACK = 18;
const MOST_TRACKS = 42;
/** The map of free sectors covers only this many tracks. */
const MAPPED_TRACKS = 35;
/** Offsets in a directory entry. An entry starts two bytes into its 32-byte slot. */
const Entry = { TYPE: 0, START: 1, NAME: 3, SIDE_SECTORS: 19 } as const;
export const ENTRY_SIZE = 30;
const SLOT_SIZE = 32;
const NAME_SIZE = 16;
const PROGRAM_FILE = 2;
const RELATIVE_FILE = 4;

export interface DiskFile {
  /** The name is in PETSCII, and is used only as a key. */
  name: string;
  /** A live view of the directory entry. */
  entry: Uint8Array;
  blocks: number[];
}

const sectorsOn = (track: number) => (track <= 17 ? 21 : track <= 24 ? 19 : track <= 30 ? 18 : 17);

/** The track and sector of each block. */
export const PLACES = Array.from({ length: MOST_TRACKS }, (_, at) =>
  Array.from({ length: sectorsOn(at + 1) }, (_, sector): [track: number, sector: number] => [at + 1, sector]),
).flat();
const FIRST_BLOCKS = Array.from({ length: MOST_TRACKS + 1 }, (_, track) =>
  PLACES.findIndex(([own]) => own === track),
);

export function blockOf(track: number, sector: number): number | undefined {
  const first = FIRST_BLOCKS[track] ?? -1;
  return first >= 0 && sector < sectorsOn(track) ? first + sector : undefined;
}

const BAM = blockOf(DIRECTORY_TRACK, 0) as number;

function placeOf(block: number): [track: number, sector: number] {
  return PLACES[block] as [number, number];
}

/** Follows a chain of blocks. Each starts with the track and sector of the next. */
function chainFrom(disk: Uint8Array, [track = 0, sector = 0]: Iterable<number>): number[] {
  const chain = new Set<number>();
  for (let block = blockOf(track, sector); block !== undefined && !chain.has(block); ) {
    const [nextTrack, nextSector = 0] = blockAt(disk, block);
    if (nextTrack === undefined) break;
    chain.add(block);
    block = blockOf(nextTrack, nextSector);
  }
  return [...chain];
}

function directoryOf(disk: Uint8Array): number[] {
  return chainFrom(disk, [DIRECTORY_TRACK, 1]);
}

function slotsOf(disk: Uint8Array): Uint8Array[] {
  return directoryOf(disk).flatMap((block) =>
    Array.from({ length: BLOCK_SIZE / SLOT_SIZE }, (_, slot) =>
      blockAt(disk, block).subarray((slot + 1) * SLOT_SIZE - ENTRY_SIZE, (slot + 1) * SLOT_SIZE),
    ),
  );
}

const isRelative = (entry: Uint8Array) => ((entry[Entry.TYPE] as number) & 7) === RELATIVE_FILE;

export const isProgram = ({ entry }: DiskFile) => ((entry[Entry.TYPE] as number) & 7) === PROGRAM_FILE;

export const isDeleted = (entry: Uint8Array) => entry[Entry.TYPE] === 0;

export function fileAt(disk: Uint8Array, entry: Uint8Array): DiskFile {
  const starts = isDeleted(entry) ? [] : [Entry.START, ...(isRelative(entry) ? [Entry.SIDE_SECTORS] : [])];
  return {
    name: String.fromCharCode(...entry.subarray(Entry.NAME, Entry.NAME + NAME_SIZE)).replace(/\xa0+$/, ""),
    entry,
    blocks: starts.flatMap((field) => chainFrom(disk, entry.subarray(field))),
  };
}

/** Lists the files in directory order. */
export function filesOf(disk: Uint8Array): DiskFile[] {
  return slotsOf(disk)
    .filter((entry) => !isDeleted(entry))
    .map((entry) => fileAt(disk, entry));
}

/** Returns a file's bytes without the links between its blocks. The last block says where its data ends. */
export function contentOf(disk: Uint8Array, { blocks }: DiskFile): Uint8Array {
  const parts = blocks.map((index) => {
    const block = blockAt(disk, index);
    return block.subarray(2, block[0] === 0 ? (block[1] as number) + 1 : undefined);
  });
  return concatBytes(...parts);
}

/** Finds a block in the BAM. Each track has four bytes there: a count of free sectors, and then a bit for each. */
function mapEntryOf(
  disk: Uint8Array,
  block: number,
): { entry: Uint8Array; byte: number; mask: number } | undefined {
  const [track, sector] = placeOf(block);
  if (track > MAPPED_TRACKS) return undefined;
  return { entry: blockAt(disk, BAM).subarray(track * 4), byte: 1 + (sector >> 3), mask: 1 << (sector & 7) };
}

function isFree(disk: Uint8Array, block: number): boolean {
  const found = mapEntryOf(disk, block);
  return !!found && ((found.entry[found.byte] as number) & found.mask) !== 0;
}

export function setFree(disk: Uint8Array, block: number, free: boolean): void {
  const found = mapEntryOf(disk, block);
  if (!found || isFree(disk, block) === free) return;
  const { entry, byte, mask } = found;
  entry[byte] = (entry[byte] as number) ^ mask;
  entry[0] = (entry[0] as number) + (free ? 1 : -1);
}

export function deleteFile(disk: Uint8Array, { entry, blocks }: DiskFile): void {
  entry[Entry.TYPE] = 0;
  for (const block of blocks) setFree(disk, block, true);
}

function freeSlot(disk: Uint8Array): Uint8Array | undefined {
  const unused = slotsOf(disk).find(isDeleted);
  if (unused) return unused;
  const directory = directoryOf(disk);
  const next = PLACES.findIndex(
    ([track], block) =>
      track === DIRECTORY_TRACK && block !== BAM && !directory.includes(block) && isFree(disk, block),
  );
  if (next < 0) return undefined;
  setFree(disk, next, false);
  blockAt(disk, next).fill(0).set([0, 0xff]);
  blockAt(disk, directory.at(-1) as number).set(placeOf(next));
  return slotsOf(disk).find(isDeleted);
}

/** Copies a file from `source`, into the same blocks if they are free. Returns false if there was no room. */
export function copyFile(source: Uint8Array, file: DiskFile, disk: Uint8Array): boolean {
  // Tools that build disks do not always update the map of free sectors.
  const used = new Set(filesOf(disk).flatMap(({ blocks }) => blocks));
  const isUsable = (block: number) =>
    isFree(disk, block) && !used.has(block) && placeOf(block)[0] !== DIRECTORY_TRACK;
  const staysPut = file.blocks.every(isUsable);
  // A relative file's side sectors list its blocks, so it cannot move.
  if (!staysPut && isRelative(file.entry)) return false;
  const targets = staysPut ? file.blocks : [...PLACES.keys()].filter(isUsable).slice(0, file.blocks.length);
  const entry = targets.length === file.blocks.length && freeSlot(disk);
  if (!entry) return false;
  entry.set(file.entry);
  let link = entry.subarray(Entry.START);
  for (const [at, target] of targets.entries()) {
    if (!staysPut) link.set(placeOf(target));
    link = blockAt(disk, target);
    link.set(blockAt(source, file.blocks[at] as number));
    setFree(disk, target, false);
  }
  return true;
}
