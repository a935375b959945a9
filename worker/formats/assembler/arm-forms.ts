/** Finds the row of arm-opcodes.ts that an instruction fits. */
import { ARM_ROWS, type Row, scatter, THUMB_ROWS } from "../instructions/arm-opcodes.ts";
import { type OperandKind, piecesOf } from "../instructions/arm-operands.ts";
import { BEFORE_NUMBER, OPERANDS } from "./arm-operands.ts";
import type { Statement } from "./encoder.ts";

/** An instruction as a row may have it: a mnemonic with no condition, and operands with no needless spaces. */
export type Spelling = [mnemonic: string, operands: string];

export const spelt = (mnemonic: string, ...operands: string[]): Spelling => [mnemonic, operands.join(",")];

interface Form {
  row: Row;
  kinds: OperandKind[];
  pattern: RegExp;
}

export interface Fit {
  row: Row;
  fields: Record<string, number>;
}

const SPECIAL_REGISTERS: Record<string, string> = { sp: "(?:sp|r13)", lr: "(?:lr|r14)", pc: "(?:pc|r15)" };

const literalPattern = (text: string) =>
  text
    .replace(/[[\]{}^+]/g, "\\$&")
    .replaceAll(", ", ",")
    .replaceAll(" ", " ?")
    .replace(/\b(sp|lr|pc)\b/g, (name) => SPECIAL_REGISTERS[name] as string)
    .replaceAll("#", () => BEFORE_NUMBER);

function formOf(row: Row): Form {
  const pieces = piecesOf(row);
  const source = pieces.map((piece, i) =>
    i % 2 ? `(${OPERANDS[piece as OperandKind].pattern})` : literalPattern(piece),
  );
  const kinds = pieces.filter((_, i) => i % 2) as OperandKind[];
  return { row, kinds, pattern: new RegExp(`^${source.join("")}$`, "i") };
}

function byMnemonic(rows: Row[]): Map<string, Form[]> {
  const forms = new Map<string, Form[]>();
  for (const row of rows) forms.set(row.mnemonic, [...(forms.get(row.mnemonic) ?? []), formOf(row)]);
  return forms;
}

export const [ARM_FORMS, THUMB_FORMS] = [byMnemonic(ARM_ROWS), byMnemonic(THUMB_ROWS)];

/**
 * Returns the first row that one of the spellings fits. Failing that, it gives the cause from the row that came
 * nearest, or nothing if no row has operands of that shape.
 */
export function findRow(
  statement: Statement,
  spellings: Spelling[],
  isConditional: boolean,
): Fit | string | undefined {
  let nearest: { cause: string; unread: number } | undefined;
  for (const [mnemonic, operands] of spellings) {
    const forms = (statement.mode.thumb ? THUMB_FORMS : ARM_FORMS).get(mnemonic) ?? [];
    for (const { row, kinds, pattern } of forms) {
      // In Thumb, a row with a condition cannot say "always".
      if (statement.mode.thumb && isConditional !== "c" in row.fields) continue;
      const texts = pattern.exec(operands)?.slice(1);
      if (!texts) continue;
      const fields: Fit["fields"] = {};
      const fits = kinds.every((kind, i) => {
        const read = agreeing(fields, OPERANDS[kind].read(texts[i] as string, statement, row), row);
        const unread = kinds.length - i;
        if (typeof read !== "string") return Object.assign(fields, read);
        if (!nearest || unread < nearest.unread) nearest = { cause: read, unread };
        return false;
      });
      if (fits) return { row, fields };
    }
  }
  return nearest?.cause;
}

/** A row may name one register twice. */
function agreeing(fields: Fit["fields"], read: Fit["fields"] | string, row: Row): Fit["fields"] | string {
  if (typeof read === "string" || read.d === undefined || (fields.d ?? read.d) === read.d) return read;
  return `Thumb's ${row.mnemonic} must put its result in one of its operands.`;
}

export function opcodeOf({ row, fields }: Fit, condition: number): number {
  return Object.entries({ ...fields, c: condition }).reduce(
    (opcode, [letter, value]) => opcode | scatter(value, row.fields[letter]),
    row.match,
  );
}

/** The forms of some mnemonics as a person would write them, with the four shifts as one. */
export function examplesOf(forms: Form[]): string[] {
  const examples = forms.map(({ row }) =>
    piecesOf(row)
      .map((piece, i) => (i % 2 ? OPERANDS[piece as OperandKind].example : piece))
      .join("")
      .replace(/, (lsr|asr|ror) /, ", lsl "),
  );
  return examples.filter((example) => !example.includes("rrx"));
}
