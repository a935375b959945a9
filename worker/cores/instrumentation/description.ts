/** What is particular to one CPU of one core, for the rewriter and the debugger. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { InstructionSet, Mode } from "../../formats/instructions/instruction.ts";

export type Direction = "read" | "write";

/** WASM that leaves one i32 on the stack and has no effects. `expressions.ts` makes it. */
export type Expression = number[];

/** An instruction of `public/cores/<core>.wasm`, before which code is inserted. */
export interface Site {
  /** Its file offset, as `wasm-objdump -d` prints it. */
  at: number;
  /** Its first bytes in hex, which are checked. */
  expect: string;
}

/** The start of the function with this index. */
export interface Entry {
  entry: number;
}

/** Passed exactly once before each instruction of the game, and after any interrupt has been taken. */
export interface InstructionSite extends Site {
  /** The address of that instruction. */
  pc: Expression;
  /** Locals that hold registers, or pointers to them. The host can read and change them. Eight at most. */
  locals?: number[];
}

/** Where the CPU reaches a hardware register, or anything else that is not a plain load or store of a region. */
export type PortSite = { on: Direction; size: 1 | 2 | 4 } & (
  | ((Site | Entry) & { address: Expression; value?: Expression })
  /** Each `call_indirect` of this type in these functions. Its first argument is the address and its second the value. */
  | { functions: number[]; callType: number }
);

/** Whatever reaches memory other than the instruction that is running, such as DMA or a second CPU. */
export interface BusMaster {
  /** As results give it. Left out for a write of the CPU's own that the hardware makes later. */
  name?: string;
  /** It has the bus while one of these functions runs. */
  functions?: number[];
  /** Tells its channels apart, at the start of those functions. */
  channel?: Expression;
  /** It has the bus for each of these loads, stores, copies and calls. They are watched in any function. */
  sites?: Site[];
  /** For one that shows in the core's own state. */
  isActive?(heap: DataView, pc: number): boolean;
  /**
   * Where an instruction sets it going, if `when` is not zero. Left out where it works within that instruction, and
   * empty where no instruction is the cause.
   */
  starts?: ((Site | Entry) & { channel?: Expression; when?: Expression })[];
}

/** Accesses, or code, that the probes miss. A result that may be wrong for it carries the note. */
export interface BlindSpot {
  on: (Direction | "pc")[];
  /** `port` is the usual address of a hardware register. */
  covers(place: { region: Region | undefined; port: number | undefined }, bus: Bus): boolean;
  note: string;
  /** Set where a result may mislead even though it found something. */
  always?: true;
}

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

export interface Instrumentation {
  instructionSet: InstructionSet;
  instructions: InstructionSite[];
  /** By lowercase name, in the order to show them. There is always `pc`, and `sp`, which is an address on the bus. */
  registers: Record<string, Register> & { pc: Register; sp: Register };
  /** Left out where the instruction set has only one. */
  mode?(cpu: Stopped): Mode;
  /**
   * Ranges of function indices, inclusive. Their loads and stores of 1, 2 or 4 bytes are watched by heap address, which
   * covers every region with its mirrors and banks. `stores` takes in DMA and video ports too. `loads` leaves out the video chip's.
   */
  stores: [first: number, last: number][];
  loads: [first: number, last: number][];
  /** These functions skip a store that would change nothing, so their loads from these regions count as stores. */
  comparisons?: { functions: number[]; regions: string[] };
  ports: PortSite[];
  /** Whether a port site counts at an address: that of a hardware register, or of memory that no load or store shows. */
  isPort(address: number, on: Direction): boolean;
  /** The usual address of a register that has mirrors. Those of memory are known from the platform's `locate`. */
  homeOfPort?(address: number, on: Direction, machine: { platform: { id: string }; bus: Bus }): number;
  /** Where the registers can move on the bus: what port sites call the one that is at an address now, if any is. */
  portAt?(address: number, bus: Bus): number | undefined;
  masters?: BusMaster[];
  /** Set for a 6502 whose core also makes reads that the program did not ask for. */
  hasDummyReads?: true;
  /** Set where an instruction can go on into the next frame. */
  runsAcrossFrames?: true;
  blindSpots?: BlindSpot[];
  /** Differs whenever the ROM banks on the bus do. It is called for each instruction, so it must be very cheap. */
  bankKey?(cpu: Stopped): number;
  /** Hardware registers by bus address, such as 0x2001 for PPUMASK. */
  portNames?: Record<number, string>;
  /** Those that are something else when they are read. */
  readPortNames?: Record<number, string>;
  /** What the debugger cannot see or do here, a sentence each. */
  limitations?: string[];
}
