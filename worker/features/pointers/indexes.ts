/** Follows the index of a 6502 instruction such as `lda text,x` back to the bytes of the ROM that it starts from. */

import { LONGEST_INSTRUCTION } from "../../formats/instructions/instruction.ts";
import { split } from "../analysis/cpus/semantics.ts";
import { Routines } from "../analysis/routines.ts";
import type { Pointer } from "./pointer.ts";
import type { Survey } from "./survey.ts";

const MOST_STEPS = 64;
/** These leave a register with a value of their own making. */
const SETS: Record<string, RegExp> = {
  a: /^(lda|pla|t.a|tdc|tsc|xba|adc|sbc|and|ora|eor|asl|lsr|ro[lr]|inc|dec|lax|sa[xy]|cla|mv[np])$/,
  x: /^(ldx|plx|t.x|lax|sax|sxy|clx|mv[np])$/,
  y: /^(ldy|ply|t.y|say|sxy|cly|mv[np])$/,
};

export interface IndexSources {
  /** The offsets of immediates. */
  constants: number[];
  /** The offset of each table, by that of the instruction that reads it. */
  tables: Map<number, number>;
  /** Set where the index also serves another instruction, so that it cannot be given another value. */
  hasOtherUse: boolean;
}

/** Returns undefined unless all the pointers are indexed operands, and every way to them shows where the index is from. */
export function indexSources({ program }: Survey, pointers: Pointer[]): IndexSources | undefined {
  const routines = new Routines(program);
  const lineAt = (offset: number) => split(program.instructionAt(offset)?.text ?? "");
  const indexAt = (offset: number) => /, ?([xy])$/.exec(program.instructionAt(offset)?.text ?? "")?.[1];
  const targetOf = (offset: number) => program.referencesFrom(offset)[0]?.to.romOffset;
  const runningInto = (offset: number) =>
    Array.from({ length: LONGEST_INSTRUCTION }, (_, back) => offset - 1 - back).filter(
      (at) => at + (program.instructionAt(at)?.length ?? 0) === offset && program.runsOn(at),
    );
  const keeps = (entry: number | undefined, register: string) => {
    const routine = entry === undefined ? undefined : routines.at(entry);
    return (
      routine?.exits.length === 0 && !routine.offsets.some((at) => SETS[register]?.test(lineAt(at).mnemonic))
    );
  };
  const sources: IndexSources = { constants: [], tables: new Map(), hasOtherUse: false };
  const seen = new Set<string>();

  const before = (offset: number, register: string): boolean => {
    const links = program.referencesInto(offset, 1).filter(({ kind }) => kind !== "read" && kind !== "write");
    const previous = runningInto(offset);
    return (
      links.length + previous.length > 0 &&
      links.every(({ kind, from }) => /^(call|jump|branch)$/.test(kind) && through(from, register)) &&
      previous.every(
        (at) =>
          (program.instructionAt(at)?.flow !== "call" || keeps(targetOf(at), register)) &&
          through(at, register),
      )
    );
  };
  const through = (offset: number, register: string): boolean => {
    if (seen.has(`${offset} ${register}`)) return true;
    if (seen.add(`${offset} ${register}`).size > MOST_STEPS) return false;
    const { mnemonic, operands } = lineAt(offset);
    if (!SETS[register]?.test(mnemonic)) {
      const isOwn = pointers.some(({ instruction }) => instruction === offset);
      sources.hasOtherUse ||=
        !isOwn && (indexAt(offset) === register || new RegExp(`^(cp|st|t)${register}.?$`).test(mnemonic));
      return before(offset, register);
    }
    if (/^t[axy][axy]$/.test(mnemonic)) return before(offset, mnemonic[1] as string);
    if (!mnemonic.startsWith("ld")) return false;
    if (operands[0]?.startsWith("#")) return sources.constants.push(offset + 1) > 0;
    const table = operands[0]?.startsWith("$") && indexAt(offset) ? targetOf(offset) : undefined;
    if (table !== undefined) sources.tables.set(offset, table);
    return table !== undefined;
  };

  const isKnown = pointers.every(({ kind, instruction }) => {
    const register = kind === "operand" && instruction !== undefined && indexAt(instruction);
    return register && before(instruction, register);
  });
  return isKnown && pointers.length > 0 ? sources : undefined;
}
