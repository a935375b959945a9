/**
 * Translates between the main CPU's addresses and offsets in one ROM file, for every bank, mapped or not. Symbols,
 * disassembly, patching and cheats all go through it. Ask the bus for what is mapped at this moment.
 */
export interface AddressMap {
  /** The part of the file that the CPU can see. All offsets count from the start of the file, header included. */
  start: number;
  end: number;
  /** Banks count from `start`. Their size is `Infinity` if the file is not divided into equal banks. */
  bankSize: number;
  /** A mask of the address bits in which two mirrors of a ROM byte can differ. The bus tells which really are mirrors. */
  mirrorLines: number;
  /** Set where a bank's number, as in `7E:0010`, is the top of the address. */
  hasLongAddresses?: true;
  /** Set where programs are loaded into RAM, so that an address does not tell code from data. */
  runsFromRam?: true;
  /** Where the bus has the zero page, if that is not at 0. A linker gives its variables addresses below $100. */
  zeroPage?: number;
  /** Whether an address always shows ROM, whichever banks are mapped. */
  isRom(address: number): boolean;
  /** Returns the file offset for an address. Without `bank`, it is undefined if several banks can appear there. */
  offsetOf(address: number, bank?: number): number | undefined;
  /** Where the CPU usually sees a byte. Undefined for one that it never sees, such as the file's header. */
  addressOf(offset: number): number | undefined;
  /** Returns the bank as assemblers number it, or undefined if there are none. `address` is where the byte was seen. */
  bankOf(offset: number, address?: number): number | undefined;
  /** Lists the offsets that a mapper can show at an address, or returns undefined if the address is not switched. */
  switchedOffsets?(address: number): number[] | undefined;
  /** The bank that most programs leave at an address. A linker that does not support banks assumes this one. */
  usualBankAt?(address: number): number | undefined;
}
