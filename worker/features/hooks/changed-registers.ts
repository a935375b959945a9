import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Trampoline } from "./trampoline.ts";

/** Lists the registers that some code may leave changed. It reads straight through, and does not follow calls. */
export function changedRegisters({ effects }: Trampoline, lines: Decoded[]): string[] {
  const changed = new Set<string>();
  /** For each push, the registers that still had the game's values. */
  const stack: string[][] = [];
  for (const { text } of lines) {
    const { writes = [], pushes, pulls } = effects(text);
    if (pushes) stack.push(pushes.filter((register) => !changed.has(register)));
    for (const register of [...writes, ...(pulls ?? [])]) changed.add(register);
    const kept = pulls && stack.pop();
    for (const register of kept ?? []) if (pulls?.includes(register)) changed.delete(register);
  }
  return [...changed].sort();
}
