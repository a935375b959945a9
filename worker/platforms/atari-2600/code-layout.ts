import type { CodeLayout } from "../contract/code-layout.ts";
import { inOwnBank, vectorEntries } from "../shared/vector-entries.ts";
import { BANK_SIZE, CARTRIDGE } from "./address-map.ts";

/** The first address whose access selects a bank, by the number of banks, in the schemes F8, FA, F6 and F4. */
const HOTSPOTS: Record<number, number> = { 2: 0x1ff8, 3: 0x1ff8, 4: 0x1ff6, 8: 0x1ff4 };
const ADDRESS_LINES = 0x1fff;

export function codeLayout(rom: Uint8Array): CodeLayout {
  const size = Math.min(rom.length, BANK_SIZE);
  const banks = Math.floor(rom.length / size);
  const entries = Array.from({ length: banks }, (_, bank) => {
    const vectors = vectorEntries(rom, (bank + 1) * size - 4, ["reset", "brk"]);
    const inCartridge = vectors.filter(({ address }) => address & CARTRIDGE);
    // A cartridge may start in any bank, but some games count on one.
    return inOwnBank(inCartridge, bank * size, size, 0).map((entry) =>
      banks > 1 ? { ...entry, mayBeUnused: true } : entry,
    );
  }).flat();
  const first = HOTSPOTS[banks];
  return {
    entries,
    windowSize: banks > 1 ? BANK_SIZE : undefined,
    switchedBy({ address }) {
      const bank = (address & ADDRESS_LINES) - (first ?? Number.POSITIVE_INFINITY);
      if (bank < 0 || bank >= banks) return [];
      // Each bank is assembled for its own mirror of the cartridge, so all eight are switched.
      return Array.from({ length: 8 }, (_, mirror) => ({
        address: CARTRIDGE + mirror * 2 * BANK_SIZE,
        offset: bank * BANK_SIZE,
      }));
    },
  };
}
