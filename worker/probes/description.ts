/** What is particular to one CPU of one core, for the rewriter and the debugger. */
import type { InstructionSet, Mode } from "../disassembly/instruction.ts";

/** WASM that leaves one i32 on the stack and has no effects. `expressions.ts` makes it. */
export type Expression = number[];

/** An instruction of `public/cores/<core>.wasm`, before which code is inserted. */
export interface Site {
  /** Its file offset, as `wasm-objdump -d` prints it. */
  at: number;
  /** Its first bytes in hex, which are checked. */
  expect: string;
}

/** Passed exactly once before each instruction of the game, and after any interrupt has been taken. */
export interface InstructionSite extends Site {
  /** The address of that instruction. */
  pc: Expression;
  /** Locals that hold registers, or pointers to them. The host can read and change them. Eight at most. */
  locals?: number[];
}

/** Where the CPU reaches a hardware register, or anything else that is not a plain load or store of a region. */
export type PortSite = { on: "read" | "write"; size: 1 | 2 | 4 } & (
  | (Site & { address: Expression; value?: Expression })
  /** Each `call_indirect` of this type in these functions. Its first argument is the address and its second the value. */
  | { functions: number[]; callType: number }
);

/** The core, stopped at an instruction site. */
export interface Stopped {
  /** Little-endian, as all of WASM's memory is. */
  heap: DataView;
  /** An index of `Probes.instructions`. */
  site: number;
  pc: number;
  /** By the local's own index. */
  local(index: number): number;
  setLocal(index: number, value: number): void;
  /** Calls a function of the core's table. */
  callIndirect(slot: number, ...args: number[]): number;
}

export interface Register {
  bits: number;
  read(cpu: Stopped): number;
  /** Leave out where it cannot be set. It must take effect on the instruction that is about to run. */
  write?(cpu: Stopped, value: number): void;
}

export interface Probes {
  instructionSet: InstructionSet;
  instructions: InstructionSite[];
  /** By lowercase name, in the order to show them. There is always `pc`, and `sp`, which is an address on the bus. */
  registers: Record<string, Register> & { pc: Register; sp: Register };
  /** Left out where the instruction set has only one. */
  mode?(cpu: Stopped): Mode;
  /**
   * Ranges of function indices, inclusive. Their loads and stores of 1, 2 or 4 bytes are watched by heap address, which
   * covers every region with its mirrors and banks. `stores` takes in DMA and video ports too. `loads` is the CPU's alone.
   */
  stores: [first: number, last: number][];
  loads: [first: number, last: number][];
  ports: PortSite[];
  /** Whether an address is a hardware register's. Only then does a port site count, so no access is seen twice. */
  isPort(address: number, on: "read" | "write"): boolean;
  /** Differs whenever the ROM banks on the bus do. It is called for each instruction, so it must be very cheap. */
  bankKey?(cpu: Stopped): number;
  /** The bank that a byte of the ROM file is in, as this platform's assemblers count. */
  bankOf?(romOffset: number, rom: Uint8Array): number;
  /** Hardware registers by bus address, such as 0x2001 for PPUMASK. */
  portNames?: Record<number, string>;
  /** What the debugger cannot see or do here, a sentence each. */
  limitations?: string[];
}

/** Added to the number of a port in an I/O space of its own, as the Z80 has. */
export const IO_SPACE = 0x10000;
