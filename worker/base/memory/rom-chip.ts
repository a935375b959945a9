/** A stretch of the ROM file as a core holds it. */
export interface RomChip {
  /** The offset of its first byte in the file. */
  offset: number;
  /** A live view of the heap. */
  bytes: Uint8Array;
  /** Set where the core keeps the two bytes of each word the other way round from the file. */
  wordSwapped?: boolean;
}
