/** What counts as new. The archive knows only the cells that come from here, and what each is worth. */
import { mix } from "./random.ts";

export interface Cell {
  /** Trials are shared out among the kinds, so that a flood of one cannot starve another. */
  kind: keyof typeof CELL_SHARES;
  key: string;
  /** A state of a higher rank replaces those that the cell has. */
  rank: number;
  /** As of now, since what looked rare can turn out to be noise. */
  worth(): number;
}

export const CELL_SHARES = { given: 1, record: 0.5, value: 0.35, code: 0.25, screen: 0.15 };

/** The bytes of RAM that differ from the sample before. */
export interface RamChanges {
  places: Uint32Array;
  before: Uint8Array;
  after: Uint8Array;
}

const COUNTERS = 1 << 20;
/** A byte that changes in more of the samples than this is a timer, a position or scratch space. */
const BUSIEST = 1 / 4;
/** A byte with more values than this is not a mode, a room or an item. */
const MOST_VALUES = 16;
/** Up to a step of the tens in BCD. */
const LARGEST_RISE = 16;
const MOST_RECORDS = 8;
/** Loading a level changes thousands of bytes, which is one event. */
const CELLS_PER_KIND = 3;

class ByteHistory {
  changes = 0;
  rises = 0;
  /** Falls to 0 or 1, as at a new game. */
  restarts = 0;
  values = 0;
  top = 0;
  records = 0;
}

export class Novelty {
  /** How often each cell was reached, by a hash, which bounds the memory. */
  readonly #arrivals = new Uint32Array(COUNTERS);
  readonly #bytes = new Map<number, ByteHistory>();
  /** In how many samples each instruction ran. */
  readonly #runs = new Map<number, number>();
  #samples = 0;

  /** A cell that is named outright: by the values of the caller's expressions, or by a screen's number. */
  named(kind: "given" | "screen", values: number[]): Cell {
    const slot = values.reduce((hash, value) => mix(hash + value), kind.length) % COUNTERS;
    this.#arrive(slot);
    return { kind, key: `${kind} ${values}`, rank: 0, worth: () => 1 / (this.#arrivals[slot] as number) };
  }

  /** The rarest values that quiet bytes took, and the highest yet of bytes that climb as a score or a level does. */
  inRam({ places, before, after }: RamChanges): Cell[] {
    this.#samples++;
    const [values, records]: [Cell[], Cell[]] = [[], []];
    for (const [at, place] of places.entries()) {
      const value = after[at] as number;
      const rise = value - (before[at] as number);
      const byte = this.#bytes.get(place) ?? new ByteHistory();
      if (byte.changes++ === 0) this.#bytes.set(place, byte);
      if (byte.values <= MOST_VALUES) {
        const slot = mix(place * 256 + value) % COUNTERS;
        if (this.#arrive(slot) === 1) byte.values++;
        const worth = () => this.#rarity(byte, slot);
        if (worth() > 0) values.push({ kind: "value", key: `value ${place} ${value}`, rank: 0, worth });
      }
      if (rise < 0 && value <= 1) byte.restarts++;
      if (rise <= 0 || rise > LARGEST_RISE) continue;
      byte.rises++;
      if (value < byte.top) continue;
      if (value > byte.top) byte.records++;
      byte.top = value;
      const worth = () => this.#steadiness(byte);
      if (worth() > 0) records.push({ kind: "record", key: `record ${place}`, rank: value, worth });
    }
    return [values, records].flatMap((cells) =>
      cells.sort((a, b) => b.worth() - a.worth()).slice(0, CELLS_PER_KIND),
    );
  }

  /** The rarest instruction that ran. Those that came with it are one event, and the first stands for them. */
  inCode(places: Int32Array): Cell[] {
    const runsOf = (place: number) => this.#runs.get(place) ?? 0;
    if (places.length === 0) return [];
    const rarest = places.reduce((best, place) => (runsOf(place) < runsOf(best) ? place : best));
    for (const place of places) this.#runs.set(place, runsOf(place) + 1);
    return [{ kind: "code", key: `code ${rarest}`, rank: 0, worth: () => 1 / runsOf(rarest) }];
  }

  get instructionsCovered(): number {
    return this.#runs.size;
  }

  #arrive(slot: number): number {
    this.#arrivals[slot] = (this.#arrivals[slot] as number) + 1;
    return this.#arrivals[slot];
  }

  #isQuiet({ changes }: ByteHistory): boolean {
    return changes <= 1 + this.#samples * BUSIEST;
  }

  #rarity(byte: ByteHistory, slot: number): number {
    if (!this.#isQuiet(byte) || byte.values > MOST_VALUES) return 0;
    return 1 / ((this.#arrivals[slot] as number) * byte.changes);
  }

  /** Nothing for a byte that falls or jumps as often as it rises, restarts apart. */
  #steadiness(byte: ByteHistory): number {
    const lead = Math.max(0, (2 * byte.rises) / (byte.changes - byte.restarts) - 1);
    return this.#isQuiet(byte) ? lead ** 2 * Math.min(byte.records, MOST_RECORDS) : 0;
  }
}
