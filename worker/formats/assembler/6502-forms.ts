/** Turns the disassembler's tables around, and matches typed operands against them by their shape. */

import { CallError } from "../../base/errors.ts";
import { groupBy } from "../../base/group-by.ts";
import { type Cpu, DOCUMENTED } from "../instructions/6502-opcodes.ts";
import { inside, splitOperands } from "./operands.ts";

export interface Form {
  opcode: number;
  name: string;
  /** As the table has it: `lda (Z),y`. */
  syntax: string;
  /** The operands with a star for each value: `(*),y`. */
  shape: string;
  capitals: string[];
}

export interface Operands {
  shape: string;
  expressions: string[];
}

const PLACEHOLDERS: Record<string, string> = {
  Z: "zp",
  W: "abs",
  P: "abs",
  J: "abs",
  L: "long",
  K: "long",
  R: "label",
  S: "label",
  V: "bank, bank",
};

/** A documented opcode comes before any that does the same. */
export function formsOf({ opcodes }: Cpu): Map<string, Form[]> {
  const forms = Object.entries(opcodes).map(([opcode, syntax]) => {
    const [name = "", ...operands] = syntax.split(" ");
    const shape = operands.join("").replace("V", "*,*").replace(/[A-Z]/g, "*");
    return { opcode: Number(opcode), name, syntax, shape, capitals: syntax.match(/[A-Z]/g) ?? [] };
  });
  const rank = ({ opcode, syntax }: Form) => Number(DOCUMENTED[opcode] !== syntax);
  return groupBy(
    forms.sort((first, second) => rank(first) - rank(second)),
    (form) => form.name,
  );
}

export function describe(forms: Form[]): string {
  const texts = forms.map(({ syntax }) =>
    syntax.replace(/[A-Z]/g, (capital) => PLACEHOLDERS[capital] ?? "n"),
  );
  return [...new Set(texts)].join(" | ");
}

/** Assemblers for the NES and the PC Engine write square brackets for round ones. Only the 65816 has both. */
export function parseOperands(text: string, cpu: Cpu): Operands {
  const expressions: string[] = [];
  const valueShape = (part: string) => {
    if (/^[!>|]/.test(part))
      throw new CallError(
        `"${part[0]}" before an address is not supported. Force its size with "z:", "a:" or "f:".`,
      );
    expressions.push(part.replace(/^#/, ""));
    return part.startsWith("#") ? "#*" : "*";
  };
  const partOf = (part: string, index: number) =>
    index > 0 && /^[xys]$/i.test(part) ? part.toLowerCase() : valueShape(part);
  const shapes = splitOperands(text).map((part, index) => {
    const [round, square] = [inside(part, "("), inside(part, "[")];
    const pointer = index === 0 ? (round ?? square) : undefined;
    if (pointer === undefined) return partOf(part, index);
    const inner = splitOperands(pointer).map(partOf).join(",");
    return square !== undefined && cpu.wide ? `[${inner}]` : `(${inner})`;
  });
  return { shape: shapes.join(","), expressions };
}
