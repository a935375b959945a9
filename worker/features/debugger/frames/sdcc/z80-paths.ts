/** Follows the stack through Z80 or SM83 code. A callee may remove its own arguments, so callees are followed too. */

import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import type { Code } from "../../code.ts";
import { type Extent, followFlow, type StoredCode, successorsOf } from "../control-flow.ts";
import {
  byteIn,
  type Cell,
  isSameByte,
  mergeValues,
  PAIRS,
  REGISTERS,
  Step,
  stepOver,
  type Values,
} from "./z80-values.ts";

export type Place = Pick<Decoded, "pc" | "romOffset">;
export type Reached = Map<number, { line: Decoded; before: Values }>;

/** What a call leaves behind, in the callee's own terms. `isExact` says whether its registers can be believed. */
export interface Callee {
  exit: Values & { sp: number };
  isExact: boolean;
  /** The registers that it takes arguments from, if that is known. */
  reads?: Cell[];
}

export interface Exit {
  line: Decoded;
  /** The values once it has returned. */
  after: Values;
  /** Where its return address was at the entry. It is undefined for a jump or return to anything else. */
  slot: number | undefined;
}

export const AT_ENTRY: Values = { sp: 0, cells: new Map() };
const RETURN_ADDRESS_SIZE = 2;
const BUS_SIZE = 0x10000;
const BANK_SIZE = 0x4000;
const MAX_INSTRUCTIONS = 20_000;
const MAX_NESTING = 4;
/** SDCC's code expects a callee to keep IX and nothing else. */
const SCRATCH_REGISTERS = REGISTERS.filter((register) => !register.startsWith("ix"));
const ARGUMENT_REGISTERS = { sm83: [..."abcde"], z80: [..."adehl"] };

/** A callee that removes `bytes` of arguments, and of which nothing else is known. */
export function removing(bytes: number): Callee {
  return { exit: { sp: RETURN_ADDRESS_SIZE + bytes, cells: new Map() }, isExact: false };
}

export function exitAt(line: Decoded, before: Values): Exit | undefined {
  const { sp } = before;
  const isReturn = line.flow === "return";
  if (!isReturn && (line.flow !== "jump" || line.target !== undefined)) return undefined;
  const from: Cell[] = isReturn
    ? sp === undefined
      ? []
      : [sp, sp + 1]
    : (PAIRS[line.text.replace(/^jp|\W/g, "")] ?? []);
  const [low, high] = from.map((cell) => byteIn(before, cell));
  const slot =
    typeof low === "object" && "entry" in low && typeof low.entry === "number" ? low.entry : undefined;
  return {
    line,
    after: { ...before, sp: isReturn && sp !== undefined ? sp + RETURN_ADDRESS_SIZE : sp },
    slot: slot !== undefined && isSameByte(high, { entry: slot + 1 }) ? slot : undefined,
  };
}

export function exitsOf(reached: Reached): Exit[] {
  return [...reached.values()].flatMap(({ line, before }) => exitAt(line, before) ?? []);
}

export class Z80Paths {
  readonly #callees = new Map<string, Callee | undefined>();
  readonly isSm83: boolean;

  constructor(private readonly code: Code) {
    this.isSm83 = code.instrumentation.instructionSet === "sm83";
  }

  /** With no callee, the stack pointer is not known after a call. */
  step(line: Decoded, before: Values, callee: Callee | undefined): Step {
    if (line.flow !== "call") return stepOver(line, before);
    const step = new Step(before);
    const entry = before.sp === undefined ? undefined : before.sp - RETURN_ADDRESS_SIZE;
    const isConditional = line.text.includes(",");
    const sp = entry === undefined || !callee ? undefined : entry + callee.exit.sp;
    step.reads.push(...(callee?.reads ?? ARGUMENT_REGISTERS[this.isSm83 ? "sm83" : "z80"]));
    step.moveStack(isConditional && sp !== before.sp ? undefined : sp);
    if (!callee?.isExact || isConditional || entry === undefined) {
      step.clobber(...SCRATCH_REGISTERS);
      return step;
    }
    const own = (cell: Cell) => (typeof cell === "number" ? cell + entry : cell);
    for (const [cell, byte] of callee.exit.cells) {
      if ((typeof cell === "number" && cell < callee.exit.sp) || isSameByte(byte, { entry: cell })) continue;
      if (typeof byte !== "object") step.set(own(cell), byte);
      else if ("stack" in byte) step.set(own(cell), { ...byte, stack: byte.stack + entry });
      else if (byte.entry === 0 || byte.entry === 1) step.clobber(own(cell));
      else step.set(own(cell), byteIn(before, own(byte.entry)), own(byte.entry));
    }
    return step;
  }

  follow(
    code: StoredCode,
    extent: Extent,
    calleeOf: (call: Decoded) => Callee | undefined,
    paths: { start?: number; next?(line: Decoded): number[] | undefined },
  ): Reached {
    return followFlow(code, extent, {
      ...paths,
      entry: AT_ENTRY,
      step: (before, line) =>
        this.step(line, before, line.flow === "call" ? calleeOf(line) : undefined).after,
      merge: mergeValues,
    });
  }

  /** Code in a switched bank is known only to code in the same bank. */
  #placeOf(pc: number, from: Place): Place | undefined {
    const { addressMap } = this.code;
    if (!addressMap.isRom(pc)) return { pc, romOffset: undefined };
    const isSameSlot =
      from.romOffset !== undefined && Math.floor(pc / BANK_SIZE) === Math.floor(from.pc / BANK_SIZE);
    const romOffset = isSameSlot ? (from.romOffset as number) + pc - from.pc : addressMap.offsetOf(pc);
    return romOffset === undefined ? undefined : { pc, romOffset };
  }

  /** Follows code of unknown extent to wherever it returns. A path ends at a call whose effect is not known. */
  #walk(
    start: Place,
    calleeOf: (call: Decoded) => Callee | undefined,
  ): { reached: Reached; isWhole: boolean } {
    let [count, isWhole] = [0, true];
    const code: StoredCode = {
      decodeStored: (pc) => this.code.decodeStored(pc, this.#placeOf(pc, start)?.romOffset),
    };
    const next = (line: Decoded) => {
      const all = successorsOf(line);
      const isLost =
        ++count > MAX_INSTRUCTIONS || line.flow === "invalid" || (line.flow === "call" && !calleeOf(line));
      const known = isLost ? [] : all.filter((pc) => this.#placeOf(pc, start));
      isWhole &&= !isLost && known.length === all.length;
      return known;
    };
    return {
      reached: this.follow(code, { address: 0, size: BUS_SIZE }, calleeOf, { start: start.pc, next }),
      isWhole,
    };
  }

  /** A register is an argument if some path reads or copies it before writing it. */
  #argumentsOf(reached: Reached): Cell[] {
    const steps = new Map(
      [...reached.values()].map(({ line, before }) => [
        line.pc,
        { line, step: this.step(line, before, removing(0)) },
      ]),
    );
    return ARGUMENT_REGISTERS[this.isSm83 ? "sm83" : "z80"].filter((register) => {
      const unwritten = new Set([...steps.keys()].slice(0, 1));
      for (const pc of unwritten) {
        const { line, step } = steps.get(pc) ?? {};
        if (!line || !step) continue;
        // Pushing AF only makes room on the stack.
        if (
          step.reads.includes(register) ||
          (line.text !== "push af" && [...step.writes.values()].includes(register))
        )
          return true;
        if (!step.writes.has(register)) for (const next of successorsOf(line)) unwritten.add(next);
      }
      return false;
    });
  }

  /** Every path must leave the stack alike. Most callees remove nothing, so that is tried before any is followed. */
  #returnFrom(start: Place, depth: number, isEntry: boolean): (Exit & Callee & { slot: number }) | undefined {
    const attempts = [() => removing(0), (call: Decoded) => this.calleeOf(call, depth + 1)];
    for (const calleeOf of isEntry ? attempts : attempts.toReversed()) {
      const { reached, isWhole } = this.#walk(start, calleeOf);
      const exits = exitsOf(reached);
      const own = exits.filter(({ slot, line }) => slot !== undefined || line.flow === "return");
      const [first] = own;
      const sp = first?.after.sp;
      if (first?.slot === undefined || sp === undefined || (isEntry && first.slot !== 0)) continue;
      if (own.some(({ slot, after }) => slot !== first.slot || after.sp !== sp)) continue;
      const isLeaf = [...reached.values()].every(({ line }) => line.flow !== "call");
      const exit = { ...own.map(({ after }) => after).reduce(mergeValues), sp };
      return {
        ...first,
        slot: first.slot,
        exit,
        reads: this.#argumentsOf(reached),
        isExact: isWhole && isLeaf && own.length === exits.length,
      };
    }
    return undefined;
  }

  /** Returns undefined for a call through a pointer, or into a bank that cannot be told. */
  calleeOf(call: Decoded, depth = 0): Callee | undefined {
    const place = call.target === undefined ? undefined : this.#placeOf(call.target, call);
    if (!place || depth > MAX_NESTING) return undefined;
    const key = `${place.pc} ${place.romOffset}`;
    if (!this.#callees.has(key)) {
      // A routine that calls itself meets this entry, and is judged by its other paths.
      this.#callees.set(key, undefined);
      this.#callees.set(key, this.#returnFrom(place, depth, true));
    }
    return this.#callees.get(key);
  }

  /** Finds how code returns from the middle of a routine. */
  returnFrom(place: Place) {
    return this.#returnFrom(place, 0, false);
  }
}
