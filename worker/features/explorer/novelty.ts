/** Decides which states of a game count as new. It sorts them into cells, as Go-Explore does, and values each cell. */
import { mix } from "./random.ts";

export interface Cell {
  /** Trials are shared out among the kinds, so that a flood of one cannot starve another. */
  kind: keyof typeof CELL_SHARES;
  key: string;
  /** A state of a higher rank replaces those that the cell has. */
  rank: number;
  /** It is a function because what looked rare can later turn out to be noise. */
  worth(): number;
}

export const CELL_SHARES = { given: 1, record: 0.5, value: 0.35, code: 0.25, screen: 0.15 };

/** The bytes of RAM that differ from the sample before. */
export interface RamChanges {
  offsets: Uint32Array;
  before: Uint8Array;
  after: Uint8Array;
}

const COUNTERS = 1 << 20;
/** A byte that changes in more of the samples than this is a timer, a position or scratch space. */
const BUSIEST = 1 / 4;
/** A byte with more values than this is not a mode, a room or an item. */
const MOST_VALUES = 16;
/** This allows for a carry into the tens of a BCD number. */
const LARGEST_RISE = 16;
const MOST_RECORDS = 8;
/** Loading a level changes thousands of bytes, which is one event. */
const CELLS_PER_KIND = 3;

class ByteHistory {
  changes = 0;
  rises = 0;
  /** How often it fell to 0 or 1, as it does at a new game. */
  restarts = 0;
  values = 0;
  top = 0;
  records = 0;
}

export class Novelty {
  /** Counts how often each cell was reached. Cells share counters by a hash, which bounds the memory. */
  readonly #arrivals = new Uint32Array(COUNTERS);
  readonly #bytes = new Map<number, ByteHistory>();
  /** In how many samples each instruction ran. */
  readonly #runs = new Map<number, number>();
  #samples = 0;

  /** Returns the cell for the values of the caller's expressions, or for a screen's number. */
  named(kind: "given" | "screen", values: number[]): Cell {
    const slot = values.reduce((hash, value) => mix(hash + value), kind.length) % COUNTERS;
    this.#arrive(slot);
    return { kind, key: `${kind} ${values}`, rank: 0, worth: () => 1 / (this.#arrivals[slot] as number) };
  }

  /** Returns cells for the rarest values of quiet bytes, and for new highs of bytes that climb as a score does. */
  inRam({ offsets, before, after }: RamChanges): Cell[] {
    this.#samples++;
    const [values, records]: [Cell[], Cell[]] = [[], []];
    for (const [at, offset] of offsets.entries()) {
      const value = after[at] as number;
      const rise = value - (before[at] as number);
      const byte = this.#bytes.get(offset) ?? new ByteHistory();
      if (byte.changes++ === 0) this.#bytes.set(offset, byte);
      if (byte.values <= MOST_VALUES) {
        const slot = mix(offset * 256 + value) % COUNTERS;
        if (this.#arrive(slot) === 1) byte.values++;
        const worth = () => this.#rarity(byte, slot);
        if (worth() > 0) values.push({ kind: "value", key: `value ${offset} ${value}`, rank: 0, worth });
      }
      if (rise < 0 && value <= 1) byte.restarts++;
      if (rise <= 0 || rise > LARGEST_RISE) continue;
      byte.rises++;
      if (value < byte.top) continue;
      if (value > byte.top) byte.records++;
      byte.top = value;
      const worth = () => this.#steadiness(byte);
      if (worth() > 0) records.push({ kind: "record", key: `record ${offset}`, rank: value, worth });
    }
    return [values, records].flatMap((cells) =>
      cells.sort((a, b) => b.worth() - a.worth()).slice(0, CELLS_PER_KIND),
    );
  }

  /** Returns a cell for the rarest instruction that ran, which stands for all that came with it. */
  inCode(offsets: Int32Array): Cell[] {
    const runsOf = (offset: number) => this.#runs.get(offset) ?? 0;
    if (offsets.length === 0) return [];
    const rarest = offsets.reduce((best, offset) => (runsOf(offset) < runsOf(best) ? offset : best));
    for (const offset of offsets) this.#runs.set(offset, runsOf(offset) + 1);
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

  /** It is 0 for a byte that falls or jumps as often as it rises. Restarts do not count against it. */
  #steadiness(byte: ByteHistory): number {
    const lead = Math.max(0, (2 * byte.rises) / (byte.changes - byte.restarts) - 1);
    return this.#isQuiet(byte) ? lead ** 2 * Math.min(byte.records, MOST_RECORDS) : 0;
  }
}
