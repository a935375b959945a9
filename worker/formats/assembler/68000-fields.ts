/** Turns the operands of a row of 68000-opcodes.ts into bits of the opcode, and words after it. */
import { ADDRESS_MASK, CLASSES } from "../instructions/68000-operands.ts";
import { signed } from "../instructions/reader.ts";
import { type AddressMode, MODES, type Operand } from "./68000-operands.ts";
import type { Statement } from "./encoder.ts";
import { fitted, shown } from "./operands.ts";

/** An instruction that is being put together. */
export interface Output {
  statement: Statement;
  name: string;
  /** "b", "w" or "l", or "" for a jump. */
  size: string;
  /** The opcode comes first. */
  words: [number, ...number[]];
  /** Whether an address with no size must be long, whatever its value. */
  isPadded: boolean;
}

interface Field {
  modes: readonly AddressMode[];
  /** Adds any words, and returns the bits for the opcode. */
  write(operand: Operand, output: Output): number;
}

const ADDRESSES: AddressMode[] = ["(address).w", "(address).l"];
const ADDRESS_LINES = 24;

const nextAddress = ({ statement, words }: Output) => statement.address + words.length * 2;

/** `$ffff8000` is -$8000 to the CPU. */
const asSigned = (value: number) => (value >= 2 ** 31 && value < 2 ** 32 ? value | 0 : value);

/** The top of a 24-bit bus, `$ff8000` on, is also what a negative word reaches. */
const onBus = (value: number) =>
  value > 0 && value <= ADDRESS_MASK ? signed(value, ADDRESS_LINES) : asSigned(value);

const fitsSigned = (value: number, bits: number) => value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);

function within({ statement }: Output, what: string, value: number, least: number, most: number): number {
  if (value < least || value > most)
    statement.doubt(`${what} must be from ${least} to ${most}, and ${shown(value)} is not.`);
  return value;
}

function displacement(output: Output, expression: string, bits: number): number {
  const value = onBus(output.statement.value(expression));
  return within(output, "The displacement", value, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1) & (2 ** bits - 1);
}

/** The CPU takes an address error if it fetches code, a word or a long from an odd address. */
function checkEven({ statement, name, size }: Output, address: number): void {
  if (address % 2 === 0 || size === "b" || name === "lea" || name === "pea") return;
  const what = size === "" ? "run code" : "read or write a word or a long";
  statement.doubt(`${shown(address)} is odd, and the 68000 cannot ${what} at an odd address.`);
}

/** The bus wraps around, so the way to a target is the shorter one. */
export const distanceTo = (target: number, from: number) => signed(target - from, ADDRESS_LINES);

function reach(output: Output, target: number, bits: number, advice: string): number {
  const distance = distanceTo(fitted(output.statement, target, 32), nextAddress(output));
  const most = 2 ** (bits - 1) - 1;
  if (!fitsSigned(distance, bits))
    output.statement.doubt(
      `${shown(target)} is ${distance} bytes away, and this reaches from ${-most - 1} to ${most}. ${advice}`,
    );
  return distance & (2 ** bits - 1);
}

/** A label or a six-digit address is the place itself, as in a listing. A small number is a distance, as to GNU as. */
function fromPc(output: Output, { expression, index }: Operand): number {
  const { value, isAddress, width } = output.statement.term(expression);
  const [bits, pc] = [index === undefined ? 16 : 8, nextAddress(output)];
  const isDistance = !isAddress && width < 3 && fitsSigned(value, bits);
  if (isDistance && value > 0 && fitsSigned(value - pc, bits))
    output.statement.note(
      `${expression} is taken as a distance from the PC. Write an address with six hex digits.`,
    );
  const target = isDistance ? pc + value : value;
  if (index === undefined) checkEven(output, target);
  return (index ?? 0) | reach(output, target, bits, "Put the address in a register with lea.");
}

/** Returns the mode that it took. */
function absolute(output: Output, { mode, expression, isUnsized }: Operand): AddressMode {
  const { statement, name, size, words } = output;
  const { value, isAddress } = statement.term(expression);
  checkEven(output, value);
  // Where the address itself ends up in a register or on the stack, all 32 bits of it must stay as they are.
  const isKept = name === "lea" || name === "pea" || size === "";
  if (
    isUnsized
      ? output.isPadded || !fitsSigned(isKept ? asSigned(value) : onBus(value), 16)
      : mode === "(address).l"
  ) {
    words.push(fitted(statement, value, 32) >>> 16, value & 0xffff);
    return "(address).l";
  }
  if (!fitsSigned(onBus(value), 16) && (isAddress || value >>> 16 !== 0 || value !== value >>> 0))
    statement.doubt(
      `${shown(value)} needs .l, as a short address reaches only up to $7FFF and from $FF8000 on.`,
    );
  words.push(value & 0xffff);
  return "(address).w";
}

function immediate({ expression }: Operand, { statement, size, words }: Output): number {
  const term = statement.term(expression);
  const value =
    size === "w" && term.isAddress && fitsSigned(onBus(term.value), 16)
      ? onBus(term.value)
      : asSigned(term.value);
  const kept = fitted(statement, value, size === "l" ? 32 : size === "w" ? 16 : 8);
  if (size === "l") words.push(kept >>> 16);
  words.push(value & 0xffff);
  return 0;
}

/** Returns the six bits of mode and register. */
function effectiveAddress(operand: Operand, output: Output): number {
  let { mode } = operand;
  if (mode === "d(An)") output.words.push(displacement(output, operand.expression, 16));
  else if (mode === "d(An,Xn)")
    output.words.push((operand.index ?? 0) | displacement(output, operand.expression, 8));
  else if (mode === "label(pc)" || mode === "label(pc,Xn)") output.words.push(fromPc(output, operand));
  else if (mode === "#n") immediate(operand, output);
  else if (ADDRESSES.includes(mode)) mode = absolute(output, operand);
  const number = MODES.indexOf(mode);
  return number < 7 ? (number << 3) | operand.register : (7 << 3) | (number - 7);
}

function branch(bits: number): Field["write"] {
  return ({ expression }, output) => {
    const { statement, name } = output;
    const target = statement.value(expression);
    checkEven({ ...output, size: "" }, target);
    const further = name.startsWith("db")
      ? "Branch to a jmp."
      : `Write j${name === "bsr" ? name : name.slice(1)}, which reaches anywhere.`;
    const distance = reach(output, target, bits, bits === 8 ? "Leave out the .s." : further);
    if (bits === 16) output.words.push(distance);
    else if (distance === 0)
      statement.doubt("A short branch cannot go to the next instruction. Leave out the .s.");
    return bits === 8 ? distance : 0;
  };
}

const register = (mode: AddressMode, lowestBit: number): Field => ({
  modes: [mode],
  write: (operand) => operand.register << lowestBit,
});

const number = (write: (value: number, output: Output) => number): Field => ({
  modes: ["#n"],
  write: ({ expression }, output) => write(asSigned(output.statement.value(expression)), output),
});

function inNextWord(output: Output, word: number): number {
  output.words.push(word & 0xffff);
  return 0;
}

function bit(value: number, output: Output): number {
  const count = output.size === "l" ? 32 : 8;
  if (value >= count)
    output.statement.note(
      `This is bit ${value % count}, as ${count === 8 ? "a byte in memory" : "a register"} has only ${count}.`,
    );
  return inNextWord(output, within(output, "The number of a bit", value, 0, 255));
}

const FIELDS: Record<string, Field> = {
  dX: register("Dn", 9),
  dY: register("Dn", 0),
  aX: register("An", 9),
  aY: register("An", 0),
  "-(aX)": register("-(An)", 9),
  "-(aY)": register("-(An)", 0),
  "(aX)+": register("(An)+", 9),
  "(aY)+": register("(An)+", 0),
  "offset(aY)": {
    modes: ["d(An)", "(An)"],
    write: (operand, output) =>
      inNextWord(output, displacement(output, operand.expression, 16)) | operand.register,
  },
  ccr: register("ccr", 0),
  sr: register("sr", 0),
  usp: register("usp", 0),
  "#number": { modes: ["#n"], write: immediate },
  "#source": { modes: ["#n"], write: effectiveAddress },
  "#bit": number(bit),
  "#quick": number((value, output) => (within(output, `The number in ${output.name}`, value, 1, 8) & 7) << 9),
  "#small": number(
    (value, output) => within(output, "The number in moveq, which is signed,", value, -128, 127) & 0xff,
  ),
  "#vector": number((value, output) => within(output, "The number of a trap", value, 0, 15) & 15),
  "#offset": number((value, output) =>
    inNextWord(output, within(output, "The offset", value, -0x8000, 0x7fff)),
  ),
  near: { modes: ADDRESSES, write: branch(8) },
  far: { modes: ADDRESSES, write: branch(16) },
  // MOVEM's mask is written before its address, whichever comes first in the source.
  list: { modes: ["a list of registers", "Dn", "An", "#n"], write: () => 0 },
  ...Object.fromEntries(
    Object.entries(CLASSES).map(([name, allowed]): [string, Field] => {
      const modes = MODES.filter((_, at) => allowed[at] === "x");
      // MOVE's destination has the register above the mode.
      const swapped: Field["write"] = (operand, output) => {
        const bits = effectiveAddress(operand, output);
        return ((bits & 7) << 9) | ((bits >> 3) << 6);
      };
      return [`<${name}>`, { modes, write: name === "destination" ? swapped : effectiveAddress }];
    }),
  ),
};

export const fieldOf = (word: string) => FIELDS[word] as Field;

/** An address register has no byte of its own. */
export const modesOf = (word: string, size: string) =>
  fieldOf(word).modes.filter((mode) => mode !== "An" || size !== "b");
