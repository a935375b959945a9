import { headerText, viewOf } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { RomLayout } from "../contract/rom-layout.ts";
import { codeLayout } from "./code-layout.ts";
import {
  BLOCKS,
  BS93_HEADER_SIZE,
  eepromSize,
  isBs93,
  isLnx,
  LNX_HEADER_SIZE,
  Lnx,
  loadAddress,
} from "./formats.ts";
import { headerFields } from "./header-fields.ts";

const [MAKER, ROTATION] = [42, 58];

const headerSize = (rom: Uint8Array) => (isBs93(rom) ? BS93_HEADER_SIZE : isLnx(rom) ? LNX_HEADER_SIZE : 0);

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  facts(rom) {
    if (isBs93(rom)) return { format: "BS93", loadAddress: formatAddress(loadAddress(rom)) };
    if (!isLnx(rom)) return { format: "LYX", blockSize: rom.length / BLOCKS };
    return {
      format: "LNX",
      maker: headerText(rom, MAKER, 16),
      blockSize: viewOf(rom).getUint16(Lnx.BLOCK_SIZES, true),
      rotation: ["none", "left", "right"][rom[ROTATION] ?? 0],
      eepromSize: eepromSize(rom),
    };
  },
  // A cartridge is not on the bus. Games copy it into RAM, mostly as they start.
  readAtBoot: (rom) => [{ offset: 0, length: rom.length }],
  parts: (rom) => ({
    header: { offset: 0, length: headerSize(rom) },
    data: { offset: headerSize(rom), length: rom.length - headerSize(rom) },
  }),
};
