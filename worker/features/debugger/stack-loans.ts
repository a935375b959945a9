/**
 * Tells code that borrows the stack pointer, to copy with pulls or to run on a stack of its own, from code that leaves
 * its stack for good. A borrowed stack is counted as lying far on top of the real one, so that nothing on it ends a call.
 */
import type { Call, CpuState } from "./call-tracker.ts";

/** The depth that a loan adds. No stack pointer can move this far. */
const GAP = 2 ** 25;
/** A pointer that has moved by more than this is in another part of memory, and not at the top of the same stack. */
const FAR = 1024;
const MAX_LOANS = 16;

interface Loan {
  /** The pointer and the depth that the code left. */
  home: number;
  depth: number;
  /** The depth at which the pointer was last set. */
  landing: number;
  /** The code stored the pointer first, and so means to come back. */
  wasSaved: boolean;
}

/** Says whether the code that took the loan is running, and not a routine or a handler inside it. */
const isBorrowerRunning = (loan: Loan, calls: Call[]) =>
  (calls.at(-1)?.entry.depth ?? loan.depth) <= loan.depth;

export class StackLoans {
  readonly #loans: Loan[] = [];
  /** The depths at which routines that are still open have stored the pointer. */
  readonly #saves: number[] = [];

  get isEmpty(): boolean {
    return this.#loans.length === 0;
  }

  /** Whether code that means to come back has the pointer. */
  get isCertain(): boolean {
    return this.#loans.some(({ wasSaved }) => wasSaved);
  }

  save(depth: number): void {
    if (this.#saves.at(-1) !== depth) this.#saves.push(depth);
  }

  forgetSavesAbove(depth: number): void {
    while ((this.#saves.at(-1) ?? depth) > depth) this.#saves.pop();
  }

  /** Ends the loan whose home the pointer has been set to, and returns the depth there. `extraAt` gives the bytes pushed since. */
  comeHome(extraAt: (home: number) => number | undefined): number | undefined {
    const at = this.#loans.findLastIndex(({ home }) => extraAt(home) !== undefined);
    const [loan] = at < 0 ? [] : this.#loans.splice(at);
    return loan && loan.depth + (extraAt(loan.home) ?? 0);
  }

  /** Returns the depth to count once the pointer has been set to somewhere new, from `home` at depth `from`. */
  leave(calls: Call[], home: number, from: number, to: number): number {
    const wasSaved = this.#saves.at(-1) === from;
    const loan = this.#loans.at(-1);
    if (loan && !wasSaved && isBorrowerRunning(loan, calls)) {
      loan.landing = to;
      return to;
    }
    const freesFrame = to <= from && to >= (calls.at(-1)?.entry.depth ?? from);
    if (freesFrame || this.#loans.length === MAX_LOANS) return to;
    if (wasSaved) this.#saves.pop();
    this.#loans.push({ home, depth: from, landing: to + GAP, wasSaved });
    return to + GAP;
  }

  /**
   * Ends the loans that a call, a jump or a return shows to be none, and returns the depth that they had added.
   * `resumes` says whether the instruction went back to code that had been waiting, as a switch of coroutines does.
   */
  settle(calls: Call[], { line, depth }: CpuState, resumes: () => boolean): number {
    const count = this.#loans.length;
    let real = depth;
    for (let loan = this.#loans.at(-1); loan && isBorrowerRunning(loan, calls); loan = this.#loans.at(-1)) {
      if (loan.wasSaved) {
        const endsCall = calls.some(({ entry }) => entry.depth === real - GAP);
        if (line.flow !== "return" || !(endsCall || resumes())) break;
      } else if (line.flow === "jump") {
        // A reset jumps away with nothing pulled, and a longjmp jumps through a register.
        const isCopying = line.target !== undefined && real !== loan.landing;
        // From a borrowed stack, the top of the real one is far too.
        const isElsewhere = !this.isCertain && Math.abs(loan.landing - GAP - loan.depth) > FAR;
        if (isCopying || isElsewhere) break;
      }
      this.#loans.pop();
      real -= GAP;
      if (!loan.wasSaved && this.#abandons(calls, loan.depth, real)) this.#loans.length = 0;
    }
    return (count - this.#loans.length) * GAP;
  }

  /** Code that has left its routine, or has gone back to the lender's stack, will not give back what its callers borrowed. */
  #abandons(calls: Call[], from: number, to: number): boolean {
    const pastHome = (this.#loans.at(-1)?.depth ?? Number.POSITIVE_INFINITY) - (to - GAP);
    return to < (calls.at(-1)?.entry.depth ?? to) || (pastHome >= 0 && pastHome < Math.abs(to - from));
  }
}
