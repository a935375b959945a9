/**
 * Finds the wait loops that also count, as many do to stir a random number. A round of one looks like a round of a delay
 * loop, so it is told by what ends it: the vertical blank's interrupt, time after time. One that nothing ends waits too.
 */
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { keyOf } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import type { Recording } from "./recording.ts";
import { isRamWithin, type LoopListener, type Progress, ramOf, type Step } from "./rounds.ts";

const LARGEST_LOOP_BYTES = 48;
/** The interrupt must end the loop this often, each time within two rounds. */
const ENDINGS_NEEDED = 3;
/** The loop must then go round this often without a break, and change no more than a counter meanwhile. */
const [ROUNDS, LONGEST_ROUND, COUNTER_BYTES] = [64, 48, 8];
const LONGEST_HANDLER = 10_000;
/** A game that is often late fails many tries, so after this many they come at ever longer intervals. */
const FREE_FAILURES = 8;

interface Loop {
  /** The id of the jump that closes it, and the keys of its first and last instructions. */
  id: number;
  first: number;
  last: number;
  endings: number;
  failures: number;
}

/** An `ending` probe starts at the interrupt, and a `length` probe at the loop's closing jump. */
interface Probe extends Progress {
  kind: "ending" | "length";
  loop: Loop;
  rounds: number;
  visits: number;
  steps: Step[];
  ram: Uint8Array[];
}

export class CountingWaits {
  readonly #loops: Loop[] = [];
  readonly #handlers = new Set<number>();
  /** The loop that is due a `length` probe. */
  #suspect: Loop | undefined;
  #probe: Probe | undefined;
  #failures = 0;
  #framesToSkip = 0;

  /** `interrupted` gives the instruction that an interrupt came after, and then the calls that were open. */
  constructor(
    private readonly debug: Debugger,
    private readonly recording: Recording,
    private readonly listener: LoopListener & { interrupted(): Decoded[] },
  ) {}

  /** Takes the jump backwards that ends a loop. */
  add(id: number, line: Decoded, bytes: number): void {
    if (bytes <= LARGEST_LOOP_BYTES)
      this.#loops.push({ id, first: keyOf(line) - bytes, last: keyOf(line), endings: 0, failures: 0 });
  }

  addHandler(id: number): void {
    this.#handlers.add(id);
  }

  /** Call this after a frame in which the game seemed to be at work in the vertical blank. */
  watchNextVblank(): void {
    if (this.#framesToSkip-- > 0) return;
    for (const id of this.#handlers) this.recording.recorder.visitAfter(id, 1);
  }

  /** Says whether it has taken the visit. */
  visit(id: number): boolean {
    if (this.#probe) this.#follow(this.#probe, id);
    else if (id === this.#suspect?.id) this.#start("length", this.#suspect, this.listener.catchUp());
    else if (this.#handlers.has(id)) this.#hearInterrupt(id);
    else return false;
    return true;
  }

  #hearInterrupt(id: number): void {
    const { beam, frameShape } = this.debug.tracer;
    // The visit stays due, and so comes again with the next interrupt.
    if (beam && frameShape && Math.abs(beam.scanline - frameShape.vblank) > 2) return;
    this.recording.recorder.cancelVisit(id);
    const { depth, level, breaks } = this.listener.catchUp();
    for (const [outwards, line] of this.listener.interrupted().entries()) {
      const [loop] = this.#loops
        .filter((one) => holds(one, line))
        .sort((a, b) => a.last - a.first - (b.last - b.first));
      if (!loop) continue;
      this.#start("ending", loop, { depth: depth - 1 - outwards, level: level - 1, breaks });
      return;
    }
  }

  #start(kind: Probe["kind"], loop: Loop, progress: Progress): void {
    const ram = kind === "length" ? ramOf(this.debug).map((bytes) => bytes.slice()) : [];
    this.#probe = { kind, loop, ...progress, rounds: 0, visits: 0, steps: [], ram };
    this.#suspect = undefined;
    this.recording.recorder.visitsAll = true;
  }

  #follow(probe: Probe, id: number): void {
    const verdict = this.#judge(probe, id);
    if (verdict === undefined) return;
    const { recorder } = this.recording;
    const { loop, kind, steps } = probe;
    this.#probe = undefined;
    recorder.visitsAll = false;
    if (!verdict) {
      loop.failures++;
      this.#framesToSkip = ++this.#failures - FREE_FAILURES;
    } else if (kind === "length") {
      this.#loops.splice(this.#loops.indexOf(loop), 1);
      this.listener.found(steps);
    } else if (++loop.endings >= Math.max(ENDINGS_NEEDED, loop.failures)) {
      this.#suspect = loop;
      recorder.visitAfter(loop.id, 1);
    }
  }

  /** Says whether the loop has passed the probe, once that is known. */
  #judge(probe: Probe, id: number): boolean | undefined {
    const { depth, level, breaks } = this.listener.catchUp();
    const { lines } = this.recording;
    const { loop, kind, steps } = probe;
    if (++probe.visits > LONGEST_HANDLER) return false;
    if (level > probe.level) return undefined;
    if (depth < probe.depth || (depth === probe.depth && !holds(loop, lines[id] as Decoded)))
      return kind === "ending";
    if (steps.push({ id, depth }) > (probe.rounds + 2) * LONGEST_ROUND) return false;
    if (id !== loop.id || ++probe.rounds < (kind === "ending" ? 3 : ROUNDS)) return undefined;
    // A handler may have changed any amount.
    if (kind === "length")
      return breaks !== probe.breaks || isRamWithin(this.debug, probe.ram, COUNTER_BYTES);
    return !steps.some((step) => step.depth === depth && /branch|return/.test(lines[step.id]?.flow ?? ""));
  }
}

const holds = ({ first, last }: Loop, line: Decoded) => keyOf(line) >= first && keyOf(line) <= last;
