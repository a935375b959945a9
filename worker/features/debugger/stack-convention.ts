/**
 * Calls on CPUs that push their return address. An interrupt shows as more bytes pushed than the instruction explains.
 */

import type { Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import type { Decoded, InstructionSet } from "../../formats/instructions/instruction.ts";
import type { Call, Convention, CpuState } from "./call-tracker.ts";
import { StackLoans } from "./stack-loans.ts";

/** The instruction sets the stack pointer, or moves it by an amount that is not worked out here. */
const ANY = "any";
type Pushes = number | typeof ANY;

interface StackFacts {
  addressBits: number;
  wrapsInPage?: true;
  /**
   * The most bytes that an instruction pushes, by its text; pulling counts below zero, and the rest push none. Where
   * forms differ, they do so by less than an interrupt pushes.
   */
  pushes: [RegExp, Pushes][];
  /** Instructions that set the pointer to any value, and do not just move it. */
  loads: RegExp;
  /** Instructions that copy the pointer, each with what must come next for that to be storing it. */
  saves: [RegExp, RegExp?][];
  /** Calls and returns that may do nothing. */
  conditional?: RegExp;
  /** Where there are several stacks, they count as one, so that a change of mode moves nothing. */
  pointers: string[];
}

const MOS: StackFacts = {
  addressBits: 16,
  wrapsInPage: true,
  pushes: [
    [/^(txs|tcs|xce|tas|las|shs|lae)\b/, ANY],
    [/^(brk|cop)/, 4],
    [/^jsl/, 3],
    [/^(jsr|bsr|ph|pe)/, 2],
    [/^pl/, -1],
    [/^rts/, -2],
    [/^rt[il]/, -3],
  ],
  loads: /^(txs|tcs)/,
  saves: [
    [/^tsx/, /^stx/],
    [/^tsc/, /^sta/],
  ],
  pointers: ["sp"],
};

const ZILOG: StackFacts = {
  addressBits: 16,
  pushes: [
    [/^(ld|add|inc|dec) sp\b/, ANY],
    [/^(call|rst|push)/, 2],
    [/^(ret|pop)/, -2],
  ],
  loads: /^ld sp,/,
  saves: [[/^ld [[(].*, ?sp$/], [/^add \w+, ?sp$/, /^ld \(\$\w+\), ?(hl|ix|iy)$/]],
  conditional: /^(call \w+,|ret \w)/,
  pointers: ["sp"],
};

const MOTOROLA: StackFacts = {
  addressBits: 24,
  pushes: [
    [/^trap\b/, 6],
    [/^(jsr|bsr|pea)/, 4],
    [/^rts/, -4],
    [/^rt[er]/, -6],
    [/^jmp/, 0],
    [/^(link|unlk)|\b(u?sp|a7)\b/, ANY],
  ],
  loads: /^(movea?|lea|exg)\b(?!.*\((sp|a7)\b).*, ?(sp|a7)$/,
  saves: [[/^movea?\.l (sp|a7),(?! ?-\((sp|a7))/]],
  pointers: ["usp", "ssp"],
};

const FACTS: Record<Exclude<InstructionSet, "arm">, StackFacts> = {
  6502: MOS,
  "65c02": MOS,
  huc6280: MOS,
  65816: MOS,
  sm83: ZILOG,
  z80: ZILOG,
  68000: MOTOROLA,
};

/** The 6502's stack wraps within its page, and no one step of a known size is as long as half of that. */
const PAGE_BITS = 8;
const signed = (value: number, bits: number) => (value << (32 - bits)) >> (32 - bits);

/** The fewest and the most bytes that an interrupt pushes on any of these CPUs. */
const INTERRUPT_BYTES = { least: 2, most: 6 };
export const INTERRUPT_RETURN = /^(rti|ret[in]|rte|(movs|subs)\w* pc)\b/;

interface Effect {
  pushes: Pushes;
  loads: boolean;
  save: StackFacts["saves"][number] | undefined;
}

function effectOf({ pushes, loads, saves }: StackFacts, { text }: Decoded): Effect {
  return {
    pushes: pushes.find(([pattern]) => pattern.test(text))?.[1] ?? 0,
    loads: loads.test(text),
    save: saves.find(([pattern]) => pattern.test(text)),
  };
}

/** Says whether an instruction sets or copies the stack pointer, so that a tracker must not skip it. */
export function handlesStackPointer(instructionSet: InstructionSet, line: Decoded): boolean {
  if (instructionSet === "arm") return false;
  const { loads, save } = effectOf(FACTS[instructionSet], line);
  return loads || save !== undefined;
}

export class StackConvention implements Convention {
  readonly #facts: StackFacts;
  readonly #effects = new WeakMap<Decoded, Effect>();
  readonly #loans = new StackLoans();
  /** The addresses that follow the calls which have been seen. */
  readonly #returnSites = new Set<number>();
  #lastPointer = 0;
  /** The most bytes that can be on the stack when the routine that following began in returns. */
  #ownDepth = 0;

  constructor(
    instructionSet: keyof typeof FACTS,
    private readonly registers: Instrumentation["registers"],
    private readonly followsCall?: (pc: number) => boolean,
  ) {
    this.#facts = FACTS[instructionSet];
  }

  read(line: Decoded, cpu: Stopped, last: CpuState | undefined, calls: Call[]): CpuState {
    let pointer = 0;
    for (const name of this.#facts.pointers) pointer += this.registers[name]?.read(cpu) ?? 0;
    const pushed = this.#lastPointer - pointer;
    this.#lastPointer = pointer;
    if (!last) return { line, depth: 0 };
    const { pushes, loads, save } = this.#effectOf(last.line);
    // An interrupt hides the instruction that comes next.
    if (save && (!save[1] || pushed !== 0 || save[1].test(line.text))) this.#loans.save(last.depth);
    if (pushed === 0) return { line, depth: last.depth };
    const { wrapsInPage, addressBits } = this.#facts;
    const bits = wrapsInPage && pushes !== ANY ? PAGE_BITS : addressBits;
    const now = { line, depth: last.depth + signed(pushed, bits) };
    if (loads) this.#load(calls, last, now, pointer + pushed);
    this.#loans.forgetSavesAbove(now.depth);
    if (last.depth < this.#ownDepth && !loads) this.#ownDepth = Math.max(0, last.depth);
    return now;
  }

  /** Corrects the depth after an instruction that has set the pointer, which was `from`. */
  #load(calls: Call[], last: CpuState, now: CpuState, from: number): void {
    const isInterrupted = this.isInterrupt(last, now);
    const { least, most } = isInterrupted ? INTERRUPT_BYTES : { least: 0, most: 0 };
    const atHome = this.#loans.comeHome((home) => {
      const extra = signed(home - this.#lastPointer, this.#facts.addressBits);
      return extra >= least && extra <= most ? extra : undefined;
    });
    now.depth = atHome ?? this.#loans.leave(calls, from, last.depth, now.depth);
    // Following may have begun while the pointer was borrowed, and then the routine's own stack is the new one.
    if (atHome === undefined && calls.length === 0 && !this.#loans.isCertain)
      this.#ownDepth = Math.max(0, now.depth);
  }

  /** Takes the depth of the loans that `last` has ended out of both states. */
  #settleLoans(calls: Call[], last: CpuState, now: CpuState): void {
    const { pc } = now.line;
    const added = this.#loans.settle(
      calls,
      last,
      () =>
        INTERRUPT_RETURN.test(last.line.text) || this.#returnSites.has(pc) || Boolean(this.followsCall?.(pc)),
    );
    if (added === 0) return;
    if (calls.length === 0) this.#ownDepth = Math.max(0, this.#ownDepth - added);
    last.depth -= added;
    now.depth -= added;
    this.#loans.forgetSavesAbove(now.depth);
  }

  isInterrupt({ line, depth }: CpuState, now: CpuState): boolean {
    const pushes = this.#pushesOf(line);
    if (pushes === ANY) return now.line.pc !== line.pc + line.length;
    return now.depth - depth > (pushes === 0 || this.#didNothing(line, now) ? 0 : pushes);
  }

  isCall(last: CpuState, now: CpuState): boolean {
    return last.line.flow === "call" && now.depth > last.depth;
  }

  /**
   * A call is over once the code goes elsewhere with its return address off the stack. So a return through an address
   * that the routine pushed is a jump, and a jump through one that it pulled is a return.
   */
  stillOpen(calls: Call[], last: CpuState, now: CpuState, isInterrupted: boolean): number {
    const { flow } = last.line;
    if (flow === "branch") return calls.length;
    if (flow === "call") this.#returnSites.add(last.line.pc + last.line.length);
    if (!this.#loans.isEmpty && !this.#didNothing(last.line, now)) this.#settleLoans(calls, last, now);
    // An interrupt can come while a routine has pulled its own return address, and then must not end that routine.
    const innermost = calls.at(-1);
    if (flow === "return" && innermost?.isInterrupt && innermost.entry.depth === last.depth)
      return calls.length - 1;
    // SDCC's routine that makes a stack frame leaves something else in its return address's place.
    const caller = innermost?.isInterrupt ? undefined : innermost?.from.line;
    const isIndirect = flow === "jump" && last.line.target === undefined;
    if (isIndirect && caller && now.line.pc === caller.pc + caller.length) return calls.length - 1;
    // SDCC's functions that free their arguments pull the return address, and jump to it.
    if (isIndirect && !innermost && last.depth < 0 && this.followsCall?.(now.line.pc)) return -1;
    const depth = flow === "return" ? this.#depthAfterReturn(last, now, isInterrupted) : last.depth;
    const open = calls.findLastIndex(({ entry }) => entry.depth <= depth) + 1;
    const isOwnReturn = open === 0 && depth < last.depth && last.depth <= this.#ownDepth;
    return isOwnReturn && (calls[0]?.entry.depth ?? Number.POSITIVE_INFINITY) > last.depth ? -1 : open;
  }

  #depthAfterReturn({ line, depth }: CpuState, now: CpuState, isInterrupted: boolean): number {
    if (!isInterrupted) return now.depth;
    // With a condition, an interrupt's push either made up for the return's pull or came on top of nothing.
    const wasSkipped = now.depth > depth && this.#facts.conditional?.test(line.text);
    return wasSkipped ? depth : depth + Number(this.#pushesOf(line));
  }

  #didNothing(line: Decoded, now: CpuState): boolean {
    const seemsSkipped =
      line.flow === "call" ? now.line.pc !== line.target : now.line.pc === line.pc + line.length;
    return seemsSkipped && line.flow !== "next" && Boolean(this.#facts.conditional?.test(line.text));
  }

  #pushesOf(line: Decoded): Pushes {
    return this.#effectOf(line).pushes;
  }

  #effectOf(line: Decoded): Effect {
    let effect = this.#effects.get(line);
    if (!effect) {
      effect = effectOf(this.#facts, line);
      this.#effects.set(line, effect);
    }
    return effect;
  }
}
