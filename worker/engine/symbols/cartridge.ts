import { REACH } from "../../formats/symbols/place-index.ts";
import type { Place } from "../../formats/symbols/symbol-file.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { LAYOUTS, type Layout } from "./layouts.ts";

/** The ROM that a symbol file describes. It turns each format's way of naming a place into a `Place`. */
export class Cartridge {
  readonly layout: Layout;

  constructor(
    readonly platform: Platform,
    readonly rom: Uint8Array,
  ) {
    const layoutOf = LAYOUTS[platform.id];
    if (!layoutOf) throw new Error(`The ${platform.name} has no layout for symbols.`);
    this.layout = layoutOf(rom);
  }

  /** Linkers put a bank's number above the bits of the bus, and extend the sign of a 68000's addresses. */
  at(value: number, bank?: number): Place {
    const { layout } = this;
    const busSize = 2 ** this.platform.cpu.addressBits;
    const address = (layout.hasLongAddresses ? value + (bank ?? 0) * 0x10000 : value) % busSize;
    const offset = layout.isRom(address)
      ? layout.offsetOf(address, bank ?? (Math.floor(value / busSize) || undefined))
      : undefined;
    const romOffset = offset === undefined ? layout.end : layout.start + offset;
    return romOffset < layout.end ? { address, romOffset } : { address };
  }

  /** By an offset that leaves out the file's header. */
  atOffset(offset: number): Place | undefined {
    const { start, end, addressOf } = this.layout;
    return addressOf && start + offset < end
      ? { address: addressOf(offset), romOffset: start + offset }
      : undefined;
  }

  bankOf(romOffset: number): number {
    return Math.floor((romOffset - this.layout.start) / this.layout.bankSize);
  }

  /** How far a name in ROM reaches: to the end of its bank at most. */
  reachAt(romOffset: number, size = REACH.rom): number {
    const { start, bankSize } = this.layout;
    return Math.min(size, start + (this.bankOf(romOffset) + 1) * bankSize - romOffset);
  }
}
