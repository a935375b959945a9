/**
 * A save is the core's own, with an extra part on two kinds of board. A Namco 163 keeps 128 bytes in the chip. A board
 * whose save is its whole flash gets a byte for each sector that says whether the game wrote it, so that a rebuilt
 * ROM's code is not hidden by the old build's.
 */
import { concatBytes } from "@noble/hashes/utils.js";
import { equalBytes } from "../../base/bytes.ts";
import { statics } from "../../cores/fceumm/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import { joinSave, splitSave } from "../../formats/saves/save-parts.ts";
import { fillBattery } from "../contract/battery.ts";
import type { Battery } from "../contract/platform.ts";
import { inesLayout } from "./ines.ts";

const NAMCO_163 = 19;
const CHIP_RAM_SIZE = 128;
const WORK_RAM_SIZE = 0x2000;
/** These are GTROM, and the boards of Haradius Zero and Haratyler. */
const FLASH_MAPPERS = [111, 406, 451];
const SECTOR_SIZE = 0x1000;

const isNamco = (rom: Uint8Array) => inesLayout(rom).mapper === NAMCO_163;
const isFlash = (rom: Uint8Array) => FLASH_MAPPERS.includes(inesLayout(rom).mapper);
const sectorOf = (flash: Uint8Array, sector: number) =>
  flash.subarray(sector * SECTOR_SIZE, (sector + 1) * SECTOR_SIZE);

/** A ROM that is smaller than the flash repeats in it. */
function builtSector(rom: Uint8Array, sector: number): Uint8Array {
  const { prgStart, prgSize } = inesLayout(rom);
  return sectorOf(rom.subarray(prgStart), sector % (prgSize / SECTOR_SIZE));
}

export const battery: Battery = {
  read(core, rom, edited) {
    const ram = core.memory(MemoryId.SAVE_RAM);
    if (ram.length > 0 && isNamco(rom)) return joinSave(ram, core.heap.span(statics.IRAM, CHIP_RAM_SIZE));
    if (ram.length === 0 || !isFlash(rom)) return ram.slice();
    const isWritten = (_: number, sector: number) =>
      Number([rom, edited].every((file) => !equalBytes(sectorOf(ram, sector), builtSector(file, sector))));
    return joinSave(ram, new Uint8Array(ram.length / SECTOR_SIZE).map(isWritten));
  },

  write(core, rom, save) {
    const ram = core.memory(MemoryId.SAVE_RAM);
    const { main, extra } = splitSave(save);
    const notes = fillBattery(ram, main);
    if (extra && isNamco(rom))
      core.heap.span(statics.IRAM, CHIP_RAM_SIZE).set(extra.subarray(0, CHIP_RAM_SIZE));
    for (let sector = 0; extra && isFlash(rom) && sector < ram.length / SECTOR_SIZE; sector++)
      if (!extra[sector]) sectorOf(ram, sector).set(builtSector(rom, sector));
    return notes;
  },

  // A Namco 163 game that saves in its work RAM uses the chip's RAM for sound.
  withoutClock(save) {
    const { main } = splitSave(save);
    return main.some((byte) => byte !== 0) ? main : save;
  },

  // Mesen and FCEUX keep the chip's RAM after the work RAM.
  fromFile(file, rom) {
    const isBoth = file.length === WORK_RAM_SIZE + CHIP_RAM_SIZE;
    if (!rom || !isNamco(rom) || !(isBoth || file.length === CHIP_RAM_SIZE)) return undefined;
    const main = isBoth ? file.subarray(0, WORK_RAM_SIZE) : new Uint8Array(WORK_RAM_SIZE);
    return { bytes: joinSave(main, file.subarray(-CHIP_RAM_SIZE)), notes: [] };
  },

  toFile(save, rom) {
    const { main, extra } = splitSave(save);
    return extra && isNamco(rom) ? concatBytes(main, extra) : main;
  },
};
