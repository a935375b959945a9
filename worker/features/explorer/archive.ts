import { CELL_SHARES, type Cell } from "./novelty.ts";
import type { Random } from "./random.ts";
import { passesThrough, type StartingPoint } from "./trail.ts";

const ARCHIVE_BYTES = 192 * 1024 * 1024;
const MOST_CELLS = 4096;
/** The quickest way to a cell may be doomed, so the latest few are kept beside it. */
const PLACES_PER_CELL = 3;

interface Entry {
  cell: Cell;
  /** The one with the shortest trail is first. */
  places: StartingPoint[];
  tries: number;
  /** How often its rank was raised by playing on from one of its own places. */
  climbs: number;
}

const promiseOf = ({ cell, tries, climbs }: Entry) => (cell.worth() * (1 + climbs) ** 2) / (1 + tries);

/** The places that reached something new, by cell. */
export class Archive {
  #entries = new Map<string, Entry>();

  constructor(private readonly mostBytes = ARCHIVE_BYTES) {}

  get size(): number {
    return this.#entries.size;
  }

  add(cell: Cell, place: StartingPoint): void {
    const entry = this.#entries.get(cell.key);
    if (!entry || cell.rank > entry.cell.rank) {
      const hasClimbed = entry?.places.some(({ trail }) => passesThrough(place.trail, trail)) ?? false;
      const climbs = (entry?.climbs ?? 0) + Number(hasClimbed);
      this.#entries.set(cell.key, { cell, places: [place], tries: 0, climbs });
      return;
    }
    const isShortest = place.trail.frames < (entry.places[0]?.trail.frames ?? 0);
    entry.places.splice(isShortest ? 0 : 1, 0, place);
    entry.places.splice(PLACES_PER_CELL);
  }

  /** Favours cells that are worth much and have been tried little. */
  choose(random: Random): StartingPoint | undefined {
    const entries = [...this.#entries.values()].filter(({ cell }) => cell.worth() > 0);
    const kinds = [...new Set(entries.map(({ cell }) => cell.kind))];
    const kind = random.pickWeighted(kinds, (candidate) => CELL_SHARES[candidate]);
    const entry = random.pickWeighted(
      entries.filter(({ cell }) => cell.kind === kind),
      promiseOf,
    );
    if (!entry) return undefined;
    entry.tries++;
    return random.chance(0.5) ? entry.places[0] : random.pick(entry.places);
  }

  /** Drops dead ends, and then the least promising cells until the rest fit. */
  trim(): void {
    const kept = new Map<string, Entry>();
    const counted = new Set<StartingPoint>();
    let bytes = 0;
    for (const entry of [...this.#entries.values()].sort((a, b) => promiseOf(b) - promiseOf(a))) {
      entry.places = entry.places.filter(({ trail }) => !trail.isDeadEnd);
      for (const place of entry.places) {
        if (!counted.has(place)) bytes += place.snapshot.data.length;
        counted.add(place);
      }
      if (bytes > this.mostBytes || kept.size >= MOST_CELLS) break;
      if (entry.places.length > 0) kept.set(entry.cell.key, entry);
    }
    this.#entries = kept;
  }
}
