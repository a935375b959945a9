/**
 * A C64's save is what the game has written to its disk or to its cartridge's flash. All of it is the extra part, and
 * its first byte says which of the two it is. As a file it is the whole disk or cartridge, or a GMod2's EEPROM.
 */
import { concatBytes } from "@noble/hashes/utils.js";
import { equalBytes } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { Core } from "../../cores/libretro/core.ts";
import {
  BLOCK_SIZE,
  blockAt,
  changedBlock,
  decodeBlocks,
  encodeBlocks,
  fitsBase,
  withBlocks,
} from "../../formats/saves/changed-blocks.ts";
import { joinSave, splitSave } from "../../formats/saves/save-parts.ts";
import type { Battery, ImportedSave } from "../contract/platform.ts";
import { isCrt } from "./crt.ts";
import { isWholeD64 } from "./d64.ts";
import { changesOf, hasSameFirstFile, isWritten, withChanges } from "./disk-changes.ts";
import { readDisk, writeDisk } from "./drive.ts";
import { EEPROM_SIZE, easyFlashFile, flashChips, flashKindOf, flashOf, writtenBlocks } from "./flash.ts";

const Medium = { DISK: 1, FLASH: 2 } as const;
const NOTHING = new Uint8Array();

function mediumOf(rom: Uint8Array): number | undefined {
  if (isCrt(rom)) return flashKindOf(rom) && Medium.FLASH;
  return isWholeD64(rom) ? Medium.DISK : undefined;
}

function saveOf(medium: number, changes: Uint8Array): Uint8Array {
  return joinSave(NOTHING, concatBytes(Uint8Array.of(medium), changes));
}

function flashSave(base: Uint8Array, flash: Uint8Array, blocks = writtenBlocks(base, flash)): Uint8Array {
  return saveOf(Medium.FLASH, encodeBlocks(blocks.map((block) => changedBlock(base, flash, block))));
}

function fromFile(file: Uint8Array, rom: Uint8Array | undefined): ImportedSave | undefined {
  if (!rom) return undefined;
  const kind = flashKindOf(rom);
  if (kind === "GMOD2" && file.length === EEPROM_SIZE)
    return {
      bytes: flashSave(flashOf(rom), concatBytes(flashOf(rom).subarray(0, -EEPROM_SIZE), file)),
      notes: [],
    };
  if (kind && flashKindOf(file) === kind) return { bytes: flashSave(flashOf(rom), flashOf(file)), notes: [] };
  if (mediumOf(rom) !== Medium.DISK || mediumOf(file) !== Medium.DISK) return undefined;
  const other =
    "This disk starts another program than the loaded image does, and now takes that one's place.";
  return {
    bytes: saveOf(Medium.DISK, changesOf(rom, file)),
    notes: hasSameFirstFile(rom, file) ? [] : [other],
  };
}

/** Throws if the save is not for this game's medium. */
function changesIn(save: Uint8Array, rom: Uint8Array): Uint8Array {
  const medium = mediumOf(rom);
  if (!medium)
    throw new CallError(
      "Only a disk, an EasyFlash or a GMod2 keeps what a C64 game writes, so this one cannot take a save.",
    );
  const { extra } = splitSave(fromFile(save, rom)?.bytes ?? save);
  if (extra?.[0] === medium) return extra.subarray(1);
  const wanted = medium === Medium.DISK ? "a whole D64 image" : "a CRT file of its type, or a GMod2's EEPROM";
  throw new CallError(`A file of ${save.length} bytes is not a save of this game, whose save is ${wanted}.`);
}

function writeFlash(core: Core, rom: Uint8Array, changes: Uint8Array): string[] {
  const [base, { blocks }, chips] = [flashOf(rom), decodeBlocks(changes), flashChips(core, rom)];
  if (!blocks.every((block) => fitsBase(base, block)))
    return ["The cartridge has changed where the game wrote its save, so the save was left out."];
  const flash = withBlocks(base, blocks);
  const firstChip = chips[0].length / BLOCK_SIZE;
  for (const block of writtenBlocks(flash, concatBytes(...chips)))
    (block < firstChip ? blockAt(chips[0], block) : blockAt(chips[1], block - firstChip)).set(
      blockAt(flash, block),
    );
  return [];
}

export const battery: Battery = {
  read(core, rom, edited) {
    const medium = mediumOf(rom);
    if (!medium) return NOTHING;
    if (medium === Medium.DISK) {
      const disk = readDisk(core);
      return isWritten(rom, disk) ? saveOf(medium, changesOf(rom, disk)) : NOTHING;
    }
    const flash = concatBytes(...flashChips(core, rom));
    // Live edits and cheats are in the flash too, and are no part of a save.
    const blocks = writtenBlocks(flashOf(rom), flash).filter(
      (block) => !equalBytes(blockAt(flash, block), blockAt(flashOf(edited), block)),
    );
    return blocks.length > 0 ? flashSave(flashOf(rom), flash, blocks) : NOTHING;
  },

  write(core, rom, save) {
    const changes = changesIn(save, rom);
    if (mediumOf(rom) === Medium.FLASH) return writeFlash(core, rom, changes);
    const { disk, notes } = withChanges(rom, changes);
    writeDisk(core, disk);
    return notes;
  },

  isWrittenMedium: (file) => mediumOf(file) !== undefined,
  fromFile,

  toFile(save, rom) {
    const changes = changesIn(save, rom);
    if (mediumOf(rom) === Medium.DISK) return withChanges(rom, changes).disk;
    const flash = withBlocks(flashOf(rom), decodeBlocks(changes).blocks);
    if (flashKindOf(rom) === "EASYFLASH") return easyFlashFile(rom, flash);
    // No other program has a file format for a GMod2's flash and EEPROM together.
    const isFlashWritten = !equalBytes(
      flash.subarray(0, -EEPROM_SIZE),
      flashOf(rom).subarray(0, -EEPROM_SIZE),
    );
    return isFlashWritten ? save : flash.slice(-EEPROM_SIZE);
  },

  checkSize: (_core, rom, save) => void changesIn(save, rom),
};
