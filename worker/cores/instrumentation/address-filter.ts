/** Says which addresses a watcher wants to hear of, in a form that WASM can test with one load. */

/** A range that includes both its ends. */
export type Interval = readonly [low: number, high: number];

/** With a `mask`, which must be of the low bits, it stands for every address that has those bits of the interval. */
export interface MaskedRange {
  interval: Interval;
  mask?: number | undefined;
}

/** A filter tells addresses apart by their low 16 bits. */
export const FILTER_SIZE = 2 ** 16;
export const ALL_BITS = -1;

/** A set of scattered addresses. It may let others through, so the watcher must still check what it hears. */
export class AddressFilter {
  /** The bits under `mask` of every address in the set lie in `hull`, which the core tests before the table. */
  readonly mask: number;
  readonly hull: Interval;
  /** This has a byte for each value of an address's low bits. */
  readonly table = new Uint8Array(FILTER_SIZE);

  static of(ranges: MaskedRange[]): AddressFilter | undefined {
    return ranges.length > 0 ? new AddressFilter(ranges) : undefined;
  }

  private constructor(readonly ranges: MaskedRange[]) {
    const common = ranges.reduce((bits, { mask = ALL_BITS }) => bits & mask, ALL_BITS);
    let [lowest, highest] = [Number.POSITIVE_INFINITY, 0];
    for (const { interval, mask = ALL_BITS } of ranges) {
      const [low, span] = [(interval[0] & common) >>> 0, interval[1] - interval[0]];
      const wraps = low + span > common >>> 0;
      [lowest, highest] = [Math.min(lowest, wraps ? 0 : low), Math.max(highest, wraps ? common : low + span)];
      const period = (mask & (FILTER_SIZE - 1)) + 1;
      for (let at = 0; at <= Math.min(span, period - 1); at++)
        for (let entry = (interval[0] + at) % period; entry < FILTER_SIZE; entry += period)
          this.table[entry] = 1;
    }
    [this.mask, this.hull] = [common, [lowest, highest]];
  }
}

export type Addresses = Interval | AddressFilter;

export function mayHold(addresses: Addresses | undefined, address: number): boolean {
  if (!(addresses instanceof AddressFilter))
    return !!addresses && address >= addresses[0] && address <= addresses[1];
  const masked = (address & addresses.mask) >>> 0;
  return (
    addresses.table[address % FILTER_SIZE] === 1 && masked >= addresses.hull[0] && masked <= addresses.hull[1]
  );
}

export function unionOf(sets: (Addresses | undefined)[]): Addresses | undefined {
  const given = sets.filter((set) => set !== undefined);
  if (given.length < 2) return given[0];
  return AddressFilter.of(
    given.flatMap((set) => (set instanceof AddressFilter ? set.ranges : { interval: set })),
  );
}
