/** Some homebrew declares no mapper, or one too small for its banks, and still ran on flash cartridges. */
import { checkOptionValue } from "../../cores/libretro/option-value.ts";
import type { Assumption, LoadOverrides } from "../contract/platform.ts";

export const CARTRIDGE_TYPE = 0x147;
export const RAM_SIZE = 0x149;
export const HEADER_END = 0x150;
const KB = 1024;
const ONE_RAM_BANK = 2;
const TYPES_WITH_CLOCK = [0x0f, 0x10];

/** The cartridge types that Gambatte runs. */
export const MAPPERS = {
  none: [0x00, 0x08, 0x09],
  MBC1: [0x01, 0x02, 0x03, 0xea],
  MBC2: [0x05, 0x06],
  MBC3: [0x0f, 0x10, 0x11, 0x12, 0x13],
  MBC5: [0x19, 0x1a, 0x1b, 0x1c, 0x1d, 0x1e],
  HuC1: [0xff],
  HuC3: [0xfe],
};
type Mapper = keyof typeof MAPPERS;

const REACH: [Mapper, bytes: number][] = [
  ["none", 32 * KB],
  ["MBC2", 256 * KB],
  ["MBC1", 2048 * KB],
  ["MBC3", 2048 * KB],
];
/** romtab's own option, which the core never sees. It is an option so that a run records it. */
const OPTION = "romtab_load_mapper";
/** The cartridge type, with RAM, of each replacement mapper. The ROM's own header still decides on a battery. */
const REPLACEMENT_TYPES = new Map([
  ["MBC3", 0x12],
  ["MBC5", 0x1a],
]);

export function hasMapper(rom: Uint8Array, mapper: Mapper): boolean {
  return MAPPERS[mapper].some((type) => type === rom[CARTRIDGE_TYPE]);
}

export function fittingMapper(rom: Uint8Array): Assumption | undefined {
  const [declared, reach = rom.length] = REACH.find(([mapper]) => hasMapper(rom, mapper)) ?? [];
  if (rom.length <= reach) return undefined;
  const problem = `The header declares ${declared === "none" ? "no mapper" : `an ${declared}`}, which reaches ${reach / KB} KB of the ROM's ${rom.length / KB}`;
  // A game that needs no mapper may write to ROM by mistake, and adding one would make that switch banks.
  if (rom.subarray(reach).every((byte) => byte === 0 || byte === 0xff))
    return { coreOptions: {}, note: `${problem}. The rest is only filler.` };
  const mapper = rom.length <= 2048 * KB ? "MBC3" : "MBC5";
  const loss = TYPES_WITH_CLOCK.includes(rom[CARTRIDGE_TYPE] ?? 0) ? ", which has no clock" : "";
  return { coreOptions: { [OPTION]: mapper }, note: `${problem}, so it runs with an ${mapper}${loss}.` };
}

export function loadOverrides(
  rom: Uint8Array,
  { [OPTION]: mapper = "header", ...options }: Record<string, string>,
): LoadOverrides {
  checkOptionValue(OPTION, mapper, ["header", ...REPLACEMENT_TYPES.keys()]);
  const type = REPLACEMENT_TYPES.get(mapper);
  if (type === undefined || type === rom[CARTRIDGE_TYPE]) return { options };
  const header = rom.slice(0, HEADER_END);
  header[CARTRIDGE_TYPE] = type;
  // An MBC2 has its RAM inside, and declares none.
  if (hasMapper(rom, "MBC2")) header[RAM_SIZE] = ONE_RAM_BANK;
  return { header, options };
}
