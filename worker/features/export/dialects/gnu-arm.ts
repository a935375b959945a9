/** GNU as for the ARM7TDMI, in the unified syntax. */

import { viewOf } from "../../../base/bytes.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Operands } from "./dialect.ts";
import { gnuDialect } from "./gnu.ts";
import { anyOf } from "./terms.ts";

const PC = 15;
const [TST, CMN, MOV, MVN] = [8, 11, 13, 15];

/** Matches the sums that ADR stands for. */
const FROM_PC = /^(add|sub)(\w\w)? (\w+), pc, #(\w+)$/;

const isReserved = anyOf("r[0-9] r1[0-5] a[1-4] v[1-8] wr sb sl fp ip sp lr pc");

const field = (opcode: number, lowest: number, bits = 1) => (opcode >>> lowest) & ((1 << bits) - 1);

/** Of the rotations that give a constant, the assembler takes the smallest. */
function hasUsualRotation(opcode: number): boolean {
  const rotated = (value: number, right: number) => ((value >>> right) | (value << (32 - right))) >>> 0;
  const rotation = 2 * field(opcode, 8, 4);
  const value = rotated(field(opcode, 0, 8), rotation);
  for (let smaller = 0; smaller < rotation; smaller += 2)
    if (rotated(value, 32 - smaller) < 0x100) return false;
  return true;
}

/** The assembler clears the fields that an instruction ignores, and objects to what the manual calls unpredictable. */
function isUsualArm(opcode: number): boolean {
  const is = (mask: number, match: number) => (opcode & mask) === match;
  const [rn = 0, rd = 0, rs = 0, rm = 0] = [16, 12, 8, 0].map((lowest) => field(opcode, lowest, 4));
  const writesBack = !field(opcode, 24) || field(opcode, 21) === 1;
  const isUsualTransfer = (hasIndex: boolean, offset: number) =>
    !(writesBack && (rn === PC || rn === rd)) &&
    (hasIndex ? rm !== PC : offset > 0 || field(opcode, 23) === 1) &&
    (rn !== PC || field(opcode, 20) === 1);

  // BX, B, BL and SWI
  if (is(0x0ffffff0, 0x012fff10)) return rm !== PC;
  if (is(0x0e000000, 0x0a000000) || is(0x0f000000, 0x0f000000)) return true;
  // MUL and MLA, the long multiplications, and SWP
  if (is(0x0f0000f0, 0x90)) {
    if ([rn, rd, rs, rm].includes(PC) || rn === rm) return false;
    return field(opcode, 23) ? rd !== rn && rd !== rm : field(opcode, 21) === 1 || rd === 0;
  }
  if (is(0x0fb00ff0, 0x01000090)) return ![rn, rd, rm].includes(PC) && rn !== rd && rn !== rm;
  // STRH, LDRH, LDRSB and LDRSH
  if (is(0x0e000090, 0x90))
    return rd !== PC && (field(opcode, 22) === 1 || rs === 0) && isUsualTransfer(!field(opcode, 22), rs + rm);
  // MRS and MSR
  if (is(0x0d900000, 0x01000000))
    return field(opcode, 21)
      ? rn > 0 && (field(opcode, 25) ? hasUsualRotation(opcode) : rm !== PC)
      : rd !== PC;
  // Data processing
  if (is(0x0c000000, 0)) {
    const operation = field(opcode, 21, 4);
    if (
      operation >= TST && operation <= CMN ? rd !== 0 : (operation === MOV || operation === MVN) && rn !== 0
    )
      return false;
    return field(opcode, 25) ? hasUsualRotation(opcode) : !field(opcode, 4) || ![rn, rd, rs, rm].includes(PC);
  }
  // LDR and STR
  if (is(0x0c000000, 0x04000000)) {
    if (rd === PC && (!is(0x00500000, 0x00100000) || is(0x01200000, 0x00200000) || (rn === PC && opcode & 3)))
      return false;
    return isUsualTransfer(field(opcode, 25) === 1, field(opcode, 0, 12));
  }
  // LDM and STM. It makes LDR or STR of a POP or PUSH of one register.
  const list = field(opcode, 0, 16);
  if (rn === PC || list === 0) return false;
  const isUserBank = field(opcode, 22) === 1 && !(field(opcode, 20) && field(opcode, PC));
  return !field(opcode, 21) || !(field(list, rn) || isUserBank);
}

function isUsualThumb(opcode: number, text: string): boolean {
  const is = (mask: number, match: number) => (opcode & mask) === match;
  // It has a shorter form for adding a constant to the same register.
  if (is(0xfc00, 0x1c00)) return field(opcode, 0, 3) !== field(opcode, 3, 3);
  // ADD, CMP and MOV for the high registers are unpredictable with two low ones.
  if (is(0xfc00, 0x4400) && !is(0x0300, 0x0300))
    return !is(0xc0, 0) && !/^cmp.*pc|^add pc, pc|^mov (sp|pc), (sp|pc)/.test(text);
  // LDM and STM
  if (is(0xf000, 0xc000)) return field(opcode, 11) === 1 || !field(opcode, field(opcode, 8, 3));
  // SUB SP, #0, and a half of BL that stands alone
  return opcode !== 0xb080 && !/^(bl lr|add lr, pc, #)/.test(text);
}

function instruction(decoded: Decoded, operands: Operands, address: number): string | undefined {
  const { bytes, text, mode, pc, target, operand } = decoded;
  const unit = mode.thumb ? 2 : 4;
  if (address % unit !== 0 || address % 4 !== pc % 4 || text.startsWith(".")) return undefined;
  const view = viewOf(bytes);
  if (!(mode.thumb ? isUsualThumb(view.getUint16(0, true), text) : isUsualArm(view.getUint32(0, true))))
    return undefined;
  const relative = (to: number) => operands.relative((to - pc) | 0);
  if (target !== undefined && !text.startsWith("bx")) return text.replace(/\S+$/, () => relative(target));
  const [, operation, condition = "", register, distance] = FROM_PC.exec(text) ?? [];
  if (operation) {
    const [base, size] = [mode.thumb ? (pc & ~3) + 4 : pc + 8, Number(distance)];
    if (size >= 2 ** 31) return undefined;
    const label = relative(operation === "add" ? base + size : base - size);
    return label.startsWith(".") || (operation === "sub" && size === 0)
      ? text
      : `adr${condition} ${register}, ${label}`;
  }
  return operand === undefined ? text : text.replace(/\[pc[^\]]*\]$/, () => relative(operand));
}

export const gnuArm = gnuDialect({
  package: "binutils-arm-none-eabi",
  prefixes: ["arm-none-eabi-"],
  flags: "-mcpu=arm7tdmi -mno-warn-deprecated -mno-warn-syms",
  directives: [".syntax unified", ".balign 4"],
  comment: "@",
  numbers: { 1: ".byte", 2: ".hword", 4: ".word" },
  isReserved,
  modeDirectives: ({ thumb }) => [thumb ? ".thumb" : ".arm"],
  instruction,
});
