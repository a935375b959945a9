import { Joypad } from "../../cores/libretro/api.ts";
import { mednafenPce } from "../../cores/mednafen-pce/index.ts";
import { controllers, DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { cleanHuCard, detectHuCard } from "./hucard.ts";
import { memory, romChips } from "./memory.ts";
import { sheet } from "./sheet.ts";

const buttons = { i: Joypad.A, ii: Joypad.B, select: Joypad.SELECT, run: Joypad.START, ...DIRECTIONS };

export const pce: Platform = {
  id: "pce",
  name: "PC Engine",
  core: mednafenPce,
  coreOptions: { pce_up_down_allowed: "enabled" },
  extensions: ["pce"],
  detect: detectHuCard,
  clean: cleanHuCard,
  // The five controllers are connected through a multitap.
  ports: controllers(5, { buttons }),
  cpus: [
    {
      name: "HuC6280",
      endian: "little",
      addressBits: 16,
      memory,
      instrumentation: () => import("./instrumentation.ts"),
    },
  ],
  addressMap,
  romChips,
  access: () => import("./access.ts"),
  video: () => import("./video.ts"),
  blackScreen: () => import("./black-screen.ts"),
  dataPaths: () => import("./data-paths.ts"),
  codes: () => import("./codes.ts"),
  romLayout: () => import("./rom-layout.ts"),
  quirks: () => import("./quirks.ts"),
  otherEmulators: {
    bizHawk: { systems: ["sgx"], buttons: { b1: "i", b2: "ii" } },
    mesen: {
      padsTo: "powerOfTwo",
      rom: ["PcePrgRom"],
      bus: ["PceMemory"],
      windows: [{ names: ["PceWorkRam"], address: 0x2000, size: 0x2000 }],
    },
  },
  screen: { width: 256, height: 240, aspect: (256 * 8) / 7 / 240 },
  limitations: [
    'Bank $FF holds only ports, which cannot be read on the bus. The regions "vdc", "palette" and "psg" show what is behind them.',
    "The picture's width follows the dot clock, and is larger where a game changes that within a frame.",
    "Backup RAM is always there and always unlocked, so every game has a save of 2 KB.",
    "The console has no reset button, so a reset clears RAM. Most games restart on Run and Select together.",
    "A SuperGrafx game is told by its checksum or its code, or by core option romtab_console. Its second VDC is hidden.",
    "The multitap is taken out for a game that does not scan it.",
    "CD-ROM games need a BIOS and do not load. The pads have two buttons.",
  ],
  sheet,
};
