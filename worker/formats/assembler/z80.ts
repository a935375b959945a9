/** Encodes for the Z80 and the Game Boy's SM83, from the disassembler's tables. */

import { CallError } from "../../base/errors.ts";
import { groupBy } from "../../base/group-by.ts";
import { IO_SPACE } from "../instructions/instruction.ts";
import type { Opcodes } from "../instructions/opcodes.ts";
import {
  BITS,
  EXTENDED,
  INDEXES,
  SM83,
  SM83_AFTER_CB,
  Z80,
  Z80_AFTER_CB,
  Z80_AFTER_ED,
} from "../instructions/z80-opcodes.ts";
import type { Dialect, Statement } from "./encoder.ts";
import { branchBytes, fitted, littleEndian, shown, unknownInstruction } from "./operands.ts";
import { type Operand, OTHER_NAMES, respell } from "./z80-spellings.ts";

interface Form {
  prefix: number[];
  opcode: number;
  name: string;
  /** Each operand as the table has it: `(W)`, `hl`. */
  patterns: string[];
}

const HIGH_PAGE = 0xff00;
/** Of a bit operation's eight opcodes, this is the one for memory. */
const MEMORY_COLUMN = 6;
const PLACEHOLDERS: Record<string, string> = {
  B: "n",
  D: "nn",
  S: "n",
  O: "+n",
  W: "nn",
  H: "n",
  P: "n",
  T: "n",
};

function formsOf(prefix: number[], opcodes: Opcodes): Form[] {
  return Object.entries(opcodes).map(([opcode, syntax]) => {
    const [name = "", ...patterns] = syntax.split(/,? /);
    return { prefix, opcode: Number(opcode), name, patterns };
  });
}

/** Where several encodings do the same, the documented one comes first. */
function z80Forms(): Form[] {
  const isForMemory = ({ opcode }: Form) => Number((opcode & 7) === MEMORY_COLUMN);
  return [
    ...formsOf([], Z80),
    ...formsOf([BITS], Z80_AFTER_CB),
    ...formsOf([EXTENDED], Z80_AFTER_ED),
    ...[...INDEXES].flatMap(([prefix, { plain, afterCb }]) => [
      ...formsOf([prefix], plain).filter(({ patterns }) => /i[xy]/.test(patterns.join())),
      ...formsOf([prefix, BITS], afterCb).sort((first, second) => isForMemory(second) - isForMemory(first)),
    ]),
  ];
}

/** The value that the opcode itself holds: a bit's number, an interrupt mode or a restart's address. */
function fixedValue(pattern: string, { opcode }: Form): number | undefined {
  return pattern === "T" ? opcode & 0x38 : /^\d$/.test(pattern) ? Number(pattern) : undefined;
}

function fits(pattern: string, { shape, expression }: Operand): boolean {
  if (/^[A-Z\d]$/.test(pattern)) return shape === "*";
  if (/^\([A-Z]\)$/.test(pattern)) return shape === "(*)";
  // A condition's name is free for labels, so it arrives as a value.
  return (
    pattern === shape ||
    (shape === "*" && /^(?:n?z|nc|p[oe]?|m|f)$/.test(pattern) && pattern === expression.toLowerCase())
  );
}

const matching = (forms: Form[], operands: Operand[]) =>
  forms.filter(
    ({ patterns }) =>
      patterns.length === operands.length &&
      operands.every((operand, at) => fits(patterns[at] as string, operand)),
  );

/** Lists what an instruction takes, or only what goes with the first operand if there is such a thing. */
function noSuchOperands(name: string, forms: Form[], [first]: Operand[]): CallError {
  const related = forms.filter(
    ({ patterns }) => first && patterns.length > 1 && fits(patterns[0] as string, first),
  );
  const texts = (related.length > 0 ? related : forms).map(({ patterns }) =>
    `${name} ${patterns.join(", ")}`
      .replace(/[A-Z]/g, (capital) => PLACEHOLDERS[capital] ?? "label")
      .replace(/^(bit|res|set) \d/, "$1 n")
      .trim(),
  );
  const all = [...new Set(texts)];
  const list = all.slice(0, 24).join(" | ") + (all.length > 24 ? " and more" : "");
  return new CallError(`${name} cannot take these operands. It has ${list}.`);
}

function operandBytes(capital: string, expression: string, next: number, statement: Statement): number[] {
  const { value, isAddress } = statement.term(expression || (capital === "O" ? "0" : ""));
  const isPort = isAddress && value >= IO_SPACE && value < IO_SPACE + 0x100;
  const isWithin = (least: number, most: number, message: string) => {
    if (value < least || value > most) statement.doubt(`${shown(value)} ${message}`);
  };
  if (capital === "B" || capital === "P") return [fitted(statement, isPort ? value - IO_SPACE : value, 8)];
  if (capital === "D") return littleEndian(fitted(statement, isPort ? value - IO_SPACE : value, 16), 2);
  if (capital === "S" || capital === "O") {
    isWithin(-128, 127, "is not an offset from -128 to 127.");
    return [value & 0xff];
  }
  if (capital === "H") {
    if (value < 0 || value > 0xff) isWithin(HIGH_PAGE, 0xffff, "is not from $FF00 to $FFFF. Use ld.");
    return [value & 0xff];
  }
  isWithin(0, 0xffff, isPort ? "is a port, which only in and out reach." : "is not an address of this CPU.");
  if (capital !== "R") return littleEndian(value, 2);
  const advice =
    statement.mnemonic === "djnz"
      ? 'Write "dec b : jp nz, …", which also changes the flags.'
      : "Write jp, which reaches any address.";
  // The program counter wraps.
  return branchBytes(statement, ((value - next - 1) << 16) >> 16, 1, advice);
}

/** To RGBDS, `(1+2)` is a number. To the other assemblers it is memory, where the instruction can have that. */
function candidatesOf(forms: Form[], operands: Operand[], statement: Statement, isZ80: boolean): Form[] {
  const asTyped = matching(forms, operands);
  const sum = operands.find(({ mayBeValue }) => mayBeValue);
  if (!sum || statement.term(sum.expression).isAddress) return asTyped;
  const asValue = matching(forms, operands.with(operands.indexOf(sum), { ...sum, shape: "*" }));
  const value = statement.value(sum.expression);
  if (asTyped.length === 0) return asValue;
  if (!isZ80 && asValue.length > 0 && value < 0x100)
    statement.doubt(
      "Assemblers disagree on these brackets. Leave them out for a number, or write [ ] for memory.",
    );
  return asTyped;
}

function encodeForm(form: Form, operands: Operand[], statement: Statement): number[] {
  const bytes = [...form.prefix, form.opcode];
  for (const [at, pattern] of form.patterns.entries()) {
    const [capital] = /[A-SU-Z]/.exec(pattern) ?? [];
    if (!capital) continue;
    const more = operandBytes(
      capital,
      operands[at]?.expression ?? "",
      statement.address + bytes.length,
      statement,
    );
    // After two prefixes, the offset comes before the opcode.
    bytes.splice(form.prefix.length === 2 ? 2 : bytes.length, 0, ...more);
  }
  return bytes;
}

function dialectOf(all: Form[], isZ80: boolean): Dialect {
  const byName = groupBy(all, (form) => form.name);
  const otherNames = isZ80 ? OTHER_NAMES.z80 : OTHER_NAMES.sm83;
  return {
    isMnemonic: (word) => byName.has(word) || otherNames.includes(word),
    encode(statement) {
      const { name, operands } = respell(statement.mnemonic, statement.operands, isZ80);
      const forms = byName.get(name);
      if (!forms && otherNames.includes(name))
        throw new CallError(`${name} cannot take these operands. Use ld.`);
      if (!forms) throw unknownInstruction(name, byName.keys());
      // The CPU skips the byte after STOP.
      if (name === "stop")
        return {
          bytes: [
            (forms[0] as Form).opcode,
            fitted(statement, statement.value(statement.operands || "0"), 8),
          ],
        };
      const candidates = candidatesOf(forms, operands, statement, isZ80);
      const [first] = candidates;
      if (!first) throw noSuchOperands(name, forms, operands);
      const at = first.patterns.findIndex((pattern) => fixedValue(pattern, first) !== undefined);
      if (at < 0) return { bytes: encodeForm(first, operands, statement) };
      const value = statement.value(operands[at]?.expression ?? "");
      const values = candidates.map((form) => fixedValue(form.patterns[at] as string, form) as number);
      if (!values.includes(value))
        statement.doubt(`${shown(value)} is not one of ${[...new Set(values)].map(shown).join(", ")}.`);
      return { bytes: encodeForm(candidates[values.indexOf(value)] ?? first, operands, statement) };
    },
  };
}

export const dialectZ80 = dialectOf(z80Forms(), true);
export const dialectSm83 = dialectOf([...formsOf([], SM83), ...formsOf([BITS], SM83_AFTER_CB)], false);
