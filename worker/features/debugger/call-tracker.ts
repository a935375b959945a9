import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";

/** A stack that is deeper than this means that the game has left routines without returning. */
const MAX_DEPTH = 256;

/** The CPU just before an instruction. */
export interface CpuState {
  line: Decoded;
  /** Bytes on the stack, counted from wherever following began. A borrowed stack counts as far deeper than the real one. */
  depth: number;
  /** Where the link register leads, on a CPU that has one. */
  link?: number;
  /** The instruction has ended a call, and must not end another when an interrupt that came after it returns. */
  hasReturned?: boolean;
}

export interface Call {
  entry: CpuState;
  /** The instruction that called, or the last before an interrupt. */
  from: CpuState;
  isInterrupt: boolean;
}

/** How one family of CPUs enters and leaves routines. `last` is always the instruction that ran before `now`. */
export interface Convention {
  read(line: Decoded, cpu: Stopped, last: CpuState | undefined, calls: Call[]): CpuState;
  isInterrupt(last: CpuState, now: CpuState): boolean;
  isCall(last: CpuState, now: CpuState): boolean;
  /** How many of `calls` are still open after `last`, or -1 if it also returned from the routine below them all. */
  stillOpen(calls: Call[], last: CpuState, now: CpuState, isInterrupted: boolean): number;
}

/**
 * Follows calls, interrupts and returns from the instructions that really ran. An interrupt hides where the
 * instruction before it went, so a call or jump that it came after is counted when the interrupt ends.
 */
export class CallTracker {
  /** The open calls, outermost first. */
  readonly calls: Call[] = [];
  /** Whether the routine that it began in has returned. */
  hasLeft = false;
  /** Whether the CPU is in another round of a block move or a wait, or at the second half of a Thumb call. */
  isMidInstruction = false;
  onCall: ((call: Call) => void) | undefined;
  /** Hears where each jump, branch and call went, if it was taken. */
  onArrival: ((from: Decoded, to: Decoded) => void) | undefined;
  #last: CpuState | undefined;

  /** With `beginsAtEntry`, the first instruction opens a call of its own. */
  constructor(
    private readonly convention: Convention,
    private readonly beginsAtEntry = false,
  ) {}

  see(line: Decoded, cpu: Stopped): void {
    const last = this.#last;
    const now = this.convention.read(line, cpu, last, this.calls);
    this.#last = now;
    this.isMidInstruction = false;
    if (last) this.#move(last, now);
    else if (this.beginsAtEntry) this.#enter(now, now, false);
  }

  /** Goes on at an instruction that the code has reached with no call or return. On the ARM and the 6502, the stack must not have moved. */
  skipTo(line: Decoded, cpu: Stopped): void {
    this.#last = this.convention.read(line, cpu, this.#last, this.calls);
  }

  #move(last: CpuState, now: CpuState): void {
    const isInterrupted = this.convention.isInterrupt(last, now);
    const { flow, pc, length } = last.line;
    const resumed = flow === "next" || last.hasReturned ? undefined : this.#unwind(last, now, isInterrupted);
    if (resumed) this.#move(resumed, now);
    else if (isInterrupted) this.#enter(now, last, true);
    else if (flow !== "next") this.#arrive(last, now);
    else if (now.line.pc >= pc && now.line.pc < pc + length) {
      this.isMidInstruction = true;
      if (now.line.flow === "call") now.line = wholeCall(last.line);
    }
  }

  /** Gives the instruction that an interrupt came after, if that interrupt has just returned. */
  #unwind(last: CpuState, now: CpuState, isInterrupted: boolean): CpuState | undefined {
    const open = this.convention.stillOpen(this.calls, last, now, isInterrupted);
    if (open === this.calls.length) return undefined;
    const outermost = this.calls[Math.max(0, open)];
    while (this.calls.length > Math.max(0, open)) this.calls.pop();
    last.hasReturned = true;
    this.hasLeft ||= open < 0;
    return open >= 0 && outermost?.isInterrupt && last.line.flow === "return" ? outermost.from : undefined;
  }

  #arrive(last: CpuState, now: CpuState): void {
    const { flow, pc, length } = last.line;
    const isCall = this.convention.isCall(last, now);
    if (isCall) this.#enter(now, last, false);
    if (isCall || (flow !== "return" && now.line.pc !== pc + length)) this.onArrival?.(last.line, now.line);
  }

  #enter(entry: CpuState, from: CpuState, isInterrupt: boolean): void {
    const call = { entry, from, isInterrupt };
    if (this.calls.push(call) > MAX_DEPTH) this.calls.shift();
    this.onCall?.(call);
  }
}

const wholeCalls = new WeakMap<Decoded, Decoded>();

/** The first half of a Thumb call has its address and text, and the second its effect. */
function wholeCall(firstHalf: Decoded): Decoded {
  const whole = wholeCalls.get(firstHalf) ?? { ...firstHalf, flow: "call" };
  wholeCalls.set(firstHalf, whole);
  return whole;
}
