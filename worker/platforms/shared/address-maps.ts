/** The ways in which cartridges commonly put their ROM on the bus. */

import type { AddressMap } from "../contract/address-map.ts";
import type { Extent } from "../contract/rom-layout.ts";

/** The top three lines of a 16-bit bus, which a cartridge of less than 64 KB may leave unconnected. */
export const TOP_OF_16_BITS = 0xe000;

/** Restricts a map's translations to offsets inside the file. By default, banks are counted from `start`. */
export function withinFile(map: Omit<AddressMap, "bankOf"> & Partial<AddressMap>): AddressMap {
  const { start, end, bankSize, bankOf = (offset) => Math.floor((offset - start) / bankSize) } = map;
  const isSeen = (offset: number) => offset >= start && offset < end;
  return {
    ...map,
    offsetOf(address, bank) {
      const offset = map.isRom(address) ? map.offsetOf(address, bank) : undefined;
      return offset !== undefined && isSeen(offset) ? offset : undefined;
    },
    addressOf: (offset) => (isSeen(offset) ? map.addressOf(offset) : undefined),
    bankOf: (offset, address) => (isSeen(offset) ? bankOf(offset, address) : undefined),
  };
}

/** Lists the offset that an address would have in each bank from `start` to `end`. */
export function inEveryBank(address: number, bankSize: number, start: number, end: number): number[] {
  const offsets: number[] = [];
  for (let at = start + (address % bankSize); at < end; at += bankSize) offsets.push(at);
  return offsets;
}

/** Maps banks of 16 KB into `slots` slots from address 0. Most programs switch only the last slot. */
export function slotted(rom: Uint8Array, slots: number): AddressMap {
  const bankSize = 0x4000;
  const lastSlot = slots - 1;
  const slotOf = (address: number) => Math.floor(address / bankSize);
  const isFixed = (address: number) => slotOf(address) === 0 || rom.length <= slots * bankSize;
  return withinFile({
    start: 0,
    end: rom.length,
    bankSize,
    mirrorLines: TOP_OF_16_BITS,
    isRom: (address) => slotOf(address) < slots,
    offsetOf(address, bank) {
      if (bank === undefined) return isFixed(address) ? address : undefined;
      // A ROM of two banks has no mapper, and shows each in one place only.
      if (rom.length <= 2 * bankSize && bank !== slotOf(address)) return undefined;
      return bank * bankSize + (address % bankSize);
    },
    addressOf: (offset) => Math.min(slotOf(offset), lastSlot) * bankSize + (offset % bankSize),
    switchedOffsets: (address) =>
      slotOf(address) < slots && !isFixed(address)
        ? inEveryBank(address, bankSize, slotOf(address) * bankSize, rom.length)
        : undefined,
    usualBankAt: (address) => (slotOf(address) < lastSlot || isFixed(address) ? slotOf(address) : undefined),
  });
}

/** A range of the file that appears at one address. */
export interface Window extends Extent {
  bank?: number | undefined;
  address: number;
}

/** Makes translations from a list of windows. If several windows show a byte, the first gives its usual address. */
export function listed(windows: Window[]): Pick<AddressMap, "offsetOf" | "addressOf" | "bankOf"> {
  const holding = (offset: number) =>
    windows.find((window) => offset >= window.offset && offset < window.offset + window.length);
  return {
    offsetOf(address, bank) {
      const offsets = windows
        .filter((window) => address >= window.address && address < window.address + window.length)
        .filter((window) => bank === undefined || (window.bank ?? 0) === bank)
        .map((window) => window.offset + address - window.address);
      return bank !== undefined || new Set(offsets).size === 1 ? offsets[0] : undefined;
    },
    addressOf(offset) {
      const window = holding(offset);
      return window && window.address + offset - window.offset;
    },
    bankOf: (offset) => holding(offset)?.bank,
  };
}

/** Makes the map of a machine whose programs run from RAM, or from ROM that RAM can replace. */
export function loadedIntoRam(rom: Uint8Array, windows: Window[]): AddressMap {
  return {
    start: 0,
    end: rom.length,
    bankSize: Number.POSITIVE_INFINITY,
    mirrorLines: TOP_OF_16_BITS,
    runsFromRam: true,
    isRom: () => false,
    ...listed(windows),
  };
}
