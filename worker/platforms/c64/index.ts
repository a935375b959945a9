import { Joypad } from "../../cores/libretro/api.ts";
import { viceX64 } from "../../cores/vice-x64/index.ts";
import { DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { battery } from "./battery.ts";
import { romChips } from "./cartridge.ts";
import { cleanC64, detectC64 } from "./formats.ts";
import { keyboard } from "./keyboard.ts";
import { memory } from "./memory.ts";
import { relativeOf } from "./other-models.ts";
import { sheet } from "./sheet.ts";

const buttons = { fire: Joypad.B, ...DIRECTIONS };

export const c64: Platform = {
  id: "c64",
  name: "Commodore 64",
  core: viceX64,
  coreOptions: {
    // A model without "auto" resets the machine again after its first frame, which would undo a loaded state.
    vice_c64_model: "C64 PAL auto",
    vice_joyport: "2",
    vice_keyboard_keymap: "positional",
    // Otherwise the core drops keys while a joystick is moved.
    vice_physical_keyboard_pass_through: "enabled",
    vice_drive_sound_emulation: "disabled",
    // Nothing may draw over the picture.
    vice_statusbar_startup: "disabled",
    vice_statusbar_messages: "disabled",
    vice_mapper_statusbar: "---",
    vice_mapper_select: "---",
  },
  extensions: ["prg", "crt", "d64", "t64", "tap"],
  detect: detectC64,
  relativeOf,
  clean: cleanC64,
  ports: [
    { name: "Joystick port 2", buttons },
    { name: "Joystick port 1", buttons },
  ],
  keyboard,
  cpus: [
    {
      name: "6510",
      endian: "little",
      addressBits: 16,
      memory,
      instrumentation: () => import("./instrumentation.ts"),
    },
    { name: "6502 of the disk drive", endian: "little", addressBits: 16 },
  ],
  addressMap,
  romChips,
  access: () => import("./access.ts"),
  blackScreen: () => import("./black-screen.ts"),
  dataPaths: () => import("./data-paths.ts"),
  romLayout: () => import("./rom-layout.ts"),
  quirks: () => import("./quirks.ts"),
  battery,
  otherEmulators: { bizHawk: { buttons: { button: "fire" } } },
  screen: { width: 384, height: 272, aspect: (384 * 0.9365) / 272 },
  limitations: [
    "A PRG starts about 150 frames after power-on, when BASIC is ready. One that is cut off inside its machine code cannot be told from a whole one.",
    'A disk runs its first file, at a real 1541\'s speed of about 30 frames a block. Core option vice_drive_true_emulation "disabled" loads at once, but breaks fast loaders.',
    "A TAP loads at a real tape's speed, which takes some thousands of frames.",
    "There is one disk or tape and no swapping, and nothing is saved to a tape. What a game writes to the disk, or to an EasyFlash or GMod2 cartridge, is its battery save. Other cartridges' flash is lost with the power.",
    "What the CIAs give when read (inputs, timers, clocks and interrupt flags), the SID's readable registers and the drive's memory are hidden. So is $D012, but the debugger gives the raster line as a register.",
    "VIC-II and SID registers show what was last written, so bit 7 of $D011 is not the raster's.",
    "A reset takes effect as the next frame ends, and clears what was written in between.",
    "The bus follows the banks of plain, Ocean, Magic Desk and EasyFlash cartridges, and shows the file's bytes. Other cartridges run with their ROM hidden.",
    "The KERNAL's keyboard scan reads CIA 1, so no frame is a lag frame while its interrupt handler runs.",
    'The machine is PAL unless core option vice_c64_model is "C64 NTSC auto". Its VIC-II is not cycle-exact, which some demos need.',
    "Keys pressed in one frame reach the machine up to a frame apart, with modifiers first.",
    "A joystick cannot hold opposite directions. There is no SHIFT LOCK (hold leftShift), mouse or paddle.",
  ],
  sheet,
};
