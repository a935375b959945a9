import type { RomLayout } from "../contract/rom-layout.ts";
import { atEndOfBanks } from "../shared/reserved.ts";
import { codeLayout } from "./code-layout.ts";
import { headerFields } from "./header-fields.ts";
import { HEADER_SIZE, inesLayout, isNes2 } from "./ines.ts";
import { isUnif, unifLayout } from "./unif.ts";

const FLAGS = 6;
const Flag = { VERTICAL: 1, BATTERY: 2, TRAINER: 4, FOUR_SCREEN: 8 } as const;

const [UNBANKED_SIZE, BANK_SIZE, VECTORS_SIZE] = [0x8000, 0x4000, 6];

export const romLayout: RomLayout = {
  headerFields,
  code: codeLayout,
  reserved(rom) {
    const { prgStart: offset, prgSize: length } = inesLayout(rom);
    // A mapper may power on with any bank at the top of the bus.
    return length > UNBANKED_SIZE ? atEndOfBanks({ offset, length }, BANK_SIZE, VECTORS_SIZE) : [];
  },
  tiles: "nes",
  facts(rom) {
    const { mapper, prgSize, chrSize } = inesLayout(rom);
    if (isUnif(rom)) return { format: "UNIF", board: unifLayout(rom).board, prgSize, chrSize };
    const has = (flag: number) => ((rom[FLAGS] ?? 0) & flag) !== 0;
    return {
      format: isNes2(rom) ? "NES 2.0" : "iNES",
      mapper,
      submapper: isNes2(rom) ? (rom[8] ?? 0) >> 4 : undefined,
      prgSize,
      chrSize,
      mirroring: has(Flag.FOUR_SCREEN) ? "four-screen" : has(Flag.VERTICAL) ? "vertical" : "horizontal",
      battery: has(Flag.BATTERY),
      trainer: has(Flag.TRAINER),
    };
  },
  readAtBoot: (rom) => [{ offset: 0, length: inesLayout(rom).prgStart }],
  parts(rom) {
    const { prgStart, prgSize, chrStart, chrSize } = inesLayout(rom);
    const headerSize = isUnif(rom) ? prgStart : HEADER_SIZE;
    return {
      header: { offset: 0, length: headerSize },
      trainer: { offset: headerSize, length: prgStart - headerSize },
      prg: { offset: prgStart, length: prgSize },
      chr: { offset: chrStart, length: chrSize },
    };
  },
};
