import type { Cheat } from "../../formats/cheats/effect.ts";

/** Bytes at an offset of the ROM file. */
export interface RomEdit {
  offset: number;
  bytes: Uint8Array;
}

export type ModChange =
  /** These lie over earlier edits, so writing the file's own bytes undoes one. */
  | { kind: "rom"; edits: RomEdit[] }
  /** Those in `set` replace any with the same code. */
  | { kind: "cheats"; set: Cheat[]; remove: string[] };

/** The ROM edits and cheats of a machine. Like a held button, they outlast a reset or a loaded state. */
export interface Mods {
  readonly edits: readonly RomEdit[];
  readonly cheats: readonly Cheat[];
}

export const NO_MODS: Mods = { edits: [], cheats: [] };

export function withChange({ edits, cheats }: Mods, change: ModChange): Mods {
  if (change.kind === "rom") return { edits: [...edits, ...change.edits], cheats };
  const byCode = new Map(cheats.map((cheat) => [cheat.code, cheat]));
  for (const cheat of change.set) {
    // Of two that change the same byte, the one that was switched on last wins.
    if (cheat.enabled) byCode.delete(cheat.code);
    byCode.set(cheat.code, cheat);
  }
  for (const code of change.remove) byCode.delete(code);
  return { edits, cheats: [...byCode.values()] };
}
