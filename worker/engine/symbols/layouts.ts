/** How each platform's assemblers and debuggers count banks. */
import { holds } from "../../base/bytes.ts";
import { inesLayout } from "../../platforms/nes/ines.ts";
import { detectSnes } from "../../platforms/snes/header.ts";

export interface Layout {
  /** The part of the ROM file that the CPU can see. */
  start: number;
  end: number;
  bankSize: number;
  /** Set where a bank's number is the top of the address. */
  hasLongAddresses?: boolean;
  /** Set where FCEUX, which keeps a name list for each bank, runs the platform. */
  hasNameLists?: boolean;
  /** Set where programs are loaded into RAM, so that an address does not tell code from data. */
  runsFromRam?: boolean;
  isRom(address: number): boolean;
  /** From `start`, for an address in ROM. Without `bank`, only where no other bank can be there. */
  offsetOf(address: number, bank?: number): number | undefined;
  /** Where an offset from `start` is usually seen. */
  addressOf?(offset: number): number;
}

const KB = 1024;
const inBank = (size: number, bank: number, address: number) => bank * size + (address % size);

/** For a platform whose banks no format counts. */
function uncounted(rom: Uint8Array, isRom: Layout["isRom"]): Layout {
  return { start: 0, end: rom.length, bankSize: 2 ** 32, isRom, offsetOf: () => undefined };
}

function loadedIntoRam(rom: Uint8Array): Layout {
  return { ...uncounted(rom, () => false), runsFromRam: true };
}

function flat(rom: Uint8Array, base: number, window: number, mirrors = 1): Layout {
  return {
    ...uncounted(rom, (address) => address >= base && address < base + window * mirrors),
    offsetOf: (address) => (address - base) % window,
    addressOf: (offset) => base + offset,
  };
}

/** Color Dreams, AxROM, BNROM and GxROM switch all 32 KB at once. */
const WHOLE_PRG_MAPPERS = [7, 11, 34, 66];

function nes(rom: Uint8Array): Layout {
  const { prgStart, prgSize, mapper } = inesLayout(rom);
  const bankSize = 16 * KB;
  const isFixed = prgSize <= 32 * KB;
  // A lone bank shows twice, and the reset vector tells which copy the program uses.
  const lastBankAt = prgSize <= bankSize && (rom[prgStart + prgSize - 3] ?? 0) < 0xc0 ? 0x8000 : 0xc000;
  return {
    start: prgStart,
    end: prgStart + prgSize,
    bankSize,
    hasNameLists: true,
    isRom: (address) => address >= 0x8000,
    offsetOf(address, bank) {
      if (isFixed) return (address - 0x8000) % prgSize;
      return bank === undefined ? undefined : inBank(bankSize, bank, address);
    },
    addressOf(offset) {
      if (WHOLE_PRG_MAPPERS.includes(mapper)) return 0x8000 + (offset % (32 * KB));
      return (offset >= prgSize - bankSize ? lastBankAt : 0x8000) + (offset % bankSize);
    },
  };
}

/** Banks of 16 KB in `slots` slots from address 0. Programs switch the last slot. */
function slotted(rom: Uint8Array, slots: number): Layout {
  const bankSize = 16 * KB;
  const switched = (slots - 1) * bankSize;
  return {
    ...uncounted(rom, (address) => address < slots * bankSize),
    bankSize,
    offsetOf(address, bank) {
      if (bank) return inBank(bankSize, bank, address);
      // A linker that knows of no banks calls them all bank 0.
      const isFixed = address < (bank === 0 ? switched : bankSize) || rom.length <= slots * bankSize;
      return isFixed ? address : undefined;
    },
    addressOf: (offset) => (offset < switched ? offset : switched + (offset % bankSize)),
  };
}

function snes(rom: Uint8Array): Layout {
  const isLoRom = detectSnes(rom.subarray(0, 32 * KB)) === detectSnes(rom);
  const window = 0x400000;
  const isInWholeBank = (address: number) => (address & window) !== 0;
  return {
    ...uncounted(rom, (address) => address >> 17 !== 0x3f && (address & (window | 0x8000)) !== 0),
    bankSize: isLoRom ? 32 * KB : 64 * KB,
    hasLongAddresses: true,
    offsetOf(address) {
      // What a LoROM has in banks $40 and up depends on its coprocessor.
      if (isLoRom)
        return isInWholeBank(address) ? undefined : inBank(32 * KB, (address >> 16) & 0x3f, address);
      return (address % window) + (rom.length > window && address < 0x800000 ? window : 0);
    },
    addressOf(offset) {
      if (isLoRom) return 0x808000 + ((offset >> 15) << 16) + (offset % (32 * KB));
      return offset < window ? 0xc00000 + offset : offset;
    },
  };
}

function pcEngine(rom: Uint8Array): Layout {
  const bankSize = 8 * KB;
  return {
    ...uncounted(rom, (address) => address >= 0x4000),
    bankSize,
    offsetOf: (address, bank) => (bank === undefined ? undefined : inBank(bankSize, bank, address)),
    addressOf: (offset) => (offset < bankSize ? 0xe000 : 0x4000) + (offset % bankSize),
  };
}

const A78_HEADER_SIZE = 128;

export const LAYOUTS: Record<string, (rom: Uint8Array) => Layout> = {
  nes,
  snes,
  gb: (rom) => slotted(rom, 2),
  gbc: (rom) => slotted(rom, 2),
  sms: (rom) => slotted(rom, 3),
  gg: (rom) => slotted(rom, 3),
  pce: pcEngine,
  gba: (rom) => flat(rom, 0x08000000, 0x02000000, 3),
  genesis: (rom) => ({ ...flat(rom, 0, 0x400000), hasLongAddresses: true }),
  atari2600: (rom) => uncounted(rom, (address) => (address & 0x1000) !== 0),
  atari7800: (rom) => ({
    ...uncounted(rom, (address) => address >= 0x4000),
    start: holds(rom, 1, "ATARI7800") ? A78_HEADER_SIZE : 0,
  }),
  lynx: loadedIntoRam,
  c64: loadedIntoRam,
};
