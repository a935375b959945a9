/** Once Genesis Plus GX has run, the size it reports for save RAM ends at the last byte written. */
import type { Core } from "../../libretro/core.ts";
import { fillBattery } from "../battery.ts";
import type { Battery } from "../platform.ts";
import { HeapAddress } from "./heap.ts";

const ERASED = 0xff;

export function saveRam(core: Core, size: number): Uint8Array {
  return core.heap.span(HeapAddress.SRAM, core.heap.u8(HeapAddress.SRAM_ON) ? size : 0);
}

export function batteryOf(size: number): Battery {
  return {
    read(core) {
      const ram = saveRam(core, size);
      // The core gives RAM to nearly every cartridge, in case the header does not tell.
      const isUsed = core.heap.u8(HeapAddress.SRAM_DECLARED) || ram.some((byte) => byte !== ERASED);
      return isUsed ? ram.slice() : new Uint8Array();
    },

    write(core, _rom, file) {
      // RetroArch leaves the erased bytes off the end of a save.
      const whole = new Uint8Array(Math.max(size, file.length)).fill(ERASED);
      whole.set(file);
      return fillBattery(saveRam(core, size), whole);
    },
  };
}
