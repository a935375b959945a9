import type { Bus } from "../../base/memory/bus.ts";
import { readValue } from "../../base/memory/reader.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Call, CallTracker } from "./call-tracker.ts";
import { keyOf } from "./code.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { follow, trackerFor } from "./following.ts";
import { identityOf } from "./identity.ts";

interface Routine {
  entry: Decoded;
  calls: number;
  isInterrupt: boolean;
}

const DIRECTIONS = ["read", "write"] as const;

function wordAt(bus: Bus, address: number): number | undefined {
  return bus.find(address) && bus.find(address + 3) ? readValue(bus, address, 4, "unsigned") : undefined;
}

/** Records which code runs over a span of frames, to list its routines and cross-references. */
export class ExecutionLog {
  readonly watcher: Watcher;
  readonly #runs = new Map<Decoded, number>();
  readonly #routines = new Map<number, Routine>();
  /** Where each jump and call really went, and how often. */
  readonly #arrivals = new Map<Decoded, Map<Decoded, number>>();
  /** On the ARM a jump can be a call. */
  readonly #callers = new Set<Decoded>();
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
    const routine = { entry, calls: 0, isInterrupt };
    this.#routines.set(keyOf(entry), routine);
    return routine;
  }

  /** How often each instruction ran, by its key. */
  countsByPlace(): Map<number, number> {
    const counts = new Map<number, number>();
    for (const [line, runs] of this.#runs) counts.set(keyOf(line), runs + (counts.get(keyOf(line)) ?? 0));
    return counts;
  }

  functions() {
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
  references(address: number, romOffset?: number): { line: Decoded; kind: string; count: number }[] {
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
    return [...found.values()];
  }
}
