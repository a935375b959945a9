/** mGBA guesses whether a small ROM is a multiboot program, which it loads into EWRAM. A cartridge's code crashes there. */
import { viewOf } from "../../media/bytes.ts";
import type { Assumption } from "../platform.ts";

/** romtab's own option, which the core never sees. It is an option so that a run records it. */
export const BOOT_OPTION = "romtab_load_boot";
/** Where the BIOS starts a multiboot program. */
export const MULTIBOOT_ENTRY = 0xc0;
const [EWRAM, EWRAM_SIZE, CARTRIDGE] = [0x02000000, 0x40000, 0x08000000];
/** An ARM `b`, to which its distance is added. */
const BRANCH = 0xea000000;
const START_UP_END = 0x400;
/** mGBA reads this far, and counts only the pointers into the first 128 KB. */
const [GUESS_END, GUESS_REACH] = [0x2c4, 0x20000];
/** In words. mGBA knows these two branches from the start-up code of cartridges. */
const KNOWN_BRANCHES = [6, 7];

/** For a ROM that mGBA would take for a multiboot program, though its start-up code has no pointer to itself in EWRAM. */
export function bootFromCartridge(rom: Uint8Array): Assumption | undefined {
  if (rom.length > EWRAM_SIZE || rom.length < START_UP_END) return undefined;
  const wordAt = (offset: number) => viewOf(rom).getUint32(offset, true);
  const count = (from: number, to: number, end = START_UP_END) =>
    Array.from({ length: (end - MULTIBOOT_ENTRY) / 4 }, (_, at) => wordAt(MULTIBOOT_ENTRY + 4 * at)).filter(
      (word) => word >= from && word < to,
    ).length;
  if (count(EWRAM + MULTIBOOT_ENTRY, EWRAM + rom.length + 1) > 0) return undefined;
  const distance = wordAt(MULTIBOOT_ENTRY) - BRANCH;
  // A ROM that is both has another entry for the cartridge.
  const hasOneEntry = wordAt(0) === BRANCH + (MULTIBOOT_ENTRY - 8) / 4;
  const hasOddBranch =
    hasOneEntry && distance > 0 && distance < EWRAM_SIZE / 4 && !KNOWN_BRANCHES.includes(distance);
  const hasOnlyFarPointers =
    count(CARTRIDGE + GUESS_REACH, CARTRIDGE + rom.length + 1) > 1 &&
    count(CARTRIDGE, CARTRIDGE + GUESS_REACH, GUESS_END) <= 2;
  if (!hasOddBranch && !hasOnlyFarPointers) return undefined;
  return {
    coreOptions: { [BOOT_OPTION]: "cartridge" },
    note: "It runs as a cartridge, though the core might have taken it for a multiboot program.",
  };
}
