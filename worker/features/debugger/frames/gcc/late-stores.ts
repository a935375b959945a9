/**
 * GCC's scheduler for the ARM can move a store to the stack past the start of later statements, and the variable's
 * recorded place does not follow. This finds the stores that the source has already passed but the CPU has not.
 */
import type { SourcePosition } from "../../../../engine/symbols/source-map.ts";
import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import type { Code } from "../../code.ts";
import { isSameLine } from "../../statements.ts";
import { decodeNear, type Extent } from "../control-flow.ts";
import type { Activation } from "../frame-reader.ts";
import { ARM, applyEffect, sumOf } from "./cpus.ts";

/** The scheduler never moves a store past a branch or a call. */
const MAX_INSTRUCTIONS = 48;

export interface LateStore {
  address: number;
  size: number;
}

export function lateStores(
  code: Code,
  routine: Extent,
  { offset, view = Infinity, registers }: Activation,
): LateStore[] {
  const { source } = code.symbols;
  const mode = { thumb: ARM.isThumb(registers) };
  const decode = (at: number) => decodeNear(code, routine, routine.address + at, mode);
  const statementsAt = ({ pc, romOffset }: Decoded) => source.statementsAt(pc, romOffset);
  const here = decode(offset);
  const starting = statementsAt(here).filter((statement) => (statement.view ?? 0) >= view);
  const unfinished: (SourcePosition | undefined)[] =
    starting.length > 0 ? starting : [source.lineAt(here.pc, here.romOffset)];
  // The stores that put the arguments in their places belong to the function's first line.
  const [header] = statementsAt(decode(0));

  const late: LateStore[] = [];
  const state = { ...registers };
  for (let [at, count] = [offset, 0]; at < routine.size && count < MAX_INSTRUCTIONS; count++) {
    const line = decode(at);
    if (line.flow !== "next" || line.target !== undefined) break;
    if (at > offset) unfinished.push(...statementsAt(line));
    for (const effect of ARM.effectsOf(line)) {
      if (effect.kind === "store") {
        const [address, own] = [sumOf(effect.terms, state), source.lineAt(line.pc, line.romOffset)];
        const isLate = isSameLine(own, header) || !unfinished.some((each) => isSameLine(each, own));
        if (isLate && address !== undefined) late.push({ address, size: effect.size });
      }
      applyEffect(effect, state, ARM, () => undefined);
    }
    at += line.length;
  }
  return late;
}
