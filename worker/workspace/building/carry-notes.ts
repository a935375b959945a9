/** Words what became of a run's writes in a new build. */

import type { JournalEvent } from "../../engine/journal/journal.ts";
import type { CarriedEvent } from "../../features/rebuilds/carry-events.ts";

const MOST_NAMED = 8;

function listed(texts: string[]): string {
  const all = [...new Set(texts)];
  const more = all.length > MOST_NAMED ? `, and ${all.length - MOST_NAMED} more` : "";
  return all.slice(0, MOST_NAMED).join(", ") + more;
}

function riskOf(event: JournalEvent): string | undefined {
  if (event.kind === "state") return "loads a state";
  if (event.kind === "rom") return "has live edits of the ROM";
  if (event.kind === "cheats" && event.set.some(({ enabled }) => enabled)) return "uses cheats";
  return event.kind === "inside" ? "makes changes at a counted instruction of a frame" : undefined;
}

/** `present` holds what is on the machine's branch, and `all` what is on any. */
export function notesOnCarrying(present: CarriedEvent[], all: CarriedEvent[]): string[] {
  const moved = present.flatMap((one) => one.moved);
  const leftOut = new Set(present.flatMap((one) => one.leftOut));
  const elsewhere = all.flatMap((one) => one.leftOut).filter((text) => !leftOut.has(text));
  const unnamed = present.flatMap((one) => one.unnamed);
  const risks = new Set(present.flatMap(({ events }) => events.flatMap((event) => riskOf(event) ?? [])));
  if (unnamed.length > 0) risks.add(`writes to memory that no symbol names (${listed(unnamed)})`);
  return [
    moved.length > 0 && `Recorded writes followed these variables to their new addresses: ${listed(moved)}.`,
    leftOut.size > 0 && `The new run leaves out ${listed([...leftOut])}. The old run is unchanged.`,
    elsewhere.length > 0 && `On other branches, the new run leaves out ${listed(elsewhere)}.`,
    risks.size > 0 &&
      `This run ${[...risks].join(" and ")}, which may not suit a build whose code or variables have moved.`,
  ].filter((note) => note !== false);
}
