/**
 * Finds the loops that only wait. One round of such a loop leaves the registers and all of RAM as they were, so that
 * only an interrupt or the hardware can end it. That holds however a compiler spells the loop, and never for a delay or
 * a copy, which must count. Each loop is tried now and then, and ever more rarely.
 */
import { equalBytes } from "../../../base/bytes.ts";
import type { Register, Stopped } from "../../../cores/instrumentation/description.ts";
import type { Debugger } from "../debugger.ts";
import type { Recording } from "./recording.ts";

/** A longer round does more than poll. */
const LONGEST_ROUND = 400;
/** A polled counter, such as the scanline, differs between some rounds, so a try looks at several. */
const ROUNDS_PER_TRY = 4;
const LONGEST_PAUSE = 4096;
/** The Z80's refresh counter and the C64's raster line move by themselves. */
const FREE_RUNNING = ["r", "raster"];

/** Where the profile is, once it has heard all the events so far. */
export interface Progress {
  /** How many calls are open, and how many interrupts and long halts there have been. */
  depth: number;
  breaks: number;
}

/** The instructions of one round, by their ids. */
export interface Round {
  own: number[];
  /** These ran in routines that the loop calls. */
  called: number[];
}

interface Candidate {
  isNamed: boolean;
  registers: number[];
  /** The recorder's count when they were read. */
  count: number;
  roundsLeft: number;
  pause: number;
}

interface Trial {
  id: number;
  breaks: number;
  ram: Uint8Array[];
  steps: { id: number; depth: number }[];
}

export class WaitLoops {
  readonly #candidates = new Map<number, Candidate>();
  readonly #registers: Register[];
  #trial: Trial | undefined;

  constructor(
    private readonly debug: Debugger,
    private readonly recording: Recording,
    private readonly catchUp: () => Progress,
    private readonly onFound: (round: Round) => void,
  ) {
    this.#registers = Object.entries(debug.tracer.instrumentation.registers).flatMap(([name, register]) =>
      FREE_RUNNING.includes(name) ? [] : [register],
    );
  }

  /** Takes the jump backwards that ends a loop. A loop that the user has named as idle need not prove itself. */
  add(id: number, isNamed: boolean): void {
    this.#candidates.set(id, { isNamed, registers: [], count: 0, roundsLeft: ROUNDS_PER_TRY, pause: 2 });
    this.recording.recorder.visitAfter(id, 2);
  }

  visit(id: number, cpu: Stopped): void {
    if (this.#trial) this.#follow(this.#trial, id, cpu);
    else this.#compareRounds(id, cpu);
  }

  #follow(trial: Trial, id: number, cpu: Stopped): void {
    const { depth, breaks } = this.catchUp();
    trial.steps.push({ id, depth });
    const isSpoilt = breaks !== trial.breaks || trial.steps.length > LONGEST_ROUND;
    if (id !== trial.id && !isSpoilt) return;
    this.#trial = undefined;
    const { recorder } = this.recording;
    recorder.visitsAll = false;
    // Other loops may have had their turn meanwhile.
    for (const step of trial.steps) if (this.#candidates.has(step.id)) this.#pause(step.id);
    if (isSpoilt) this.#tryAgain(trial.id);
    else if (this.#isUnchanged(trial, cpu)) this.#accept(trial);
  }

  #compareRounds(id: number, cpu: Stopped): void {
    const candidate = this.#candidates.get(id);
    if (!candidate) return;
    const { recorder } = this.recording;
    const length = recorder.count - candidate.count;
    const isSame = this.#rereadRegisters(candidate, cpu);
    candidate.count = recorder.count;
    if ((isSame || candidate.isNamed) && length > 0 && length <= LONGEST_ROUND) this.#startTrial(id);
    else this.#tryAgain(id);
  }

  #startTrial(id: number): void {
    this.#trial = {
      id,
      breaks: this.catchUp().breaks,
      ram: this.#ram().map((bytes) => bytes.slice()),
      steps: [],
    };
    this.recording.recorder.visitsAll = true;
  }

  /** Says whether they are as they were. */
  #rereadRegisters({ registers }: Candidate, cpu: Stopped): boolean {
    let isSame = true;
    for (const [at, register] of this.#registers.entries()) {
      const value = register.read(cpu);
      isSame &&= value === registers[at];
      registers[at] = value;
    }
    return isSame;
  }

  #tryAgain(id: number): void {
    const candidate = this.#candidates.get(id) as Candidate;
    if (--candidate.roundsLeft > 0) this.recording.recorder.visitAfter(id, 1);
    else this.#pause(id);
  }

  #pause(id: number): void {
    const candidate = this.#candidates.get(id) as Candidate;
    this.recording.recorder.visitAfter(id, candidate.pause);
    // An odd pause does not keep step with an outer loop.
    candidate.pause = Math.min(candidate.pause * 2, LONGEST_PAUSE) + 1;
    candidate.roundsLeft = ROUNDS_PER_TRY;
  }

  #isUnchanged({ id, ram }: Trial, cpu: Stopped): boolean {
    const candidate = this.#candidates.get(id) as Candidate;
    const isSame = this.#rereadRegisters(candidate, cpu);
    return (
      candidate.isNamed ||
      (isSame && this.#ram().every((bytes, at) => equalBytes(bytes, ram[at] as Uint8Array)))
    );
  }

  #accept({ id, steps }: Trial): void {
    this.#candidates.delete(id);
    const outermost = Math.min(...steps.map(({ depth }) => depth));
    const ids = (isOwn: boolean) =>
      steps.filter(({ depth }) => (depth === outermost) === isOwn).map((step) => step.id);
    this.onFound({ own: ids(true), called: ids(false) });
  }

  #ram(): Uint8Array[] {
    return this.debug.timeline.emulator.bus.regions.flatMap(({ kind, bytes }) =>
      kind === "ram" ? [bytes] : [],
    );
  }
}
