/** The compilers that can be run, and where each comes from. */

export interface Toolchain {
  name: string;
  /** Matches the name of any program in the toolchain. */
  family: RegExp;
  /** Each program's names, the preferred first. The first program gives the version. */
  programs: Record<string, string[]>;
  install: { debian: string; macos: string; windows: string };
}

const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, [name]]));

const gnuTools = (...prefixes: string[]) =>
  Object.fromEntries(
    ["gcc", "ar", "objcopy"].map((tool) => [tool, prefixes.map((prefix) => `${prefix}-${tool}`)]),
  );

export const cc65: Toolchain = {
  name: "cc65",
  family: /^(cc|ca|cl|ld|ar)65/,
  programs: named("cc65", "ca65", "ld65", "cl65"),
  install: {
    debian: "sudo apt-get install cc65",
    macos: "brew install cc65",
    windows: "unpack the snapshot from https://cc65.github.io and add its bin folder to PATH",
  },
};

export const sdcc: Toolchain = {
  name: "sdcc",
  family: /^(sdcc|sdas|sdld|sdar|makebin)/,
  programs: named("sdcc", "sdasgb", "sdasz80"),
  install: {
    debian: "sudo apt-get install sdcc",
    macos: "brew install sdcc",
    windows: "run the installer from https://sdcc.sourceforge.net",
  },
};

export const armGcc: Toolchain = {
  name: "arm-none-eabi-gcc",
  family: /^arm-none-eabi-/,
  programs: gnuTools("arm-none-eabi"),
  install: {
    debian: "sudo apt-get install gcc-arm-none-eabi",
    macos: "brew install arm-none-eabi-gcc",
    windows:
      "install the Arm GNU Toolchain (arm-none-eabi) from https://developer.arm.com and add it to PATH",
  },
};

export const m68kGcc: Toolchain = {
  name: "m68k-linux-gnu-gcc",
  family: /^m68k-/,
  programs: gnuTools("m68k-linux-gnu", "m68k-elf"),
  install: {
    debian: "sudo apt-get install gcc-m68k-linux-gnu",
    macos: "brew install m68k-elf-gcc",
    windows: "put an m68k-elf-gcc on PATH, or run romtab in WSL and install Debian's",
  },
};

export const make: Toolchain = {
  name: "make",
  family: /^g?make$/,
  // Where both exist, gmake is GNU's and the newer.
  programs: { make: ["gmake", "make", "mingw32-make"] },
  install: {
    debian: "sudo apt-get install make",
    macos: "xcode-select --install",
    windows: "winget install ezwinports.make",
  },
};

export const TOOLCHAINS = [cc65, sdcc, armGcc, m68kGcc, make];

/** Where to get other programs that Makefiles often run. */
export const OTHER_SOURCES: [RegExp, string][] = [
  [/^rgb(asm|link|fix|gfx)/, "https://rgbds.gbdev.io"],
  [/^wla(-|link)/, "https://github.com/vhelin/wla-dx"],
  [/^asar/, "https://github.com/RPGHacker/asar"],
  [/^lcc/, "https://github.com/gbdk-2020/gbdk-2020"],
  [/^dasm/, "https://github.com/dasm-assembler/dasm"],
];
