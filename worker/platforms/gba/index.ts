import { Joypad } from "../../cores/libretro/api.ts";
import { mgba } from "../../cores/mgba/index.ts";
import { DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { cleanGba, detectGba, loadOverrides } from "./header.ts";
import { memory, romChips } from "./memory.ts";
import { battery } from "./save.ts";
import { sheet } from "./sheet.ts";

const { A, B, L, R, SELECT, START } = Joypad;

export const gba: Platform = {
  id: "gba",
  name: "Game Boy Advance",
  core: mgba,
  coreOptions: {
    mgba_use_bios: "OFF",
    mgba_skip_bios: "ON",
    mgba_allow_opposing_directions: "yes",
    // Skipping the idle loops of games that it knows would change their timing.
    mgba_idle_optimization: "Don't Remove",
  },
  extensions: ["gba", "agb"],
  detect: detectGba,
  clean: cleanGba,
  loadOverrides,
  ports: [
    { name: "Buttons", buttons: { a: A, b: B, l: L, r: R, select: SELECT, start: START, ...DIRECTIONS } },
  ],
  cpus: [
    {
      name: "ARM7TDMI",
      endian: "little",
      addressBits: 32,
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
  messages: () => import("./messages.ts"),
  battery,
  otherEmulators: {
    mesen: {
      rom: ["GbaPrgRom"],
      bus: ["GbaMemory"],
      windows: [
        { names: ["GbaExtWorkRam"], address: 0x02000000, size: 0x40000 },
        { names: ["GbaIntWorkRam"], address: 0x03000000, size: 0x8000 },
        { names: ["GbaSaveRam"], address: 0x0e000000, size: 0x10000 },
      ],
    },
  },
  screen: { width: 240, height: 160, aspect: 3 / 2 },
  limitations: [
    "The BIOS is mGBA's own stand-in, so the timing of BIOS calls is approximate.",
    "The timers' counters, KEYINPUT, SIOCNT and RCNT are hidden, and wave RAM is only in region \"wave\". The BIOS shows its code, which a game cannot read. Write-only registers show what was last written, and a cartridge's clock or sensor port shows the ROM under it.",
    "There is no link cable, and no input for tilt or light sensors.",
    "mGBA fails test 235 of jsmolka's arm.gba.",
  ],
  sheet,
};
