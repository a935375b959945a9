export type InstructionSet = "6502" | "65c02" | "huc6280" | "65816" | "sm83" | "z80" | "68000" | "arm";

/** The state that decides how bytes decode: Thumb on the ARM, and 8-bit registers on the 65816. */
export interface Mode {
  thumb?: boolean;
  shortA?: boolean | undefined;
  shortIndex?: boolean | undefined;
  /** The 65816's DB and D, which decide what its operands mean. Zero where they are not known. */
  dataBank?: number | undefined;
  directPage?: number | undefined;
}

export interface Instruction {
  length: number;
  /** In lower case, as the platform's usual assembler writes it, with names where `nameOf` gave any. */
  text: string;
  /** `jump` never falls through and `branch` may. A `call` or `return` may be conditional. `halt` stops the CPU for good. */
  flow: "next" | "jump" | "branch" | "call" | "return" | "halt" | "invalid";
  /** The address that it jumps to, if that is in the instruction itself. */
  target?: number;
  /** The address that it reads or writes, before any index, if that is in the instruction itself. */
  operand?: number;
  /** The mode of the instructions that follow, if this one is certain to change it. */
  nextMode?: Mode;
}

/** `isRead` tells apart the hardware registers that share an address. */
export type NameOf = (address: number, isRead?: boolean) => string | undefined;

/** `bytes` starts at `address`, and holds `LONGEST_INSTRUCTION` bytes unless memory ends first. It never throws. */
export type Decoder = (bytes: Uint8Array, address: number, mode: Mode, nameOf?: NameOf) => Instruction;

export const LONGEST_INSTRUCTION = 10;

/** Added to the number of a port in an I/O space of its own, as the Z80 has. */
export const IO_SPACE = 0x10000;

/** The bytes at an address, read through the banks that were mapped at the time. */
export interface Fetched {
  pc: number;
  bytes: Uint8Array;
  romOffset: number | undefined;
}

export type Decoded = Fetched & Instruction & { mode: Mode };
