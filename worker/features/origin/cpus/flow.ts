/** What a CPU's description is given, to say which bytes an instruction makes from which. */

import type { Instrumentation, Stopped } from "../../../cores/instrumentation/description.ts";
import type { Cell } from "../../../platforms/contract/data-paths.ts";
import type { Tap } from "./taps.ts";

/** A CPU numbers the bytes of its registers from `FIRST_REGISTER`, and has `REGISTER_CELLS` of them at most. */
export const FIRST_REGISTER = 16;
export const REGISTER_CELLS = 112;

export interface Flow {
  /** Reads the bus with no side effect. It gives undefined for a hardware register. */
  peek(address: number): number | undefined;
  /** Returns a cell that holds a byte of the running instruction. */
  immediate(at: number): Cell;
  /** Says that these cells help to make the address of the loads that follow. */
  pointWith(cell: Cell, count?: number): void;
  /** Says the same of the instruction's own bytes, which matters where a program in RAM can change them. */
  pointWithOperand(at: number, count: number): void;
  /** Returns the cell of the byte at an address, which is only to be named: reading it has no effect. */
  cellAt(address: number): Cell;
  load(address: number): Cell;
  /** A store happens when the core makes it, so its source must not be changed later in the same instruction. */
  store(address: number, from: Cell): void;
  /** This is a store that only saves a value for later, and is left out of results. */
  push(address: number, from: Cell): void;
  copy(to: Cell, from: Cell): void;
  /** Without a tap, any bit of a source may reach any bit of the result. */
  mix(to: Cell, first: Cell, second?: Cell, firstTap?: Tap, secondTap?: Tap): void;
  /** Returns a cell that lasts until the next instruction. */
  temporary(): Cell;
  /** Calls the BIOS, and returns the registers that the core itself works out from the first two. */
  call(number: number, register: (index: number) => number): number[];
}

export interface CpuFlow {
  /** The length of its longest instruction. */
  longest: number;
  /** Describes the instruction that is about to run. */
  run(code: Uint8Array, cpu: Stopped): void;
  /** Describes what an interrupt has just pushed. */
  interrupted?(cpu: Stopped): void;
}

export type CpuFlowMaker = (flow: Flow, instrumentation: Instrumentation) => CpuFlow;

/** Lists the registers that an instruction's mask names, from the lowest bit. */
export function bitsSetIn(mask: number): number[] {
  const numbers: number[] = [];
  for (let number = 0; number < 16; number++) if (mask & (1 << number)) numbers.push(number);
  return numbers;
}

export function readerOf({ registers }: Instrumentation, name: string): (cpu: Stopped) => number {
  return registers[name]?.read ?? (() => 0);
}
