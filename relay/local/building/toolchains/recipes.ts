/** How each platform is built where there is no Makefile. A path with a folder is one of romtab's own files. */
import type { Region } from "../space/elf.ts";
import { armGcc, cc65, m68kGcc, sdcc, type Toolchain } from "./toolchains.ts";

interface RecipeBase {
  toolchain: Toolchain;
  ending: string;
  /** Start-up code that calls main(). Its folder is on the include path. */
  start?: string;
  /** Matches assembly that has its own start-up code. */
  ownStart: RegExp;
  /** The note to add when a header or a function is missing. */
  lacks: string;
}

export interface Cc65Setup {
  /** cc65's target, which chooses the library and the character set. */
  target: string;
  config: string;
  start?: string;
  /** Assembly without which the library fails to link a small program. */
  padding?: string;
  linkFlags?: string[];
}

export interface Cc65Recipe extends RecipeBase, Cc65Setup {
  kind: "cc65";
  /** The CPU for the assembler. The compiler always uses its target's. */
  cpu?: string;
  /** The first variant whose pattern matches the sources or their configuration replaces the setup. */
  variants?: (Cc65Setup & { when: RegExp })[];
  /** The setups for a program that has its own start-up code and no configuration. */
  bare?: (Cc65Setup & { when?: RegExp })[];
}

export interface SdccRecipe extends RecipeBase {
  kind: "sdcc";
  port: string;
  flags: string[];
  assembler: string;
  code: number;
  data: number;
  /** The end of the addresses at which the CPU sees the ROM. */
  romEnd: number;
  /** Gives the header's bytes by offset, for a ROM of a given size. The project's own bytes override them. */
  header(size: number): Record<number, number[]>;
}

export interface GccRecipe extends RecipeBase {
  kind: "gcc";
  flags: string[];
  assemblyFlags: string[];
  script: string;
  /** Sources of the functions that the compiler calls by itself. Each is linked only if the project lacks it. */
  helpers: string[];
  libraries: string[];
  regions: Region[];
}

export type Recipe = Cc65Recipe | SdccRecipe | GccRecipe;

const KB = 1024;
const withCc65 = {
  kind: "cc65",
  toolchain: cc65,
  lacks: "Only cc65's own library is linked: not neslib, PVSnesLib, HuC's or the like.",
  ownStart: /\.segment\s+"(VECTORS|\w*HEADER|STARTUP|EXEHDR)"/i,
} as const;
const stock = (target: string): Cc65Setup => ({ target, config: `${target}.cfg` });
const starter = (id: string): Cc65Setup => ({
  target: "none",
  config: `starters/${id}/link.cfg`,
  start: `starters/${id}/crt0.s`,
});
const ascii = (text: string) => [...Buffer.from(text)];

const gameBoy = (ending: string, cgbFlag: number): SdccRecipe => ({
  kind: "sdcc",
  toolchain: sdcc,
  ending,
  start: "starters/gb/crt0.s",
  lacks: 'This is plain SDCC, and not GBDK. "gb.h" names the registers.',
  flags: [],
  ownStart: /\.org\s+(0x0*100|256)\b/i,
  port: "sm83",
  assembler: "sdasgb",
  code: 0x200,
  data: 0xc100,
  romEnd: 0x8000,
  header: (size) => ({
    308: Array(15).fill(0),
    // The CGB flag, the maker and the SGB flag, then no mapper or an MBC5, and the size.
    323: [cgbFlag, 0, 0, 0, size > 32 * KB ? 0x19 : 0, Math.log2(size / (32 * KB)), 0, 1, 0, 0],
  }),
});

const masterSystem = (ending: string, region: number, flags: string[] = []): SdccRecipe => ({
  kind: "sdcc",
  toolchain: sdcc,
  ending,
  start: "starters/sms/crt0.s",
  lacks: 'This is plain SDCC, and not devkitSMS. "sms.h" names the registers.',
  flags,
  ownStart: /\.org\s+(0x)?0+\b/i,
  port: "z80",
  assembler: "sdasz80",
  code: 0x100,
  data: 0xc000,
  romEnd: 0xc000,
  // The last nibble says that the checksum covers 32 KB.
  header: () => ({ 32752: [...ascii("TMR SEGA"), 0, 0, 0, 0, 0, 0, 0, (region << 4) | 0xc] }),
});

const GCC_START = /^\s*_start:|\.section\s+"?\.(vectors|header|crt0|init)\b/m;

export const RECIPES: Record<string, Recipe> = {
  nes: {
    ...withCc65,
    ...starter("nes"),
    ending: "nes",
    variants: [{ ...stock("nes"), when: /#\s*include\s*<(nes|conio|joystick|tgi)\.h>|\bCHARS[":]/ }],
    bare: [stock("nes")],
  },
  gb: gameBoy("gb", 0),
  gbc: gameBoy("gbc", 0xc0),
  gba: {
    kind: "gcc",
    toolchain: armGcc,
    ending: "gba",
    start: "starters/gba/crt0.s",
    ownStart: GCC_START,
    flags: ["-mcpu=arm7tdmi", "-mthumb", "-mthumb-interwork"],
    assemblyFlags: [],
    script: "starters/gba/link.ld",
    helpers: ["runtimes/gcc/memory.c"],
    libraries: ["-lgcc"],
    lacks: 'There is no C library, libgba or libtonc. "gba.h" names the registers.',
    regions: [
      { name: "ROM", kind: "rom", start: 0x0800_0000, size: 32 * KB * KB },
      { name: "IWRAM", kind: "ram", start: 0x0300_0000, size: 32 * KB },
      { name: "EWRAM", kind: "ram", start: 0x0200_0000, size: 256 * KB },
    ],
  },
  snes: { ...withCc65, ...starter("snes"), ending: "sfc", cpu: "65816" },
  genesis: {
    kind: "gcc",
    toolchain: m68kGcc,
    ending: "gen",
    start: "starters/genesis/crt0.s",
    ownStart: GCC_START,
    flags: ["-m68000"],
    assemblyFlags: ["-Wa,--register-prefix-optional"],
    script: "starters/genesis/link.ld",
    helpers: ["runtimes/gcc/memory.c", "starters/genesis/arithmetic.s"],
    // Debian's libgcc is built for the 68020, whose instructions would crash a 68000.
    libraries: [],
    lacks: 'There is no C library, SGDK, floating point, or 64-bit * and /. "genesis.h" names the registers.',
    regions: [
      { name: "ROM", kind: "rom", start: 0, size: 4 * KB * KB },
      { name: "RAM", kind: "ram", start: 0xff_0000, size: 64 * KB },
    ],
  },
  sms: masterSystem("sms", 4),
  gg: masterSystem("gg", 7, ["-DGAME_GEAR"]),
  pce: {
    ...withCc65,
    ...starter("pce"),
    ending: "pce",
    cpu: "huc6280",
    variants: [
      {
        target: "pce",
        config: "runtimes/pce/link.cfg",
        padding: "runtimes/pce/padding.s",
        when: /#\s*include\s*<(pce|conio|joystick)\.h>|__CARTSIZE__/,
      },
    ],
  },
  atari2600: { ...withCc65, ...stock("atari2600"), ending: "a26" },
  atari7800: {
    ...withCc65,
    target: "none",
    config: "runtimes/atari7800/link.cfg",
    start: "runtimes/atari7800/crt0.s",
    ending: "a78",
  },
  lynx: { ...withCc65, ...stock("lynx"), padding: "runtimes/lynx/padding.s", ending: "lnx" },
  c64: {
    ...withCc65,
    ...stock("c64"),
    ending: "prg",
    bare: [
      // $9E is BASIC's SYS token. A program with no such line gets the library's.
      { target: "c64", config: "c64-asm.cfg", when: /\.byte?\b.*\$9e\b|"EXEHDR"/i },
      { target: "c64", config: "c64-asm.cfg", linkFlags: ["-u", "__EXEHDR__"] },
    ],
  },
};
