import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { atEndOfBanks } from "../shared/reserved.ts";
import { BANK_SIZE, resetVector } from "./address-map.ts";
import { codeLayout } from "./code-layout.ts";

/** A banked cartridge switches when any of its last 32 addresses is read, and may have RAM over its first ones. */
const [HOTSPOTS_SIZE, RAM_PORTS_SIZE] = [0x20, 0x100];
/** CBS's cartridges have twice the RAM. */
const RAM_PLUS_SIZE = 0x3000;

export const romLayout: RomLayout = {
  code: codeLayout,
  reserved(rom) {
    const size = Math.min(rom.length, BANK_SIZE);
    const ends = atEndOfBanks(
      { offset: 0, length: rom.length },
      size,
      rom.length > BANK_SIZE ? HOTSPOTS_SIZE : 4,
    );
    if (rom.length <= BANK_SIZE) return ends;
    const length = rom.length === RAM_PLUS_SIZE ? 2 * RAM_PORTS_SIZE : RAM_PORTS_SIZE;
    return [...ends, ...ends.map((_, bank) => ({ offset: bank * BANK_SIZE, length }))];
  },
  facts: (rom) => ({
    hasHeader: false,
    banks: Math.ceil(rom.length / BANK_SIZE),
    reset: formatAddress(resetVector(rom, rom.length - 1)),
  }),
  readAtBoot: () => [],
};
