/** SDCC's assemblers for the Z80 and the SM83. Each section is an object file with an area of its own. */

import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { hex, signed } from "../../../formats/instructions/reader.ts";
import type { Dialect, Operands, Term } from "./dialect.ts";
import { planSdld } from "./sdld.ts";
import { anyOf, bracketed, inLowBits } from "./terms.ts";

const PREFIX = "0x";
const [EXTENDED, INDEX_X, INDEX_Y, BITS, STOP] = [0xed, 0xdd, 0xfd, 0xcb, 0x10];
/** After ED, these are the opcodes that the assembler gives to the instructions that have several. */
const USUAL_EXTENDED: Record<string, number> = {
  neg: 0x44,
  retn: 0x45,
  "im 0": 0x46,
  "im 1": 0x56,
  "im 2": 0x5e,
};
const UNDOCUMENTED = /^(sll|in f|out \(c\), 0)|i[xy][hl]|^(r[lr]|s[lr]|res|set).*\), \w$/;

/** These are the registers, the conditions, the macro below, and the names that the linker gives to areas. */
const isReserved = anyOf(`
  [abcdefhilmprxyz] af bc de hl hl[di] sp i[xy][hl]? mb nz nc po pe fill [sl]_(_|bank|rom).*`);

function hasOtherZ80Bytes({ bytes: [prefix, opcode = 0, , last = 0], text }: Decoded): boolean {
  if (UNDOCUMENTED.test(text)) return true;
  if (prefix === EXTENDED) return /^(nop|ld .*hl)/.test(text) || (USUAL_EXTENDED[text] ?? opcode) !== opcode;
  if (prefix !== INDEX_X && prefix !== INDEX_Y) return false;
  // The prefix may do nothing, and BIT has eight opcodes for each bit.
  return !/i[xy]/.test(text) || (opcode === BITS && (last & 7) !== 6);
}

const hasOtherSm83Bytes = ({ bytes }: Decoded) => bytes[0] === STOP && bytes[1] !== 0;

function pointer(term: Term, value: number, size: number): string {
  const expression = inLowBits(term, value, 8 * size, PREFIX);
  return size === 1 ? `<${bracketed(expression)}` : expression;
}

function instruction({ bytes, text, flow }: Decoded, operands: Operands): string {
  const plain = text
    .replace("[", "(")
    .replace("]", ")")
    .replace("jp hl", "jp (hl)")
    .replace(/^ld hl, sp\+?/, "ldhl sp, ")
    .replace(/\((i[xy])\+?(-?)\$(\w+)\)/, `$2${PREFIX}$3($1)`);
  return plain.replace(/(\(?)(-?)\$(\w+)/, (_, bracket: string, sign: string, digits: string) => {
    const [value, number] = [Number.parseInt(digits, 16), sign + PREFIX + digits];
    const named = (term: Term | undefined) =>
      term ? inLowBits(term, value, 4 * digits.length, PREFIX) : number;
    if (/^(jr|djnz)/.test(text)) return operands.relative(2 + signed(bytes[1] as number, 8));
    if (text.startsWith("rst")) return number;
    if (bracket || flow !== "next") return bracket + named(operands.address(value, 4 * digits.length));
    return `#${named(digits.length === 4 ? operands.immediate(value, 16) : undefined)}`;
  });
}

function dialectOf(assembler: string, hasOtherBytes: (decoded: Decoded) => boolean): Dialect {
  return {
    assembler,
    package: "sdcc",
    comment: ";",
    here: ".",
    hexPrefix: PREFIX,
    numbers: { 1: ".db", 2: ".dw" },
    text: ".ascii",
    isReserved,
    label: (name, distance) => (distance === 0 ? `${name}::` : `${name} == . + ${distance}`),
    pointer,
    instruction: (decoded, operands) => (hasOtherBytes(decoded) ? undefined : instruction(decoded, operands)),
    fill: (length, value) => `fill ${length}, ${value}`,
    fillTo: ({ name }, offset, value) => `fill ${hex(offset, 4, PREFIX)}-(.-${name}), ${value}`,
    opening: ({ name }, includes) => [...includes.map((path) => `.include "${path}"`), `.area ${name}`],
    // The linker would let a bank run on into the next.
    closing: ({ name, length }) => [`fill ${hex(length, 4, PREFIX)}-(.-${name}), 0xff`],
    macros: `; Repeats a byte. The count is below zero if the lines before it have outgrown their room.
	.macro fill count, value
	.iflt count
	.error 1 ; There is no room for the lines before this one.
	.else
	.rept count
	.db value
	.endm
	.endif
	.endm
`,
    plan: (sources) => planSdld(assembler, sources),
  };
}

export const sdas = {
  z80: dialectOf("sdasz80", hasOtherZ80Bytes),
  sm83: dialectOf("sdasgb", hasOtherSm83Bytes),
};
