import type { Change, Journal, Position } from "./journal.ts";
import { type ModChange, type Mods, NO_MODS, withChange } from "./mods.ts";

/** An event has only one past, so what holds after it is worked out once. */
const known = new WeakMap<Change, Mods>();

export function isModChange(change: Change): change is ModChange {
  return change.kind === "rom" || change.kind === "cheats";
}

/** Keyframes do not hold the mods, as the journal does. */
export function modsAt(journal: Journal, position: Position): Mods {
  const last = journal.lastEvent(position, isModChange);
  if (!last) return NO_MODS;
  const changes: Change[] = known.has(last) ? [] : journal.eventsBetween({ frame: 0, index: 0 }, position);
  const mods = known.get(last) ?? changes.filter(isModChange).reduce(withChange, NO_MODS);
  known.set(last, mods);
  return mods;
}
