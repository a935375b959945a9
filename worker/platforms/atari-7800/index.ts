import { Joypad } from "../../cores/libretro/api.ts";
import { prosystem } from "../../cores/prosystem/index.ts";
import { DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { cleanA78, detectA78 } from "./a78.ts";
import { addressMap } from "./address-map.ts";
import { memory, romChips } from "./memory.ts";
import { sheet } from "./sheet.ts";

const buttons = { button1: Joypad.B, button2: Joypad.A, ...DIRECTIONS };

export const atari7800: Platform = {
  id: "atari7800",
  name: "Atari 7800",
  core: prosystem,
  // Sixteen bits would round the palette's colours.
  coreOptions: { prosystem_color_depth: "24bit" },
  extensions: ["a78"],
  detect: detectA78,
  clean: cleanA78,
  ports: [
    { name: "Left joystick", buttons },
    { name: "Right joystick", buttons },
  ],
  switches: {
    select: Joypad.SELECT,
    reset: Joypad.X,
    pause: Joypad.START,
    leftDifficultyB: Joypad.L,
    rightDifficultyB: Joypad.R,
    leftDifficultyA: Joypad.L2,
    rightDifficultyA: Joypad.R2,
  },
  cpus: [
    {
      name: "6502C",
      endian: "little",
      addressBits: 16,
      memory,
      instrumentation: () => import("./instrumentation.ts"),
    },
  ],
  addressMap,
  romChips,
  access: () => import("./access.ts"),
  blackScreen: () => import("./black-screen.ts"),
  dataPaths: () => import("./data-paths.ts"),
  romLayout: () => import("./rom-layout.ts"),
  quirks: () => import("./quirks.ts"),
  otherEmulators: { bizHawk: { systems: ["a78"], buttons: { trigger: "button1", trigger2: "button2" } } },
  screen: { width: 320, height: 223, aspect: 4 / 3 },
  limitations: [
    "A difficulty switch stays where one press puts it. The left starts at B, and the right at A.",
    "The core has no mirrors but those of $40-$FF and $140-$1FF at $2040 and $2140.",
    "MARIA takes her cycles from the CPU a line at a time, but draws all of a line that a console would cut short. The RIOT's timer stands still meanwhile.",
    "No BIOS runs, so the signature is not checked and 2600 cartridges do not start.",
    "The POKEY works only at $4000, and its registers can be read only as a region. There is no YM2151, high score cartridge or light gun.",
    "Banking covers SuperGame cartridges of 64, 128 and 144 KB, Absolute, Activision and Souper.",
  ],
  sheet,
};
