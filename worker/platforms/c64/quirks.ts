import { Joypad, MemoryId, QUIRK_STATE } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { statics } from "../../cores/vice-x64/layout.json";
import type { BootedCore, Quirks } from "../contract/quirks.ts";
import { hardwareType, isCrt } from "./crt.ts";
import { keyboard } from "./keyboard.ts";

const codeOf = (name: string) => (keyboard.keys[name] as { key: number }).key;
const KEYS = Object.keys(keyboard.keys).map(codeOf);
const MODIFIERS = ["leftShift", "rightShift", "commodore", "ctrl"].map(codeOf);
/** The state is two flags, and then a byte for each of `KEYS` that says whether it was held in the previous frame. */
const [ORDERS_KEYS, IS_LATE, WAS_HELD] = [QUIRK_STATE, QUIRK_STATE + 1, QUIRK_STATE + 2];
const OPPOSITES = [(1 << Joypad.UP) | (1 << Joypad.DOWN), (1 << Joypad.LEFT) | (1 << Joypad.RIGHT)];
/** The lowest byte of the clock that the KERNAL's interrupt handler advances. */
const JIFFIES = 0xa2;
/** The cartridges whose flash is not saved, by CRT hardware type. */
const UNSAVED_FLASH: Record<number, string> = {
  36: "Retro Replay",
  37: "MMC64",
  38: "MMC Replay",
  39: "IDE64",
  62: "GMod3",
};

/**
 * The core presses a frame's keys in the order of their codes, so SHIFT would arrive after the key that it modifies.
 * Once such a chord is pressed, this delays the other keys by a frame until all keys are released.
 */
function putModifiersFirst(core: Core): void {
  const { bytes } = core.heap;
  if (!bytes[ORDERS_KEYS]) return;
  const held = core.input.keys;
  const before = KEYS.filter((_, at) => bytes[WAS_HELD + at]);
  const pressed = held.filter((key) => !before.includes(key));
  const modifiers = pressed.filter((key) => MODIFIERS.includes(key));
  if (modifiers.length > 0 && modifiers.length < pressed.length) bytes[IS_LATE] = 1;
  if (bytes[IS_LATE])
    for (const key of KEYS) core.moveKey(key, before.includes(key) || modifiers.includes(key));
  if (held.length + before.length === 0) bytes[IS_LATE] = 0;
  for (const [at, key] of KEYS.entries()) bytes[WAS_HELD + at] = Number(held.includes(key));
}

function tellOfOpposites({ core, tell }: BootedCore): void {
  if (!core.input.pads.some((pad) => OPPOSITES.some((both) => (pad & both) === both))) return;
  const message =
    "A joystick cannot hold opposite directions. The game sees the one that was down first, or neither.";
  tell({ kind: "buttonUnseen", nature: "event", message });
}

/** Whether the CPU is outside BASIC and the KERNAL, in which lag means nothing. */
function isInProgram({ heap }: Core): boolean {
  const pc = heap.view.getUint16(statics.reg_pc, true);
  return (pc >= 0x0400 && pc < 0xa000) || (pc >= 0xc000 && pc < 0xd000);
}

export const quirks: Quirks = {
  options: { romtab_modifiers: ["last", "first"] },
  defaults: () => ({ romtab_modifiers: "first" }),
  attach(booted) {
    const { core, rom, options } = booted;
    const jiffies = () => core.memory(MemoryId.SYSTEM_RAM)[JIFFIES] ?? 0;
    let jiffiesBefore = 0;
    return {
      powerOn() {
        core.heap.bytes[ORDERS_KEYS] = Number(options.romtab_modifiers === "first");
        const flash = isCrt(rom) && UNSAVED_FLASH[hardwareType(rom)];
        return flash ? [`What is written to this ${flash} cartridge's flash is not saved.`] : [];
      },
      beforeFrame() {
        jiffiesBefore = jiffies();
        putModifiersFirst(core);
        tellOfOpposites(booted);
      },
      // The handler runs 60 times a second, so once or twice a frame.
      lagWarning: () =>
        isInProgram(core) && [1, 2].includes((jiffies() - jiffiesBefore) & 0xff)
          ? "The KERNAL's interrupt handler scans the keyboard in every frame, so no frame counts as lag, however slowly the program runs and whether or not it reads input."
          : undefined,
    };
  },
};
