/** The other ways to write an ARM instruction, as GNU as reads them. */
import { PC, rotatedField } from "../instructions/arm-operands.ts";
import { distanceFromPc, literalValue, pcRelative } from "./arm-addresses.ts";
import { type Spelling, spelt } from "./arm-forms.ts";
import { fitsWord, immediate, isLabel, isNumber, listMask, registerNumber, shiftOf } from "./arm-operands.ts";
import type { Statement } from "./encoder.ts";

const [negated, inverted] = [(value: number) => -value | 0, (value: number) => ~value];

const PAIRS = [
  ["mov", "mvn", inverted],
  ["and", "bic", inverted],
  ["adc", "sbc", inverted],
  ["add", "sub", negated],
  ["cmp", "cmn", negated],
] as const;

/** For each operation, the one that has the same result if its immediate is changed so. */
const OPPOSITES = new Map<string, readonly [string, (value: number) => number]>(
  PAIRS.flatMap(([one, other, change]) => [
    [one, [other, change]],
    [other, [one, change]],
  ]),
);

const TAKES_SHIFT = /^(and|eor|sub|rsb|add|adc|sbc|rsc|orr|bic|mov|mvn|tst|teq|cm[pn])|^(ldr|str)b?t?$/;
const WITH_TWO_SOURCES = /^(and|eor|sub|rsb|add|adc|sbc|rsc|orr|bic|lsl|lsr|asr|ror)s?$/;

function withOpposite(statement: Statement, mnemonic: string, operands: string[]): Spelling[] {
  const plain = spelt(mnemonic, ...operands);
  const [opposite, change] = OPPOSITES.get(mnemonic.slice(0, 3)) ?? [];
  const [before = "", last = ""] = operands.slice(-2);
  if (!change || !isNumber(last) || isNumber(before)) return [plain];
  const value = immediate(statement, last);
  if (!fitsWord(value)) return [plain];
  return [plain, spelt(opposite + mnemonic.slice(3), ...operands.slice(0, -1), `#${change(value)}`)];
}

function transfer(statement: Statement, mnemonic: string, operands: string[]): Spelling {
  const [register = "", address = ""] = operands;
  const size = mnemonic.endsWith("h") ? 2 : mnemonic.includes("b") ? 1 : 4;
  const access = { size, reach: /^...[sh]/.test(mnemonic) ? 0xff : 0xfff };
  if (operands.length !== 2) return spelt(mnemonic, ...operands);
  if (address.startsWith("=") && /^ldr(?!b?t)/.test(mnemonic)) {
    const { value, isAddress } = literalValue(statement, address);
    // An address may move between passes, which would never settle if it also came and went from the pool.
    const isImmediate = !isAddress && mnemonic === "ldr";
    if (isImmediate && rotatedField(value) !== undefined) return spelt("mov", register, `#${value}`);
    if (isImmediate && rotatedField(~value) !== undefined) return spelt("mvn", register, `#${~value}`);
    const place = pcRelative(statement, statement.literal(value), access, true);
    // GNU as subtracts a distance of 0 from the pool.
    return spelt(mnemonic, register, place.replace("#0", "#-0"));
  }
  if (isLabel(address) && !address.startsWith("#"))
    return spelt(mnemonic, register, pcRelative(statement, statement.value(address), access));
  if (mnemonic.endsWith("t") && /^\[\w+\]$/.test(address)) return spelt(mnemonic, register, address, "#0");
  return spelt(mnemonic, register, address.replace(/^(\[\w+)\]!$/, "$1,#0]!"));
}

/** One register goes by STR or LDR, as the listing shows it. */
function stack(mnemonic: string, list: string): Spelling[] {
  const mask = list.startsWith("{") && list.endsWith("}") ? listMask(list) : 0;
  if (typeof mask === "string" || mask === 0 || mask & (mask - 1)) return [spelt(mnemonic, list)];
  const register = `r${31 - Math.clz32(mask)}`;
  if (mnemonic === "pop") return [spelt("ldr", register, "[sp]", "#4")];
  return [register === "r13" ? spelt("push", list) : spelt("str", register, "[sp,#-4]!")];
}

/** ADD or SUB of the PC, for `adr`. */
export function fromPc(register: string, distance: number, base = "pc"): Spelling {
  return spelt(distance < 0 ? "sub" : "add", register, base, `#${Math.abs(distance)}`);
}

/** A shift by 0 is no shift, and its encoding would mean a shift by 32 or RRX. */
function withoutEmptyShift(statement: Statement, operands: string[]): string[] {
  const last = operands.at(-1) ?? "";
  const [, opening, shift = last, closing = ""] = /^(\[.*),([^,]*)(\]!?)$/.exec(last) ?? [];
  const amount = shiftOf(shift)?.amount;
  if (!amount || !isNumber(amount) || immediate(statement, amount) !== 0) return operands;
  return [...operands.slice(0, -1), ...(opening ? [opening + closing] : [])];
}

export function armSpellings(statement: Statement, mnemonic: string, typed: string[]): Spelling[] {
  const operands = TAKES_SHIFT.test(mnemonic) ? withoutEmptyShift(statement, typed) : typed;
  const [first = "", second = "", third = ""] = operands;
  const [operation, s] = [mnemonic.slice(0, 3), mnemonic.slice(3)];
  const count = operands.length;

  if (operation === "ldr" || operation === "str") return [transfer(statement, mnemonic, operands)];
  if ((mnemonic === "push" || mnemonic === "pop") && count === 1) return stack(mnemonic, first);
  if (mnemonic === "nop" && count === 0) return [spelt("mov", "r0", "r0")];
  if (operation === "neg" && count === 2) return [spelt(`rsb${s}`, first, second, "#0")];
  if (operation === "mul" && count === 2) return [spelt(mnemonic, first, second, first)];
  if (mnemonic === "adr" && count === 2 && isLabel(second)) {
    const distance = distanceFromPc(statement, immediate(statement, second));
    if (rotatedField(Math.abs(distance)) === undefined)
      statement.doubt(
        `adr cannot reach ${distance} bytes from the PC. Use adrl, or ldr ${first}, =${second}.`,
      );
    return [fromPc(first, distance)];
  }
  const shift = operation === "mov" && count === 3 ? shiftOf(third) : undefined;
  if (shift) return [spelt(shift.name + s, first, second, ...(shift.amount ? [shift.amount] : []))];

  const leavesOutSource = WITH_TWO_SOURCES.test(mnemonic) && (count === 2 || (count === 3 && shiftOf(third)));
  const full = leavesOutSource ? [first, ...operands] : operands;
  const [destination = "", source = "", amount = ""] = full;
  if (shiftOf(`${operation} 0`) && full.length === 3 && isNumber(amount))
    if (immediate(statement, amount) === 0) return [spelt(`mov${s}`, destination, source)];
  if (mnemonic === "add" && registerNumber(source) === PC && full.length === 3 && isNumber(amount)) {
    const distance = immediate(statement, amount);
    if (distance < 0 && fitsWord(distance)) return [fromPc(destination, distance), spelt(mnemonic, ...full)];
  }
  return withOpposite(statement, mnemonic, full);
}
