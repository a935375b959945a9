import type { Bus } from "../../base/memory/bus.ts";
import { readValue } from "../../base/memory/reader.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Call, CallTracker } from "./call-tracker.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { follow, trackerFor } from "./following.ts";
import { identityOf } from "./identity.ts";

interface Routine {
  entry: Decoded;
  calls: number;
  isInterrupt: boolean;
  /** How many instructions ran in it, not counting the routines that it called. */
  own: number;
}

const AFTER_ROM = 2 ** 32;
/** Identifies code by where it is, because the same instruction is decoded afresh when other banks move. */
const keyOf = ({ pc, romOffset }: Decoded) => romOffset ?? AFTER_ROM + pc;

const DIRECTIONS = ["read", "write"] as const;

function wordAt(bus: Bus, address: number): number | undefined {
  return bus.find(address) && bus.find(address + 3) ? readValue(bus, address, 4, "unsigned") : undefined;
}

/** Records which code runs over a span of frames, for profiles, coverage and cross-references. */
export class ExecutionLog {
  readonly watcher: Watcher;
  /** How many instructions each frame ran. */
  readonly perFrame: number[] = [];
  readonly #runs = new Map<Decoded, number>();
  readonly #routines = new Map<number, Routine>();
  /** Where each jump and call really went, and how often. */
  readonly #arrivals = new Map<Decoded, Map<Decoded, number>>();
  /** On the ARM a jump can be a call. */
  readonly #callers = new Set<Decoded>();
  /** What ran in routines that were entered before the span. */
  readonly #outside = new Map<Decoded, number>();
  readonly #tracker: CallTracker;
  readonly #from: Moment;

  constructor(
    private readonly debug: Debugger,
    [from, to]: [Moment, Moment?],
  ) {
    const tracker = trackerFor(debug);
    [this.#tracker, this.#from] = [tracker, from];
    tracker.onCall = (call) => {
      if (!call.isInterrupt) this.#callers.add(call.from.line);
      this.#routineOf(call).calls++;
    };
    tracker.onArrival = (line, destination) => {
      const arrivals = this.#arrivals.get(line) ?? new Map();
      this.#arrivals.set(line, arrivals.set(destination, (arrivals.get(destination) ?? 0) + 1));
    };
    // The instruction at which the span ends has not run yet.
    const last = to && { ...to, instruction: to.instruction - 1 };
    this.watcher = follow(debug, tracker, [from, last], (line) => {
      this.#runs.set(line, (this.#runs.get(line) ?? 0) + 1);
      const at = debug.frame - from.frame;
      this.perFrame[at] = (this.perFrame[at] ?? 0) + 1;
      const call = tracker.calls.at(-1);
      if (call) this.#routineOf(call).own++;
      else this.#outside.set(line, (this.#outside.get(line) ?? 0) + 1);
    });
  }

  /** Follows the frame before the span, to know what is open as it begins, and whether it begins with an interrupt. */
  async leadIn(): Promise<void> {
    const { frame, instruction } = this.#from;
    if (frame + instruction === 0) return;
    const first = Math.max(0, frame - 1);
    const span: [Moment, Moment] = [
      { frame: first, instruction: 0 },
      { frame, instruction: instruction - 1 },
    ];
    await this.debug.replayFrames(
      follow(this.debug, this.#tracker, span, () => {}),
      first,
      instruction > 0 ? frame : first,
    );
    for (const counts of [this.#routines, this.#arrivals]) counts.clear();
  }

  #routineOf({ entry: { line: entry }, isInterrupt }: Call): Routine {
    const known = this.#routines.get(keyOf(entry));
    if (known) return known;
    const routine = { entry, calls: 0, isInterrupt, own: 0 };
    this.#routines.set(keyOf(entry), routine);
    return routine;
  }

  get instructions(): number {
    return this.perFrame.reduce((sum, count) => sum + count, 0);
  }

  /** Lists the routines, busiest first. */
  profile(): Record<string, unknown>[] {
    const share = (own: number) => ({
      instructions: own,
      percent: Math.round((own / this.instructions) * 1000) / 10,
    });
    const rows = [...this.#routines.values()].map((routine) => ({
      ...this.#describe(routine),
      ...share(routine.own),
    }));
    const outside = this.#outsideByLabel().map(({ busiest, own }) => {
      const place = this.debug.code.place(busiest);
      return { ...place, symbol: place.symbol ?? "(entered before these frames)", calls: 0, ...share(own) };
    });
    return [...rows, ...outside].sort((a, b) => b.instructions - a.instructions);
  }

  /** Nothing tells where such a routine starts, so each label's code is given by the instruction that ran most. */
  #outsideByLabel(): { busiest: Decoded; own: number }[] {
    const groups = new Map<string | undefined, { busiest: Decoded; own: number }>();
    for (const [line, count] of [...this.#outside].sort((a, b) => b[1] - a[1])) {
      const label = this.debug.timeline.symbols.labelAt(line.pc, line.romOffset)?.item.name;
      const { busiest = line, own = 0 } = groups.get(label) ?? {};
      groups.set(label, { busiest, own: own + count });
    }
    return [...groups.values()];
  }

  functions(): Record<string, unknown>[] {
    const ordered = [...this.#routines.values()].sort((a, b) => keyOf(a.entry) - keyOf(b.entry));
    return ordered.map((routine) => this.#describe(routine));
  }

  #describe({ entry, calls, isInterrupt }: Routine) {
    return { ...this.debug.code.place(entry), calls, interrupt: isInterrupt || undefined };
  }

  /**
   * The instructions that went to an address, or that name it, in any of its mirrors. With `romOffset`, only those that
   * went to that bank.
   */
  references(address: number, romOffset?: number): Record<string, unknown>[] {
    const { code, timeline } = this.debug;
    const { emulator } = timeline;
    const { bus } = emulator;
    const identities = (at: number) =>
      DIRECTIONS.map((on) => identityOf(code.instrumentation, emulator, at, on));
    const wanted = identities(address);
    const isWanted = (other: number | undefined) =>
      other !== undefined && identities(other).some((identity, way) => identity === wanted[way]);
    // Where an address leads nowhere in a 65816's bank 0, an operand with the same digits in any data bank matches it.
    const isBare = address <= 0xffff && !bus.find(address) && code.nameAt(address) === undefined;
    const names = ({ operand, mode }: Decoded) =>
      isWanted(operand) ||
      (isBare && mode.dataBank !== undefined && operand === mode.dataBank * 0x10000 + address) ||
      // The ARM loads an address from a word near the code.
      (mode.thumb !== undefined && operand !== undefined && isWanted(wordAt(bus, operand)));
    const inRom = romOffset ?? code.romOffsetOf(address);
    const arrivesAt = (to: Decoded, plus: number) =>
      to.romOffset === undefined || inRom === undefined
        ? isWanted(to.pc + plus)
        : to.romOffset + plus === inRom || (romOffset === undefined && to.pc + plus === address);
    const found = new Map<number, { line: Decoded; kind: string; count: number }>();
    const add = (line: Decoded, kind: string, count: number) =>
      found.set(keyOf(line), { line, kind, count: count + (found.get(keyOf(line))?.count ?? 0) });
    for (const [line, runs] of this.#runs) if (names(line)) add(line, "data", runs);
    for (const [line, arrivals] of this.#arrivals)
      for (const [to, count] of arrivals)
        if (arrivesAt(to, 0) || (to.mode.thumb && arrivesAt(to, 1)))
          add(line, this.#callers.has(line) ? "call" : line.flow, count);
    return [...found.values()]
      .sort((a, b) => keyOf(a.line) - keyOf(b.line))
      .map(({ line, kind, count }) => ({ ...code.place(line), instruction: line.text, kind, count }));
  }
}
