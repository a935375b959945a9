/** Works out an opcode's flow and addresses on an ARM7TDMI with no coprocessor. An undefined opcode gives none. */
import type { Instruction } from "./instruction.ts";
import { signed } from "./reader.ts";

export type Behaviour = Omit<Instruction, "length" | "text">;

const [LR, PC] = [14, 15];
const [ALWAYS, NEVER] = [14, 15];
const [SUB, TST, CMN, MOV] = [2, 8, 11, 13];
const NEXT: Behaviour = { flow: "next" };

const field = (opcode: number, lowest: number, bits = 1) => (opcode >>> lowest) & ((1 << bits) - 1);

export function armBehaviour(opcode: number, address: number): Behaviour | undefined {
  const is = (mask: number, match: number) => (opcode & mask) === match;
  const condition = field(opcode, 28, 4);
  const jump = condition === ALWAYS ? "jump" : "branch";
  const pc = address + 8;
  const [base, destination] = [field(opcode, 16, 4), field(opcode, 12, 4)];
  const [preIndexed, upward, loads] = [field(opcode, 24), field(opcode, 23), field(opcode, 20)];
  const transfer = (offset?: number): Behaviour => {
    const flow = !loads || destination !== PC ? "next" : is(0x0fff0fff, 0x049d0004) ? "return" : jump;
    if (base !== PC || !preIndexed || offset === undefined) return { flow };
    return { flow, operand: (pc + (upward ? offset : -offset)) >>> 0 };
  };

  if (condition === NEVER) return undefined;
  // BX
  if (is(0x0ffffff0, 0x012fff10)) return { flow: field(opcode, 0, 4) === LR ? "return" : jump };
  // MUL and MLA, the long multiplications, SWP
  if (is(0x0fc000f0, 0x90) || is(0x0f8000f0, 0x00800090) || is(0x0fb00ff0, 0x01000090)) return NEXT;
  // STRH, LDRH, LDRSB, LDRSH
  if (is(0x0e000090, 0x90)) {
    const kind = field(opcode, 5, 2);
    if (kind === 0 || (!loads && kind !== 1) || is(0x01200000, 0x00200000)) return undefined;
    return transfer(field(opcode, 22) ? field(opcode, 8, 4) * 16 + field(opcode, 0, 4) : undefined);
  }
  // MRS and MSR, which take the place of comparisons that set no flags
  if (is(0x0d900000, 0x01000000))
    return is(0x0fbf0fff, 0x010f0000) || is(0x0fb0fff0, 0x0120f000) || is(0x0fb0f000, 0x0320f000)
      ? NEXT
      : undefined;
  // Data processing
  if (is(0x0c000000, 0)) {
    const operation = field(opcode, 21, 4);
    if (destination !== PC || (operation >= TST && operation <= CMN)) return NEXT;
    const returns = operation === MOV ? is(0x02000fff, LR) : operation === SUB && base === LR;
    return { flow: returns ? "return" : jump };
  }
  // LDR and STR
  if (is(0x0e000000, 0x04000000)) return transfer(field(opcode, 0, 12));
  if (is(0x0e000010, 0x06000000)) return transfer();
  // LDM and STM
  if (is(0x0e000000, 0x08000000)) return loads && field(opcode, PC) ? { flow: "return" } : NEXT;
  // B and BL
  if (is(0x0e000000, 0x0a000000))
    return { flow: field(opcode, 24) ? "call" : jump, target: (pc + signed(opcode, 24) * 4) >>> 0 };
  // SWI
  return is(0x0f000000, 0x0f000000) ? { flow: "call" } : undefined;
}

/** Takes each half of BL as an instruction of its own, as the CPU does. */
export function thumbBehaviour(opcode: number, address: number): Behaviour | undefined {
  const is = (mask: number, match: number) => (opcode & mask) === match;
  const pc = address + 4;
  const wordAlignedPc = (pc & ~3) >>> 0;

  // BX PC, BX LR, MOV PC, LR
  if (opcode === 0x4778) return { flow: "jump", target: wordAlignedPc, nextMode: { thumb: false } };
  if (opcode === 0x4770 || opcode === 0x46f7) return { flow: "return" };
  // BX, and MOV or ADD to the PC
  if (is(0xff00, 0x4700)) return is(0x87, 0) ? { flow: "jump" } : undefined;
  if (is(0xfd87, 0x4487)) return { flow: "jump" };
  // LDR from a literal pool
  if (is(0xf800, 0x4800)) return { flow: "next", operand: (wordAlignedPc + field(opcode, 0, 8) * 4) >>> 0 };
  // POP with the PC; then ADD SP, PUSH and POP
  if (is(0xff00, 0xbd00)) return { flow: "return" };
  if (is(0xf000, 0xb000)) return is(0x0f00, 0) || is(0x0600, 0x0400) ? NEXT : undefined;
  // SWI, and the second half of BL
  if (is(0xff00, 0xdf00) || is(0xf800, 0xf800)) return { flow: "call" };
  if (is(0xff00, 0xde00) || is(0xf800, 0xe800)) return undefined;
  // B, with and without a condition
  if (is(0xf000, 0xd000)) return { flow: "branch", target: (pc + signed(opcode, 8) * 2) >>> 0 };
  if (is(0xf800, 0xe000)) return { flow: "jump", target: (pc + signed(opcode, 11) * 2) >>> 0 };
  return NEXT;
}
