/** Once Genesis Plus GX has run, the size it reports for save RAM ends at the last byte written. */

import { holds, viewOf } from "../../base/bytes.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import { checkSaveSize, fillBattery } from "../contract/battery.ts";
import type { Battery, ImportedSave } from "../contract/platform.ts";

const ERASED = 0xff;
/** The header's "RA" entry: the kind of memory, then its first and last address. */
const Header = { MARK: 0x1b0, KIND: 0x1b3, START: 0x1b4, END: 0x1b8, SIZE: 0x200 } as const;
const SERIAL_EEPROM = 0x40;
const MOST_ODD_BYTES = 0x8000;

export function saveRam(core: Core, size: number): Uint8Array {
  return core.heap.span(statics.sram.sram, core.heap.u8(statics.sram.on) ? size : 0);
}

export function segaBattery(size: number): Battery {
  return {
    read(core) {
      const ram = saveRam(core, size);
      // The core gives RAM to nearly every cartridge, in case the header does not tell.
      const isUsed = core.heap.u8(statics.sram.detected) || ram.some((byte) => byte !== ERASED);
      return isUsed ? ram.slice() : new Uint8Array();
    },

    write(core, _rom, file) {
      // RetroArch leaves the erased bytes off the end of a save.
      const whole = new Uint8Array(Math.max(size, file.length)).fill(ERASED);
      whole.set(file);
      return fillBattery(saveRam(core, size), whole);
    },

    checkSize(core, _rom, save) {
      const { length } = saveRam(core, size);
      if (save.length > length) checkSaveSize(save, [length]);
    },
  };
}

/** Returns the size of the cartridge's RAM, if the header puts it on odd addresses only. */
function oddByteCount(rom: Uint8Array): number | undefined {
  if (rom.length < Header.SIZE || !holds(rom, Header.MARK, "RA") || rom[Header.KIND] === SERIAL_EEPROM)
    return undefined;
  const [start, end] = [viewOf(rom).getUint32(Header.START), viewOf(rom).getUint32(Header.END)];
  // An EEPROM has one address, or two.
  return start % 2 === 1 && end > start + 2 ? ((end - start) >> 1) + 1 : undefined;
}

/** BlastEm and flash carts save only the odd addresses. A file laid out like the bus has filler at the even ones. */
export function oddBytesToBus(file: Uint8Array, rom: Uint8Array | undefined): ImportedSave | undefined {
  const count = rom && oddByteCount(rom);
  if (!count || file.length > MOST_ODD_BYTES || file.length === count * 2) return undefined;
  const evenBytesAre = (filler: (at: number) => number | undefined) =>
    file.every((byte, at) => at % 2 === 1 || byte === filler(at));
  if (evenBytesAre(() => ERASED)) return undefined;
  if (file.length !== count && (evenBytesAre(() => 0) || evenBytesAre((at) => file[at + 1])))
    return undefined;
  return {
    bytes: new Uint8Array(file.length * 2).map((_, at) =>
      at % 2 === 1 ? (file[at >> 1] as number) : ERASED,
    ),
    notes: ["The save holds only the odd bytes, so they were spread out as on the bus."],
  };
}
