/** What each starter is made of. The game is the same in all of them, and only the console's code differs. */

interface Starter {
  /** Folders of `starters`, whose files are added to those of `shared`. */
  layers: string[];
  /** The values of the `{{name}}` placeholders in the files. */
  values: Record<string, string> & {
    name: string;
    header: string;
    /** The libraries that an agent is likely to assume. */
    isNot: string;
  };
}

/** GCC emits calls to `memcpy` and similar functions, so its starters must supply them. */
const GCC_LAYERS = ["gcc", "../runtimes/gcc"];

const gameBoy = (name: string, makebin: string): Starter => ({
  layers: ["sdcc", "planar", "gb", "screens/160x144"],
  values: {
    name,
    header: "gb.h",
    isNot: "GBDK or SGDK",
    port: "sm83",
    assembler: "sdasgb",
    cflags: "--debug",
    code: "0x200",
    data: "0xC100",
    makebin,
  },
});

const masterSystem = (name: string, screen: string, cflags: string, makebin: string): Starter => ({
  layers: ["sdcc", "planar", "sms", `screens/${screen}`],
  values: {
    name,
    header: "sms.h",
    isNot: "devkitSMS, GBDK or SGDK",
    port: "z80",
    assembler: "sdasz80",
    cflags,
    code: "0x100",
    data: "0xC000",
    makebin,
  },
});

export const STARTERS: Record<string, Starter> = {
  nes: {
    layers: ["cc65", "planar", "nes", "screens/256x240"],
    values: { name: "NES", header: "nes.h", isNot: "neslib, GBDK or SGDK", target: "none" },
  },
  gb: gameBoy("Game Boy", "-Z -yN -yj -yn GAME"),
  gbc: gameBoy("Game Boy Color", "-Z -yN -yj -yn GAME -yc"),
  gba: {
    layers: [...GCC_LAYERS, "gba", "screens/240x160"],
    values: {
      name: "Game Boy Advance",
      header: "gba.h",
      isNot: "libgba, libtonc, GBDK or SGDK",
      package: "gcc-arm-none-eabi",
      cross: "arm-none-eabi-",
      cpu: "-mcpu=arm7tdmi -mthumb -mthumb-interwork",
      libraries: " -lgcc",
    },
  },
  snes: {
    layers: ["cc65", "planar", "snes", "screens/256x224"],
    values: { name: "SNES", header: "snes.h", isNot: "PVSnesLib, GBDK or SGDK", target: "none" },
  },
  genesis: {
    layers: [...GCC_LAYERS, "genesis", "screens/320x224"],
    values: {
      name: "Genesis",
      header: "genesis.h",
      isNot: "SGDK or GBDK",
      package: "gcc-m68k-linux-gnu",
      cross: "$(if $(shell command -v m68k-elf-gcc),m68k-elf-,m68k-linux-gnu-)",
      cpu: "-m68000",
      libraries: "",
    },
  },
  sms: masterSystem("Master System", "256x192", "--debug", "-S -xj 4"),
  gg: masterSystem("Game Gear", "160x144", "--debug -DGAME_GEAR", "-S -xj 7"),
  pce: {
    layers: ["cc65", "planar", "pce", "screens/256x240"],
    values: { name: "PC Engine", header: "pce.h", isNot: "HuC, GBDK or SGDK", target: "pce" },
  },
};
