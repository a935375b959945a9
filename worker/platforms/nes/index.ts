import { fceumm } from "../../cores/fceumm/index.ts";
import { Device, deviceSubclass, Joypad } from "../../cores/libretro/api.ts";
import { controllers, DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { battery } from "./battery.ts";
import { cleanInes, detectInes, inesLayout } from "./ines.ts";
import { memory, romChips } from "./memory.ts";
import { PAL_OPTIONS } from "./region.ts";
import { sheet } from "./sheet.ts";

/** These are NROM, MMC1, UxROM, CNROM and MMC3. Other mappers' states have not been checked. */
const MAPPERS_WITH_EXACT_STATES = [0, 1, 2, 3, 4];

const pad = {
  buttons: { a: Joypad.A, b: Joypad.B, select: Joypad.SELECT, start: Joypad.START, ...DIRECTIONS },
  // With the plain joypad, the core would pick a Zapper or a paddle by the ROM's checksum.
  device: deviceSubclass(Device.JOYPAD, 1),
};

export const nes: Platform = {
  id: "nes",
  name: "NES",
  core: fceumm,
  coreOptions: {
    // Nothing is cropped, so that the picture's coordinates are the PPU's.
    fceumm_overscan_v_top: "0",
    fceumm_overscan_v_bottom: "0",
    fceumm_up_down_allowed: "enabled",
  },
  extensions: ["nes", "unf", "unif"],
  detect: detectInes,
  clean: cleanInes,
  ports: controllers(2, pad),
  cpus: [
    {
      name: "2A03",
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
  sound: () => import("./sound.ts"),
  blackScreen: () => import("./black-screen.ts"),
  dataPaths: () => import("./data-paths.ts"),
  codes: () => import("./codes.ts"),
  romLayout: () => import("./rom-layout.ts"),
  quirks: () => import("./quirks.ts"),
  battery,
  hasExactStates: (rom) => MAPPERS_WITH_EXACT_STATES.includes(inesLayout(rom).mapper),
  otherEmulators: {
    palOptions: PAL_OPTIONS,
    fceux: true,
    mesen: {
      checksProgram: true,
      rom: ["NesPrgRom", "P"],
      bus: ["NesMemory", "G"],
      windows: [
        { names: ["NesInternalRam", "R"], address: 0, size: 0x800 },
        { names: ["NesSaveRam", "S", "NesWorkRam", "W"], address: 0x6000, size: 0x2000 },
      ],
    },
  },
  screen: { width: 256, height: 240, aspect: (256 * 8) / 7 / 240 },
  limitations: [
    "Mappers' registers, $2004-$2007 and $4014-$4017 can be written but not read. Regions hold the PPU's latches and what was written to $4015 and $4017.",
    'Region "chr" shows the banks of this moment, though a game may switch them within a frame. It can be written only when it is one run of CHR RAM; otherwise write to "chrram".',
    "Famicom Disk System images need a BIOS and do not load.",
  ],
  sheet,
};
