/**
 * No header says which chip a cartridge saves to. mGBA finds out when the game first uses it, and until then the name
 * of the save library in the ROM is the best guide. Every kind of chip uses the start of the same buffer.
 */

import { holds } from "../../base/bytes.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { checkSaveSize, fillBattery } from "../contract/battery.ts";
import type { Battery } from "../contract/platform.ts";
import { boardField } from "./board.ts";
import { GAME_CODE } from "./header.ts";
import { unwrapGameShark } from "./save-wrappers.ts";

export interface SaveChip {
  kind: "none" | "unknown" | "sram" | "flash" | "eeprom";
  /** The core starts with the first size, and grows the chip only when the game accesses past its end. */
  sizes: [number, ...number[]];
}

const KB = 1024;
const ERASED = 0xff;
/** mGBA adds the state of a cartridge's clock to its own save files. */
const CLOCK_FOOTER_SIZE = 16;
const UNKNOWN: SaveChip = { kind: "unknown", sizes: [512, 8 * KB, 32 * KB, 64 * KB, 128 * KB] };
const SRAM: SaveChip = { kind: "sram", sizes: [32 * KB] };
const FLASH: SaveChip = { kind: "flash", sizes: [64 * KB, 128 * KB] };
const LARGE_FLASH: SaveChip = { kind: "flash", sizes: [128 * KB] };
const EEPROM: SaveChip = { kind: "eeprom", sizes: [512, 8 * KB] };

/** The chips by mGBA's `GBASavedataType`, which is -1 until the core knows. */
const CORE_CHIPS: SaveChip[] = [
  { kind: "none", sizes: [0] },
  SRAM,
  FLASH,
  LARGE_FLASH,
  { kind: "eeprom", sizes: [8 * KB] },
  EEPROM,
  { kind: "sram", sizes: [64 * KB] },
];
const LIBRARIES = Object.entries({
  SRAM_V: SRAM,
  SRAM_F_V: SRAM,
  FLASH_V: FLASH,
  FLASH512_V: FLASH,
  FLASH1M_V: LARGE_FLASH,
  EEPROM_V: EEPROM,
});
const INITIALS = LIBRARIES.map(([name]) => name.charCodeAt(0));
const namedChips = new WeakMap<Uint8Array, SaveChip>();

function findLibrary(rom: Uint8Array): SaveChip {
  for (let at = 0; at < rom.length; at += 4) {
    if (!INITIALS.includes(rom[at] as number)) continue;
    const library = LIBRARIES.find(([name]) => holds(rom, at, name));
    if (library) return library[1];
  }
  return UNKNOWN;
}

export function saveChip(core: Core, rom: Uint8Array): SaveChip {
  const named = namedChips.get(rom) ?? findLibrary(rom);
  namedChips.set(rom, named);
  const found = CORE_CHIPS[core.heap.view.getInt32(boardField(core, "savedataType"), true)];
  return !found || (found === FLASH && named === LARGE_FLASH) ? named : found;
}

/** Returns the start of the core's save buffer, which is always as large as the largest chip. */
export function saveBytes(core: Core, size: number): Uint8Array {
  return core.heap.span(core.memory(MemoryId.SAVE_RAM).byteOffset, size);
}

function withoutFooter(file: Uint8Array): Uint8Array {
  return file.length % 512 === CLOCK_FOOTER_SIZE ? file.subarray(0, -CLOCK_FOOTER_SIZE) : file;
}

function usedPart(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(0, bytes.findLastIndex((byte) => byte !== ERASED) + 1);
}

/** The starts of the game codes that mGBA's `overrides.c` gives a clock. */
const CODES_WITH_CLOCK = ["AXP", "AXV", "BKA", "BLJ", "BLV", "BPE", "BR4", "U32", "U33", "U3I"];
const HW_RTC = 1;

/** The core attaches a cartridge's devices in its first frame, and only then gives Pokémon hacks a clock as well. */
function hasClock(core: Core, rom: Uint8Array): boolean {
  if (!core.frameBuffer) return CODES_WITH_CLOCK.some((code) => holds(rom, GAME_CODE, code));
  return (core.heap.u32(boardField(core, "devices")) & HW_RTC) !== 0;
}

export const battery: Battery = {
  read(core, rom) {
    const { kind, sizes } = saveChip(core, rom);
    const bytes = saveBytes(core, Math.max(...sizes));
    const used = usedPart(bytes).length;
    if (kind === "unknown" && used === 0) return new Uint8Array();
    const size = sizes.find((candidate) => candidate >= used);
    return bytes.slice(0, size);
  },

  write(core, rom, file) {
    const { sizes } = saveChip(core, rom);
    const body = withoutFooter(file);
    const whole = saveBytes(core, Math.max(...sizes));
    const size = sizes.find((candidate) => candidate >= body.length) ?? whole.length;
    const notes = fillBattery(whole.subarray(0, size), body);
    whole.fill(ERASED, size);
    if (body !== file)
      notes.push("Left out the save's clock footer: the cartridge's clock shows the machine's date.");
    return notes;
  },

  // A save's length changes when the core finds out which chip the game reads.
  withoutClock: usedPart,
  clockKind: (core, rom) => (hasClock(core, rom) ? "calendar" : undefined),
  fromFile: unwrapGameShark,
  checkSize: (core, rom, save) => checkSaveSize(withoutFooter(save), saveChip(core, rom).sizes),
};
