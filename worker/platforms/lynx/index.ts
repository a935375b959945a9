import { handy } from "../../cores/handy/index.ts";
import { Joypad } from "../../cores/libretro/api.ts";
import { fillBattery } from "../contract/battery.ts";
import { DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { cleanLynx, detectLynx } from "./formats.ts";
import { eeprom, memory, romChips } from "./memory.ts";
import { sheet } from "./sheet.ts";

export const lynx: Platform = {
  id: "lynx",
  name: "Atari Lynx",
  core: handy,
  // `quirks.ts` rotates the picture for a game that is held upright.
  coreOptions: { handy_rot: "None" },
  extensions: ["lnx", "lyx", "o"],
  detect: detectLynx,
  clean: cleanLynx,
  ports: [
    {
      name: "Buttons",
      buttons: {
        a: Joypad.A,
        b: Joypad.B,
        option1: Joypad.L,
        option2: Joypad.R,
        pause: Joypad.START,
        ...DIRECTIONS,
      },
    },
  ],
  cpus: [
    {
      name: "65SC02",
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
  messages: () => import("./messages.ts"),
  battery: {
    read: (core, rom) => eeprom(core, rom).slice(),
    write: (core, rom, file) => fillBattery(eeprom(core, rom), file),
  },
  screen: { width: 160, height: 102, aspect: 160 / 102 },
  limitations: [
    "A frame is 1/60 s whatever rate the game gives the display (see the core option handy_refresh_rate), so it can hold no vblank or two.",
    "The bus shows Suzy's words and maths, and Mikey's backup values, volumes and outputs, but not their other registers. The palette, timers and sound channels are regions in the core's own layout.",
    "The core imitates the boot ROM's loader and nothing else of it.",
    "The CPU lacks BBR, BBS, RMB and SMB. Running one is told as a caveat.",
    "A game whose LNX header says that it is held upright is turned, with its directions. Core option handy_rot turns any other.",
    "An EEPROM is saved only if an LNX header declares it. There is no ComLynx.",
  ],
  sheet,
};
