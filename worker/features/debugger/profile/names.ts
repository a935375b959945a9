import type { CodeLocation } from "../../../base/protocol/code-location.ts";
import type { Code } from "../code.ts";
import { type Routine, UNSEEN } from "./routines.ts";

const ENTERED_BEFORE = "(entered before these frames)";

/** Says where routines are, and gives each a short name for a path or a graph. */
export class RoutineNames {
  readonly #places = new Map<Routine, Partial<CodeLocation>>();
  /** How many routines have each symbol and each address, as routines of different banks or files may. */
  readonly #uses = new Map<string | undefined, number>();

  constructor(code: Code, routines: Iterable<Routine>) {
    for (const routine of routines) {
      const place: Partial<CodeLocation> = routine === UNSEEN ? {} : code.place(routine.entry);
      if (!routine.isStartKnown) place.symbol ??= ENTERED_BEFORE;
      this.#places.set(routine, place);
      for (const key of [place.symbol, place.pc]) this.#uses.set(key, (this.#uses.get(key) ?? 0) + 1);
    }
  }

  place(routine: Routine): Partial<CodeLocation> {
    return this.#places.get(routine) ?? {};
  }

  name(routine: Routine): string {
    const { symbol, pc = "", bank } = this.place(routine);
    const where = bank !== undefined && this.#uses.get(pc) !== 1 ? `${pc} in bank ${bank}` : pc;
    if (symbol === undefined) return where;
    return this.#uses.get(symbol) === 1 || !where ? symbol : `${symbol} at ${where}`;
  }
}
