/**
 * Calls on CPUs that push their return address. An interrupt shows as more bytes pushed than the instruction explains.
 */

import type { Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import type { Decoded, InstructionSet } from "../../formats/instructions/instruction.ts";
import type { Call, Convention, CpuState } from "./call-tracker.ts";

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
  pointers: ["sp"],
};

const ZILOG: StackFacts = {
  addressBits: 16,
  pushes: [
    [/^(ld|add|inc|dec) sp\b/, ANY],
    [/^(call|rst|push)/, 2],
    [/^(ret|pop)/, -2],
  ],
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

export class StackConvention implements Convention {
  readonly #facts: StackFacts;
  readonly #pushes = new WeakMap<Decoded, Pushes>();
  #lastPointer = 0;

  constructor(
    instructionSet: keyof typeof FACTS,
    private readonly registers: Instrumentation["registers"],
  ) {
    this.#facts = FACTS[instructionSet];
  }

  read(line: Decoded, cpu: Stopped, last: CpuState | undefined): CpuState {
    let pointer = 0;
    for (const name of this.#facts.pointers) pointer += this.registers[name]?.read(cpu) ?? 0;
    const pushed = this.#lastPointer - pointer;
    this.#lastPointer = pointer;
    if (!last || pushed === 0) return { line, depth: last?.depth ?? 0 };
    const { wrapsInPage, addressBits } = this.#facts;
    const bits = wrapsInPage && this.#pushesOf(last.line) !== ANY ? PAGE_BITS : addressBits;
    return { line, depth: last.depth + signed(pushed, bits) };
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
    // An interrupt can come while a routine has pulled its own return address, and then must not end that routine.
    const innermost = calls.at(-1);
    if (flow === "return" && innermost?.isInterrupt && innermost.entry.depth === last.depth)
      return calls.length - 1;
    // SDCC's routine that makes a stack frame leaves something else in its return address's place.
    const caller = innermost?.isInterrupt ? undefined : innermost?.from.line;
    const isIndirect = flow === "jump" && last.line.target === undefined;
    if (isIndirect && caller && now.line.pc === caller.pc + caller.length) return calls.length - 1;
    const depth = flow === "return" ? this.#depthAfterReturn(last, now, isInterrupted) : last.depth;
    const open = calls.findLastIndex(({ entry }) => entry.depth <= depth) + 1;
    const isOwnReturn = open === 0 && depth < last.depth && last.depth <= 0;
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
    let pushes = this.#pushes.get(line);
    if (pushes === undefined) {
      pushes = this.#facts.pushes.find(([pattern]) => pattern.test(line.text))?.[1] ?? 0;
      this.#pushes.set(line, pushes);
    }
    return pushes;
  }
}
