import type { AddressMap } from "../contract/address-map.ts";
import { inEveryBank, TOP_OF_16_BITS, withinFile } from "../shared/address-maps.ts";
import { inesLayout } from "./ines.ts";

const [PRG, PRG_WINDOW, BANK_SIZE] = [0x8000, 0x8000, 0x4000];
/** The smallest bank that mappers switch, apart from the 4 KB banks of music cartridges. */
const SMALLEST_SWITCHED = 0x2000;
const NROM = 0;
/** Color Dreams, AxROM, BNROM and GxROM switch all 32 KB at once. */
export const WHOLE_PRG_MAPPERS = [7, 11, 34, 66];

export function addressMap(rom: Uint8Array): AddressMap {
  const { prgStart: start, prgSize, mapper } = inesLayout(rom);
  const end = start + prgSize;
  // A lone bank shows twice, and the reset vector tells which copy the program uses.
  const lastBankAt = prgSize <= BANK_SIZE && (rom[end - 3] ?? 0) < 0xc0 ? PRG : PRG + BANK_SIZE;
  return withinFile({
    start,
    end,
    bankSize: BANK_SIZE,
    mirrorLines: TOP_OF_16_BITS,
    isRom: (address) => address >= PRG,
    offsetOf(address, bank) {
      if (prgSize > PRG_WINDOW)
        return bank === undefined ? undefined : start + bank * BANK_SIZE + (address % BANK_SIZE);
      const inPrg = (address - PRG) % prgSize;
      return bank === undefined || bank === Math.floor(inPrg / BANK_SIZE) ? start + inPrg : undefined;
    },
    addressOf(offset) {
      if (WHOLE_PRG_MAPPERS.includes(mapper)) return PRG + ((offset - start) % PRG_WINDOW);
      return (offset >= end - BANK_SIZE ? lastBankAt : PRG) + ((offset - start) % BANK_SIZE);
    },
    switchedOffsets: (address) =>
      address < PRG || mapper === NROM ? undefined : inEveryBank(address, SMALLEST_SWITCHED, start, end),
  });
}
