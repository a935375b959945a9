/** The text of each kind of operand in arm-opcodes.ts. The assembler's arm-operands.ts reads it back. */
import { gather, type Row } from "./arm-opcodes.ts";
import { hex, signed, signedHex } from "./reader.ts";

export const PREFIX = "0x";
export const [SP, LR, PC] = [13, 14, 15];
export const REGISTERS = Array.from({ length: 16 }, (_, n) => ["sp", "lr", "pc"][n - SP] ?? `r${n}`);

/** The parts of a status register that MSR can write, from the highest bit of its field. */
export const STATUS_PARTS = "fsxc";

const rotateRight = (value: number, bits: number) => ((value >>> bits) | (value << (32 - bits))) >>> 0;

/** The 12 bits that make `value` from a byte and the least even rotation, if there are any. */
export function rotatedField(value: number): number | undefined {
  for (let rotation = 0; rotation < 16; rotation++) {
    const byte = rotateRight(value, (32 - rotation * 2) % 32);
    if (byte < 0x100) return (rotation << 8) | byte;
  }
}

const number = (value: number) => (value > 9 ? hex(value, 1, PREFIX) : String(value));

/** Another rotation of the same value may set the carry differently, so it is spelt out. */
function rotated(field: number): string {
  const [byte, rotation] = [field & 0xff, (field >> 8) * 2];
  const value = rotateRight(byte, rotation);
  return rotatedField(value) === field ? number(value) : `${byte}, #${rotation}`;
}

function list(mask: number): string | undefined {
  return mask ? `{${REGISTERS.filter((_, n) => mask & (1 << n)).join(", ")}}` : undefined;
}

/** Thumb's PUSH and POP have a ninth bit for one more register. */
const listWith = (register: number, mask: number) => list((mask & 0xff) | ((mask >> 8) << register));

/** Returns nothing if the row has no text for this opcode. */
type Show = (opcode: number, fields: Row["fields"], target: string) => string | undefined;

const ofField =
  (letter: string, show: (value: number) => string | undefined): Show =>
  (opcode, fields) =>
    show(gather(opcode, fields[letter]));

const register = (letter: string) => ofField(letter, (n) => REGISTERS[n]);
const withSign =
  (show: Show): Show =>
  (opcode, fields, target) =>
    (gather(opcode, fields.u) ? "" : "-") + show(opcode, fields, target);

export const OPERANDS = {
  Rd: register("d"),
  Rn: register("n"),
  Rm: register("m"),
  Rs: register("s"),
  Index: withSign(register("m")),
  EitherHigh: (opcode, { d, m }) =>
    gather(opcode, d) > 7 || gather(opcode, m) > 7 ? REGISTERS[gather(opcode, m)] : undefined,
  /** Thumb's LDM writes its base back unless it loads it. */
  LoadBase: (opcode, { n }) => REGISTERS[gather(opcode, n)] + (opcode & (1 << gather(opcode, n)) ? "" : "!"),
  Zero: () => "0",
  Number: ofField("i", number),
  Halfwords: ofField("i", (count) => number(count * 2)),
  Words: ofField("i", (count) => number(count * 4)),
  Offset: withSign(ofField("i", number)),
  Rotated: ofField("i", rotated),
  Shift: ofField("i", number),
  Shift32: ofField("i", (amount) => number(amount || 32)),
  DecimalShift: ofField("i", String),
  DecimalShift32: ofField("i", (amount) => String(amount || 32)),
  List: ofField("l", list),
  /** Assemblers turn PUSH and POP of one register into STR and LDR. */
  Several: ofField("l", (mask) => (mask & (mask - 1) ? list(mask) : undefined)),
  ListWithLr: ofField("l", (mask) => listWith(LR, mask)),
  ListWithPc: ofField("l", (mask) => listWith(PC, mask)),
  Status: (opcode, { p, f }) => {
    const parts = [...STATUS_PARTS].filter((_, index) => gather(opcode, f) & (8 >> index)).join("");
    return parts ? `${gather(opcode, p) ? "spsr" : "cpsr"}_${parts}` : undefined;
  },
  ArmTarget: (_opcode, _fields, target) => target,
  ThumbTarget: (_opcode, _fields, target) => target,
  /** The two halves of Thumb's BL, where they stand alone. */
  FarOffset: ofField("i", (offset) => signedHex(signed(offset, 11) * 0x1000, 1, PREFIX)),
  NearOffset: ofField("i", (offset) => hex(offset * 2, 1, PREFIX)),
} satisfies Record<string, Show>;

export type OperandKind = keyof typeof OPERANDS;

/** Splits a row's operands so that the odd items are kinds of operand, and the even ones the text between them. */
export const piecesOf = (row: Row) => row.operands.split(/([A-Z]\w*)/);
