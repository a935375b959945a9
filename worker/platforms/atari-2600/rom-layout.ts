import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { BANK_SIZE, resetVector } from "./address-map.ts";
import { codeLayout } from "./code-layout.ts";

export const romLayout: RomLayout = {
  code: codeLayout,
  facts: (rom) => ({
    hasHeader: false,
    banks: Math.ceil(rom.length / BANK_SIZE),
    reset: formatAddress(resetVector(rom, rom.length - 1)),
  }),
  readAtBoot: () => [],
};
