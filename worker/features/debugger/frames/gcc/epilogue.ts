/**
 * For Thumb and the 68000, GCC's call frame information ignores the epilogue, and so is wrong from its first
 * instruction on. There, the caller is found by running the rest of the function on a copy of the registers.
 */
import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import type { Effect, GccCpu } from "./cpus.ts";

/** An optimiser can move the start of an epilogue up among other instructions, though never above a branch. */
const MAX_INSTRUCTIONS = 64;
/** What these save is not in memory yet, so the epilogue that follows cannot be run. */
const PROLOGUE = /^(push|link)/;

/** A straight run of instructions that ends by leaving the function. */
export interface WayOut {
  effects: Effect[];
  /** The register that then holds the return address. */
  through: string;
  isTailCall?: boolean;
  /** The register that holds where the last jump goes. If that is inside the function, it was a `goto`. */
  target?: string | undefined;
}

function wayThrough(last: Decoded, effects: Effect[], cpu: GccCpu): WayOut | undefined {
  const { text, mode } = last;
  if (mode.thumb) {
    if (text.startsWith("pop")) return { effects: [...effects, ...cpu.effectsOf(last)], through: "pc" };
    // Thumb has no tail calls, and its other jumps through a register use `mov pc`.
    return text.startsWith("bx ") ? { effects, through: text.slice("bx ".length) } : undefined;
  }
  const way: WayOut = { effects: [...effects, { kind: "pop", registers: ["pc"] }], through: "pc" };
  if (text === "rts") return way;
  const [, target] = /^jmp \((a\d)\)$/.exec(text) ?? [];
  return target || last.target !== undefined ? { ...way, isTailCall: true, target } : undefined;
}

/** `decode` gives undefined for an address outside the function. */
export function findWayOut(
  start: number,
  decode: (address: number) => Decoded | undefined,
  cpu: GccCpu,
): WayOut | undefined {
  const effects: Effect[] = [];
  for (let [line, count] = [decode(start), 0]; line && count < MAX_INSTRUCTIONS; count++) {
    const { flow, target, pc, length } = line;
    const jumpedTo = flow === "jump" && target !== undefined ? decode(target) : undefined;
    if (!jumpedTo && (flow === "jump" || flow === "return")) return wayThrough(line, effects, cpu);
    // The first half of a Thumb call has a target, though it goes on to the second.
    if (!jumpedTo && (flow !== "next" || target !== undefined || PROLOGUE.test(line.text))) return undefined;
    if (!jumpedTo) effects.push(...cpu.effectsOf(line));
    line = jumpedTo ?? decode(pc + length);
  }
  return undefined;
}
