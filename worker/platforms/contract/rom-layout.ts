/** How a platform describes its ROM files. Offsets count from the start of the file, header included. */

import { LAYOUTS } from "../../engine/symbols/layouts.ts";
import type { TileLayoutName } from "../../formats/pictures/tile-layouts.ts";

export interface Extent {
  offset: number;
  length: number;
}

export interface Checksum extends Extent {
  name: string;
  endian: "little" | "big";
  /** What the field should hold. It may cover the checksums before it, but never itself. */
  compute(rom: Uint8Array): number;
}

/** Banks are counted as the debugger counts them. */
export interface Banking {
  /** Where the CPU usually sees a byte. Undefined for one that it never sees, such as the file's header. */
  placeOf(offset: number): { address: number; bank?: number | undefined } | undefined;
  /** Undefined where that bank has no such address. */
  offsetOf(address: number, bank: number): number | undefined;
}

export type HeaderFacts = Record<string, string | number | boolean | undefined>;

export interface RomLayout {
  /** Set where copiers put 512 bytes before a dump, which old patches count. */
  hasCopiers?: true;
  /** How most games keep their tiles. */
  tiles?: TileLayoutName;
  facts(rom: Uint8Array): HeaderFacts;
  /** What the core reads once, as it starts, so that a change there needs a restart. */
  readAtBoot(rom: Uint8Array): Extent[];
  /** The stretches of a file that has several, by name. */
  parts?(rom: Uint8Array): Record<string, Extent>;
  /** In the order in which to fix them. Empty where the ROM has no header to hold one. */
  checksums?(rom: Uint8Array): Checksum[];
  banking(rom: Uint8Array): Banking;
}

export function byteSum(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum += bytes[at] as number;
  return sum;
}

/** The banking of a platform whose symbol files count banks too. */
export function bankingOfSymbols(platformId: string, rom: Uint8Array): Banking {
  const layout = LAYOUTS[platformId]?.(rom);
  if (!layout?.addressOf) throw new Error(`The layout of "${platformId}" gives no addresses.`);
  const { start, end, bankSize, hasLongAddresses, addressOf } = layout;
  const isBanked = !hasLongAddresses && bankSize < 2 ** 32;
  return {
    placeOf(offset) {
      if (offset < start || offset >= end) return undefined;
      const bank = isBanked ? Math.floor((offset - start) / bankSize) : undefined;
      return { address: addressOf(offset - start), bank };
    },
    offsetOf(address, bank) {
      const whole = hasLongAddresses && address <= 0xffff ? bank * 0x10000 + address : address;
      if (!layout.isRom(whole)) return undefined;
      const within = isBanked ? bank * bankSize + (address % bankSize) : layout.offsetOf(whole);
      // A ROM with no mapper shows each bank in one place only.
      const fixed = layout.offsetOf(whole);
      if (within === undefined || (fixed !== undefined && fixed !== within && end - start <= 2 * bankSize))
        return undefined;
      return start + within < end ? start + within : undefined;
    },
  };
}

export interface Bank extends Extent {
  bank?: number | undefined;
  address: number;
}

/** The banking of a ROM that is a list of banks, each with one address. */
export function bankingOfList(banks: Bank[]): Banking {
  return {
    placeOf(offset) {
      const found = banks.find((one) => offset >= one.offset && offset < one.offset + one.length);
      return found && { address: found.address + offset - found.offset, bank: found.bank };
    },
    offsetOf(address, bank) {
      const found = banks.find(
        (one) => (one.bank ?? 0) === bank && address >= one.address && address < one.address + one.length,
      );
      return found && found.offset + address - found.address;
    },
  };
}
