/** A number in a ROM that may be the address of some of its bytes. */

import type { RomEdit } from "../../engine/journal/mods.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";

/** Only a replay makes a pointer `sure`. `chance` is a match that nothing supports, or that something speaks against. */
const CONFIDENCES = ["sure", "likely", "possible", "chance"] as const;
type Confidence = (typeof CONFIDENCES)[number];

export interface Pointer {
  kind: "word" | "operand" | "literal" | "splitTable" | "splitImmediate" | "relative" | "computed";
  /** Where it is: its first part, or else the instruction. */
  offset: number;
  /** The bytes that hold it, the least significant part first. There are none if it is packed into an instruction. */
  parts: Extent[];
  /** The offset and the address of what it points at. */
  target: number;
  address: number;
  /** It holds the address less this: 1 in a table for `rts`, -1 for Thumb code, or where a relative one counts from. */
  base: number;
  /** The offset of the instruction that it is in. */
  instruction?: number | undefined;
  confidence: Confidence;
  evidence: string;
}

export type Verdict = Pick<Pointer, "confidence" | "evidence">;

export const verdict = (confidence: Confidence, evidence: string): Verdict => ({ confidence, evidence });

export const isTrusted = ({ confidence }: Verdict): boolean =>
  confidence === "sure" || confidence === "likely";

export const surestFirst = (a: Pointer, b: Pointer): number =>
  CONFIDENCES.indexOf(a.confidence) - CONFIDENCES.indexOf(b.confidence) ||
  Number(a.kind === "computed") - Number(b.kind === "computed") ||
  a.offset - b.offset;

/** Returns the edits that make it hold another address, or undefined if it cannot. */
export function pointedAt(pointer: Pointer, address: number, isBigEndian: boolean): RomEdit[] | undefined {
  const { kind, parts, base } = pointer;
  const range = 256 ** parts.reduce((sum, { length }) => sum + length, 0);
  const value = address - base;
  // What a short pointer leaves out, such as a bank, must stay as it is.
  const fits =
    kind === "relative"
      ? value >= -range / 2 && value < range / 2
      : Math.floor(value / range) === Math.floor((pointer.address - base) / range) &&
        !(isBigEndian && range === 0x10000 && value >= range / 2);
  if (parts.length === 0 || !fits) return undefined;
  let rest = (value + range) % range;
  return parts.map(({ offset, length }) => {
    const bytes = Uint8Array.from({ length }, (_, at) => Math.floor(rest / 256 ** at) % 256);
    rest = Math.floor(rest / 256 ** length);
    return { offset, bytes: isBigEndian ? bytes.reverse() : bytes };
  });
}
