import { viewOf } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { codeLayout } from "./code-layout.ts";
import { BANK_SIZE } from "./hucard.ts";

export const romLayout: RomLayout = {
  code: codeLayout,
  hasCopiers: true,
  tiles: "pce",
  facts: (rom) => ({
    hasHeader: false,
    banks: rom.length / BANK_SIZE,
    reset: formatAddress(viewOf(rom).getUint16(BANK_SIZE - 2, true)),
  }),
  readAtBoot: () => [],
};
