/** Addresses as ARM and Thumb code hold them: as pointers, and as distances from the PC. */
import { formatAddress } from "../../base/hex.ts";
import { fitsWord, shown } from "./arm-operands.ts";
import type { Statement, Term } from "./encoder.ts";

/** BX takes bit 0 of an address for the mode, so a pointer to Thumb code needs it set. */
export function pointer(statement: Statement, { value, isAddress }: Term): number {
  if (!isAddress || value % 2 !== 0 || !statement.modeAt(value)?.thumb) return value;
  statement.note(
    `${formatAddress(value)} is Thumb code, so the pointer has bit 0 set. For the plain address, write (label & ~1).`,
  );
  return value + 1;
}

/** The value of `=expression`. */
export function literalValue(statement: Statement, operand: string): Term {
  const term = statement.term(operand.replace(/^= ?#?/, ""));
  if (!fitsWord(term.value)) statement.doubt(`${shown(term.value)} does not fit in 32 bits.`);
  return { ...term, value: pointer(statement, term) >>> 0 };
}

/** Thumb rounds the PC down to a word when it uses it as a base. */
export function distanceFromPc({ address, mode }: Statement, target: number): number {
  return (target - (mode.thumb ? (address + 4) & ~3 : address + 8)) | 0;
}

/** The operand `[pc, #n]` for `size` bytes at a label or, with `isLiteral`, in the pool. */
export function pcRelative(
  statement: Statement,
  target: number,
  { size, reach }: { size: number; reach: number },
  isLiteral = false,
): string {
  const distance = distanceFromPc(statement, target);
  const least = statement.mode.thumb ? 0 : -reach;
  if (distance < least || distance > reach) {
    const [what, advice] = isLiteral
      ? ["The literal pool", "Put .pool nearer, after a branch or a return."]
      : [formatAddress(target), "Get any address with ldr rN, =address, and then use [rN]."];
    statement.doubt(
      `${what} is ${distance} bytes from the PC, which reaches from ${least} to ${reach}. ${advice}`,
    );
  } else if (target % size !== 0)
    statement.doubt(
      `${formatAddress(target)} is misaligned: it must be a multiple of ${size}. Put ".balign ${size}" before it.`,
    );
  return `[pc,#${distance}]`;
}
