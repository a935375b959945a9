/** mGBA guesses whether a small ROM is a multiboot program, which it loads into EWRAM. A cartridge's code crashes there. */
import { viewOf } from "../../base/bytes.ts";
import type { Assumption } from "../contract/platform.ts";

/** romtab's own option, which the core never sees. It is an option so that a run records it. */
export const BOOT_OPTION = "romtab_load_boot";
/** Where the BIOS starts a multiboot program. */
export const MULTIBOOT_ENTRY = 0xc0;
export const [EWRAM, EWRAM_SIZE, CARTRIDGE] = [0x02000000, 0x40000, 0x08000000];
/** The opcode of an ARM `b` instruction, before its distance is added. */
const BRANCH = 0xea000000;
const START_UP_END = 0x400;
/** mGBA reads this far, and counts only the pointers into the first 128 KB. */
const [GUESS_END, GUESS_REACH] = [0x2c4, 0x20000];
/** Distances, in words, of two branches that mGBA recognises from the start-up code of cartridges. */
const KNOWN_BRANCHES = [6, 7];
/** An ARM instruction's condition is in its top bits. mGBA counts a branch whatever its condition. */
const CONDITION_BITS = 4;

/** Where the first instruction branches to, or 0 if it is no branch. */
export function entryOf(rom: Uint8Array): number {
  return rom[3] === BRANCH >>> 24 ? 8 + ((viewOf(rom).getInt32(0, true) << 8) >> 6) : 0;
}

/** The words after the header, where start-up code and its pointers are. */
export function startUpWords(rom: Uint8Array, end = START_UP_END): number[] {
  const length = (Math.min(end, rom.length) - MULTIBOOT_ENTRY) >> 2;
  return Array.from({ length }, (_, at) => viewOf(rom).getUint32(MULTIBOOT_ENTRY + 4 * at, true));
}

/** Forces a cartridge boot if mGBA would guess multiboot although the start-up code never points to itself in EWRAM. */
export function bootFromCartridge(rom: Uint8Array): Assumption | undefined {
  if (rom.length > EWRAM_SIZE) return undefined;
  const count = (from: number, to: number, end?: number) =>
    startUpWords(rom, end).filter((word) => word >= from && word < to).length;
  if (count(EWRAM + MULTIBOOT_ENTRY, EWRAM + rom.length + 1) > 0) return undefined;
  const [entry, [first = 0]] = [entryOf(rom), startUpWords(rom)];
  const distance = ((first - BRANCH) << CONDITION_BITS) >> CONDITION_BITS;
  const isOddBranch = distance > 0 && distance < EWRAM_SIZE / 4 && !KNOWN_BRANCHES.includes(distance);
  // mGBA starts a multiboot program after the header, and so would skip any code that is in it.
  const wouldSkipCode =
    entry < MULTIBOOT_ENTRY && (isOddBranch || count(EWRAM, EWRAM + GUESS_REACH, GUESS_END) > 0);
  // A ROM that works both ways has a separate entry point for the cartridge.
  const hasOddEntry = entry === MULTIBOOT_ENTRY && isOddBranch && first === BRANCH + distance;
  const hasOnlyFarPointers =
    count(CARTRIDGE + GUESS_REACH, CARTRIDGE + rom.length + 1) > 1 &&
    count(CARTRIDGE, CARTRIDGE + GUESS_REACH, GUESS_END) <= 2;
  const isMistakable = wouldSkipCode || (rom.length >= START_UP_END && (hasOddEntry || hasOnlyFarPointers));
  if (!isMistakable) return undefined;
  return {
    coreOptions: { [BOOT_OPTION]: "cartridge" },
    note: "It runs as a cartridge, though the core might have taken it for a multiboot program.",
  };
}
