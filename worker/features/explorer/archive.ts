import { CELL_SHARES, type Cell } from "./novelty.ts";
import type { Random } from "./random.ts";
import { passesThrough, type StartingPoint } from "./trajectory.ts";

const ARCHIVE_BYTES = 192 * 1024 * 1024;
const MOST_CELLS = 4096;
/** The quickest way to a cell may lead to certain death, so the latest few are kept beside it. */
const POINTS_PER_CELL = 3;

interface Entry {
  cell: Cell;
  /** The one with the shortest trajectory comes first. */
  points: StartingPoint[];
  tries: number;
  /** How often the cell's rank was raised by playing on from one of its own starting points. */
  climbs: number;
}

const priorityOf = ({ cell, tries, climbs }: Entry) => (cell.worth() * (1 + climbs) ** 2) / (1 + tries);

/** Keeps, for each cell, the starting points that reached it. */
export class Archive {
  #entries = new Map<string, Entry>();

  constructor(private readonly mostBytes = ARCHIVE_BYTES) {}

  get size(): number {
    return this.#entries.size;
  }

  add(cell: Cell, point: StartingPoint): void {
    const entry = this.#entries.get(cell.key);
    if (!entry || cell.rank > entry.cell.rank) {
      const hasClimbed =
        entry?.points.some(({ trajectory }) => passesThrough(point.trajectory, trajectory)) ?? false;
      const climbs = (entry?.climbs ?? 0) + Number(hasClimbed);
      this.#entries.set(cell.key, { cell, points: [point], tries: 0, climbs });
      return;
    }
    const isShortest = point.trajectory.frames < (entry.points[0]?.trajectory.frames ?? 0);
    entry.points.splice(isShortest ? 0 : 1, 0, point);
    entry.points.splice(POINTS_PER_CELL);
  }

  /** Favours cells that are worth much and have been tried little. */
  choose(random: Random): StartingPoint | undefined {
    const entries = [...this.#entries.values()].filter(({ cell }) => cell.worth() > 0);
    const kinds = [...new Set(entries.map(({ cell }) => cell.kind))];
    const kind = random.pickWeighted(kinds, (candidate) => CELL_SHARES[candidate]);
    const entry = random.pickWeighted(
      entries.filter(({ cell }) => cell.kind === kind),
      priorityOf,
    );
    if (!entry) return undefined;
    entry.tries++;
    return random.chance(0.5) ? entry.points[0] : random.pick(entry.points);
  }

  /** Drops dead ends, and then the least promising cells until the rest fit. */
  trim(): void {
    const kept = new Map<string, Entry>();
    const counted = new Set<StartingPoint>();
    let bytes = 0;
    for (const entry of [...this.#entries.values()].sort((a, b) => priorityOf(b) - priorityOf(a))) {
      entry.points = entry.points.filter(({ trajectory }) => !trajectory.isDeadEnd);
      for (const point of entry.points) {
        if (!counted.has(point)) bytes += point.snapshot.data.length;
        counted.add(point);
      }
      if (bytes > this.mostBytes || kept.size >= MOST_CELLS) break;
      if (entry.points.length > 0) kept.set(entry.cell.key, entry);
    }
    this.#entries = kept;
  }
}
