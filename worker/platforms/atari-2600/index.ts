import { Joypad } from "../../cores/libretro/api.ts";
import { stella2014 } from "../../cores/stella2014/index.ts";
import { DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { battery } from "./battery.ts";
import { cleanCartridge, detectCartridge } from "./cartridge.ts";
import { memory, romChips } from "./memory.ts";
import { sheet } from "./sheet.ts";

const buttons = { fire: Joypad.B, ...DIRECTIONS };

export const atari2600: Platform = {
  id: "atari2600",
  name: "Atari 2600",
  core: stella2014,
  // Sixteen bits would round the palette's colours.
  coreOptions: { stella2014_color_depth: "24bit" },
  extensions: ["a26"],
  detect: detectCartridge,
  clean: cleanCartridge,
  ports: [
    { name: "Left joystick", buttons },
    { name: "Right joystick", buttons },
  ],
  switches: {
    select: Joypad.SELECT,
    reset: Joypad.START,
    color: Joypad.L3,
    blackWhite: Joypad.R3,
    leftDifficultyA: Joypad.L,
    leftDifficultyB: Joypad.L2,
    rightDifficultyA: Joypad.R,
    rightDifficultyB: Joypad.R2,
  },
  // The 6507 has 13 address lines, but programs and their symbols use mirrors such as $F000.
  cpus: [
    {
      name: "6507",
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
  battery,
  otherEmulators: { bizHawk: { systems: ["a26"], buttons: { button: "fire" } } },
  screen: { width: 160, height: 210, aspect: 4 / 3 },
  limitations: [
    "The TIA and the RIOT's ports and timer can be written on the bus, but not read. Between frames, the TIA's regions show how the last line left it.",
    "The colour and difficulty switches stay where one press puts them. They start at colour and B.",
    "Only joysticks can be played, with no keypads or driving controllers. Left and right turn a paddle only in the games that the core knows.",
    "The core guesses the bank scheme from the ROM's size and code. CDF and ROMs of 96 KB or more do not run.",
    "An FA2 cartridge's flash and an AtariVox's EEPROM are saved. The core plugs in an AtariVox only for five ROMs that it knows, and never a SaveKey.",
    "The memory of DPC+ and Supercharger cartridges is not on the bus.",
  ],
  sheet,
};
