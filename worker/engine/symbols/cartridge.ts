import type { Cartridge } from "../../formats/symbols/format.ts";
import { REACH } from "../../formats/symbols/location-index.ts";
import type { Platform } from "../../platforms/contract/platform.ts";

export interface PlatformCartridge extends Cartridge {
  platform: Platform;
}

/** Adapts a platform's address map to the interface that the readers of symbol files use. */
export function cartridgeOf(platform: Platform, rom: Uint8Array): PlatformCartridge {
  const map = platform.addressMap(rom);
  const { start, end, bankSize, hasLongAddresses, isRom } = map;
  const { addressBits } = platform.cpus[0];
  const busSize = 2 ** addressBits;

  const offsetOf = (address: number, written: number | undefined) => {
    if (!isRom(address)) return undefined;
    // A linker that does not support banks puts everything in bank 0.
    const bank = written === 0 && map.usualBankAt ? map.usualBankAt(address) : written;
    return map.offsetOf(address, bank) ?? map.offsetOf(address);
  };

  return {
    ...{ platform, rom, addressBits, start, end, isRom },
    zeroPage: map.zeroPage ?? 0,
    platformName: platform.name,
    mesen: platform.otherEmulators?.mesen,
    // Linkers put a bank's number above the bits of the bus, and extend the sign of a 68000's addresses.
    at(value, bank) {
      const address = (hasLongAddresses ? value + (bank ?? 0) * 0x10000 : value) % busSize;
      const written = bank ?? (Math.floor(value / busSize) || undefined);
      const romOffset = offsetOf(address, hasLongAddresses ? undefined : written);
      return romOffset === undefined ? { address } : { address, romOffset };
    },
    atOffset(offset) {
      const address = map.addressOf(start + offset);
      return address === undefined ? undefined : { address, romOffset: start + offset };
    },
    bankOf({ address, romOffset }) {
      if (hasLongAddresses) return address >> 16;
      return romOffset === undefined ? 0 : (map.bankOf(romOffset) ?? 0);
    },
    reachAt: (romOffset, size = REACH.rom) => Math.min(size, bankSize - ((romOffset - start) % bankSize)),
  };
}
