/** A game's list of cheats. Each machine's journal says which of them are on there. */
import type { Batch } from "./database.ts";
import { cheatLists, type ListedCheat } from "./records.ts";

/** Several machines share the list, so a change is made to it as it is at the commit. */
export function changeCheats(batch: Batch, game: string, set: ListedCheat[], removed: string[]): void {
  cheatLists.update(batch, [game], (stored) => {
    const byCode = new Map(stored?.cheats.map((cheat) => [cheat.code, cheat]));
    for (const cheat of set) byCode.set(cheat.code, cheat);
    for (const code of removed) byCode.delete(code);
    return { cheats: [...byCode.values()] };
  });
}

/** A code that is listed already stays as it is. */
export function addCheats(batch: Batch, game: string, added: ListedCheat[]): void {
  cheatLists.update(batch, [game], ({ cheats } = { cheats: [] }) => {
    const listed = new Set(cheats.map(({ code }) => code));
    return { cheats: [...cheats, ...added.filter(({ code }) => !listed.has(code))] };
  });
}
