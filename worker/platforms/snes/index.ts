import { Joypad } from "../../cores/libretro/api.ts";
import { snes9x } from "../../cores/snes9x/index.ts";
import { controllers, DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { battery } from "./battery.ts";
import { spc700Memory } from "./chips.ts";
import { cleanSnes, detectSnes } from "./header.ts";
import { memory, romChips } from "./memory.ts";
import { sheet } from "./sheet.ts";

const { A, B, X, Y, L, R, SELECT, START } = Joypad;
const buttons = { a: A, b: B, x: X, y: Y, l: L, r: R, select: SELECT, start: START, ...DIRECTIONS };

export const snes: Platform = {
  id: "snes",
  name: "SNES",
  core: snes9x,
  coreOptions: {
    // The picture has as many lines as the game asks for, so that its coordinates are the PPU's.
    snes9x_overscan: "auto",
    snes9x_up_down_allowed: "enabled",
  },
  extensions: ["sfc", "smc", "swc", "fig"],
  detect: detectSnes,
  clean: cleanSnes,
  ports: controllers(2, { buttons }),
  cpus: [
    {
      name: "65816",
      endian: "little",
      addressBits: 24,
      memory,
      instrumentation: () => import("./instrumentation.ts"),
    },
    { name: "SPC700", endian: "little", addressBits: 16, memory: spc700Memory },
  ],
  addressMap,
  romChips,
  access: () => import("./access.ts"),
  video: () => import("./video.ts"),
  blackScreen: () => import("./black-screen.ts"),
  dataPaths: () => import("./data-paths.ts"),
  codes: () => import("./codes.ts"),
  romLayout: () => import("./rom-layout.ts"),
  battery,
  otherEmulators: {
    mesen: {
      padsTo: 0x1000,
      checksProgram: true,
      rom: ["SnesPrgRom", "PRG"],
      bus: ["SnesRegister", "REG", "SnesMemory"],
      windows: [{ names: ["SnesWorkRam", "WORK"], address: 0x7e0000, size: 0x20000 }],
    },
  },
  screen: { width: 256, height: 224, aspect: (256 * 8) / 7 / 224 },
  limitations: [
    "A write-only register shows the last byte written to it.",
    "Coprocessors' registers are hidden, and so are those whose value is made as they are read, such as $2134-$213F and $4212.",
    "The sound CPU runs in bursts, so its RAM and ports can be a scanline behind.",
    "The picture is 512 pixels wide in hi-res modes, 239 high with overscan, and twice as high when interlaced.",
    "Satellaview, Sufami Turbo and Super Game Boy software needs a BIOS and does not load.",
    "A cartridge's clock (S-RTC or SPC7110) is the last 20 bytes of an exported save. Snes9x reads them only from a separate .rtc file.",
    "Snes9x fails test $01D6 of gilyon's cputest-basic.sfc.",
  ],
  sheet,
};
