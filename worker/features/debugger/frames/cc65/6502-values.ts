/** Runs one 6502 instruction on values of which only some are known. It follows only what moves a stack pointer. */
import type { Decoded } from "../../../../formats/instructions/instruction.ts";

type Byte = number | undefined;

export interface Values {
  a?: Byte;
  x?: Byte;
  y?: Byte;
  carry?: boolean | undefined;
  isZero?: boolean | undefined;
  /** The two bytes of cc65's stack pointer. */
  low?: Byte;
  high?: Byte;
  /** A variadic routine stores Y, the count of its arguments' bytes, and loads it again to remove them. */
  storedY?: Byte;
  storedAt?: number | undefined;
}

const NAMES = ["a", "x", "y", "carry", "isZero", "low", "high", "storedY", "storedAt"] as const;

/** Returns `known` itself if all that it holds is still true. */
export function mergeValues(known: Values, arriving: Values): Values {
  const differing = NAMES.filter((name) => known[name] !== undefined && known[name] !== arriving[name]);
  if (differing.length === 0) return known;
  return { ...known, ...Object.fromEntries(differing.map((name) => [name, undefined])) };
}

export function pointerOf({ low, high }: Values): number | undefined {
  return low === undefined || high === undefined ? undefined : (high << 8) | low;
}

export function withPointer(values: Values, pointer: number | undefined): Values {
  const isKnown = pointer !== undefined;
  return {
    ...values,
    low: isKnown ? pointer & 0xff : undefined,
    high: isKnown ? (pointer >> 8) & 0xff : undefined,
  };
}

const WRITES = /^(st[axyz]|inc|dec|asl|lsr|rol|ror|t[sr]b|[rs]mb\d|sax|slo|rla|sre|rra|dcp|isc) (?!a$)/;
const CHANGES_NOTHING = /^(nop|cl[div]|se[di]|ph.|jm[pl]|b(pl|mi|v[cs]|c[cs]|ne|eq|r[al]))\b/;

export function writesMemory({ text }: Decoded): boolean {
  return WRITES.test(text);
}

/** Returns the address of an operand that has neither an index nor a pointer. */
export function directOperand({ text, operand }: Decoded): number | undefined {
  return /^\w+ \$\w+$/.test(text) ? operand : undefined;
}

function isNarrow({ mode }: Decoded): boolean {
  return mode.shortA !== false && mode.shortIndex !== false;
}

/** Whether a branch is taken, if the flags say. */
export function isTaken({ text }: Decoded, { carry, isZero }: Values): boolean | undefined {
  const flag = { bcs: carry, bcc: carry, beq: isZero, bne: isZero }[text.slice(0, 3)];
  return flag === undefined ? undefined : flag === /^b(cs|eq)/.test(text);
}

const plus = (value: Byte, amount: number) => (value === undefined ? undefined : (value + amount) & 0xff);

/** `pointer` is the address of cc65's stack pointer. Calls and pulls are the caller's to follow. */
export function stepValues(before: Values, line: Decoded, pointer: number | undefined): Values {
  const { text, bytes } = line;
  if (CHANGES_NOTHING.test(text)) return before;
  const [name, address] = [text.slice(0, 3), directOperand(line)];
  const half =
    address === undefined || pointer === undefined
      ? undefined
      : (["low", "high"] as const)[address - pointer];
  const { low, high, storedY, storedAt } = before;
  const isStored = address !== undefined && address === storedAt;
  const forgotten: Values = { low, high, ...(!(isStored && writesMemory(line)) && { storedY, storedAt }) };
  if (half && writesMemory(line)) forgotten[half] = undefined;
  if (!isNarrow(line)) return half && writesMemory(line) ? withPointer(forgotten, undefined) : forgotten;

  const operand = text[4] === "#" ? bytes[1] : half && before[half];
  const set = (target: "a" | "x" | "y" | "low" | "high", value: Byte): Values => ({
    ...before,
    [target]: value,
    isZero: value === undefined ? undefined : value === 0,
  });
  const { a, carry } = before;
  const register = name[2] as "a" | "x" | "y";
  switch (name) {
    case "clc":
    case "sec":
      return { ...before, carry: name === "sec" };
    case "lda":
    case "ldx":
    case "ldy":
      // An interrupt may change a stored byte, so no branch is decided by one.
      return isStored ? { ...set(register, storedY), isZero: undefined } : set(register, operand);
    case "tax":
    case "tay":
    case "txa":
    case "tya":
      return set(register, before[name[1] as typeof register]);
    case "inx":
    case "iny":
    case "dex":
    case "dey":
      return set(register, plus(before[register], name[0] === "i" ? 1 : -1));
    case "sta":
    case "stx":
    case "sty":
    case "stz": {
      const value = name === "stz" ? 0 : before[register];
      if (half) return { ...before, [half]: value };
      const isFirst = name === "sty" && address !== undefined && storedAt === undefined;
      return isFirst || isStored ? { ...before, storedY: value, storedAt: address } : before;
    }
    case "inc":
    case "dec": {
      const target = text.endsWith(" a") ? "a" : half;
      if (target) return set(target, plus(before[target], name === "inc" ? 1 : -1));
      return { ...before, isZero: undefined, ...(isStored && { storedY: undefined }) };
    }
    case "adc":
    case "sbc": {
      if (a === undefined || operand === undefined || carry === undefined)
        return { ...set("a", undefined), carry: undefined };
      const sum = a + (name === "adc" ? operand : operand ^ 0xff) + Number(carry);
      return { ...set("a", sum & 0xff), carry: sum > 0xff };
    }
    case "eor":
      return set("a", a === undefined || operand === undefined ? undefined : a ^ operand);
    default:
      // These leave Y alone, and the optimiser relies on that when it loads a count.
      return /^(and|ora|asl|lsr|ro[lr]|bit|cmp|cp[xy]|pl[axp])/.test(name)
        ? { ...forgotten, y: before.y }
        : forgotten;
  }
}
