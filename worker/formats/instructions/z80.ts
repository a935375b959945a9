import { IO_SPACE } from "./instruction.ts";
import { type FlowPatterns, flowOf } from "./opcodes.ts";
import { type DecodeResult, decoder, hex, type Reader, signed, signedHex } from "./reader.ts";
import { SM83, SM83_AFTER_CB, Z80, Z80_AFTER_CB, Z80_AFTER_ED } from "./z80-opcodes.ts";

// HALT and STOP are not here, as an interrupt or a button ends them.
const FLOWS: FlowPatterns = [
  [/^(j[pr] \w+,|djnz)/, "branch"],
  [/^j[pr]/, "jump"],
  [/^(call|rst)/, "call"],
  [/^ret/, "return"],
];

const [BITS, EXTENDED, INDEX_X, INDEX_Y] = [0xcb, 0xed, 0xdd, 0xfd];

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

/** The offset comes before the opcode. An opcode for a register also copies the result there. */
function indexedBits(reader: Reader, index: string): DecodeResult {
  const place = `(${index}${operandText("O", reader, 0)})`;
  const syntax = Z80_AFTER_CB[reader.take()] as string;
  const copies = !syntax.startsWith("bit") && !syntax.endsWith("(hl)");
  return {
    text: syntax.replace(/\S+$/, (register) => (copies ? `${place}, ${register}` : place)),
    flow: "next",
  };
}

/** A prefix turns (HL) into an indexed address, or else HL, H and L into the index and its halves. */
function indexed(reader: Reader, index: string): DecodeResult {
  const following = reader.bytes[1];
  if (following === EXTENDED || following === INDEX_X || following === INDEX_Y)
    return withOperands("nop", reader);
  const opcode = reader.take();
  if (opcode === BITS) return indexedBits(reader, index);
  let syntax = Z80[opcode] as string;
  if (syntax.includes("(hl)") && syntax !== "jp (hl)") syntax = syntax.replace("hl", `${index}O`);
  else if (syntax !== "ex de, hl")
    syntax = syntax.replace(/\bhl\b/g, index).replace(/\b[hl]\b/g, `${index}$&`);
  return withOperands(syntax, reader, opcode);
}

export const decodeZ80 = decoder((reader) => {
  const opcode = reader.take();
  if (opcode === INDEX_X || opcode === INDEX_Y) return indexed(reader, opcode === INDEX_X ? "ix" : "iy");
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
