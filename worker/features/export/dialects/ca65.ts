/** ca65 and ld65, for the 6502 and its kin. Each section is an object file with a segment of its own. */

import { CPUS, type Cpu, NMOS } from "../../../formats/instructions/6502-opcodes.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import type { Opcodes } from "../../../formats/instructions/opcodes.ts";
import { hex, signed } from "../../../formats/instructions/reader.ts";
import type { BuildPlan, Dialect, Operands, Source, Term } from "./dialect.ts";
import { anyOf, bracketed, exactly, inLowBits, makeList } from "./terms.ts";

const [BRK, JMP_INDIRECT, NOP] = [0x00, 0x6c, 0xea];
/** The NMOS chip has a second opcode for ANC and for SBC. */
const NMOS_DUPLICATES = [0x2b, 0xeb];

const MNEMONICS = Object.values(CPUS)
  .flatMap(({ opcodes }) => Object.values(opcodes))
  .map((syntax) => syntax.split(" ")[0]);
/** These are the registers, the prefixes of addresses, ca65's other spellings of instructions, and ld65's own names. */
const OTHER_WORDS = "a f s x y z sp bge blt cpa dea ina swa tad tda tsa tam[0-7] tma[0-7] __.*__";

const isReserved = anyOf(`${[...new Set(MNEMONICS)].join(" ")} ${OTHER_WORDS}`);

function pointer(term: Term, value: number, size: number): string {
  const whole = term.value + term.distance;
  if (size === 3 || (whole < 2 ** (8 * size) && (size === 2 || term.offset === undefined)))
    return exactly(term, value, "$");
  const expression = inLowBits(term, value, 8 * size, "$");
  return size === 1 ? `<${bracketed(expression)}` : `.loword(${expression})`;
}

function hasOtherBytes({ bytes, text }: Decoded, opcodes: Opcodes): boolean {
  const opcode = bytes[0] as number;
  // Versions of ca65 disagree on whether BRK has a second byte.
  if (opcode === BRK || (/^(nop|jam)/.test(text) && opcode !== NOP)) return true;
  // It takes TMA only for one register, and objects to a pointer that the NMOS chip would read wrongly.
  if (text.startsWith("tma")) return !Number.isInteger(Math.log2(bytes[1] as number));
  return (
    opcodes === NMOS && (NMOS_DUPLICATES.includes(opcode) || (opcode === JMP_INDIRECT && bytes[1] === 0xff))
  );
}

function addressText(number: string, kind: string, syntax: string, operands: Operands): string {
  const [size, value] = [(number.length - 1) / 2, Number.parseInt(number.slice(1), 16)];
  const term = operands.address(value, 8 * size);
  const isLabel = term?.offset !== undefined;
  // No label is in a segment of the zero page, so ca65 would object.
  if (isLabel && kind === "Z") return number;
  // A jump to a label stays in its bank, and ca65 drops the bank itself.
  const isNearJump = kind === "J" && isLabel;
  const text = !term ? number : isNearJump ? inLowBits(term, value, 16, "$") : pointer(term, value, size);
  if (kind === "L") return `f:${text}`;
  const couldBeShort = kind === "W" && value < 0x100 && !/[([]|W, W/.test(syntax);
  return couldBeShort ? `a:${text}` : text;
}

function instruction(decoded: Decoded, operands: Operands, opcodes: Opcodes): string | undefined {
  if (hasOtherBytes(decoded, opcodes)) return undefined;
  const { bytes, length, text } = decoded;
  const syntax = opcodes[bytes[0] as number] as string;
  const kinds = syntax.match(/[A-Z]/g) ?? [];
  const last = (back: number) => bytes[length - back] as number;
  let index = 0;
  const written = text.replace(/\$[0-9a-f]+/g, (number) => {
    const kind = kinds[index++] ?? "";
    if (kind === "R") return operands.relative(length + signed(last(1), 8));
    if (kind === "S") return operands.relative(length + signed(last(1) * 256 + last(2), 16));
    if (/[ZWLPJK]/.test(kind)) return addressText(number, kind, syntax, operands);
    const value = Number.parseInt(number.slice(1), 16);
    const term = /[MXD]/.test(kind) && number.length === 5 ? operands.immediate(value, 16) : undefined;
    return term ? pointer(term, value, 2) : (operands.half() ?? number);
  });
  // In BBR and BBS, version 2.19 takes "*" for the place of the last byte.
  return /^bb[rs].*\*/.test(written) ? undefined : written;
}

function plan(sources: Source[]): BuildPlan {
  const sections = sources.map(({ section }) => section);
  const areas = sections.map(
    ({ name, address, length }) =>
      `\t${name}: start = ${hex(address, 4)}, size = ${hex(length, 4)}, fill = yes, fillval = $ff;\n`,
  );
  const segments = sections.map(({ name }) => `\t${name}: load = ${name};\n`);
  const objectOf = ({ section }: Source) => `build/${section.name}.o`;
  return {
    files: { "link.cfg": `MEMORY {\n${areas.join("")}}\n\nSEGMENTS {\n${segments.join("")}}\n` },
    makefile: `OBJECTS =${makeList(sources.map(objectOf))}

$(ROM): link.cfg $(OBJECTS)
	ld65 -C link.cfg --dbgfile build/game.dbg -o $@ $(OBJECTS)

build/%.o: src/%.s | build
	ca65 -g -I . --bin-include-dir . -o $@ $<

${sources.map((source) => `${objectOf(source)}: ${source.includes.join(" ")}`).join("\n")}
`,
  };
}

function dialectOf(cpu: string, { opcodes, wide: isWide }: Cpu): Dialect {
  return {
    assembler: "ca65",
    package: "cc65",
    comment: ";",
    here: "*",
    hexPrefix: "$",
    numbers: { 1: ".byte", 2: ".word", ...(isWide && { 3: ".faraddr" }) },
    text: ".byte",
    isReserved,
    label: (name, distance) => (distance === 0 ? `${name}:` : `${name} := * + ${distance}`),
    pointer,
    modeDirectives: ({ shortA, shortIndex }) =>
      isWide ? [shortA ? ".a8" : ".a16", shortIndex ? ".i8" : ".i16"] : [],
    instruction: (decoded, operands) => instruction(decoded, operands, opcodes),
    longestFill: 0xffff,
    fill: (length, value) => `.res ${length}, ${value}`,
    fillTo: ({ name }, offset, value) => `.res ${hex(offset, 4)} - (* - ${name}), ${value}`,
    opening: ({ name }, includes, exported) => [
      `.setcpu "${cpu}"`,
      ".autoimport +",
      ...includes.map((path) => `.include "${path}"`),
      ...exported.map((label) => `.export ${label}`),
      `.segment "${name}"`,
    ],
    plan,
  };
}

export const ca65 = {
  "6502": dialectOf("6502X", CPUS["6502"]),
  "65c02": dialectOf("65C02", CPUS["65c02"]),
  huc6280: dialectOf("HuC6280", CPUS.huc6280),
  "65816": dialectOf("65816", CPUS["65816"]),
};
