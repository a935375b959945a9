/** A save is an FA2 cartridge's flash. Its extra part is the EEPROM of an AtariVox. Each is empty until it is written. */
import { CallError } from "../../base/errors.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { GAME_DIRECTORY } from "../../cores/libretro/files.ts";
import { FA2_FLASH } from "../../cores/stella2014/index.ts";
import { fields, vtables } from "../../cores/stella2014/layout.json";
import { joinSave, splitSave } from "../../formats/saves/save-parts.ts";
import { noBattery } from "../contract/battery.ts";
import type { Battery } from "../contract/platform.ts";
import { cartridgePointer, controllerOf } from "./memory.ts";

const EEPROM_SIZE = 0x8000;
const ERASED = 0xff;
const FLASH_PATH = `${GAME_DIRECTORY}/${FA2_FLASH.name}`;

function eepromOf(core: Core): Uint8Array | undefined {
  const { heap } = core;
  const controller = controllerOf(core, 1);
  if (heap.u32(controller) !== vtables.AtariVox) return undefined;
  return heap.span(heap.u32(controller + fields.AtariVox.myEEPROM) + fields.MT24LC256.myData, EEPROM_SIZE);
}

/** Splits a save into flash and EEPROM. Throws if this cartridge has neither, or if the sizes do not fit. */
function partsFor(core: Core, save: Uint8Array): { flash: Uint8Array; eeprom: Uint8Array | undefined } {
  const { main, extra } =
    save.length === EEPROM_SIZE ? { main: new Uint8Array(), extra: save } : splitSave(save);
  const hasFlash = core.heap.u32(cartridgePointer(core)) === vtables.CartridgeFA2;
  const sizes = [...(hasFlash ? [FA2_FLASH.size] : []), ...(eepromOf(core) ? [EEPROM_SIZE] : [])];
  if (sizes.length === 0) throw noBattery();
  const fits = (part: Uint8Array | undefined, size: number) =>
    !part?.length || (part.length === size && sizes.includes(size));
  if (fits(main, FA2_FLASH.size) && fits(extra, EEPROM_SIZE)) return { flash: main, eeprom: extra };
  throw new CallError(
    `A file of ${save.length} bytes is not a save of this game, which keeps ${sizes.join(" or ")} bytes.`,
  );
}

export const battery: Battery = {
  read(core) {
    const [file, eeprom] = [core.runtime.emscripten.FS.readFile(FLASH_PATH), eepromOf(core)];
    const flash = file.some((byte) => byte !== 0) ? file : new Uint8Array();
    return eeprom?.some((byte) => byte !== ERASED) ? joinSave(flash, eeprom) : flash;
  },

  write(core, _rom, save) {
    const { flash, eeprom } = partsFor(core, save);
    if (flash.length > 0) core.runtime.emscripten.FS.writeFile(FLASH_PATH, flash);
    if (eeprom) eepromOf(core)?.set(eeprom);
    return [];
  },

  toFile(save) {
    const { main, extra } = splitSave(save);
    return extra && main.length === 0 ? extra : save;
  },

  checkSize: (core, _rom, save) => void partsFor(core, save),
};
