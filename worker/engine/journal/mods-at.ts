import type { Change, Journal, Position } from "./journal.ts";
import { type ModChange, type Mods, NO_MODS, withChange } from "./mods.ts";

/** An event has only one past, so what holds after it is worked out once. */
const known = new WeakMap<Change, Mods>();

export function isModChange<C extends Change>(change: C): change is C & ModChange {
  return change.kind === "rom" || change.kind === "cheats";
}

/** Works out the mods at a position from the journal, since keyframes do not hold them. */
export function modsAt(journal: Journal, position: Position): Mods {
  const last = journal.lastEvent(position, isModChange);
  if (!last) return NO_MODS;
  const mods =
    known.get(last) ?? journal.eventsUpTo(position).filter(isModChange).reduce(withChange, NO_MODS);
  known.set(last, mods);
  return mods;
}
