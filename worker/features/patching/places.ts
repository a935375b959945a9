/** Translates a CPU address to an offset in the ROM file, and back. */
import { CallError } from "../../base/errors.ts";
import { resolveAddress } from "../../base/expressions/address.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { WorkingCopy } from "./working-copy.ts";

export interface RomPlaceRequest {
  offset?: number;
  address?: number | string;
  bank?: number;
  length?: number;
}

export type RomPlace = {
  offset: string;
  address?: string;
  bank?: number;
  /** The part of the file and the offset within it, such as "chr+0x0010". */
  part?: string;
  symbol?: string;
};

/** No mapper's window is smaller. */
const SMALLEST_BANK = 0x400;

export class RomPlaces {
  readonly #timeline: Timeline;
  readonly #size: number;
  readonly #map: AddressMap;
  readonly #parts: [string, Extent][];

  constructor({ timeline, layout, bytes }: WorkingCopy) {
    this.#timeline = timeline;
    this.#size = bytes.length;
    this.#map = timeline.emulator.platform.addressMap(bytes);
    this.#parts = Object.entries(layout.parts?.(bytes) ?? {});
  }

  /** Pass `address` if the caller gave one, since a bank can show at several addresses. */
  describe(offset: number, address?: number): RomPlace {
    const { emulator, symbols } = this.#timeline;
    const seenAt = address ?? this.addressOf(offset);
    const [name, part] =
      this.#parts.find(([, one]) => offset >= one.offset && offset < one.offset + one.length) ?? [];
    return {
      offset: formatAddress(offset),
      address: seenAt === undefined ? undefined : formatAddress(seenAt),
      bank: this.#map.bankOf(offset),
      part: part && `${name}+${formatAddress(offset - part.offset)}`,
      symbol:
        seenAt === undefined || offset >= emulator.rom.length ? undefined : symbols.nearest(seenAt, offset),
    };
  }

  /** Names a place in a sentence. */
  name(offset: number, address?: number): string {
    const place = this.describe(offset, address);
    return place.address ? `${place.address} (offset ${place.offset})` : `offset ${place.offset}`;
  }

  /** Where the CPU sees a byte now, or else where it usually does. */
  addressOf(offset: number): number | undefined {
    const usual = this.#map.addressOf(offset);
    const isElsewhere = usual !== undefined && this.#mappedAt(usual) !== offset;
    return (isElsewhere ? this.#searchBus(offset, usual) : undefined) ?? usual;
  }

  startOfBank(bank: number): number {
    const map = this.#map;
    const long =
      map.hasLongAddresses && (map.offsetOf(bank * 0x10000) ?? map.offsetOf(bank * 0x10000 + 0x8000));
    if (typeof long === "number") return long;
    for (let offset = map.start; offset < map.end; offset += SMALLEST_BANK)
      if ((map.bankOf(offset) ?? 0) === bank) return offset;
    throw new CallError(`There is no bank ${bank}. The last is ${map.bankOf(map.end - 1) ?? 0}.`);
  }

  /** Returns undefined if the request names no place. */
  find({ offset, address, bank }: RomPlaceRequest): { offset: number; address?: number } | undefined {
    if (address === undefined) {
      if (bank !== undefined) throw new CallError('"bank" goes with "address".');
      if (offset === undefined || offset <= this.#size) return offset === undefined ? undefined : { offset };
      throw new CallError(
        `Offset ${formatAddress(offset)} is past the end of the ROM, which has ${formatAddress(this.#size)} bytes.`,
      );
    }
    if (offset !== undefined)
      throw new CallError('Give "offset" in the file or the CPU\'s "address", not both.');
    const { symbols } = this.#timeline;
    let labelShift: number | undefined;
    const resolved = resolveAddress(address, {
      names: () => symbols.names(),
      addressOf(name) {
        const label = symbols.find(name);
        // A label knows its bank, whether or not that is mapped.
        if (label?.romOffset !== undefined) labelShift = label.romOffset - label.address;
        return label?.address;
      },
    });
    const found =
      bank === undefined && labelShift !== undefined ? resolved + labelShift : this.#offsetOf(resolved, bank);
    if (found !== undefined && found >= 0 && found < this.#size) {
      // If the ROM has no banks, `bank` is the high part of a long address.
      const top = resolved <= 0xffff && this.#map.bankOf(found) === undefined ? (bank ?? 0) : 0;
      return { offset: found, address: top * 0x10000 + resolved };
    }
    const where =
      bank === undefined ? 'now. Give its "bank", or an "offset"; for RAM, use memory' : `in bank ${bank}`;
    throw new CallError(`There is no ROM at ${formatAddress(resolved)} ${where}.`);
  }

  require(request: RomPlaceRequest): { offset: number; address?: number } {
    const place = this.find(request);
    if (place) return place;
    throw new CallError('Give "offset" in the file, or the CPU\'s "address".');
  }

  /**
   * How many of `length` bytes the CPU sees side by side. The file goes on past a bank's end, where the CPU sees
   * something else.
   */
  unbroken({ offset, address }: { offset: number; address?: number }, length: number, bank?: number): number {
    if (address === undefined) return length;
    const map = this.#map;
    const first = map.addressOf(offset);
    const isMapped = bank === undefined && this.#mappedAt(address) === offset;
    const follows = (at: number) => {
      // A mapper may switch less than what the layout calls a bank.
      const mapped = isMapped ? this.#mappedAt(address + at) : undefined;
      if (mapped !== undefined) return mapped === offset + at;
      const isOneBank =
        first !== undefined &&
        map.addressOf(offset + at) === first + at &&
        map.bankOf(offset + at) === map.bankOf(offset);
      return isOneBank || this.#offsetOf(address + at, bank) === offset + at;
    };
    for (let at = SMALLEST_BANK - (address % SMALLEST_BANK); at < length; at += SMALLEST_BANK)
      if (!follows(at)) return at;
    return length;
  }

  checkUnbroken(place: { offset: number; address?: number }, length: number, bank?: number): void {
    const { offset, address } = place;
    if (address === undefined) return;
    if (offset + length <= this.#size && this.unbroken(place, length, bank) === length) return;
    throw new CallError(
      `${length} bytes at ${formatAddress(address)} run past the end of the bank. To go on through the file, give "offset": "${formatAddress(offset)}".`,
    );
  }

  #offsetOf(address: number, bank: number | undefined): number | undefined {
    const map = this.#map;
    if (address < 0 || address >= 2 ** this.#timeline.emulator.platform.cpus[0].addressBits) return undefined;
    const inBank = map.offsetOf(address, bank ?? 0);
    const hasBanks = map.bankOf(inBank ?? map.start) !== undefined;
    if (bank === undefined) return this.#mappedAt(address) ?? (hasBanks ? undefined : inBank);
    if (hasBanks || bank === 0) return inBank;
    // If the ROM has no banks, `bank` can only be the high part of a long address.
    const isTop = map.hasLongAddresses && [0, bank].includes(address >> 16);
    return isTop ? map.offsetOf(bank * 0x10000 + (address & 0xffff)) : undefined;
  }

  #mappedAt(address: number): number | undefined {
    const found = this.#timeline.emulator.bus.find(address);
    return found?.region.name === "rom" ? found.offset : undefined;
  }

  /** Finds the address at which the mapper shows a byte now, on a bus of 64 KB. */
  #searchBus(offset: number, usual: number): number | undefined {
    if (this.#timeline.emulator.platform.cpus[0].addressBits > 16) return undefined;
    for (let address = 0xfc00 + (usual % SMALLEST_BANK); address >= 0; address -= SMALLEST_BANK)
      if (this.#mappedAt(address) === offset) return address;
    return undefined;
  }
}
