/** A code/data log: what play has shown each byte of a ROM file to be. Offsets count the file's header. */

/** The bits of a byte's flags. They are stored, so their values never change. */
export const Logged = {
  /** An instruction that ran starts here. */
  OPCODE: 0x01,
  /** The byte is part of an instruction that ran, and may be its first. An imported log can have this without `OPCODE`. */
  CODE: 0x02,
  /** The CPU, DMA or a sound chip read it as data. */
  DATA: 0x04,
  /** A video chip fetched it, as the NES's does from CHR ROM. */
  DRAWN: 0x08,
  /** A call or an interrupt arrived here. */
  ROUTINE: 0x10,
  /** A jump or a branch arrived here. */
  JUMPED_TO: 0x20,
  /** The instruction ran as Thumb on the ARM, or with an accumulator of 8 bits on the 65816. */
  THUMB_OR_SHORT_A: 0x40,
  SHORT_INDEX: 0x80,
} as const;

/** The size of the stretches of the file for which the log keeps the CPU's address. No mapper's window is smaller. */
export const LOG_PAGE = 0x400;

export interface CodeLog {
  /** One byte for each byte of the file. */
  flags: Uint8Array;
  /** For each page in which code ran, by `Math.floor(offset / LOG_PAGE)`: what to add to an offset to get its address. */
  shifts: Map<number, number>;
  /** Where the jumps and calls that ran went, from offset to offsets, if the instruction's own bytes do not say. */
  arrivals: Map<number, Set<number>>;
}
