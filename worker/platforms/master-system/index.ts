import { genesisPlusGx } from "../../cores/genesis-plus-gx/index.ts";
import { Device, deviceSubclass, Joypad } from "../../cores/libretro/api.ts";
import { controllers, DIRECTIONS } from "../contract/controls.ts";
import type { Platform } from "../contract/platform.ts";
import { segaBattery } from "../genesis/battery.ts";
import { slotted } from "../shared/address-maps.ts";
import { cleanSega8, detectSega8, loadOverrides, type Model } from "./header.ts";
import { memory, romChips, SRAM_SIZE } from "./memory.ts";
import { sheets } from "./sheet.ts";

const buttons = { 1: Joypad.B, 2: Joypad.A, ...DIRECTIONS };
// With the plain joypad, the core would pick a light gun or a paddle by the ROM's checksum.
const device = deviceSubclass(Device.JOYPAD, 2);

const limitations = [
  'I/O ports cannot be read: see the regions "vdp", "psg" and "io". The registers of the FM chip are hidden.',
  "An I/O port is written at 0x10000 plus its number.",
  "No header declares a battery, so there is a save only once the game has written to cartridge RAM.",
  "Sega's, Codemasters' and the Korean mapper at $A000 are told from a ROM's code, and core option romtab_mapper picks one. The core knows others only by a game's checksum.",
];

function common(model: Model, name: string): Omit<Platform, "ports" | "screen" | "limitations"> {
  return {
    id: model,
    name,
    core: genesisPlusGx,
    coreOptions: {},
    extensions: [model],
    detect: (file, extension) => detectSega8(file, model, extension),
    clean: (file) => cleanSega8(file, model, name),
    loadOverrides,
    cpus: [
      {
        name: "Z80",
        endian: "little",
        addressBits: 16,
        memory,
        instrumentation: () => import("./instrumentation.ts"),
      },
    ],
    addressMap: (rom) => slotted(rom, 3),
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
    battery: segaBattery(SRAM_SIZE),
    otherEmulators: {
      bizHawk: { buttons: { b1: "1", b2: "2" }, ...(model === "gg" && { mode: "isggmode" }) },
      mesen: {
        padsTo: "powerOfTwo",
        rom: ["SmsPrgRom"],
        bus: ["SmsMemory"],
        windows: [{ names: ["SmsWorkRam"], address: 0xc000, size: 0x2000 }],
      },
    },
    sheet: sheets[model],
  };
}

export const sms: Platform = {
  ...common("sms", "Master System"),
  ports: controllers(2, { buttons, device }),
  switches: { pause: Joypad.START },
  screen: { width: 256, height: 192, aspect: (256 * 8) / 7 / 192 },
  limitations: [...limitations, "There is no Light Phaser, paddle or 3-D glasses."],
};

export const gg: Platform = {
  ...common("gg", "Game Gear"),
  ports: [{ name: "Buttons", buttons: { ...buttons, start: Joypad.START }, device }],
  screen: { width: 160, height: 144, aspect: 4 / 3 },
  limitations: [...limitations, "There is no link cable."],
};
