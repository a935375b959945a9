import type { Decoded } from "./code.ts";

/** Deeper than this, the game has left routines without returning. */
const MAX_DEPTH = 256;

export interface Call {
  entry: Decoded;
  /** The instruction that called, or the last before an interrupt. */
  from: Decoded;
  isInterrupt: boolean;
  /** Inside the routine, as it began. */
  sp: number;
}

/** Follows calls, interrupts and returns from the instructions that really ran. */
export class CallTracker {
  readonly calls: Call[] = [];
  /** Returns from routines that were entered before it began to follow. */
  exits = 0;
  onCall: ((call: Call) => void) | undefined;
  #last: Decoded | undefined;
  #lastSp = 0;
  /** In the routine that it began in. */
  #baseSp: number | undefined;

  /** The ARM keeps a return address in a register, so a routine's last instruction is what restores sp. */
  constructor(private readonly usesLinkRegister: boolean) {}

  see(line: Decoded, sp: number): void {
    const [last, lastSp] = [this.#last, this.#lastSp];
    this.#last = line;
    this.#lastSp = sp;
    this.#baseSp ??= sp;
    if (!last) return;
    // A block move repeats itself, and the halves of a Thumb call run one by one.
    if (
      line.pc >= last.pc &&
      line.pc <= last.pc + last.length &&
      (last.flow !== "call" || line.pc !== last.target || sp === lastSp) &&
      !(last.flow === "return" && sp > lastSp)
    )
      return;
    if (last.flow === "return") this.#leave(last, line, lastSp, sp);
    else if (last.flow === "call") {
      const isInterrupted = last.target !== undefined && last.target !== line.pc;
      // Which routine an interrupt came before is known only when it returns.
      if (isInterrupted && last.target !== undefined)
        this.#enter({ ...last, pc: last.target, romOffset: undefined }, last, false, lastSp - 1);
      this.#enter(line, last, isInterrupted, sp);
    } else if (this.usesLinkRegister && this.#returnsTo(line)) return;
    else if (
      last.flow === "next" ||
      last.flow === "halt" ||
      (last.target === undefined ? sp < lastSp : last.target !== line.pc)
    ) {
      if (!this.usesLinkRegister || line.pc < 0x20) this.#enter(line, last, true, sp);
    }
  }

  #enter(entry: Decoded, from: Decoded, isInterrupt: boolean, sp: number): void {
    const call = { entry, from, isInterrupt, sp };
    if (this.calls.push(call) > MAX_DEPTH) this.calls.shift();
    this.onCall?.(call);
  }

  #returnsTo({ pc }: Decoded): boolean {
    const depth = this.calls.findLastIndex(
      ({ from, isInterrupt }) => !isInterrupt && from.pc + from.length === pc,
    );
    if (depth >= 0) this.calls.length = depth;
    return depth >= 0;
  }

  #leave(last: Decoded, line: Decoded, lastSp: number, sp: number): void {
    const { calls } = this;
    const depth = calls.length;
    if (this.usesLinkRegister) {
      if (this.#returnsTo(line)) return;
      if (line.pc < 0x20) this.#enter(line, last, true, sp);
      else if (depth === 0) this.exits++;
      else if (last.pc < 0x4000 && calls.at(-1)?.isInterrupt && line.pc >= 0x4000) calls.pop();
      return;
    }
    // With less than a routine's own stack undone, a return is a jump through a pushed address.
    while (lastSp >= (calls.at(-1)?.sp ?? Number.POSITIVE_INFINITY)) calls.pop();
    if (depth === 0 && lastSp >= (this.#baseSp as number)) this.exits++;
    if (sp <= lastSp) this.#enter(line, last, true, sp);
  }
}
