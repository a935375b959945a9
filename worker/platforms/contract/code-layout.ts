/** What is needed to follow a ROM's code without running it: where it starts, and which banks it can count on. */

import type { Mode } from "../../formats/instructions/instruction.ts";

export interface EntryPoint {
  name: string;
  address: number;
  /** Where its code is in the file, if the address alone does not say. */
  offset?: number | undefined;
  /** The bytes of the file that hold the address, if it is a vector. */
  vector?: { offset: number; length: number };
  /** Set where a game that does not use this entry may have anything there. */
  mayBeUnused?: boolean;
  mode?: Mode;
}

/** A window of the bus, by its first address, and the offset that it now shows if that is known. */
export interface BankSwitch {
  address: number;
  offset: number | undefined;
}

/** An access by the CPU. The HuC6280's `tam` counts as a write to `IO_SPACE` plus the number of the page. */
export interface BusAccess {
  address: number;
  /** The byte that is written, if it is known. */
  value: number | undefined;
  isWrite: boolean;
  /** Returns what the code has just written to another address. */
  recall(address: number): number | undefined;
}

export interface CodeLayout {
  entries: EntryPoint[];
  /** The bytes that the console reads as a header. They are never code. */
  header?: { offset: number; length: number }[];
  /** Addresses in RAM at which a program stores its interrupt handlers for the console's own software to call. */
  ramVectors?: number[];
  /** The size of the aligned stretches of the bus that are switched as one. It is absent if nothing is switched. */
  windowSize?: number | undefined;
  /**
   * Returns the offset at an address that the mapper, or every usual program, leaves alone. It is not believed if play
   * has shown another bank there. `ranAt` gives the address at which code near an offset has run.
   */
  fixedAt?(address: number, ranAt: (offset: number) => number | undefined): number | undefined;
  /** Set where the ROM fits on the bus, so that few programs switch it, but its mapper can. New code must allow for that. */
  ifSwitched?: Required<Pick<CodeLayout, "windowSize" | "fixedAt">> | undefined;
  switchedBy?(access: BusAccess): BankSwitch[];
}
