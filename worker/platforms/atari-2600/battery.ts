/** A save is an FA2 cartridge's flash. Its extra part is the EEPROM of an AtariVox. Each is empty until it is written. */
import { CallError } from "../../base/errors.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { GAME_DIRECTORY } from "../../cores/libretro/environment.ts";
import { FA2_FLASH } from "../../cores/stella2014/index.ts";
import { joinSave, splitSave } from "../../formats/saves/save-parts.ts";
import { noBattery } from "../contract/battery.ts";
import type { Battery } from "../contract/platform.ts";
import { cartridgeOf } from "./memory.ts";

/** Stella's `M6532` has a pointer to the `Console` this far before its RAM. */
const CONSOLE_BEFORE_RAM = 8;
/** From the `Console` to its right controller, from an `AtariVox` to its `MT24LC256`, and from that to its bytes. */
const Offset = { RIGHT_CONTROLLER: 272, EEPROM: 52, DATA: 8 } as const;
const VirtualTable = { ATARIVOX: 899996, FA2: 932964 } as const;
const EEPROM_SIZE = 0x8000;
const ERASED = 0xff;
const FLASH_PATH = `${GAME_DIRECTORY}/${FA2_FLASH.name}`;

function eepromOf(core: Core): Uint8Array | undefined {
  const { heap } = core;
  const machine = heap.u32(core.memory(MemoryId.SYSTEM_RAM).byteOffset - CONSOLE_BEFORE_RAM);
  const controller = heap.u32(machine + Offset.RIGHT_CONTROLLER);
  if (heap.u32(controller) !== VirtualTable.ATARIVOX) return undefined;
  return heap.span(heap.u32(controller + Offset.EEPROM) + Offset.DATA, EEPROM_SIZE);
}

/** Throws for a save that this game has no place for. */
function partsFor(core: Core, save: Uint8Array): { flash: Uint8Array; eeprom: Uint8Array | undefined } {
  const { main, extra } =
    save.length === EEPROM_SIZE ? { main: new Uint8Array(), extra: save } : splitSave(save);
  const hasFlash = core.heap.u32(cartridgeOf(core)) === VirtualTable.FA2;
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
