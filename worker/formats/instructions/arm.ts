/** armv4t.ts says what an instruction does, and the rows of arm-opcodes.ts give its text. */
import { ALWAYS, ARM_ROWS, CONDITIONS, gather, type Row, THUMB_ROWS } from "./arm-opcodes.ts";
import { OPERANDS, type OperandKind, PREFIX, piecesOf } from "./arm-operands.ts";
import { armBehaviour, thumbBehaviour } from "./armv4t.ts";
import type { Decoder } from "./instruction.ts";
import { type DecodeResult, decoder, hex, type Reader, signed } from "./reader.ts";

/** The top five bits of the halves of Thumb's BL. */
const [BL_FIRST, BL_SECOND] = [0b11110, 0b11111];

type Printer = (opcode: number, target: string) => string | undefined;

function printRow(row: Row, pieces: string[], opcode: number, target: string): string | undefined {
  const condition = row.fields.c === undefined ? ALWAYS : gather(opcode, row.fields.c);
  let text = `${row.mnemonic}${condition === ALWAYS ? "" : CONDITIONS[condition]} ${pieces[0]}`;
  for (let i = 1; i < pieces.length; i += 2) {
    const operand = OPERANDS[pieces[i] as OperandKind](opcode, row.fields, target);
    if (operand === undefined) return undefined;
    text += operand + pieces[i + 1];
  }
  return text;
}

/** The bits under `keyMask` leave only a few rows to try. */
function printerOf(rows: Row[], keyMask: number): Printer {
  const forms = rows.map((row) => ({ row, pieces: piecesOf(row) }));
  const byKey = new Map<number, typeof forms>();
  return (opcode, target) => {
    const key = opcode & keyMask;
    let candidates = byKey.get(key);
    if (!candidates) {
      candidates = forms.filter(({ row }) => ((key ^ row.match) & row.mask & keyMask) === 0);
      byKey.set(key, candidates);
    }
    for (const { row, pieces } of candidates) {
      const text = (opcode & row.mask) === row.match && printRow(row, pieces, opcode, target);
      if (text) return text;
    }
  };
}

const targetText = (reader: Reader, target: number) => reader.target(target, hex(target, 8, PREFIX));

/** The CPU runs the halves of a BL as two instructions, and only the second one jumps. */
function longBranch(reader: Reader, first: number): DecodeResult {
  const offset = signed(first, 11) * 0x1000 + (reader.take(2) & 0x7ff) * 2;
  return { text: `bl ${targetText(reader, (reader.address + 4 + offset) >>> 0)}`, flow: "next" };
}

function decoderOf(thumb: boolean): Decoder {
  const unit = thumb ? 2 : 4;
  const print = thumb ? printerOf(THUMB_ROWS, 0xffc0) : printerOf(ARM_ROWS, 0x0ff000f0);
  return decoder(
    (reader) => {
      const opcode = reader.take(unit);
      if (thumb && opcode >> 11 === BL_FIRST && (reader.bytes[3] ?? 0) >> 3 === BL_SECOND)
        return longBranch(reader, opcode);
      const behaviour = (thumb ? thumbBehaviour : armBehaviour)(opcode, reader.address);
      if (!behaviour) return undefined;
      const { flow, target, operand, nextMode } = behaviour;
      const label = target === undefined ? "" : targetText(reader, target);
      const literal = operand === undefined ? "" : reader.operand(operand, "");
      // The chip runs some encodings that have no syntax, such as an empty list of registers.
      let text = print(opcode, label) ?? `.inst ${hex(opcode, unit * 2, PREFIX)}`;
      if (literal) text = text.replace(/\[pc[^\]]*\]$/, () => literal);
      return nextMode ? { text, flow, nextMode } : { text, flow };
    },
    { unit, prefix: PREFIX },
  );
}

const [arm, thumb] = [decoderOf(false), decoderOf(true)];

export const decodeArm: Decoder = (bytes, address, mode, nameOf) =>
  (mode.thumb ? thumb : arm)(bytes, address, mode, nameOf);
