import { formatAddress } from "../memory/reader.ts";
import type { Watcher } from "../probes/lens.ts";
import type { Decoded } from "./code.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { follow, trackerFor } from "./following.ts";

interface Routine {
  entry: Decoded;
  calls: number;
  isInterrupt: boolean;
  /** Instructions in it, and not in what it called. */
  own: number;
}

/** The same code can be decoded afresh, as when other banks move. */
const keyOf = ({ pc, romOffset }: Decoded) => romOffset ?? -1 - pc;

/** What really ran over a span of frames. */
export class Survey {
  readonly watcher: Watcher;
  /** How many instructions each frame ran. */
  readonly perFrame: number[] = [];
  readonly #runs = new Map<Decoded, number>();
  readonly #routines = new Map<number, Routine>();
  /** Where each jump and call really went, by address. */
  readonly #arrivals = new Map<Decoded, Map<number, number>>();
  /** What ran in routines that were entered before the span. */
  #outside = 0;

  constructor(
    private readonly debug: Debugger,
    span: [Moment, Moment?],
  ) {
    const tracker = trackerFor(debug);
    tracker.onCall = ({ entry, isInterrupt }) => {
      const routine = this.#routines.get(keyOf(entry)) ?? { entry, calls: 0, isInterrupt, own: 0 };
      routine.calls++;
      this.#routines.set(keyOf(entry), routine);
    };
    let last: Decoded | undefined;
    this.watcher = follow(debug, tracker, span, (line) => {
      this.#runs.set(line, (this.#runs.get(line) ?? 0) + 1);
      const at = debug.frame - span[0].frame;
      this.perFrame[at] = (this.perFrame[at] ?? 0) + 1;
      const call = tracker.calls.at(-1);
      const routine = call && this.#routines.get(keyOf(call.entry));
      if (routine) routine.own++;
      else this.#outside++;
      const isInterrupted = call?.isInterrupt && call.entry === line;
      if (
        last &&
        last.flow !== "next" &&
        last.flow !== "return" &&
        line.pc !== last.pc + last.length &&
        !isInterrupted
      ) {
        const arrivals = this.#arrivals.get(last) ?? new Map();
        this.#arrivals.set(last, arrivals.set(line.pc, (arrivals.get(line.pc) ?? 0) + 1));
      }
      last = line;
    });
  }

  get instructions(): number {
    return this.perFrame.reduce((sum, count) => sum + count, 0);
  }

  /** The busiest first. */
  profile(): Record<string, unknown>[] {
    const share = (own: number) => ({
      instructions: own,
      percent: Math.round((own / this.instructions) * 1000) / 10,
    });
    const rows = [...this.#routines.values()].map(({ entry, calls, isInterrupt, own }) => ({
      ...this.debug.code.place(entry),
      calls,
      interrupt: isInterrupt || undefined,
      ...share(own),
    }));
    const outside =
      this.#outside > 0 ? [{ symbol: "(entered before these frames)", ...share(this.#outside) }] : [];
    return [...rows, ...outside].sort((a, b) => b.instructions - a.instructions);
  }

  functions(): Record<string, unknown>[] {
    const ordered = [...this.#routines.values()].sort((a, b) => keyOf(a.entry) - keyOf(b.entry));
    return ordered.map(({ entry, calls, isInterrupt }) => ({
      ...this.debug.code.place(entry),
      calls,
      interrupt: isInterrupt || undefined,
    }));
  }

  /** Stretches of the ROM file that ran. */
  coverage(): { bytes: number; ranges: Record<string, unknown>[] } {
    const inRom = [...this.#runs.keys()]
      .filter(({ romOffset }) => romOffset !== undefined)
      .sort((a, b) => keyOf(a) - keyOf(b));
    const stretches: { first: Decoded; end: number }[] = [];
    for (const line of inRom) {
      const last = stretches.at(-1);
      if (last && keyOf(line) <= last.end) last.end = Math.max(last.end, keyOf(line) + line.length);
      else stretches.push({ first: line, end: keyOf(line) + line.length });
    }
    const ranges = stretches.map(({ first, end }) => ({
      ...this.debug.code.place(first),
      length: end - keyOf(first),
    }));
    return { bytes: ranges.reduce((sum, { length }) => sum + length, 0), ranges };
  }

  /** The instructions that went to an address, or that name it. */
  references(address: number): Record<string, unknown>[] {
    const found = new Map<number, { line: Decoded; kind: string; count: number }>();
    for (const [line, runs] of this.#runs) {
      const arrivals = this.#arrivals.get(line)?.get(address);
      if (arrivals === undefined && line.operand !== address) continue;
      found.set(keyOf(line), {
        line,
        kind: arrivals === undefined ? "data" : line.flow,
        count: (found.get(keyOf(line))?.count ?? 0) + (arrivals ?? runs),
      });
    }
    return [...found.values()]
      .sort((a, b) => keyOf(a.line) - keyOf(b.line))
      .map(({ line, kind, count }) => ({
        ...this.debug.code.place(line),
        instruction: line.text,
        kind,
        count,
        address: formatAddress(address),
      }));
  }
}
