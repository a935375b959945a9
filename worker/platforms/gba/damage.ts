/** Detects a damaged ROM file. A GBA header has no size or checksum of the program, so the checks look at its code. */
import { holds, viewOf } from "../../base/bytes.ts";
import { LOGO, LOGO_START, TITLE } from "./header.ts";
import { CARTRIDGE, EWRAM, EWRAM_SIZE, entryOf, startUpWords } from "./multiboot.ts";

const [IWRAM, IWRAM_SIZE, ROM_REACH] = [0x03000000, 0x8000, 0x02000000];
/** The logo's last 12 bytes start with these. Some intros keep only its start, and have code after that. */
const [LOGO_TAIL, LOGO_TAIL_START] = [TITLE - 12, [0xd6, 0x25, 0xe4, 0x8b]];
/** Bits 12 to 15 of an ARM instruction name the register that it sets. */
const SETS_PC = 0xf000;
const [LINE_FEED, CARRIAGE_RETURN, MANY_LINE_FEEDS] = [0x0a, 0x0d, 1000];

const isWithin = (value: number, start: number, size: number) => value >= start && value < start + size;

function startsInLogo(rom: Uint8Array): string | false {
  const hasLogo = holds(rom, LOGO, LOGO_START) && holds(rom, LOGO_TAIL, LOGO_TAIL_START);
  const entry = entryOf(rom);
  const jumpsAtOnce = entry === 0 && (viewOf(rom).getUint16(0, true) & SETS_PC) === SETS_PC;
  return (
    hasLogo &&
    entry < TITLE &&
    !jumpsAtOnce &&
    "The ROM's start leads into the header's logo, which is not code. A header may have been written over the program."
  );
}

/** Start-up code lists each copy to IWRAM as a source, a start and an end. One such triple may be a coincidence. */
function isCutOff(rom: Uint8Array): string | false {
  const words = startUpWords(rom);
  const lost = words.flatMap((source, at) => {
    const [start = 0, end = 0] = words.slice(at + 1, at + 3);
    const isCopy = start < end && [start, end].every((word) => isWithin(word, IWRAM, IWRAM_SIZE));
    const isInImage = isWithin(source, CARTRIDGE, ROM_REACH) || isWithin(source, EWRAM, EWRAM_SIZE);
    const offset = source % ROM_REACH;
    return isCopy && isInImage && offset > rom.length ? [offset] : [];
  });
  return (
    lost.length > 1 &&
    `The ROM seems to be cut off: it has ${rom.length} bytes, and its start-up code copies from byte ${Math.max(...lost)}.`
  );
}

function lostReturns(rom: Uint8Array): string | false {
  return (
    !rom.includes(CARRIAGE_RETURN) &&
    rom.reduce((count, byte) => count + Number(byte === LINE_FEED), 0) >= MANY_LINE_FEEDS &&
    "The ROM has many bytes of $0A and none of $0D, as a file has that was copied as text. If so, its code is out of step."
  );
}

/** Returns a sentence for each kind of damage that the ROM shows. */
export function damageOf(rom: Uint8Array): string[] {
  return [startsInLogo(rom), isCutOff(rom), lostReturns(rom)].filter((sentence) => sentence !== false);
}
