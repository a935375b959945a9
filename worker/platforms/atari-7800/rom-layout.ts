import { viewOf } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { bodyStart, Field } from "./a78.ts";
import { codeLayout } from "./code-layout.ts";
import { headerFields } from "./header-fields.ts";

const TV_TYPE = 57;

/** The BIOS reads a signature and its terms from $FF80 on. */
const SIGNATURE_SIZE = 0x80;

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  reserved: (rom) => [{ offset: rom.length - SIGNATURE_SIZE, length: SIGNATURE_SIZE }],
  facts: (rom) => ({
    hasHeader: bodyStart(rom) > 0,
    ...(bodyStart(rom) > 0 && {
      cartridgeType: formatAddress(viewOf(rom).getUint16(Field.TYPE)),
      romSize: viewOf(rom).getUint32(Field.SIZE),
      region: (rom[TV_TYPE] ?? 0) & 1 ? "PAL" : "NTSC",
    }),
    reset: formatAddress(viewOf(rom).getUint16(rom.length - 4, true)),
  }),
  readAtBoot: (rom) => [{ offset: 0, length: bodyStart(rom) }],
  parts: (rom) => ({
    header: { offset: 0, length: bodyStart(rom) },
    cartridge: { offset: bodyStart(rom), length: rom.length - bodyStart(rom) },
  }),
};
