/** All that is known of a ROM, which the source and the file for Ghidra are written from. */

import type { InstructionSet } from "../../formats/instructions/instruction.ts";
import type { Comment, Label } from "../../formats/symbols/symbol-file.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { EntryPoint } from "../../platforms/contract/code-layout.ts";
import type { Extent, HeaderField } from "../../platforms/contract/rom-layout.ts";
import type { Program } from "../analysis/program.ts";

/** A variable or a hardware register. */
export type Variable = Pick<Label, "name" | "address" | "size"> & { comment?: string | undefined };

/** RAM or registers, at their usual address. */
export interface Area {
  name: string;
  address: number;
  length: number;
  isRegisters: boolean;
}

export interface Game {
  program: Program;
  set: InstructionSet;
  endian: "little" | "big";
  map: AddressMap;
  areas: Area[];
  parts: Record<string, Extent>;
  fields: HeaderField[];
  entries: EntryPoint[];
  /** The names of places in the file, the best first. */
  labels: { name: string; romOffset: number }[];
  comments: (Comment & { romOffset: number })[];
  variables: Variable[];
  registers: Variable[];
  /** The comments on places outside the file that have no name. */
  otherComments: Comment[];
  /** Finds what an address outside the file belongs to, through any mirror. */
  variableAt(address: number, isRead: boolean): { item: Variable; distance: number } | undefined;
  /** Lets other work in. It throws if the call has been cancelled. */
  pause(): Promise<void>;
}

/** Work on a ROM calls `pause` after about this many bytes. */
export const PAUSE_BYTES = 0x1000;

export function startsInstruction(program: Program, offset: number): boolean {
  const kind = program.kindAt(offset);
  return kind === "ran" || kind === "found";
}

export function numberAt({ program, endian }: Game, offset: number, size: number): number {
  const bytes = Array.from(program.rom.subarray(offset, offset + size));
  return (endian === "big" ? bytes : bytes.reverse()).reduce((value, byte) => value * 256 + byte, 0);
}
