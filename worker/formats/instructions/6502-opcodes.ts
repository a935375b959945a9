/**
 * Opcodes in ca65's syntax, with a capital for each operand:
 *   Z zero (or direct) page   W absolute   L long   P absolute, in the program's bank
 *   J, K absolute and long target   R, S short and long relative target
 *   B, D a number of one or two bytes   M, X a number as wide as the accumulator or the index
 *   V the two banks of a block move
 */
import { type FlowPatterns, type Opcodes, parseOpcodes } from "./opcodes.ts";

/** The top three bits choose the operation, and the rest the addressing mode. */
function grid(operations: string, modes: string): Opcodes {
  const columns = Object.entries(parseOpcodes(modes));
  return Object.fromEntries(
    operations
      .split(" ")
      .flatMap((name, row) => columns.map(([low, mode]) => [row * 32 + Number(low), `${name} ${mode}`])),
  );
}

const ARITHMETIC = "ora and eor adc sta lda cmp sbc";

export const DOCUMENTED: Opcodes = {
  ...grid(ARITHMETIC, "01 (Z,x) | 05 Z | 09 #M | 0d W | 11 (Z),y | 15 Z,x | 19 W,y | 1d W,x"),
  ...grid("asl rol lsr ror stx ldx dec inc", "06 Z | 0e W | 16 Z,x | 1e W,x"),
  ...grid("bpl bmi bvc bvs bcc bcs bne beq", "10 R"),
  ...parseOpcodes(`
    00 brk #B | 20 jsr J | 40 rti | 60 rts | 4c jmp J | 6c jmp (W) | 24 bit Z | 2c bit W
    08 php | 28 plp | 48 pha | 68 pla | 88 dey | a8 tay | c8 iny | e8 inx
    18 clc | 38 sec | 58 cli | 78 sei | 98 tya | b8 clv | d8 cld | f8 sed
    0a asl a | 2a rol a | 4a lsr a | 6a ror a | 8a txa | aa tax | ca dex | ea nop | 9a txs | ba tsx
    84 sty Z | 8c sty W | 94 sty Z,x | a0 ldy #X | a4 ldy Z | ac ldy W | b4 ldy Z,x | bc ldy W,x
    96 stx Z,y | a2 ldx #X | b6 ldx Z,y | be ldx W,y
    c0 cpy #X | c4 cpy Z | cc cpy W | e0 cpx #X | e4 cpx Z | ec cpx W`),
};

export const NMOS: Opcodes = {
  ...DOCUMENTED,
  ...grid("slo rla sre rra sax lax dcp isc", "03 (Z,x) | 07 Z | 0f W | 13 (Z),y | 17 Z,x | 1b W,y | 1f W,x"),
  ...parseOpcodes(`
    0b 2b anc #B | 4b alr #B | 6b arr #B | 8b ane #B | ab lax #B | cb axs #B | eb sbc #B
    93 sha (Z),y | 97 sax Z,y | 9b tas W,y | 9c shy W,x | 9e shx W,y | 9f sha W,y
    b7 lax Z,y | bb las W,y | bf lax W,y
    1a 3a 5a 7a da fa nop | 80 82 89 c2 e2 nop #B | 04 44 64 nop Z | 14 34 54 74 d4 f4 nop Z,x
    0c nop W | 1c 3c 5c 7c dc fc nop W,x
    02 12 22 32 42 52 62 72 92 b2 d2 f2 jam`),
};

const CMOS: Opcodes = {
  ...DOCUMENTED,
  ...grid(ARITHMETIC, "12 (Z)"),
  ...parseOpcodes(`
    04 tsb Z | 0c tsb W | 14 trb Z | 1c trb W | 34 bit Z,x | 3c bit W,x | 89 bit #M
    64 stz Z | 74 stz Z,x | 9c stz W | 9e stz W,x | 7c jmp (P,x) | 80 bra R
    1a inc a | 3a dec a | 5a phy | 7a ply | da phx | fa plx`),
};

const SINGLE_BITS: Opcodes = Object.fromEntries(
  Array.from({ length: 16 }, (_, row) => [
    [row * 16 + 0x07, `${row < 8 ? "rmb" : "smb"}${row & 7} Z`],
    [row * 16 + 0x0f, `${row < 8 ? "bbr" : "bbs"}${row & 7} Z, R`],
  ]).flat(),
);

/** Here and on the HuC6280, an opcode that is left out is a `nop` of one byte. */
const WDC_65C02: Opcodes = {
  ...CMOS,
  ...SINGLE_BITS,
  ...parseOpcodes(`
    cb wai | db stp | 02 22 42 62 82 c2 e2 nop #B | 44 nop Z | 54 d4 f4 nop Z,x | 5c dc fc nop D`),
};

export const HUC6280: Opcodes = {
  ...CMOS,
  ...SINGLE_BITS,
  ...parseOpcodes(`
    02 sxy | 22 sax | 42 say | 62 cla | 82 clx | c2 cly | 44 bsr R | 54 csl | d4 csh | f4 set
    03 st0 #B | 13 st1 #B | 23 st2 #B | 43 tma #B | 53 tam #B
    83 tst #B, Z | 93 tst #B, W | a3 tst #B, Z,x | b3 tst #B, W,x
    73 tii W, W, D | c3 tdd W, W, D | d3 tin W, W, D | e3 tia W, W, D | f3 tai W, W, D`),
};

const WDC_65816: Opcodes = {
  ...CMOS,
  ...grid(ARITHMETIC, "03 B,s | 07 [Z] | 0f L | 13 (B,s),y | 17 [Z],y | 1f L,x"),
  ...parseOpcodes(`
    02 cop B | 22 jsl K | 42 wdm B | 62 per S | 82 brl S | c2 rep #B | e2 sep #B
    44 mvp V | 54 mvn V | d4 pei (Z) | f4 pea D | 5c jml K | dc jml [W] | fc jsr (P,x)
    0b phd | 1b tcs | 2b pld | 3b tsc | 4b phk | 5b tcd | 6b rtl | 7b tdc
    8b phb | 9b txy | ab plb | bb tyx | cb wai | db stp | eb xba | fb xce`),
};

export interface Cpu {
  opcodes: Opcodes;
  zeroPage?: number;
  /** Whether it has 16-bit registers and 24-bit addresses. */
  wide?: boolean;
}

export const CPUS = {
  "6502": { opcodes: NMOS },
  "65c02": { opcodes: WDC_65C02 },
  huc6280: { opcodes: HUC6280, zeroPage: 0x2000 },
  "65816": { opcodes: WDC_65816, wide: true },
} satisfies Record<string, Cpu>;

export const FLOWS: FlowPatterns = [
  [/^(jmp|jml|bra|brl)/, "jump"],
  // An interrupt returns to the byte after its signature, as a call of two bytes would.
  [/^(jsr|jsl|bsr|brk|cop)/, "call"],
  [/^rt[isl]/, "return"],
  [/^(jam|stp)/, "halt"],
  [/^b.*R$/, "branch"],
];
