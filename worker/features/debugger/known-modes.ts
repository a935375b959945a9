/** Remembers the CPU mode in which each instruction was seen to run, and looks up the mode that symbols give it. */

import { equalBytes } from "../../base/bytes.ts";
import { byteAt } from "../../base/memory/bus.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import type { Decoded, Fetched, Mode } from "../../formats/instructions/instruction.ts";
import type { CodeMark } from "../../formats/symbols/symbol-file.ts";

const known = new WeakMap<Emulator, Map<string | undefined, Decoded>>();

export function rememberMode(emulator: Emulator, line: Decoded): void {
  if (!known.has(emulator)) known.set(emulator, new Map());
  known.get(emulator)?.set(byteAt(emulator.bus, line.pc), line);
}

/** Returns undefined if the instruction has not been seen to run, or if its bytes have changed since. */
export function modeRunIn(emulator: Emulator, { pc, bytes }: Fetched): Mode | undefined {
  const line = known.get(emulator)?.get(byteAt(emulator.bus, pc));
  return line && equalBytes(line.bytes.subarray(0, line.length), bytes.subarray(0, line.length))
    ? line.mode
    : undefined;
}

/** Goes by the nearest mark before the instruction, if that mark reaches so far. */
export function kindAt(
  { files }: SymbolTable,
  { pc, romOffset }: Pick<Fetched, "pc" | "romOffset">,
): CodeMark["kind"] | undefined {
  let nearest: { mark: CodeMark; distance: number } | undefined;
  for (const { marks = [] } of files) {
    for (const mark of marks) {
      const distance =
        romOffset !== undefined && mark.romOffset !== undefined
          ? romOffset - mark.romOffset
          : pc - mark.address;
      const reaches = distance >= 0 && distance < (mark.size ?? Number.POSITIVE_INFINITY);
      if (reaches && distance <= (nearest?.distance ?? distance)) nearest = { mark, distance };
    }
  }
  return nearest?.mark.kind;
}
