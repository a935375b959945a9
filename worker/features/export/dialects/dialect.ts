/** What the export asks of each outside assembler. */

import type { Decoded, Mode } from "../../../formats/instructions/instruction.ts";

/** A stretch of the ROM that the CPU sees in one piece. It becomes one source file. */
export interface Section {
  /** It names the file, and is the label of the first byte. */
  name: string;
  offset: number;
  length: number;
  /** The value of that label, which is 0 if the CPU never sees these bytes. */
  address: number;
  hasAddress: boolean;
  bank: number | undefined;
}

/** A label or an equate, and the value that the assembler gives it. */
export interface Name {
  text: string;
  value: number;
  /** Where a label is in the file. An equate has no offset. */
  offset?: number;
}

/** A name, and how far past it an address lies. */
export interface Term extends Name {
  distance: number;
}

/** The names of what one instruction refers to. */
export interface Operands {
  /** Names the address that has the same low `bits` as this number. */
  address(number: number, bits: number): Term | undefined;
  /** As `address`, but only if the number is known to be an address. */
  immediate(number: number, bits: number): Term | undefined;
  /** Writes the instruction's constant as one byte of an address, if it is that. */
  half(): string | undefined;
  /** Writes the place that is this many bytes from the instruction's start, by its label if it has one. */
  relative(distance: number): string;
}

export interface Source {
  section: Section;
  path: string;
  /** The files that it includes. */
  includes: string[];
}

export interface BuildPlan {
  /** The Makefile's variables and rules, which must make `$(ROM)`. */
  makefile: string;
  files: Record<string, string>;
}

export interface Dialect {
  assembler: string;
  /** The Debian package that has it. */
  package: string;
  /** Set if the whole ROM is assembled as one run of addresses. */
  isLinear?: true;
  comment: string;
  /** The symbol for the address of the present line. */
  here: string;
  /** What stands before the digits of a hexadecimal number. */
  hexPrefix: string;
  /** The directives for numbers, by their size in bytes. */
  numbers: Partial<Record<number, string>> & { 1: string };
  text: string;
  /** The text of a file of macros that every source includes. */
  macros?: string;
  isReserved(name: string): boolean;
  /** Defines a label on the present line, or `distance` bytes into it. */
  label(name: string, distance: number): string;
  /** Writes a term as a number of `size` bytes, in a way that gives exactly `value`. */
  pointer(term: Term, value: number, size: number): string;
  /** Lists the directives that must be in force for an instruction of this mode. */
  modeDirectives?(mode: Mode): string[];
  /** Returns undefined if the assembler would refuse the instruction, or would choose other bytes for it. */
  instruction(decoded: Decoded, operands: Operands, address: number): string | undefined;
  longestFill?: number;
  fill(length: number, value: string): string;
  /** Fills up to an offset in the section, however much stands before. */
  fillTo(section: Section, offset: number, value: string): string;
  /** `exported` are the labels that other sections use. */
  opening(section: Section, includes: string[], exported: string[]): string[];
  closing?(section: Section): string[];
  plan(sources: Source[], includes: string[]): BuildPlan;
}
