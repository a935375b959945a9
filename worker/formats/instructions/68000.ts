import { CONDITIONS, ROWS } from "./68000-opcodes.ts";
import {
  addressRegister,
  allows,
  type Context,
  effectiveAddress,
  immediate,
  named,
  registerList,
  signedWord,
} from "./68000-operands.ts";
import type { Instruction } from "./instruction.ts";
import { type FlowPatterns, flowOf } from "./opcodes.ts";
import { decoder, signed, signedHex } from "./reader.ts";

const SIZES: Record<string, number> = { b: 1, w: 2, l: 4 };

const FLOWS: FlowPatterns = [
  [/^(bra|jmp)/, "jump"],
  [/^(bsr|jsr|trap$)/, "call"],
  [/^d?bC/, "branch"],
  [/^rt/, "return"],
  [/^illegal/, "invalid"],
];

const OPERANDS: Record<string, (context: Context) => string | number> = {
  dX: ({ opcode }) => `d${(opcode >> 9) & 7}`,
  dY: ({ opcode }) => `d${opcode & 7}`,
  aX: ({ opcode }) => addressRegister((opcode >> 9) & 7),
  aY: ({ opcode }) => addressRegister(opcode & 7),
  number: immediate,
  bit: ({ reader }) => reader.takeBigEndian(2) & 0xff,
  quick: ({ opcode }) => (opcode >> 9) & 7 || 8,
  small: ({ opcode }) => signedHex(signed(opcode, 8)),
  vector: ({ opcode }) => opcode & 15,
  offset: ({ reader }) => signedHex(signedWord(reader)),
  near: (context) => named(context, context.reader.next + signed(context.opcode, 8)),
  far: (context) => named(context, context.reader.next + signedWord(context.reader)),
};

interface Form {
  name: string;
  /** The words of the row's operands, and the text between them. */
  pieces: string[];
  size: number;
  flow: Instruction["flow"];
}

function lookUp(opcode: number): Form | null {
  for (const { mask, match, mnemonic, operands } of ROWS) {
    if ((opcode & mask) !== match) continue;
    const name = mnemonic
      .replace("S", "bwl?".charAt((opcode >> 6) & 3))
      .replace("C", CONDITIONS[(opcode >> 8) & 15] as string);
    const size = SIZES[name.split(".")[1] ?? ""] ?? (name === "btst" ? 1 : 2);
    const classes = operands.match(/(?<=<)\w+/g) ?? [];
    if (name.endsWith("?") || !classes.every((kind) => allows(kind, opcode, size))) continue;
    const pieces = operands.split(/(<\w+>|\w+)/);
    return { name: name === "dbf" ? "dbra" : name, pieces, size, flow: flowOf(mnemonic, FLOWS) };
  }
  return null;
}

/** What `lookUp` gave for each opcode that has been decoded. */
const forms = new Array<Form | null | undefined>(0x10000);

export const decode68000 = decoder(
  (reader) => {
    const opcode = reader.takeBigEndian(2);
    if (forms[opcode] === undefined) forms[opcode] = lookUp(opcode);
    const form = forms[opcode];
    if (!form) return undefined;
    const { name, pieces, size, flow } = form;
    const role = flow !== "next" ? "target" : name === "lea" || name === "pea" ? "value" : "operand";
    const context: Context = { reader, opcode, size, role };
    // The mask comes first whichever way the registers go.
    const list = name.startsWith("movem") ? registerList(reader.takeBigEndian(2), opcode) : "";
    let operands = "";
    for (const piece of pieces) {
      if (piece.startsWith("<")) operands += effectiveAddress(piece.slice(1, -1), context);
      else operands += piece === "list" ? list : (OPERANDS[piece]?.(context) ?? piece);
    }
    return { text: `${name} ${operands}`.trim(), flow };
  },
  { unit: 2 },
);
