import { gambatte } from "../../cores/gambatte/index.ts";
import { Joypad } from "../../cores/libretro/api.ts";
import { DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { slotted } from "../shared/address-maps.ts";
import { battery } from "./battery.ts";
import { cleanGameBoy, detectGameBoy, type Model } from "./header.ts";
import { loadOverrides } from "./mapper.ts";
import { memory, romChips } from "./memory.ts";
import { sheets } from "./sheet.ts";

function gameBoy(model: Model, name: string, hardware: string, ...limitations: string[]): Platform {
  return {
    id: model,
    name,
    core: gambatte,
    coreOptions: {
      gambatte_gb_hwmode: hardware,
      gambatte_gb_bootloader: "disabled",
      gambatte_gbc_color_correction: "disabled",
      gambatte_up_down_allowed: "enabled",
    },
    extensions: [model],
    detect: (file) => detectGameBoy(file, model),
    clean: (file) => cleanGameBoy(file, model),
    loadOverrides,
    ports: [
      {
        name: "Buttons",
        buttons: { a: Joypad.A, b: Joypad.B, select: Joypad.SELECT, start: Joypad.START, ...DIRECTIONS },
      },
    ],
    cpus: [
      {
        name: "SM83",
        endian: "little",
        addressBits: 16,
        memory,
        instrumentation: () => import("./instrumentation.ts"),
      },
    ],
    addressMap: (rom) => slotted(rom, 2),
    romChips,
    access: () => import("./access.ts"),
    video: () => import("./video.ts"),
    sound: () => import("./sound.ts"),
    blackScreen: () => import("./black-screen.ts"),
    dataPaths: () => import("./data-paths.ts"),
    codes: () => import("./codes.ts"),
    romLayout: () => import("./rom-layout.ts"),
    quirks: () => import("./quirks.ts"),
    messages: () => import("./messages.ts"),
    battery,
    otherEmulators: {
      bizHawk: model === "gbc" ? { mode: "iscgbmode" } : {},
      mesen: {
        padsTo: 0x4000,
        rom: ["GbPrgRom", "GBPRG"],
        bus: ["GameboyMemory", "GBREG"],
        windows: [
          { names: ["GbWorkRam", "GBWRAM"], address: 0xc000, size: 0x2000, bankSize: 0x1000 },
          { names: ["GbCartRam", "GBSRAM"], address: 0xa000, size: 0x2000 },
          { names: ["GbHighRam", "GBHRAM"], address: 0xff80, size: 0x7f },
        ],
      },
    },
    screen: { width: 160, height: 144, aspect: 160 / 144 },
    limitations: [
      ...limitations,
      'DIV, TIMA, IF, STAT, LY, NR52 and the serial and palette data ports are hidden, and so is wave RAM while it plays (region "wave" has it).',
      "MMM01, MBC6, MBC7, TAMA5 and camera cartridges do not load, and there is no link cable.",
      "An MBC3's or HuC3's clock runs on emulated time, and follows real time only while a person plays their own game.",
    ],
    sheet: sheets[model],
  };
}

export const gb = gameBoy("gb", "Game Boy", "GB", "There are no Super Game Boy colours or borders.");
export const gbc = gameBoy(
  "gbc",
  "Game Boy Color",
  "GBC",
  "A ROM with no CGB flag runs as on the original Game Boy, in grey.",
  'A few ROMs have the CGB flag but were written for the original Game Boy, and stay blank: give "platform": "gb".',
);
