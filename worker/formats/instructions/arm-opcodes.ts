/**
 * The ARM7TDMI's opcodes in the unified syntax, for the decoder and the assembler alike. The first row that fits wins.
 * A letter in a pattern is a bit of that field, and a dot is a bit that the chip ignores and the assembler clears.
 * `Rd` is the register in field d, and the other words with a capital are operands that arm-operands.ts describes.
 */
export interface Row {
  mask: number;
  match: number;
  /** Each field's bits, as a mask. They need not be adjacent. */
  fields: Record<string, number>;
  /** Without its condition, which is field c. */
  mnemonic: string;
  operands: string;
}

export const CONDITIONS = "eq ne hs lo mi pl vs vc hi ls ge lt gt le al".split(" ");
export const ALWAYS = 14;

const binary = (value: number, digits: number) => value.toString(2).padStart(digits, "0");

/** Pairs each name with its place in the list, in binary. */
const numbered = (names: string, digits: number) =>
  names.split(" ").map((name, index) => [name, binary(index, digits)]);

const rows = (choices: string[][], write: (...parts: string[]) => string) =>
  choices.map((parts) => write(...parts)).join("\n");

/** A suffix that sets one bit. */
const optional = (suffix: string) => [
  ["", "0"],
  [suffix, "1"],
];

const SHIFTS = numbered("lsl lsr asr ror", 2);
const amountOf = (shift: string) => (shift === "lsr" || shift === "asr" ? "Shift32" : "Shift");

/** Bits 11-0 of an operand that is a register, shifted by a constant. */
const SHIFTED = [
  ["0000 0000 mmmm", ""],
  ["0000 0110 mmmm", ", rrx"],
  ...SHIFTS.map(([shift = "", bits]) => [`iiii i${bits}0 mmmm`, `, ${shift} #Decimal${amountOf(shift)}`]),
];

/** Bit 25 and bits 11-0 of data processing. */
const SECOND_OPERANDS = [
  ...SHIFTED.map(([bits = "", shift]) => ["0", bits, `Rm${shift}`]),
  ...SHIFTS.map(([shift, bits]) => ["0", `ssss 0${bits}1 mmmm`, `Rm, ${shift} Rs`]),
  ["1", "iiii iiii iiii", "#Rotated"],
];

function dataProcessing(name: string, operation: string): string {
  const write = (mnemonic: string, registers: string, operands: string) =>
    rows(
      SECOND_OPERANDS,
      (immediate, bits, second) =>
        `cccc 00${immediate}${operation} ${registers} ${bits}  ${mnemonic} ${operands}, ${second}`,
    );
  if (/tst|teq|cmp|cmn/.test(name)) return write(name, "1 nnnn ....", "Rn");
  return rows(optional("s"), (s, flags) => {
    if (name === "mvn") return write(name + s, `${flags} .... dddd`, "Rd");
    if (name !== "mov") return write(name + s, `${flags} nnnn dddd`, "Rd, Rn");
    return `
  cccc 0011 101${flags} .... dddd iiii iiii iiii  mov${s} Rd, #Rotated
  cccc 0001 101${flags} .... dddd 0000 0000 mmmm  mov${s} Rd, Rm
  cccc 0001 101${flags} .... dddd 0000 0110 mmmm  rrx${s} Rd, Rm
  ${rows(
    SHIFTS,
    (shift, bits) => `
  cccc 0001 101${flags} .... dddd iiii i${bits}0 mmmm  ${shift}${s} Rd, Rm, #${amountOf(shift)}
  cccc 0001 101${flags} .... dddd ssss 0${bits}1 mmmm  ${shift}${s} Rd, Rm, Rs`,
  )}`;
  });
}

/** Bits P and W of a transfer, and where they put its offset. */
const indexings = (offset: string) => [
  ["1", "0", `[Rn, ${offset}]`],
  ["1", "1", `[Rn, ${offset}]!`],
  ["0", "0", `[Rn], ${offset}`],
];

function wordTransfer(name: string, load: string, byte: string): string {
  const offsets = [
    ["0", "iiii iiii iiii", "#Offset"],
    ...SHIFTED.map(([bits = "", shift]) => ["1", bits, `Index${shift}`]),
  ];
  return `
  cccc 0101 1${byte}0${load} nnnn dddd 0000 0000 0000  ${name} Rd, [Rn]
  ${rows(
    offsets,
    (register, bits, offset) => `
  cccc 01${register}0 u${byte}1${load} nnnn dddd ${bits}  ${name}t Rd, [Rn], ${offset}
  ${rows(
    indexings(offset),
    (p, w, address) => `cccc 01${register}${p} u${byte}${w}${load} nnnn dddd ${bits}  ${name} Rd, ${address}`,
  )}`,
  )}`;
}

const halfwordTransfer = (name: string, load: string, kind: string) => `
  cccc 0001 110${load} nnnn dddd 0000 1${kind}1 0000  ${name} Rd, [Rn]
  ${rows(indexings("#Offset"), (p, w, address) => `cccc 000${p} u1${w}${load} nnnn dddd iiii 1${kind}1 iiii  ${name} Rd, ${address}`)}
  ${rows(indexings("Index"), (p, w, address) => `cccc 000${p} u0${w}${load} nnnn dddd .... 1${kind}1 mmmm  ${name} Rd, ${address}`)}`;

const blockTransfer = (name: string, load: string) =>
  rows(
    numbered("da  db ib", 2),
    (order, bits) => `
  cccc 100${bits} 00${load} nnnn llll llll llll llll  ${name}${order} Rn, List
  cccc 100${bits} 01${load} nnnn llll llll llll llll  ${name}${order} Rn!, List
  cccc 100${bits} 10${load} nnnn llll llll llll llll  ${name}${order} Rn, List ^
  cccc 100${bits} 11${load} nnnn llll llll llll llll  ${name}${order} Rn!, List ^`,
  );

const ARM = `
  cccc 0001 0010 1111 1111 1111 0001 mmmm  bx Rm
  ${rows(
    optional("s"),
    (s, flags) => `
  cccc 0000 000${flags} dddd .... ssss 1001 mmmm  mul${s} Rd, Rm, Rs
  cccc 0000 001${flags} dddd nnnn ssss 1001 mmmm  mla${s} Rd, Rm, Rs, Rn
  ${rows(numbered("umull umlal smull smlal", 2), (name, bits) => `cccc 0000 1${bits}${flags} nnnn dddd ssss 1001 mmmm  ${name}${s} Rd, Rn, Rm, Rs`)}`,
  )}
  ${rows(optional("b"), (b, byte) => `cccc 0001 0${byte}00 nnnn dddd 0000 1001 mmmm  swp${b} Rd, Rm, [Rn]`)}
  ${halfwordTransfer("strh", "0", "01")}
  ${halfwordTransfer("ldrh", "1", "01")}
  ${halfwordTransfer("ldrsb", "1", "10")}
  ${halfwordTransfer("ldrsh", "1", "11")}
  cccc 0001 0000 1111 dddd 0000 0000 0000  mrs Rd, cpsr
  cccc 0001 0100 1111 dddd 0000 0000 0000  mrs Rd, spsr
  cccc 0001 0p10 ffff 1111 0000 0000 mmmm  msr Status, Rm
  cccc 0011 0p10 ffff 1111 iiii iiii iiii  msr Status, #Rotated
  ${rows(numbered("and eor sub rsb add adc sbc rsc tst teq cmp cmn orr mov bic mvn", 4), dataProcessing)}
  cccc 0100 1001 1101 dddd 0000 0000 0100  pop {Rd}
  ${rows(numbered("str ldr", 1), (name, load) => rows(optional("b"), (b, byte) => wordTransfer(name + b, load, byte)))}
  cccc 1001 0010 1101 llll llll llll llll  push Several
  cccc 1000 1011 1101 llll llll llll llll  pop Several
  ${rows(numbered("stm ldm", 1), blockTransfer)}
  cccc 1010 iiii iiii iiii iiii iiii iiii  b ArmTarget
  cccc 1011 iiii iiii iiii iiii iiii iiii  bl ArmTarget
  cccc 1111 iiii iiii iiii iiii iiii iiii  svc #Number`;

const thumbTransfer = (name: string, bits: string, offset: string) => `
  ${bits}000 00nn nddd  ${name} Rd, [Rn]
  ${bits}iii iinn nddd  ${name} Rd, [Rn, #${offset}]`;

/** ADD, CMP and MOV with high registers need at least one. With two low ones, ARMv4T leaves them undefined. */
const THUMB = `
  0000 0000 00mm mddd  movs Rd, Rm
  ${rows(SHIFTS.slice(0, 3), (shift, bits) => `000${bits} iii iimm mddd  ${shift}s Rd, Rm, #${amountOf(shift)}`)}
  ${rows(
    numbered("adds subs", 1),
    (name, bit) => `
  0011 ${bit}ddd iiii iiii  ${name} Rd, #Number
  0001 10${bit}m mmnn nddd  ${name} Rd, Rn, Rm
  0001 11${bit}i iinn nddd  ${name} Rd, Rn, #Number`,
  )}
  0010 0ddd iiii iiii  movs Rd, #Number
  0010 1ddd iiii iiii  cmp Rd, #Number
  0100 0010 01mm mddd  rsbs Rd, Rm, #Zero
  0100 0011 01mm mddd  muls Rd, Rm, Rd
  ${rows(
    numbered("ands eors lsls lsrs asrs adcs sbcs rors tst - cmp cmn orrs - bics mvns", 4),
    (name, bits) => (name === "-" ? "" : `0100 00${bits} mm mddd  ${name} Rd, Rm`),
  )}
  ${rows(numbered("add cmp mov", 2), (name, bits) => `0100 01${bits} dmmm mddd  ${name} Rd, EitherHigh`)}
  0100 0111 0mmm m000  bx Rm
  0100 1ddd iiii iiii  ldr Rd, [pc, #Words]
  ${rows(numbered("str strh strb ldrsb ldr ldrh ldrb ldrsh", 3), (name, bits) => `0101 ${bits}m mmnn nddd  ${name} Rd, [Rn, Rm]`)}
  ${rows(
    numbered("str ldr", 1),
    (name, load) => `
  ${thumbTransfer(name, `0110 ${load}`, "Words")}
  ${thumbTransfer(`${name}b`, `0111 ${load}`, "Number")}
  ${thumbTransfer(`${name}h`, `1000 ${load}`, "Halfwords")}
  1001 ${load}ddd 0000 0000  ${name} Rd, [sp]
  1001 ${load}ddd iiii iiii  ${name} Rd, [sp, #Words]`,
  )}
  1010 0ddd iiii iiii  add Rd, pc, #Words
  1010 1ddd iiii iiii  add Rd, sp, #Words
  1011 0000 0iii iiii  add sp, #Words
  1011 0000 1iii iiii  sub sp, #Words
  1011 010l llll llll  push ListWithLr
  1011 110l llll llll  pop ListWithPc
  1100 0nnn llll llll  stm Rn!, List
  1100 1nnn llll llll  ldm LoadBase, List
  1101 1111 iiii iiii  svc #Number
  1101 cccc iiii iiii  b ThumbTarget
  1110 0iii iiii iiii  b ThumbTarget
  1111 0iii iiii iiii  add lr, pc, #FarOffset
  1111 1iii iiii iiii  bl lr+NearOffset`;

function parse(table: string): Row[] {
  return Array.from(table.matchAll(/^ *(\S.*?) {2}(\S+) (.*)$/gm), (row) => {
    const [, pattern = "", mnemonic = "", operands = ""] = row;
    const masks: Record<string, number> = {};
    [...pattern.replaceAll(" ", "")].reverse().forEach((letter, bit) => {
      masks[letter] = (masks[letter] ?? 0) | (1 << bit);
    });
    const { 0: zeros = 0, 1: ones = 0, ".": _ignored, ...fields } = masks;
    return { mask: zeros | ones, match: ones, fields, mnemonic, operands };
  });
}

export const ARM_ROWS = parse(ARM);
export const THUMB_ROWS = parse(THUMB);

/** The bits of `opcode` under `mask`, packed together. */
export function gather(opcode: number, mask = 0): number {
  let value = 0;
  for (let rest = mask, bit = 1; rest !== 0; rest &= rest - 1, bit <<= 1)
    if (opcode & rest & -rest) value |= bit;
  return value;
}

/** The reverse of `gather`. */
export function scatter(value: number, mask = 0): number {
  let opcode = 0;
  for (let rest = mask, bit = 1; rest !== 0; rest &= rest - 1, bit <<= 1)
    if (value & bit) opcode |= rest & -rest;
  return opcode;
}
