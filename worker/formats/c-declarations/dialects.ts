/** How each compiler lays out C's types. `tests/source/layout.test.ts` holds these to what the compilers do. */

export interface Dialect {
  endian: "little" | "big";
  /** The bytes in an `int`, which a pointer has too. */
  intSize: 2 | 4;
  doubleSize: 4 | 8;
  /** Nothing is aligned to more bytes than this. */
  maxAlignment: number;
  isCharSigned: boolean;
  /** Whether an enum is the smallest integer that holds its values, and not an `int`. */
  hasShortEnums: boolean;
  /**
   * Where a bit field goes. `units` fills one integer of the field's type after another. `bytes` starts a new byte
   * unless the field fits in the rest of this one. `aligned` never crosses a multiple of its type's size. `packed`
   * leaves no gaps. `withinType` starts a new byte unless the field ends within its type's size from this one.
   */
  bitFields: "units" | "bytes" | "withinType" | "aligned" | "packed";
  /** Which bit fields are signed: those whose type is, only those that say `signed`, or none. */
  signedBitFields: "byType" | "explicit" | "never";
  /** The macros by which a header tells its compiler. */
  macros: string[];
}

const EIGHT_BIT = {
  endian: "little",
  intSize: 2,
  doubleSize: 4,
  maxAlignment: 1,
  isCharSigned: false,
} as const;
const GCC = { intSize: 4, doubleSize: 8, signedBitFields: "byType" } as const;

export const DIALECTS = {
  cc65: {
    ...EIGHT_BIT,
    hasShortEnums: false,
    bitFields: "units",
    signedBitFields: "never",
    macros: ["__CC65__"],
  },
  sdcc: {
    ...EIGHT_BIT,
    hasShortEnums: true,
    bitFields: "bytes",
    signedBitFields: "explicit",
    macros: ["__SDCC"],
  },
  gccArm: {
    ...GCC,
    endian: "little",
    maxAlignment: 8,
    isCharSigned: false,
    hasShortEnums: true,
    bitFields: "aligned",
    macros: ["__GNUC__", "__arm__"],
  },
  gcc68000: {
    ...GCC,
    endian: "big",
    maxAlignment: 2,
    isCharSigned: true,
    hasShortEnums: false,
    bitFields: "packed",
    macros: ["__GNUC__", "__m68k__"],
  },
} satisfies Record<string, Dialect>;

const COMPILER_MACROS =
  "__cplusplus __CC65__ __SDCC __GNUC__ __clang__ _MSC_VER __INTELLISENSE__ _WIN32".split(" ");

/** The macros by which a header tells the compilers that are not this one. */
export const otherCompilers = ({ macros }: Dialect): string[] =>
  COMPILER_MACROS.filter((name) => !macros.includes(name));

const BY_CPU: Record<string, Dialect> = {
  SM83: DIALECTS.sdcc,
  Z80: DIALECTS.sdcc,
  ARM7TDMI: DIALECTS.gccArm,
  68000: DIALECTS.gcc68000,
};

/** Every other CPU that romtab runs is of the 6502's family. */
export function dialectOf(cpu: { name: string }): Dialect {
  return BY_CPU[cpu.name] ?? DIALECTS.cc65;
}
