/** GNU as for the 68000, in Motorola's syntax with C's numbers. */

import { viewOf } from "../../../base/bytes.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { signed } from "../../../formats/instructions/reader.ts";
import type { Operands, Term } from "./dialect.ts";
import { GNU_PREFIX, gnuDialect } from "./gnu.ts";
import { anyOf, exactly } from "./terms.ts";

const ADDRESS_BITS = 24;
const MOVE_LONG_TO_REGISTER = 0x203c;
const NOT_QUICK = "not_quick";
/** The 68000 ignores these bits of an index word, in which its successors have a scale and longer forms. */
const UNUSED_INDEX_BITS = 0x0700;

/** With no `%` before registers, those of every later CPU and coprocessor are reserved too. */
const isReserved = anyOf(`
  z?[ad][0-7][lu]? z?pc sp ssp usp isp msp fp[0-7]? fp[ics] fp[cs]r fpiar cop[0-7] sr ccr? control status iaddr
  acc[0-3]? accext01 accext23 macsr mask sfcr? dfcr? cacr caar vbr [id]tt[01] [id]acr[01] acr[0-7] tcr? tt[01] ac[01]?
  mmusr acusr urp srp crp drp buscr pcr psr pcsr cal val scc ba[cd][0-7] [idbn]c asid mmubar rombar[01]? rambar[01]?
  mbar[0-2]? mbb mbo cac flashbar mpcr edrambar secmbar pcr[1-3][ul][01] cpucr rgpiobar ${NOT_QUICK}`);

const sizeOf = (mnemonic: string) => (mnemonic.endsWith(".l") ? 4 : 2);
const numberOf = (number: string) =>
  Number(number.replace(/^-?\$/, "0x")) * (number.startsWith("-") ? -1 : 1);

/** Counts the bytes that an operand has after the opcode. */
function extensionOf(operand: string, mnemonic: string): number {
  if (operand.startsWith("#"))
    return /^(moveq|addq|subq|trap|(as|ls|rox?)[lr])/.test(mnemonic) ? 0 : sizeOf(mnemonic);
  if (operand.endsWith(").l")) return 4;
  return operand.includes("$") ? 2 : 0;
}

interface Operand {
  text: string;
  /** Where its own bytes are in the instruction, and their first word. */
  at: number;
  word: number;
}

function operandsOf({ bytes, length }: Decoded, mnemonic: string, texts: string[]): Operand[] {
  const isList = (text: string) => mnemonic.startsWith("movem") && !text.includes("(");
  let at = mnemonic.startsWith("movem") ? 4 : 2;
  return texts.map((text) => {
    const operand = { text, at, word: at < length ? viewOf(bytes).getUint16(at) : 0 };
    if (!isList(text)) at += extensionOf(text, mnemonic);
    return operand;
  });
}

function hasOtherBytes(opcode: number, mnemonic: string, [first, second]: Operand[]): boolean {
  if ([first, second].some((operand) => operand?.text.includes(",") && operand.word & UNUSED_INDEX_BITS))
    return true;
  if (!first?.text.startsWith("#")) return false;
  // It makes ADDI of `add #1, d0`, and so on.
  if (/^(add|sub|and|or|cmp)\./.test(mnemonic)) return true;
  // The number of a bit is one byte, in a word of its own.
  return (opcode & 0xff00) === 0x0800 && first.word > 0xff;
}

function operandText({ text, at, word }: Operand, mnemonic: string, operands: Operands): string | undefined {
  const [number] = /-?\$\w+/.exec(text) ?? [];
  if (number === undefined) return text;
  const value = numberOf(number);
  const written = (replacement: string) => text.replace(number, () => replacement);
  const named = (term: Term | undefined) =>
    written(term ? exactly(term, value, GNU_PREFIX) : number.replace("$", GNU_PREFIX));
  // It takes these two displacements for the marks of a longer branch.
  if (text.includes("(pc,") && [0, -1].includes(signed(word, 8))) return undefined;
  // It measures the range of a displacement from the opcode, so it refuses the very furthest.
  if (text.includes("(pc)") && at + signed(word, 16) > 0x7fff) return undefined;
  if (text.includes("(pc")) return written(operands.relative(at + signed(word, text.includes(",") ? 8 : 16)));
  if (/\)\.[wl]$/.test(text)) return named(operands.address(value, ADDRESS_BITS));
  // Without a size, it would drop a displacement of zero.
  if (/^\$0\(\w+\)$/.test(text) && !mnemonic.startsWith("movep")) return written("0.w");
  if (!text.startsWith("#") || extensionOf(text, mnemonic) === 0) return named(undefined);
  if (sizeOf(mnemonic) === 4) return named(operands.immediate(value, ADDRESS_BITS));
  if (word === (value & 0xffff)) return named(undefined);
  // A byte has a word of its own, whose other half the assembler fills with the sign.
  return word >= 0xff80 ? written(String(signed(word, 16))) : undefined;
}

function instruction(decoded: Decoded, operands: Operands, address: number): string | undefined {
  const [, mnemonic = "", rest = ""] = /^(\S+) ?(.*)$/.exec(decoded.text) ?? [];
  const opcode = viewOf(decoded.bytes).getUint16(0);
  const parts = operandsOf(decoded, mnemonic, rest ? rest.split(", ") : []);
  if (address % 2 === 1 || hasOtherBytes(opcode, mnemonic, parts)) return undefined;
  const texts = parts.map((part) => {
    if (!part.text.startsWith("$") || part.text.includes("(")) return operandText(part, mnemonic, operands);
    const distance = mnemonic.endsWith(".s") ? signed(opcode, 8) : signed(part.word, 16);
    return distance % 2 === 0 ? operands.relative(2 + distance) : undefined;
  });
  if (texts.includes(undefined)) return undefined;
  if ((opcode & 0xf1ff) === MOVE_LONG_TO_REGISTER) {
    const value = viewOf(decoded.bytes).getInt32(2);
    if (value === signed(value, 8)) texts[0] += `+${NOT_QUICK}`;
  }
  return `${mnemonic} ${texts.join(", ")}`.trim();
}

export const gnu68000 = gnuDialect({
  package: "binutils-m68k-linux-gnu",
  prefixes: ["m68k-linux-gnu-", "m68k-elf-"],
  flags: "-m68000 --register-prefix-optional",
  directives: [],
  ending: [
    "| A small number is kept from becoming a MOVEQ by adding this, which is not yet known there.",
    `${NOT_QUICK} = 0`,
  ],
  comment: "|",
  numbers: { 1: ".byte", 2: ".word", 4: ".long" },
  isReserved,
  instruction,
});
