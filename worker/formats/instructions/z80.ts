import { IO_SPACE } from "./instruction.ts";
import { type FlowPatterns, flowOf } from "./opcodes.ts";
import { type DecodeResult, decoder, hex, type Reader, signed, signedHex } from "./reader.ts";
import {
  BITS,
  EXTENDED,
  INDEXES,
  type IndexTables,
  SM83,
  SM83_AFTER_CB,
  Z80,
  Z80_AFTER_CB,
  Z80_AFTER_ED,
} from "./z80-opcodes.ts";

// HALT and STOP are not here, as an interrupt or a button ends them.
const FLOWS: FlowPatterns = [
  [/^(j[pr] \w+,|djnz)/, "branch"],
  [/^j[pr]/, "jump"],
  [/^(call|rst)/, "call"],
  [/^ret/, "return"],
];

/** Reads the operand that a capital stands for in the tables. */
function operandText(kind: string, reader: Reader, opcode: number): string {
  const address = (role: "operand" | "target", value: number) => reader[role](value, hex(value, 4));
  const offset = () => signed(reader.take(), 8);
  switch (kind) {
    case "W":
      return address("operand", reader.take(2));
    case "H":
      return address("operand", 0xff00 + reader.take());
    case "P": {
      const port = reader.take();
      reader.addresses.operand = IO_SPACE + port;
      return hex(port, 2);
    }
    case "J":
      return address("target", reader.take(2));
    case "R":
      return address("target", (offset() + reader.next) & 0xffff);
    case "T":
      return reader.target(opcode & 0x38, hex(opcode & 0x38, 2));
    case "S":
      return signedHex(offset(), 2);
    case "O":
      return signedHex(offset(), 2).replace(/^\$/, "+$$");
    case "D":
      return hex(reader.take(2), 4);
    default:
      return hex(reader.take(), 2);
  }
}

function withOperands(syntax: string, reader: Reader, opcode = 0): DecodeResult {
  const text = syntax.replace(/[A-Z]/g, (kind) => operandText(kind, reader, opcode));
  return { text, flow: flowOf(syntax, FLOWS) };
}

function indexed(reader: Reader, { plain, afterCb }: IndexTables): DecodeResult {
  const following = reader.bytes[1] ?? 0;
  if (following === EXTENDED || INDEXES.has(following)) return withOperands("nop", reader);
  const opcode = reader.take();
  if (opcode !== BITS) return withOperands(plain[opcode] as string, reader, opcode);
  // The offset comes before the opcode.
  const decoded = withOperands(afterCb[reader.bytes[3] ?? 0] as string, reader);
  reader.take();
  return decoded;
}

export const decodeZ80 = decoder((reader) => {
  const opcode = reader.take();
  const tables = INDEXES.get(opcode);
  if (tables) return indexed(reader, tables);
  if (opcode === EXTENDED) return withOperands(Z80_AFTER_ED[reader.take()] ?? "nop", reader);
  return withOperands(
    (opcode === BITS ? Z80_AFTER_CB[reader.take()] : Z80[opcode]) as string,
    reader,
    opcode,
  );
});

export const decodeSm83 = decoder((reader) => {
  const opcode = reader.take();
  const syntax = opcode === BITS ? SM83_AFTER_CB[reader.take()] : SM83[opcode];
  // The CPU skips the byte after STOP.
  if (syntax === "stop") reader.take();
  return syntax ? withOperands(syntax.replace("(", "[").replace(")", "]"), reader, opcode) : undefined;
});
