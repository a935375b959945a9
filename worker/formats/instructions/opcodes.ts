import type { Instruction } from "./instruction.ts";

/** The syntax of each opcode of an 8-bit CPU, with a capital for each operand that follows it. */
export type Opcodes = Record<number, string>;

/** Parses `a9 lda #M | a5 lda Z`, in which several opcodes may share an entry. */
export function parseOpcodes(text: string): Opcodes {
  const entries = text.trim().split(/\s*[|\n]\s*/);
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const [, opcodes = "", syntax = ""] = /^((?:[0-9a-f]{2} )+)(.*)$/.exec(entry) ?? [];
      return opcodes
        .trim()
        .split(" ")
        .map((opcode) => [Number.parseInt(opcode, 16), syntax]);
    }),
  );
}

export type FlowPatterns = [RegExp, Instruction["flow"]][];

export const flowOf = (syntax: string, patterns: FlowPatterns): Instruction["flow"] =>
  patterns.find(([pattern]) => pattern.test(syntax))?.[1] ?? "next";
