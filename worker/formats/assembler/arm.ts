/** Assembles ARM and Thumb code for the ARM7TDMI, in the unified syntax or the divided one. */
import { CallError, quote } from "../../base/errors.ts";
import { decodeArm } from "../instructions/arm.ts";
import { ALWAYS } from "../instructions/arm-opcodes.ts";
import { rotatedField } from "../instructions/arm-operands.ts";
import type { Mode } from "../instructions/instruction.ts";
import { distanceFromPc, pointer } from "./arm-addresses.ts";
import { ARM_FORMS, examplesOf, findRow, opcodeOf, type Spelling, spelt, THUMB_FORMS } from "./arm-forms.ts";
import { checkArm, checkThumb } from "./arm-limits.ts";
import { isOfLaterArm, KNOWN_MNEMONICS, type Mnemonic, mnemonicOf } from "./arm-mnemonics.ts";
import { branchDistance, immediate, isLabel } from "./arm-operands.ts";
import { armSpellings, fromPc } from "./arm-spellings.ts";
import type { Dialect, Statement } from "./encoder.ts";
import { fitted, littleEndian, splitOperands, unknownInstruction } from "./operands.ts";
import { STRING } from "./strings.ts";
import { thumbSpellings } from "./thumb-spellings.ts";

const unitOf = (mode: Mode) => (mode.thumb ? 2 : 4);

/** The forms that no row has, for errors to list. */
const OTHER_FORMS: Record<string, string[]> = {
  nop: ["no operands"],
  neg: ["rd, rm"],
  negs: ["rd, rm"],
  adr: ["rd, label"],
  adrl: ["rd, label"],
  ldr: ["rd, label", "rd, =value"],
  bl: ["label"],
};

/** Leaves no character that could be taken for punctuation, and no space beside any. */
function tidied(statement: Statement): string[] {
  const text = statement.operands
    .replace(STRING, (character) => String(statement.value(character)))
    .replace(/\s+/g, " ")
    .replace(/ ?([,[\]{}#]|!(?!=)) ?/g, "$1")
    .replace(/,asl\b/gi, ",lsl");
  return splitOperands(text);
}

function noSuchForm({ mode }: Statement, { name }: Mnemonic): CallError {
  const names = mode.thumb && name.length === 3 ? [`${name}s`, name] : [name];
  const forms = names.flatMap((each) => (mode.thumb ? THUMB_FORMS : ARM_FORMS).get(each) ?? []);
  const examples = [...new Set([...(OTHER_FORMS[name] ?? []), ...examplesOf(forms)])].join(" | ");
  if (!examples) return new CallError(`Thumb has no ${name}. Only ARM code has it.`);
  return new CallError(
    `${mode.thumb ? "Thumb's " : ""}${name} cannot take these operands. It takes: ${examples}.`,
  );
}

function encodeOne(statement: Statement, mnemonic: Mnemonic, spellings: Spelling[]): number[] {
  const found = findRow(statement, spellings, mnemonic.condition !== ALWAYS);
  if (found === undefined) throw noSuchForm(statement, mnemonic);
  if (typeof found === "string") statement.doubt(found);
  else (statement.mode.thumb ? checkThumb : checkArm)(statement, found);
  return littleEndian(
    typeof found === "string" ? 0 : opcodeOf(found, mnemonic.condition),
    unitOf(statement.mode),
  );
}

/** Thumb's BL is two instructions, which hold the high and the low 11 bits of the distance. */
function longBranch(statement: Statement, mnemonic: Mnemonic, target: string): number[] {
  const found = branchDistance(target, statement, 22);
  if (typeof found === "string") statement.doubt(found);
  const distance = typeof found === "string" ? 0 : found * 2;
  const halves = [spelt("add", "lr", "pc", `#${distance & ~0xfff}`), spelt("bl", `lr+${distance & 0xfff}`)];
  return halves.flatMap((half) => encodeOne(statement, mnemonic, [half]));
}

/** `adrl` is two instructions, each of which adds a rotated byte. */
function longAddress(statement: Statement, mnemonic: Mnemonic, register: string, label: string): number[] {
  const distance = distanceFromPc(statement, immediate(statement, label));
  const [size, sign] = [Math.abs(distance), distance < 0 ? -1 : 1];
  const lowestPair = (31 - Math.clz32(size & -size)) & ~1;
  const low = rotatedField(size) === undefined ? size & (0xff << lowestPair) : size;
  if (rotatedField(size - low) === undefined)
    statement.doubt(`adrl cannot reach ${distance} bytes from the PC. Use ldr ${register}, =${label}.`);
  const first = encodeOne(statement, mnemonic, [fromPc(register, sign * low)]);
  if (low === size)
    return [
      ...first,
      ...encodeOne(statement, { ...mnemonic, condition: ALWAYS }, [spelt("mov", "r0", "r0")]),
    ];
  return [...first, ...encodeOne(statement, mnemonic, [fromPc(register, sign * (size - low), register)])];
}

function bytesOf(statement: Statement): number[] {
  const { mode } = statement;
  const operands = tidied(statement);
  const [first = "", second = ""] = operands;
  if (statement.mnemonic === ".inst") {
    if (operands.length === 0) throw new CallError(".inst needs a value.");
    const unit = unitOf(mode);
    return operands.flatMap((text) => littleEndian(fitted(statement, statement.value(text), unit * 8), unit));
  }
  const mnemonic = mnemonicOf(statement.mnemonic);
  if (isOfLaterArm(statement.mnemonic))
    throw new CallError(
      `${quote(statement.mnemonic)} is for later ARMs. The ARM7TDMI (ARMv4T) does not have it.`,
    );
  if (!mnemonic) throw unknownInstruction(statement.mnemonic, KNOWN_MNEMONICS);
  const { name, condition } = mnemonic;

  if (!mode.thumb) {
    if (name === "adrl" && operands.length === 2 && isLabel(second))
      return longAddress(statement, mnemonic, first, second);
    return encodeOne(statement, mnemonic, armSpellings(statement, name, operands));
  }
  if (condition !== ALWAYS && name !== "b")
    throw new CallError(`In Thumb only b can have a condition. Branch around the ${name} instead.`);
  if (name === "adrl") throw new CallError("Thumb has no adrl. Use ldr rN, =label.");
  if (name === "bl" && operands.length === 1 && isLabel(first)) return longBranch(statement, mnemonic, first);
  return encodeOne(statement, mnemonic, thumbSpellings(statement, name, operands));
}

function code(statement: Statement) {
  const bits = statement.value(statement.operands);
  if (bits !== 16 && bits !== 32) throw new CallError(".code takes 16 for Thumb, or 32 for ARM.");
  return { thumb: bits === 16 };
}

/** Whether the CPU can go on to what follows an instruction, as it does after a call. */
function fallsThrough(bytes: number[], mode: Mode): boolean {
  const { flow } = decodeArm(Uint8Array.from(bytes), 0, mode);
  const isConditional = !mode.thumb && (bytes[3] ?? 0) >> 4 !== ALWAYS;
  return isConditional || (flow !== "jump" && flow !== "return");
}

const toThumb = () => ({ thumb: true });

export const dialectArm: Dialect = {
  encode: (statement) => ({ bytes: bytesOf(statement) }),
  isMnemonic: (word) => word === ".inst" || mnemonicOf(word) !== undefined || isOfLaterArm(word),
  // armips starts a local label with `@@`.
  comment: /(?<!@)@(?!@\w)/,
  wordSize: 4,
  alignsByPowers: true,
  alignment: unitOf,
  pointer,
  fallsThrough,
  modeDirectives: {
    arm: () => ({ thumb: false }),
    thumb: toThumb,
    thumb_func: toThumb,
    force_thumb: toThumb,
    code,
  },
};
