import type { Watcher } from "../probes/lens.ts";
import { type Access, Accesses, describeAccess, type Target } from "./accesses.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";

const MAX_VALUES = 8;

interface Entry {
  first: Access;
  last: Access;
  count: number;
  offsets: Set<number>;
  values: Set<number>;
}

/** Accesses to some ranges, with one entry for each instruction that made any. */
export class AccessLog {
  readonly watcher: Watcher;
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly debug: Debugger,
    targets: Target[],
    [from, to]: [Moment, Moment?],
  ) {
    this.watcher = new Accesses(debug, targets, (access) => {
      const { target, by, offset, value, moment } = access;
      if (compare(moment, from) <= 0 || (to && compare(moment, to) > 0)) return;
      const key = `${targets.indexOf(target)} ${by.pc} ${by.romOffset}`;
      const entry = this.#entries.get(key) ?? {
        first: access,
        last: access,
        count: 0,
        offsets: new Set(),
        values: new Set(),
      };
      this.#entries.set(key, Object.assign(entry, { last: access, count: entry.count + 1 }));
      entry.offsets.add(offset);
      if (value !== undefined && entry.values.size < MAX_VALUES) entry.values.add(value);
    }).watcher;
  }

  /** In the order first seen. */
  list(): Record<string, unknown>[] {
    return [...this.#entries.values()].map(({ first, last, count, offsets, values }) => ({
      ...describeAccess(this.debug, first),
      value: last.value ?? null,
      count,
      addresses: offsets.size > 1 ? offsets.size : undefined,
      values: values.size > 1 ? [...values] : undefined,
      firstFrame: first.moment.frame,
      lastFrame: last.moment.frame,
    }));
  }
}
