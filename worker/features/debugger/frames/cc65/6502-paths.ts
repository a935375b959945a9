/**
 * Follows 6502 code from any instruction to the end of its routine, without running it. That finds the return address
 * on the CPU's stack, and what a call does to cc65's own stack, with no table of the runtime's routines.
 */
import { type Cc65Program, REGISTER_BANK_SIZE } from "../../../../formats/debug-info/cc65/routine.ts";
import type { Decoded, Mode } from "../../../../formats/instructions/instruction.ts";
import type { Code } from "../../code.ts";
import { successorsOf } from "../control-flow.ts";
import {
  isTaken,
  mergeValues,
  pointerOf,
  stepValues,
  type Values,
  withPointer,
  writesMemory,
} from "./6502-values.ts";

/** A call's effect does not depend on where the stack is, so any value with room on both sides serves. */
export const ANY_POINTER = 0x8080;
/** cc65 runs a 65816 with registers of 8 bits. */
export const NARROW: Mode = { shortA: true, shortIndex: true };
const MAX_STEPS = 4000;
/** A loop that pushes would reach its instructions with a new stack in every round. */
const MAX_STACKS = 4;
const SHORT_STEPS = 40;
const MAX_NESTING = 24;

/** A byte that the path has pushed. One from `php` has the widths that `plp` brings back. */
type Pushed = { value?: number | undefined; mode?: Mode };

interface Position {
  line: Decoded;
  values: Values;
  pushed: Pushed[];
  /** The bytes that it has pulled of those that were on the CPU's stack at the start. */
  pulled: number;
}

/** What all the paths that reach a return agree on. */
export interface Ending {
  by: "rts" | "rtl" | "rti";
  pulled: number;
  mode: Mode;
  pointer: number | undefined;
  y: number | undefined;
  changesRegisterBank: boolean;
}

export interface Effect {
  /** The bytes that the call leaves on the C stack. */
  pushed?: number | undefined;
  y?: number | undefined;
  /** Set if it moves its own return address, so that what follows the call may be data. */
  isIrregular?: boolean;
  changesRegisterBank?: boolean;
  isLong?: boolean;
}

/** The bytes that an instruction pushes on the CPU's stack, below zero if it pulls. */
export function pushedBy({ text, mode }: Decoded): number | undefined {
  if (/^(txs|tcs|tas|las)\b/.test(text)) return undefined;
  const [, direction, what = ""] = /^p([hl])([abdkpxy])$/.exec(text) ?? [];
  if (!direction) return /^pe[air]\b/.test(text) ? 2 : 0;
  const isWide =
    what === "d" || (what === "a" ? mode.shortA : /[xy]/.test(what) ? mode.shortIndex : true) === false;
  return (direction === "h" ? 1 : -1) * (isWide ? 2 : 1);
}

function agreed<Value>(values: (Value | undefined)[]): Value | undefined {
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}

export function programOf({ symbols }: Code): Cc65Program | undefined {
  return symbols.files.find(({ cc65 }) => cc65)?.cc65;
}

/** Returns the bus addresses of the runtime's variables. */
export function zeroPageOf({ addressMap }: Code, { stackPointer, registerBank }: Cc65Program) {
  const base = addressMap.zeroPage ?? 0;
  return stackPointer === undefined || registerBank === undefined
    ? undefined
    : { pointer: base + stackPointer, registerBank: base + registerBank };
}

export class Paths {
  readonly zeroPage: ReturnType<typeof zeroPageOf>;
  readonly #bankedCalls: Map<number | undefined, number>;
  readonly #effects = new Map<string, Effect>();
  #nesting = 0;

  constructor(
    private readonly code: Code,
    private readonly program: Cc65Program,
  ) {
    this.zeroPage = zeroPageOf(code, program);
    this.#bankedCalls = new Map(program.bankedCalls);
  }

  /** `line` calls a routine, or jumps to one. */
  effectOf(line: Decoded, y: number | undefined): Effect {
    const entry = line.target === undefined ? undefined : this.#decode(line, line.target, line.mode);
    if (!entry) return { changesRegisterBank: false };
    const found = this.code.symbols.source.routineAt(entry.pc, entry.romOffset);
    const frame = found?.offset === 0 && found.routine.compiler === "cc65" ? found.routine.frame : undefined;
    const popped = frame?.isVariadic ? y : frame?.popped;
    if (popped !== undefined) return { pushed: -popped };
    // Only a count in Y needs a second look, or a short routine that may hand Y back.
    const general = this.#remembered(entry, undefined);
    const isSettled = general.y !== undefined || (general.pushed !== undefined && general.isLong);
    return y === undefined || isSettled ? general : this.#remembered(entry, y);
  }

  #remembered(entry: Decoded, y: number | undefined): Effect {
    const key = `${entry.pc} ${entry.romOffset} ${y} ${entry.mode.shortA} ${entry.mode.shortIndex}`;
    if (!this.#effects.has(key) && this.#nesting < MAX_NESTING) {
      // A routine that calls itself finds this, and is then judged by its other paths.
      this.#effects.set(key, {});
      this.#nesting++;
      this.#effects.set(key, this.#effectFrom(entry, y));
      this.#nesting--;
    }
    return this.#effects.get(key) ?? {};
  }

  /** Returns undefined if no path is known to return, or if two disagree about the CPU's stack. */
  endingFrom(line: Decoded, values: Values): Ending | undefined {
    return this.#explore(line, values).ending;
  }

  #effectFrom(entry: Decoded, y: number | undefined): Effect {
    const { ending, hasPulled, steps } = this.#explore(entry, withPointer({ y }, ANY_POINTER));
    if (hasPulled) return { isIrregular: true };
    const pushed = ending?.pointer === undefined ? undefined : ANY_POINTER - ending.pointer;
    return {
      pushed,
      y: ending?.y,
      changesRegisterBank: ending?.changesRegisterBank ?? false,
      isLong: steps > SHORT_STEPS,
    };
  }

  #explore(
    start: Decoded,
    values: Values,
  ): { ending: Ending | undefined; hasPulled: boolean; steps: number } {
    const first: Position = { line: start, values, pushed: [], pulled: 0 };
    const reached = new Map<string, Position[]>();
    const waiting = new Set([first]);
    const returns = new Set<Position>();
    let [steps, hasPulled, changesRegisterBank] = [0, false, false];
    for (const position of waiting) {
      waiting.delete(position);
      if (++steps > MAX_STEPS) break;
      const { line } = position;
      // A return through an address that the routine pushed is a jump to somewhere unknown.
      if (line.flow === "return" && position.pushed.length === 0) returns.add(position);
      const effect = line.flow === "call" ? this.effectOf(line, position.values.y) : undefined;
      changesRegisterBank ||= effect?.changesRegisterBank || this.#writesRegisterBank(line);
      for (const next of this.#after(position, effect)) {
        hasPulled ||= next.pulled > 0;
        const { pc, romOffset, mode } = next.line;
        const key = `${pc} ${romOffset} ${mode.shortA} ${mode.shortIndex}`;
        const here = reached.get(key) ?? [];
        const known = here.find((other) => hasSameStacks(other, next));
        if (known && mergeInto(known, next)) waiting.add(known);
        if (known || here.length === MAX_STACKS) continue;
        reached.set(key, [...here, next]);
        waiting.add(next);
      }
    }
    const all = [...returns];
    const [last] = all;
    const isAgreed = agreed(all.map(({ line, pulled }) => `${line.text} ${pulled}`)) !== undefined;
    if (!last || !isAgreed) return { ending: undefined, hasPulled, steps };
    // Every path of a sound routine has the same effect, so those through an unknown call can be left out.
    const pointers = all.flatMap(({ values }) => pointerOf(values) ?? []);
    const ending = {
      by: last.line.text as Ending["by"],
      pulled: last.pulled,
      mode: last.line.mode,
      pointer: agreed(pointers),
      y: steps > SHORT_STEPS ? undefined : agreed(all.map(({ values }) => values.y)),
      changesRegisterBank,
    };
    return { ending, hasPulled, steps };
  }

  /** Returns what holds after a call that has `effect`. */
  afterCall(before: Values, { pushed, y }: Effect): Values {
    const pointer = pointerOf(before);
    // The callee is free to use the runtime's variables, which are in the zero page.
    const { storedY, storedAt = 0 } = before;
    const isScratch = storedAt >> 8 === (this.zeroPage?.pointer ?? 0) >> 8;
    const kept = { y, ...(!isScratch && { storedY, storedAt: before.storedAt }) };
    return withPointer(kept, pointer === undefined || pushed === undefined ? undefined : pointer - pushed);
  }

  #after({ line, values, pushed, pulled }: Position, effect: Effect | undefined): Position[] {
    const bytes = pushedBy(line);
    if (bytes === undefined || effect?.isIrregular) return [];
    let next = effect ? this.afterCall(values, effect) : stepValues(values, line, this.zeroPage?.pointer);
    let mode = { ...line.mode, ...line.nextMode };
    const register = /^p[hl]([axy])$/.exec(line.text)?.[1] as "a" | "x" | "y" | undefined;
    const top = pushed.at(-1);
    if (bytes === -1 && register) next = { ...next, [register]: top?.value };
    if (line.text === "plp" && top?.mode) mode = top.mode;
    const byte: Pushed =
      line.text === "php" ? { mode } : { value: bytes === 1 && register ? values[register] : undefined };
    const stack = {
      pushed:
        bytes > 0
          ? [...pushed, ...Array(bytes).fill(byte)]
          : pushed.slice(0, Math.max(0, pushed.length + bytes)),
      pulled: pulled + Math.max(0, -bytes - pushed.length),
    };
    const taken = isTaken(line, values);
    const targets = successorsOf(line).filter((_, index) => taken === undefined || taken === (index === 1));
    // Widths that come from before the start are not known, and so neither are the instructions' lengths.
    const isLost = line.text === "plp" && !top?.mode && this.code.instrumentation.instructionSet === "65816";
    return targets.flatMap((address) => {
      const to = this.#decode(line, address, mode);
      return to && (!isLost || to.flow === "return") ? { line: to, values: next, ...stack } : [];
    });
  }

  #writesRegisterBank(line: Decoded): boolean {
    // An indexed store may name the byte before the bank.
    const index = (line.operand ?? Number.NaN) - (this.zeroPage?.registerBank ?? Number.NaN);
    return (
      writesMemory(line) &&
      !line.text.includes("(") &&
      index >= (line.text.includes(",") ? -1 : 0) &&
      index < REGISTER_BANK_SIZE
    );
  }

  /** Decodes what `from` leads to, in the bank that the linker meant. It is undefined outside the program. */
  #decode(from: Decoded, address: number, mode: Mode): Decoded | undefined {
    // The program may change a jump in its data, as the runtime does to call through a pointer.
    const isChanged = ({ address: start, size, isWritable }: Cc65Program["segments"][number]) =>
      isWritable && from.romOffset === undefined && from.pc >= start && from.pc < start + size;
    if (address === from.target && from.flow !== "branch" && this.program.segments.some(isChanged))
      return undefined;
    const named = address === from.target ? this.#bankedCalls.get(from.romOffset) : undefined;
    if (named !== undefined) return this.code.decodeStored(address, named, mode);
    const offsets = this.program.segments
      .filter((segment) => address >= segment.address && address < segment.address + segment.size)
      .map((segment) =>
        segment.romOffset === undefined ? undefined : segment.romOffset + address - segment.address,
      );
    const inSameBank = from.romOffset === undefined ? undefined : from.romOffset + address - from.pc;
    if (offsets.includes(inSameBank)) return this.code.decodeStored(address, inSameBank, mode);
    return offsets.length === 1 ? this.code.decodeStored(address, offsets[0], mode) : undefined;
  }
}

function hasSameStacks(a: Position, b: Position): boolean {
  const isSamePointer = a.values.low === b.values.low && a.values.high === b.values.high;
  return isSamePointer && a.pulled === b.pulled && a.pushed.length === b.pushed.length;
}

/** Returns whether `known` has changed. */
function mergeInto(known: Position, arriving: Position): boolean {
  const values = mergeValues(known.values, arriving.values);
  const isStale = ({ value }: Pushed, at: number) =>
    value !== undefined && value !== arriving.pushed[at]?.value;
  if (values === known.values && !known.pushed.some(isStale)) return false;
  Object.assign(known, { values, pushed: known.pushed.map((byte, at) => (isStale(byte, at) ? {} : byte)) });
  return true;
}
