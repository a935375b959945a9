/** Gives a run of a new build the breakpoints of a run of the old one. */

import { unlessRefused } from "../../../base/errors.ts";
import type { Batch } from "../../../engine/storage/database.ts";
import { type Breakpoint, breakpoints, type Run } from "../../../engine/storage/records.ts";
import { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import { followLine, lineToFollow } from "./follow-line.ts";

/** Says what a breakpoint meant in the old build, so that the new one has only its own edits to be compared with. */
function meaningIn(symbols: SymbolTable, sha1: string, breakpoint: Breakpoint): Breakpoint["follows"] {
  const { follows, place, romOffset, length } = breakpoint;
  if (follows?.kind === "line") {
    const found = unlessRefused(() => followLine(symbols.source, sha1, follows));
    return found ? lineToFollow(symbols.source, sha1, found) : follows;
  }
  if (follows) return follows;
  if (!("address" in place)) return { kind: "address", sha1 };
  // Storage format 2 keeps a label's bank, but not its name.
  const label = romOffset === undefined ? undefined : symbols.nameAt(place.address, romOffset);
  if (label !== undefined) return { kind: "name", address: label, length };
  return { kind: "address", sha1, name: symbols.nearest(place.address) };
}

/** Returns whether there were any. */
export async function carryBreakpoints(
  batch: Batch,
  from: Pick<Run, "id" | "game" | "sha1">,
  to: Run,
): Promise<boolean> {
  const all = await breakpoints.values(from.id);
  if (all.length === 0) return false;
  const symbols = await SymbolTable.open(from.game, from.sha1);
  for (const breakpoint of all)
    breakpoints.put(batch, [to.id, breakpoint.id], {
      ...breakpoint,
      lastStop: undefined,
      follows: meaningIn(symbols, from.sha1, breakpoint),
    });
  return true;
}
