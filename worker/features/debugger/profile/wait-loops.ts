/**
 * Finds the loops that only wait. One round of such a loop leaves the registers and all of RAM as they were, so that
 * only an interrupt or the hardware can end it. That holds however a compiler spells the loop, and never for a delay or
 * a copy, which must count. Each loop is tried now and then, and ever more rarely.
 */
import type { Register, Stopped } from "../../../cores/instrumentation/description.ts";
import type { Debugger } from "../debugger.ts";
import type { Recording } from "./recording.ts";
import { isRamWithin, type LoopListener, ramOf, type Step } from "./rounds.ts";

/** A longer round does more than poll. */
const LONGEST_ROUND = 400;
/** A polled counter, such as the scanline, differs between some rounds, so a try looks at several. */
const ROUNDS_PER_TRY = 4;
const LONGEST_PAUSE = 4096;
/** The Z80's refresh counter and the C64's raster line move by themselves. */
const FREE_RUNNING = ["r", "raster"];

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
  steps: Step[];
}

export class WaitLoops {
  readonly #candidates = new Map<number, Candidate>();
  readonly #registers: Register[];
  #trial: Trial | undefined;

  constructor(
    private readonly debug: Debugger,
    private readonly recording: Recording,
    private readonly listener: LoopListener,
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

  get isFollowing(): boolean {
    return this.#trial !== undefined;
  }

  visit(id: number, cpu: Stopped): void {
    if (this.#trial) this.#follow(this.#trial, id, cpu);
    else this.#compareRounds(id, cpu);
  }

  #follow(trial: Trial, id: number, cpu: Stopped): void {
    const { depth, breaks } = this.listener.catchUp();
    trial.steps.push({ id, depth });
    const isSpoilt = breaks !== trial.breaks || trial.steps.length > LONGEST_ROUND;
    if (id !== trial.id && !isSpoilt) return;
    this.#trial = undefined;
    this.recording.recorder.visitsAll = false;
    if (isSpoilt) this.#tryAgain(trial.id);
    else if (this.#isUnchanged(trial, cpu)) this.#accept(trial);
    else this.#pause(trial.id);
  }

  #compareRounds(id: number, cpu: Stopped): void {
    const candidate = this.#candidates.get(id);
    const { recorder } = this.recording;
    if (!candidate) {
      recorder.cancelVisit(id);
      return;
    }
    const length = recorder.count - candidate.count;
    const isSame = this.#rereadRegisters(candidate, cpu);
    candidate.count = recorder.count;
    if ((isSame || candidate.isNamed) && length > 0 && length <= LONGEST_ROUND) this.#startTrial(id);
    else this.#tryAgain(id);
  }

  #startTrial(id: number): void {
    this.#trial = {
      id,
      breaks: this.listener.catchUp().breaks,
      ram: ramOf(this.debug).map((bytes) => bytes.slice()),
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
    return candidate.isNamed || (this.#rereadRegisters(candidate, cpu) && isRamWithin(this.debug, ram, 0));
  }

  #accept({ id, steps }: Trial): void {
    this.#candidates.delete(id);
    this.listener.found(steps);
  }
}
