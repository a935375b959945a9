/**
 * Encodes a game's writes to its disk so that they survive a rebuild. The changed blocks come first. Then each changed
 * file has its directory entry and its previous checksum (32 bits, or 0 for a new file).
 */
import { concatBytes } from "@noble/hashes/utils.js";
import { viewOf } from "../../base/bytes.ts";
import { quote } from "../../base/errors.ts";
import { crc32 } from "../../formats/patches/checked.ts";
import {
  blockAt,
  type ChangedBlock,
  changedBlock,
  decodeBlocks,
  differingBlocks,
  encodeBlocks,
  fitsBase,
  withBlocks,
} from "../../formats/saves/changed-blocks.ts";
import { littleEndian } from "../../formats/saves/save-parts.ts";
import { blockCountOf } from "./d64.ts";
import {
  contentOf,
  copyFile,
  DIRECTORY_TRACK,
  type DiskFile,
  deleteFile,
  ENTRY_SIZE,
  fileAt,
  filesOf,
  isDeleted,
  PLACES,
  setFree,
} from "./disk-files.ts";

const RECORD_SIZE = ENTRY_SIZE + 4;
const ABSENT = 0;

/** Indexes the files by name. If two share a name, the drive finds the first. */
function namedFiles(disk: Uint8Array): Map<string, DiskFile> {
  return new Map(
    filesOf(disk)
      .reverse()
      .map((file) => [file.name, file]),
  );
}

function crcOf(disk: Uint8Array, file: DiskFile | undefined): number {
  return file ? crc32(contentOf(disk, file)) || 1 : ABSENT;
}

function blocksWritten(base: Uint8Array, disk: Uint8Array): number[] {
  const count = Math.min(blockCountOf(base), blockCountOf(disk));
  return differingBlocks(base, disk).filter((block) => block < count);
}

export function isWritten(base: Uint8Array, disk: Uint8Array): boolean {
  return blocksWritten(base, disk).length > 0;
}

/** Whether two disks start the same program. */
export function hasSameFirstFile(a: Uint8Array, b: Uint8Array): boolean {
  return crcOf(a, filesOf(a)[0]) === crcOf(b, filesOf(b)[0]);
}

export function changesOf(base: Uint8Array, disk: Uint8Array): Uint8Array {
  const blocks = new Set(blocksWritten(base, disk));
  const [before, after] = [namedFiles(base), namedFiles(disk)];
  const records = [...new Set([...before.keys(), ...after.keys()])].reverse().flatMap((name) => {
    const [old, file] = [before.get(name), after.get(name)];
    if (crcOf(base, old) === crcOf(disk, file)) return [];
    // The whole file is kept, since another build may have different bytes in the blocks that were not written.
    for (const block of file?.blocks ?? []) if (block < blockCountOf(base)) blocks.add(block);
    return [file?.entry ?? (old as DiskFile).entry.with(0, 0), littleEndian(crcOf(base, old))];
  });
  const changed = [...blocks].sort((a, b) => a - b).map((block) => changedBlock(base, disk, block));
  return concatBytes(encodeBlocks(changed), ...records);
}

/** Copies the game's files to another build of its disk. If the build changed a file too, the build's version wins. */
function carryOver(
  base: Uint8Array,
  blocks: ChangedBlock[],
  records: Uint8Array,
): { disk: Uint8Array; notes: string[] } {
  const [disk, source] = [base.slice(), withBlocks(base, blocks)];
  const built = namedFiles(disk);
  const notes = [
    "The disk image has changed since the game wrote to it, so the game's files were copied to the new one.",
  ];
  const [files, inFiles] = [[] as DiskFile[], new Set<number>()];
  for (let at = 0; at + RECORD_SIZE <= records.length; at += RECORD_SIZE) {
    const file = fileAt(source, records.subarray(at, at + ENTRY_SIZE));
    const old = built.get(file.name);
    for (const block of file.blocks) inFiles.add(block);
    if (crcOf(base, old) !== viewOf(records).getUint32(at + ENTRY_SIZE, true)) {
      notes.push(`The new disk image has changed ${quote(file.name)}, so the game's version was left out.`);
      continue;
    }
    if (old) deleteFile(disk, old);
    if (!isDeleted(file.entry)) files.push(file);
  }

  const used = new Set(filesOf(disk).flatMap((file) => file.blocks));
  const loose = blocks.filter(({ index }) => !inFiles.has(index) && PLACES[index]?.[0] !== DIRECTORY_TRACK);
  const kept = loose.filter(
    (block) => block.index < blockCountOf(base) && fitsBase(base, block) && !used.has(block.index),
  );
  for (const { index, bytes } of kept) {
    blockAt(disk, index).set(bytes);
    setFree(disk, index, false);
  }
  if (kept.length < loose.length)
    notes.push(
      `Left out ${loose.length - kept.length} written sectors of no file, which the new disk image uses.`,
    );
  for (const file of files)
    if (!copyFile(source, file, disk)) notes.push(`The new disk image has no room for ${quote(file.name)}.`);
  return { disk, notes };
}

export function withChanges(base: Uint8Array, changes: Uint8Array): { disk: Uint8Array; notes: string[] } {
  const { blocks, rest } = decodeBlocks(changes);
  if (!blocks.every((block) => fitsBase(base, block))) return carryOver(base, blocks, rest);
  return { disk: withBlocks(base, blocks), notes: [] };
}
