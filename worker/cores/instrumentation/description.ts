/** What is particular to one CPU of one core, for the rewriter and the debugger. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { InstructionSet, Mode } from "../../formats/instructions/instruction.ts";
import type { Core } from "../libretro/core.ts";

export type Direction = "read" | "write";

/** WASM that leaves one i32 on the stack and has no effects. `expressions.ts` makes it. */
export type Expression = number[];

/**
 * A place before which code is inserted: an instruction, by its offset in the stock binary, or the start of a function,
 * by its index. Both come from the core's `code.json`.
 */
export type Site = { at: number } | { entry: number };

/** The core passes this exactly once before each instruction of the game, after it has taken any interrupt. */
export interface InstructionSite {
  at: number;
  /** The address of that instruction. */
  pc: Expression;
  /** Locals that hold registers, or pointers to them. The host can read and change them. Eight at most. */
  locals?: number[];
  /** Stands in for the clock's `counter`, where the core has that in a local. */
  counter?: Expression;
}

/** Where the CPU reaches a hardware register, or anything else that is not a plain load or store of a region. */
export type PortSite = { on: Direction; size: 1 | 2 | 4 } & Pick<InstructionSite, "counter"> &
  (
    | (Site & { address: Expression; value?: Expression })
    /** Each `call_indirect` in these functions that has a handler's type: `(address) -> value`, or `(address, value)`. */
    | { functions: number[] }
  );

/** Whatever reaches memory other than the instruction that is running, such as DMA or a second CPU. */
export interface BusMaster {
  /** The name that results show. It is left out where the hardware only delays a write of the CPU's own. */
  name?: string;
  /** It has the bus while one of these functions runs. */
  functions?: number[];
  /** The number of the channel at work, evaluated at the start of those functions. */
  channel?: Expression;
  /** It has the bus for each of these loads, stores, copies and calls. They are watched in any function. */
  sites?: number[];
  /** Says whether it has the bus, where the core's own state shows that. */
  isActive?(heap: DataView, pc: number): boolean;
  /**
   * The sites at which a game's instruction starts it, provided that `when` is not zero. This is left out if it finishes
   * within that instruction, and is empty if no instruction starts it.
   */
  starts?: (Site & { channel?: Expression; when?: Expression })[];
  /** For a master with no such sites: says whether a write to a register starts it or switches it on. */
  isStartedBy?(port: number, value: number): boolean;
  /** Set for a video chip, which reads in order to draw. */
  draws?: true;
}

/** Where a core reads the ROM, if that is not just in the instrumentation's `loads`, from the platform's `romChips`. */
export interface RomReads {
  loads?: number[];
  /** Sites at which the CPU reads a cartridge whose handlers are too many to list. */
  ports?: PortSite[];
  /** These are asked before the instrumentation's own masters. */
  masters?: BusMaster[];
  /**
   * For a core that copies the mapped banks into an image of the bus at `pointer`, and reads that. The ROM is at the
   * addresses `rom`, and `bank` differs whenever the banks do.
   */
  busImage?: { pointer: number; rom: readonly [first: number, last: number]; bank: Expression };
  /** Says who reads a chip, by its index, when no master has the bus. */
  chipReaders?: Record<number, BusMaster>;
  /** Says whether the core throws away what a master is loading from this heap address. */
  isDiscarded?(heap: DataView, address: number): boolean;
  /** For a file that has no chips because it is loaded into RAM: the address of its first byte, if its map does not say. */
  loadAddress?: number;
  /** The reads of this ROM that are not seen, a sentence each. */
  blindSpots?(bus: Bus, chips: RomChip[]): (string | false)[];
}

/** Accesses, or code, that the instrumentation misses. A result that may be wrong because of it carries the note. */
interface BlindSpot {
  on: (Direction | "pc")[];
  /** `port` is the usual address of a hardware register. */
  covers(place: { region: Region | undefined; port: number | undefined }, bus: Bus): boolean;
  note: string;
  /** Set where a result may mislead even though it found something. */
  always?: true;
}

/** The core, stopped at an instruction site. */
export interface Stopped {
  /** The heap is little-endian. */
  heap: DataView;
  /** An index of `Instrumentation.instructions`. */
  site: number;
  pc: number;
  /** Reads one of the site's `locals`, by its index in the function. */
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

/**
 * Adds to one of four totals whenever the core passes a site. Each total starts again with the frame.
 *
 * - `idle` is the time for which the game has halted the CPU, to wait for an interrupt or for the beam.
 * - `stolen` is the time for which DMA or a video chip keeps the CPU off the bus.
 * - `interrupt` is the time that the CPU takes to enter an interrupt's handler.
 * - `skipped` is how far the counter has moved with no time passing, as when the core winds it back.
 */
export type Tally = Site & { total: "idle" | "stolen" | "interrupt" | "skipped"; add: Expression };

/** Where the beam is. Both count from 0, as the console's hardware references do. */
export interface Beam {
  scanline: number;
  dot: number;
}

export interface BeamArea {
  scanlines: [first: number, last: number];
  dots: [first: number, last: number];
}

export interface FrameShape {
  /** These two take in the blanking. */
  scanlines: number;
  dots: number;
  /** The first and the last of each that are in the picture. */
  visible: BeamArea;
  /** The scanline on which the vertical blank starts. */
  vblank: number;
}

/** How a core keeps time. The cycles since a frame began are how far `counter` has moved, less the total `skipped`. */
export interface Clock {
  /** What the cycles are called, such as "master cycles". */
  unit: string;
  /** The core's count of cycles, which may wrap at 32 bits. It is also read between frames, so it can use no local. */
  counter: Expression;
  tallies: Tally[];
  /** The shape of a frame in the region and the video mode that the console has now. */
  shape(heap: DataView): FrameShape;
  /**
   * This is called as each frame starts. The function that it returns finds the beam at an instruction site or a port
   * site of that frame, and gives undefined while the display is stopped.
   */
  followBeam(atStart: DataView): (heap: DataView, counter: number) => Beam | undefined;
}

/** What the flow recorder reads at each instruction site, given the instruction's address. */
export interface Flow {
  /** Differs whenever the bank at that address, or the way in which its bytes decode, does. */
  bank?(pc: Expression): Expression;
  /** The stack pointer, or the sum of them where there are several that calls and interrupts use. */
  stack: Expression;
  /** The link register, on a CPU that has one. */
  link?: Expression;
  /** How long the CPU takes to enter an interrupt's handler, in the clock's unit. */
  interruptCycles: number;
}

export interface Instrumentation {
  instructionSet: InstructionSet;
  instructions: InstructionSite[];
  /** The registers by lowercase name, in the order to show them. There is always `pc`, and `sp`, which is an address on the bus. */
  registers: Record<string, Register> & { pc: Register; sp: Register };
  clock: Clock;
  flow: Flow;
  /** This is left out where the instruction set has only one mode. */
  mode?(cpu: Stopped): Mode;
  /**
   * The functions whose stores and loads of 1, 2 or 4 bytes are watched by heap address, which covers every region with
   * its mirrors and banks. `stores` takes in DMA and video ports too. `loads` leaves out the video chip's.
   */
  stores: number[] | "all";
  loads: number[];
  /** These functions skip a store that would change nothing, so their loads from these regions count as stores. */
  comparisons?: { functions: number[]; regions: string[] };
  ports: PortSite[];
  /** Whether a port site counts at an address: that of a hardware register, or of memory that no load or store shows. */
  isPort(address: number, on: Direction): boolean;
  /** The usual address of a register that has mirrors. Those of memory are known from the platform's `locate`. */
  homeOfPort?(address: number, on: Direction, machine: { platform: { id: string }; bus: Bus }): number;
  /** For hardware that can move on the bus: gives the address that port sites report for the register now at `address`. */
  portAt?(address: number, bus: Bus): number | undefined;
  masters?: BusMaster[];
  romReads?: RomReads;
  /** Set for a 6502 whose core also makes reads that the program did not ask for. */
  hasDummyReads?: true;
  /** Set where an instruction can go on into the next frame. */
  runsAcrossFrames?: true;
  blindSpots?: BlindSpot[];
  /** Differs whenever the ROM banks on the bus do. It is called for each instruction, so it must be very cheap. */
  bankKey?(cpu: Stopped): number;
  /** Hardware registers by bus address, such as 0x2001 for PPUMASK. */
  portNames?: Record<number, string>;
  /** The names of the registers that are something else when they are read. */
  readPortNames?: Record<number, string>;
  /** Says which interrupt has come, when the CPU is at the first instruction of its handler. */
  nameInterrupt?(cpu: Stopped, bus: Bus): string | undefined;
  /**
   * Says which scanlines and dots the core's picture covers, if not just the visible ones. Dots past the end of a
   * scanline are at the start of the next.
   */
  placePicture?(core: Core, visible: BeamArea, size: { width: number; height: number }): BeamArea;
  /** What the debugger cannot see or do here, a sentence each. */
  limitations?: string[];
}
