/**
 * The Z80's opcodes in Zilog's syntax and the SM83's in that of RGBDS, with a capital for each operand:
 *   B, D a number of one or two bytes   S a signed byte   O the same, with its sign always written
 *   W an address   H an address in page $FF   J, R absolute and relative target   T a restart's target
 *   P an I/O port
 */
import { type Opcodes, parseOpcodes } from "./opcodes.ts";

export const [BITS, EXTENDED] = [0xcb, 0xed];

const REGISTERS = ["b", "c", "d", "e", "h", "l", "(hl)", "a"];
const PAIRS = ["bc", "de", "hl", "sp"];
const STACKED_PAIRS = ["bc", "de", "hl", "af"];
const CONDITIONS = ["nz", "z", "nc", "c", "po", "pe", "p", "m"];
const ARITHMETIC = ["add a,", "adc a,", "sub", "sbc a,", "and", "xor", "or", "cp"];

/** One opcode for each of `choices`, which takes the place of the star. */
function series(first: number, step: number, syntax: string, choices: string[]): Opcodes {
  return Object.fromEntries(choices.map((choice, i) => [first + i * step, syntax.replace("*", choice)]));
}

/** Eight opcodes for each operation, one for each register. */
function onRegisters(first: number, operations: string[]): Opcodes {
  const all = operations.flatMap((operation) => REGISTERS.map((register) => `${operation} ${register}`));
  return series(first, 1, "*", all);
}

const conditionals = (conditions: string[]): Opcodes => ({
  ...series(0x20, 8, "jr *, R", conditions.slice(0, 4)),
  ...series(0xc0, 8, "ret *", conditions),
  ...series(0xc2, 8, "jp *, J", conditions),
  ...series(0xc4, 8, "call *, J", conditions),
});

const SHARED: Opcodes = {
  ...series(0x01, 16, "ld *, D", PAIRS),
  ...series(0x03, 16, "inc *", PAIRS),
  ...series(0x09, 16, "add hl, *", PAIRS),
  ...series(0x0b, 16, "dec *", PAIRS),
  ...series(0x04, 8, "inc *", REGISTERS),
  ...series(0x05, 8, "dec *", REGISTERS),
  ...series(0x06, 8, "ld *, B", REGISTERS),
  ...series(0x07, 8, "*", ["rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf"]),
  ...onRegisters(0x40, [...REGISTERS.map((register) => `ld ${register},`), ...ARITHMETIC]),
  ...series(0xc1, 16, "pop *", STACKED_PAIRS),
  ...series(0xc5, 16, "push *", STACKED_PAIRS),
  ...series(0xc6, 8, "* B", ARITHMETIC),
  ...parseOpcodes(`
    00 nop | 02 ld (bc), a | 0a ld a, (bc) | 12 ld (de), a | 1a ld a, (de) | 18 jr R | 76 halt
    c3 jp J | c9 ret | cd call J | f3 di | fb ei | f9 ld sp, hl | c7 cf d7 df e7 ef f7 ff rst T`),
};

const afterCb = (seventhShift: string) =>
  onRegisters(0, [
    ...["rlc", "rrc", "rl", "rr", "sla", "sra", seventhShift, "srl"],
    ...["bit", "res", "set"].flatMap((operation) => REGISTERS.map((_, bit) => `${operation} ${bit},`)),
  ]);

export const Z80: Opcodes = {
  ...SHARED,
  ...conditionals(CONDITIONS),
  ...parseOpcodes(`
    08 ex af, af' | 10 djnz R | 22 ld (W), hl | 2a ld hl, (W) | 32 ld (W), a | 3a ld a, (W)
    d3 out (P), a | db in a, (P) | d9 exx | e3 ex (sp), hl | e9 jp (hl) | eb ex de, hl`),
};

export const Z80_AFTER_CB = afterCb("sll");

/** A prefix turns (HL) into an indexed address, or else HL, H and L into the index and its halves. */
function withIndex(syntax: string, index: string): string {
  if (syntax.includes("(hl)") && syntax !== "jp (hl)") return syntax.replace("hl", `${index}O`);
  return syntax === "ex de, hl"
    ? syntax
    : syntax.replace(/\bhl\b/g, index).replace(/\b[hl]\b/g, `${index}$&`);
}

/** Every one of these works on the indexed address. An opcode for a register also copies the result there. */
function bitsWithIndex(syntax: string, index: string): string {
  const copies = !syntax.startsWith("bit") && !syntax.endsWith("(hl)");
  return syntax.replace(/\S+$/, (register) => `(${index}O)${copies ? `, ${register}` : ""}`);
}

export interface IndexTables {
  plain: Opcodes;
  afterCb: Opcodes;
}

function indexTables(index: string): IndexTables {
  const changed = (opcodes: Opcodes, change: typeof withIndex) =>
    Object.fromEntries(Object.entries(opcodes).map(([opcode, syntax]) => [opcode, change(syntax, index)]));
  return { plain: changed(Z80, withIndex), afterCb: changed(Z80_AFTER_CB, bitsWithIndex) };
}

/** The opcodes that follow each index prefix. */
export const INDEXES = new Map([
  [0xdd, indexTables("ix")],
  [0xfd, indexTables("iy")],
]);

/** An opcode that is left out does nothing. */
export const Z80_AFTER_ED: Opcodes = {
  ...series(0x40, 8, "in *, (c)", REGISTERS.with(6, "f")),
  ...series(0x41, 8, "out (c), *", REGISTERS.with(6, "0")),
  ...series(0x42, 16, "sbc hl, *", PAIRS),
  ...series(0x4a, 16, "adc hl, *", PAIRS),
  ...series(0x43, 16, "ld (W), *", PAIRS),
  ...series(0x4b, 16, "ld *, (W)", PAIRS),
  ...parseOpcodes(`
    44 4c 54 5c 64 6c 74 7c neg | 45 55 5d 65 6d 75 7d retn | 4d reti
    46 4e 66 6e im 0 | 56 76 im 1 | 5e 7e im 2
    47 ld i, a | 4f ld r, a | 57 ld a, i | 5f ld a, r | 67 rrd | 6f rld
    a0 ldi | a1 cpi | a2 ini | a3 outi | a8 ldd | a9 cpd | aa ind | ab outd
    b0 ldir | b1 cpir | b2 inir | b3 otir | b8 lddr | b9 cpdr | ba indr | bb otdr`),
};

export const SM83: Opcodes = {
  ...SHARED,
  ...conditionals(CONDITIONS.slice(0, 4)),
  ...parseOpcodes(`
    08 ld (W), sp | 10 stop | 22 ld (hl+), a | 2a ld a, (hl+) | 32 ld (hl-), a | 3a ld a, (hl-)
    d9 reti | e0 ldh (H), a | f0 ldh a, (H) | e2 ldh (c), a | f2 ldh a, (c)
    e8 add sp, S | f8 ld hl, spO | e9 jp hl | ea ld (W), a | fa ld a, (W)`),
};

export const SM83_AFTER_CB = afterCb("swap");
