import { headerText } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import { bankingOfSymbols, type RomLayout } from "../contract/rom-layout.ts";
import { addressAt, checksumOf, Field, HEADER_END } from "./header.ts";

const Text = { COPYRIGHT: 0x110, SERIAL: 0x180, DEVICES: 0x190, SAVE_RAM: 0x1b0, REGIONS: 0x1f0 } as const;
/** Sega's mapper shows a ROM that is larger than the window in banks, any of which can be in the last slot. */
const [WINDOW, BANK_SIZE] = [0x400000, 0x80000];

function hasHeader(rom: Uint8Array): boolean {
  return rom.length >= HEADER_END && headerText(rom, Field.CONSOLE, 16).startsWith("SEGA");
}

/** A game that checks itself stops at the end that its header gives. */
function checksum(rom: Uint8Array): number {
  const last = addressAt(rom, Field.ROM_END);
  return checksumOf(last > HEADER_END ? rom.subarray(0, (last | 1) + 1) : rom);
}

export const romLayout: RomLayout = {
  hasCopiers: true,
  tiles: "genesis",
  facts: (rom) => ({
    ...(hasHeader(rom) && {
      console: headerText(rom, Field.CONSOLE, 16),
      copyright: headerText(rom, Text.COPYRIGHT, 16),
      serial: headerText(rom, Text.SERIAL, 14),
      devices: headerText(rom, Text.DEVICES, 16),
      regions: headerText(rom, Text.REGIONS, 3),
      romEnd: formatAddress(addressAt(rom, Field.ROM_END)),
      saveRam: headerText(rom, Text.SAVE_RAM, 2) === "RA",
    }),
    reset: formatAddress(addressAt(rom, Field.RESET)),
  }),
  readAtBoot: () => [
    { offset: Field.CONSOLE, length: 16 },
    { offset: Text.SERIAL, length: Field.CHECKSUM - Text.SERIAL },
    { offset: Text.DEVICES, length: HEADER_END - Text.DEVICES },
  ],
  checksums: (rom) =>
    hasHeader(rom)
      ? [{ name: "checksum", offset: Field.CHECKSUM, length: 2, endian: "big", compute: checksum }]
      : [],
  banking(rom) {
    if (rom.length <= WINDOW) return bankingOfSymbols("genesis", rom);
    return {
      placeOf: (offset) => ({
        address: offset < WINDOW ? offset : WINDOW - BANK_SIZE + (offset % BANK_SIZE),
        bank: Math.floor(offset / BANK_SIZE),
      }),
      offsetOf: (address, bank) => (address < WINDOW ? bank * BANK_SIZE + (address % BANK_SIZE) : undefined),
    };
  },
};
