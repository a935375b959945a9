import { genesisPlusGx } from "../../cores/genesis-plus-gx/index.ts";
import { Device, deviceSubclass, Joypad } from "../../cores/libretro/api.ts";
import { controllers, DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { addressMap } from "./address-map.ts";
import { oddBytesToBus, segaBattery } from "./battery.ts";
import { cleanGenesis, detectGenesis } from "./header.ts";
import { memory, romChips, SRAM_SIZE, z80Memory } from "./memory.ts";
import { sheet } from "./sheet.ts";

const { A, B, X, Y, L, R, SELECT, START } = Joypad;
const pad = {
  buttons: { a: Y, b: B, c: A, x: L, y: X, z: R, start: START, mode: SELECT, ...DIRECTIONS },
  // This is the six-button pad. `quirks.ts` swaps in three buttons for a game that does not ask for six.
  device: deviceSubclass(Device.JOYPAD, 1),
};

export const genesis: Platform = {
  id: "genesis",
  name: "Genesis",
  core: genesisPlusGx,
  coreOptions: {
    // Homebrew that was only ever run in emulators, such as Airstriker, crashes with the check on.
    genesis_plus_gx_addr_error: "disabled",
  },
  extensions: ["md", "gen", "smd", "bin"],
  detect: detectGenesis,
  clean: cleanGenesis,
  ports: controllers(2, pad),
  cpus: [
    {
      name: "68000",
      endian: "big",
      addressBits: 24,
      memory,
      instrumentation: () => import("./instrumentation.ts"),
    },
    { name: "Z80", endian: "little", addressBits: 16, memory: z80Memory },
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
  battery: { ...segaBattery(SRAM_SIZE), fromFile: oddBytesToBus },
  otherEmulators: { bizHawk: { systems: ["gen"] } },
  screen: { width: 320, height: 224, aspect: (320 * 32) / 35 / 224 },
  limitations: [
    'A word access at an odd address, and any access that freezes a console, is told as a caveat and fails `verify`, and the game goes on. It stops as on a console with core option genesis_plus_gx_addr_error "enabled" and genesis_plus_gx_force_dtack "disabled". A jump to an odd address is not noticed.',
    'Ports cannot be read on the bus: see the regions "vdp", "psg" and "io". The core keeps no copy of what was written to the FM chip.',
    "The Z80's RAM can always be read at $A00000, though the 68000 has to request the bus first.",
    "The picture is 256 pixels wide in 32-column mode, and 240 high in 30-row mode.",
    'A pad has six buttons if the header lists "6". Otherwise it has three, since some games misread six, until x, y, z or mode is pressed. Core option romtab_pads fixes the number.',
    "An exported save is laid out as on the bus. One that holds only the odd bytes, as BlastEm's does, is converted on import.",
    "Sega CD and 32X software does not load.",
  ],
  sheet,
};
