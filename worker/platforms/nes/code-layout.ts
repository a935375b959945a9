/** The mappers' windows and registers are those of the NESdev wiki. */

import type { BankSwitch, BusAccess, CodeLayout } from "../contract/code-layout.ts";
import { inOwnBank, vectorsOf6502 } from "../shared/vector-entries.ts";
import { WHOLE_PRG_MAPPERS } from "./address-map.ts";
import { inesLayout } from "./ines.ts";

const [PRG, BUS_END] = [0x8000, 0x10000];
const [KB_8, KB_16, KB_32] = [0x2000, 0x4000, 0x8000];
/** These switch 16 KB at $8000 by any write from $C000 on, and most by one from $8000 on. */
const UXROM = [2, 30, 71];
/** These keep the last 16 KB at $C000. The MMC1 does so unless a game chooses another mode. */
const LAST_16_KB_FIXED = [...UXROM, 1, 10, 16, 67, 68, 70, 73, 78, 89, 93, 94, 152, 159];
/** These keep the last 8 KB at $E000, and the bank before it at $C000 or at $8000. */
const MMC3 = [4, 118, 119, 206];
/** These switch only CHR, or nothing. */
const FIXED_PRG = [0, 3, 13, 87, 184, 185];
const [AXROM, MMC2, MUSIC, BNROM] = [7, 9, 31, 34];

function windowSizeOf(mapper: number): number {
  if (WHOLE_PRG_MAPPERS.includes(mapper)) return KB_32;
  if (LAST_16_KB_FIXED.includes(mapper)) return KB_16;
  return mapper === MUSIC ? 0x1000 : KB_8;
}

/** The low bits of $8000 say which bank $8001 sets, and its bit 6 moves the first of them to $C000. */
function mmc3Windows({ address, value, recall }: BusAccess): [window: number, bank?: number | undefined][] {
  if ((address & 0xe001) !== 0x8001) return [];
  const select = recall(PRG);
  if (select === undefined) return [[PRG], [0xa000], [0xc000]];
  if ((select & 7) < 6) return [];
  return [[(select & 7) === 7 ? 0xa000 : select & 0x40 ? 0xc000 : PRG, value]];
}

export function codeLayout(rom: Uint8Array): CodeLayout {
  const { prgStart: start, prgSize, mapper } = inesLayout(rom);
  const end = start + prgSize;
  const windowSize = windowSizeOf(mapper);
  if (prgSize <= KB_32) {
    const fixedAt = (address: number) =>
      address >= BUS_END - windowSize ? end - (BUS_END - address) : undefined;
    const canSwitch = prgSize > windowSize && !FIXED_PRG.includes(mapper);
    return { entries: vectorsOf6502(rom, end), ifSwitched: canSwitch ? { windowSize, fixedAt } : undefined };
  }
  const fixedSize = mapper === MMC2 ? 3 * KB_8 : windowSize === KB_32 ? 0 : windowSize;
  // Where all of the ROM is switched at once, each bank has vectors of its own.
  const lastBanks = Array.from(
    { length: fixedSize ? 1 : prgSize / KB_32 },
    (_, back) => end - back * windowSize,
  );
  const select = (address: number, bank: number | undefined): BankSwitch => ({
    address,
    offset: bank === undefined ? undefined : start + ((bank * windowSize) % prgSize),
  });
  return {
    entries: lastBanks.flatMap((bankEnd) =>
      inOwnBank(vectorsOf6502(rom, bankEnd), bankEnd - windowSize, windowSize, BUS_END - windowSize).map(
        (entry) => (bankEnd === end ? entry : { ...entry, mayBeUnused: true }),
      ),
    ),
    windowSize,
    fixedAt(address, ranAt) {
      if (address >= BUS_END - fixedSize) return end - (BUS_END - address);
      if (!MMC3.includes(mapper)) return undefined;
      for (let offset = end - KB_16; offset < end - KB_8; offset += 0x400) {
        const seen = ranAt(offset);
        if (seen !== undefined)
          return seen >> 13 === address >> 13 ? end - KB_16 + (address % KB_8) : undefined;
      }
      return undefined;
    },
    switchedBy(access) {
      const { address, value, isWrite } = access;
      if (!isWrite || address < PRG) return [];
      if (UXROM.includes(mapper)) return mapper === 2 || address >= 0xc000 ? [select(PRG, value)] : [];
      if (windowSize === KB_32)
        return [select(PRG, mapper === AXROM || mapper === BNROM ? value : undefined)];
      return MMC3.includes(mapper) ? mmc3Windows(access).map(([window, bank]) => select(window, bank)) : [];
    },
  };
}
