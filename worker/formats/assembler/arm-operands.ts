/** Reads each kind of operand in the rows of arm-opcodes.ts. */
import { formatAddress } from "../../base/hex.ts";
import { gather, type Row } from "../instructions/arm-opcodes.ts";
import {
  LR,
  type OperandKind,
  PC,
  PREFIX,
  REGISTERS,
  rotatedField,
  STATUS_PARTS,
} from "../instructions/arm-operands.ts";
import { signedHex } from "../instructions/reader.ts";
import type { Statement } from "./encoder.ts";

const numberedFrom = (first: number, names: string) =>
  names.split(" ").map((name, index): [string, number] => [name, first + index]);

const REGISTER_NUMBERS = new Map([
  ...numberedFrom(0, REGISTERS.join(" ")),
  ...numberedFrom(13, "r13 r14 r15"),
  ...numberedFrom(0, "a1 a2 a3 a4 v1 v2 v3 v4 v5 v6 v7 v8"),
  ...numberedFrom(9, "sb sl fp ip"),
]);

export const registerNumber = (text: string) => REGISTER_NUMBERS.get(text.toLowerCase());

const REGISTER = `(?:${[...REGISTER_NUMBERS.keys()].join("|")})`;

const EXPRESSION = "(?![#=])[^,[\\]{}]+";

const notStartingWith = (words: string) => `(?![-+ ]*(?:${words})(?![\\w.$]))`;

/** The `#` before a number can be left out, unless the number could then be taken for a register or a shift. */
export const BEFORE_NUMBER = `(?:#|${notStartingWith(`${REGISTER}|[la]s[lr]|ror|rrx`)})`;

/** Where no register can stand, a label may have a name such as `v1` or `ip`. */
const LABEL = `#?${notStartingWith("r\\d|r1[0-5]|sp|lr|pc")}${EXPRESSION}`;

const isWhole = (pattern: string) => {
  const whole = new RegExp(`^${pattern}$`, "i");
  return (operand: string) => whole.test(operand);
};

export const isNumber = isWhole(BEFORE_NUMBER + EXPRESSION);
export const isLabel = isWhole(LABEL);

export const immediate = (statement: Statement, operand: string) =>
  statement.value(operand.replace(/^#/, ""));

/** Takes apart an operand such as `lsl #2`, `asr r1` or `rrx`. */
export function shiftOf(operand: string): { name: string; amount: string } | undefined {
  const [, name, amount = ""] = /^(ls[lr]|asr|ror|rrx)\b ?(.*)$/i.exec(operand) ?? [];
  return name ? { name: name.toLowerCase(), amount } : undefined;
}

/** The values of a row's fields, or why the operand does not fit. */
type Fields = Record<string, number> | string;

interface Operand {
  /** A regular expression with no groups. */
  pattern: string;
  /** What stands for it where an error lists an instruction's forms. */
  example: string;
  read(text: string, statement: Statement, row: Row): Fields;
}

export const shown = (value: number) =>
  Math.abs(value) > 0x100 ? signedHex(value, 1, PREFIX) : String(value);

const largest = (row: Row, letter: string) => gather(-1, row.fields[letter]);

const highRegister = (number: number) =>
  `${REGISTERS[number]} is a high register, and this Thumb instruction takes only r0 to r7.`;

function register(letter: string): Operand {
  return {
    pattern: REGISTER,
    example: `r${letter}`,
    read(text, _, row) {
      const number = registerNumber(text) as number;
      return number > largest(row, letter) ? highRegister(number) : { [letter]: number };
    },
  };
}

const numeric = (read: (value: number, row: Row, text: string) => Fields): Operand => ({
  pattern: EXPRESSION,
  example: "n",
  read: (text, statement, row) => read(statement.value(text), row, text),
});

/** Field i counts steps of `step`, from `least` of them to `most`. */
function counted(value: number, step: number, least: number, most: number): Fields {
  if (value < least * step || value > most * step)
    return `${shown(value)} is out of range: this instruction takes ${least * step} to ${most * step}.`;
  return value % step
    ? `${shown(value)} is misaligned: it must be a multiple of ${step}.`
    : { i: value / step };
}

const unsigned = (step: number) => numeric((value, row) => counted(value, step, 0, largest(row, "i")));
const shift = (most: number) => numeric((amount) => counted(amount, 1, 1, most));

export const fitsWord = (value: number) => value >= -(2 ** 31) && value < 2 ** 32;

function rotated(text: string, statement: Statement): Fields {
  const [value = 0, rotation] = text.split(/,#?/).map((part) => statement.value(part));
  if (rotation !== undefined)
    return value >>> 0 === value && value < 0x100 && rotation === (rotation & 30)
      ? { i: (rotation << 7) | value }
      : "An immediate with a rotation takes a byte, and an even rotation from 0 to 30.";
  if (!fitsWord(value)) return `${shown(value)} does not fit in 32 bits.`;
  const field = rotatedField(value);
  if (field !== undefined) return { i: field };
  return `${shown(value)} is not a byte rotated by an even number of bits, as an ARM immediate must be. Load it with ldr rN, =${shown(value)}.`;
}

/** The registers of a list such as `{r0-r3,lr}` as a mask, or what is wrong with it. */
export function listMask(text: string): number | string {
  if (text === "{}") return "The list of registers is empty.";
  let mask = 0;
  for (const item of text.slice(1, -1).split(",")) {
    const ends = item.split("-").map((name) => registerNumber(name.trim()) ?? Number.NaN);
    const [first = 0, last = first] = ends;
    if (ends.length > 2 || !(first <= last))
      return "A list holds registers and rising ranges of them, as in {r0, r4-r7}.";
    mask |= (2 << last) - (1 << first);
  }
  return mask;
}

function list(toFields: (mask: number, row: Row) => Fields): Operand {
  return {
    pattern: "\\{[^{}]*\\}",
    example: "{list}",
    read(text, _, row) {
      const mask = listMask(text);
      return typeof mask === "string" ? mask : toFields(mask, row);
    },
  };
}

const highest = (mask: number) => 31 - Math.clz32(mask);

const listWith = (extra: number) =>
  list((mask, { mnemonic }) => {
    const rest = mask & ~(1 << extra);
    if (rest < 0x100) return { l: rest | (mask === rest ? 0 : 0x100) };
    return `Thumb's ${mnemonic} takes only r0 to r7 and ${REGISTERS[extra]}, and not ${REGISTERS[highest(rest)]}.`;
  });

/** The names that assemblers had for a status register's parts before each had a letter. */
const OLD_STATUS_PARTS: Record<string, string> = { all: "fc", flg: "f", ctl: "c" };

function status(text: string): Fields {
  const [name, typed = "all"] = text.toLowerCase().split("_");
  const parts = [...(OLD_STATUS_PARTS[typed] ?? typed)].map((part) => STATUS_PARTS.indexOf(part));
  if (parts.includes(-1)) return `The parts of ${name} are f, s, x and c, as in ${name}_fc.`;
  return { p: name === "spsr" ? 1 : 0, f: parts.reduce((mask, part) => mask | (8 >> part), 0) };
}

/** The number of instructions from where the PC reads to the target of a branch, in a field of `bits` bits. */
export function branchDistance(text: string, statement: Statement, bits: number): number | string {
  const { address, mode } = statement;
  const [unit, here, there] = mode.thumb ? [2, "Thumb", "ARM"] : [4, "ARM", "Thumb"];
  const value = immediate(statement, text);
  if (!fitsWord(value)) return `${shown(value)} does not fit in 32 bits.`;
  // Bit 0 marks the address of Thumb code.
  const target = (value & ~1) >>> 0;
  const targetMode = value & 1 ? { thumb: true } : statement.modeAt(target);
  if (targetMode && !targetMode.thumb !== !mode.thumb)
    return `${formatAddress(target)} is ${there} code, and only bx can leave ${here} code. Use ldr rN, =target and bx rN.`;
  if (target % unit) return `${formatAddress(target)} is misaligned: ARM code starts at a multiple of 4.`;
  const distance = (target - address - unit * 2) | 0;
  const reach = unit * 2 ** (bits - 1);
  if (distance >= -reach && distance < reach) return distance / unit;
  return `${formatAddress(target)} is out of range: it is ${distance} bytes away, and this branch reaches from -${reach} to ${reach - unit}.`;
}

const target: Operand = {
  pattern: LABEL,
  example: "label",
  read(text, statement, row) {
    const distance = branchDistance(text, statement, highest(largest(row, "i")) + 1);
    return typeof distance === "string" ? distance : { i: distance };
  },
};

export const OPERANDS: Record<OperandKind, Operand> = {
  Rd: register("d"),
  Rn: register("n"),
  Rm: register("m"),
  Rs: register("s"),
  Index: {
    pattern: `[-+]? ?${REGISTER}`,
    example: "rm",
    read: (text) => ({
      u: text.startsWith("-") ? 0 : 1,
      m: registerNumber(text.replace(/^\W+/, "")) as number,
    }),
  },
  EitherHigh: register("m"),
  LoadBase: {
    pattern: `${REGISTER}!?`,
    example: "rn!",
    read: (text, statement, row) => register("n").read(text.replace("!", ""), statement, row),
  },
  Zero: { ...numeric((value) => (value === 0 ? {} : "Thumb's rsb subtracts only from 0.")), example: "0" },
  Number: unsigned(1),
  Halfwords: unsigned(2),
  Words: unsigned(4),
  Offset: numeric((value, row, text) => {
    const most = largest(row, "i");
    if (Math.abs(value) > most) return counted(value, 1, -most, most);
    return { u: value < 0 || /^-(0x)?0+$/i.test(text) ? 0 : 1, i: Math.abs(value) };
  }),
  Rotated: { pattern: `${EXPRESSION}(?:,${BEFORE_NUMBER}${EXPRESSION})?`, example: "n", read: rotated },
  Shift: shift(31),
  Shift32: shift(32),
  DecimalShift: shift(31),
  DecimalShift32: shift(32),
  List: list((mask, row) => (mask > largest(row, "l") ? highRegister(highest(mask)) : { l: mask })),
  Several: list((mask) => ({ l: mask })),
  ListWithLr: listWith(LR),
  ListWithPc: listWith(PC),
  Status: { pattern: "[cs]psr(?:_[a-z]{1,4})?", example: "cpsr_fc", read: status },
  ArmTarget: target,
  ThumbTarget: target,
  FarOffset: numeric((value) => counted(value, 0x1000, -0x400, 0x3ff)),
  NearOffset: unsigned(2),
};
