/**
 * Translates between the main CPU's addresses and offsets in one ROM file, for every bank, mapped or not. Symbols,
 * disassembly, patching and cheats all go through it. What is mapped at this moment is the bus's to say.
 */
export interface AddressMap {
  /** The part of the file that the CPU can see. All offsets count from the start of the file, header included. */
  start: number;
  end: number;
  /** Bank 0 begins at `start`. This is `Infinity` where the file is not divided evenly. */
  bankSize: number;
  /** The address lines in which two mirrors of a byte of ROM can differ. The bus tells which really do. */
  mirrorLines: number;
  /** Set where a bank's number, as in `7E:0010`, is the top of the address. */
  hasLongAddresses?: true;
  /** Set where programs are loaded into RAM, so that an address does not tell code from data. */
  runsFromRam?: true;
  /** Whether an address shows ROM whatever is mapped. */
  isRom(address: number): boolean;
  /** Without `bank`, this answers only where no other bank can be at the address. */
  offsetOf(address: number, bank?: number): number | undefined;
  /** Where the CPU usually sees a byte. Undefined for one that it never sees, such as the file's header. */
  addressOf(offset: number): number | undefined;
  /** As assemblers count, and undefined where the ROM has no banks. `address` is where the byte was reached. */
  bankOf(offset: number, address?: number): number | undefined;
  /** Every byte that a mapper can show at an address. Undefined where nothing is switched there. */
  switchedOffsets?(address: number): number[] | undefined;
  /** The bank that most programs leave at an address, which a linker that knows of no banks assumes too. */
  usualBankAt?(address: number): number | undefined;
}
