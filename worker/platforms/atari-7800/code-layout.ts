import type { CodeLayout } from "../contract/code-layout.ts";
import { vectorsOf6502 } from "../shared/vector-entries.ts";
import { BANK_SIZE, bodyStart } from "./a78.ts";
import { addressMap, schemeOf } from "./address-map.ts";
import { Scheme } from "./banks.ts";

const [SWITCHED, LAST_VECTOR] = [0x8000, 0xfffe];

export function codeLayout(rom: Uint8Array): CodeLayout {
  const scheme = schemeOf(rom);
  const end = (addressMap(rom).offsetOf(LAST_VECTOR) ?? rom.length - 2) + 2;
  const isSuperGame = scheme === Scheme.SUPER_GAME || scheme === Scheme.SUPER_GAME_LARGE;
  const banks = (rom.length - bodyStart(rom)) / BANK_SIZE;
  return {
    entries: vectorsOf6502(rom, end),
    windowSize: scheme === Scheme.FLAT ? undefined : scheme === Scheme.ACTIVISION ? BANK_SIZE / 2 : BANK_SIZE,
    switchedBy({ address, value, isWrite }) {
      if (!isWrite || !isSuperGame || address < SWITCHED || address >= SWITCHED + BANK_SIZE) return [];
      // The larger cartridge keeps its first bank at $4000, and counts from the next.
      const bank = value === undefined ? banks : value + Number(scheme === Scheme.SUPER_GAME_LARGE);
      return [{ address: SWITCHED, offset: bank < banks ? bodyStart(rom) + bank * BANK_SIZE : undefined }];
    },
  };
}
