import { formatAddress } from "../../base/hex.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import { type Access, Accesses } from "./accesses.ts";
import { blindSpots } from "./blind-spots.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";
import { describeAccess } from "./describe-access.ts";
import type { Target } from "./watched-bytes.ts";

const MAX_VALUES = 8;

interface Entry {
  firstFrame: number;
  last: Access;
  count: number;
  /** Where in the target each access began. */
  offsets: Set<number>;
  values: Set<number>;
}

function spanOf({ last, offsets }: Entry): string[] {
  const { place } = last.target;
  const sorted = Uint32Array.from(offsets).sort();
  const start = "address" in place ? place.address : place.offset;
  return [sorted[0], sorted.at(-1)].map((offset = 0) => formatAddress(start + offset));
}

/** Accesses to some ranges, with one entry for each instruction that made any. */
export class AccessLog {
  readonly watcher: Watcher;
  readonly #entries = new Map<string, Entry>();
  /** Each target's notes for when it has no entry and for when it has, made with the banks as they were at the start. */
  readonly #notes: Map<Target, string[][]>;

  constructor(
    private readonly debug: Debugger,
    targets: Target[],
    [from, to]: [Moment, Moment?],
  ) {
    this.watcher = new Accesses(debug, targets, (access) => {
      const { target, by, via, reached, moment } = access;
      if (compare(moment, from) <= 0 || (to && compare(moment, to) > 0)) return;
      const key = `${targets.indexOf(target)} ${by?.pc} ${by?.romOffset} ${via}`;
      const entry = this.#entries.get(key) ?? {
        firstFrame: moment.frame,
        last: access,
        count: 0,
        offsets: new Set(),
        values: new Set(),
      };
      this.#entries.set(key, Object.assign(entry, { last: access, count: entry.count + 1 }));
      entry.offsets.add(reached.first.offset);
      if (reached.value !== undefined && entry.values.size < MAX_VALUES) entry.values.add(reached.value);
    }).watcher;
    this.#notes = new Map(
      targets.map((target) => [target, [false, true].map((hasFound) => blindSpots(debug, target, hasFound))]),
    );
  }

  /** Lists the entries in the order in which they were first seen. Each describes its instruction's last access. */
  list(): Record<string, unknown>[] {
    return [...this.#entries.values()].map((entry) => {
      const { firstFrame, last, count, offsets, values } = entry;
      return {
        ...describeAccess(this.debug, last, last.reached),
        count,
        ...(offsets.size > 1 && { addresses: offsets.size, span: spanOf(entry) }),
        values: values.size > 1 ? [...values] : undefined,
        firstFrame,
        lastFrame: last.moment.frame,
      };
    });
  }

  notes(): string[] {
    const found = new Set(Array.from(this.#entries.values(), ({ last }) => last.target));
    return [...this.#notes].flatMap(([target, notes]) => notes[Number(found.has(target))] ?? []);
  }
}
