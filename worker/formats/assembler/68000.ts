/** Assembles for the 68000, in Motorola's syntax as vasm, asm68k and GNU as take it. */
import { CallError } from "../../base/errors.ts";
import { distanceTo, fieldOf, modesOf, type Output } from "./68000-fields.ts";
import { FORMS, type Form, sizeOf } from "./68000-forms.ts";
import { MODES, type Operand, parseOperand } from "./68000-operands.ts";
import type { Dialect, Statement } from "./encoder.ts";
import { fitted, splitOperands, unknownInstruction } from "./operands.ts";
import { STRING, stringBytes } from "./strings.ts";

interface Mnemonic {
  name: string;
  /** As it was typed, or "". */
  size: string;
  /** Set for GNU's `jra`, `jbsr`, `jeq` and the like, which become a jump where a branch does not reach. */
  reachesAnywhere: boolean;
}

const isBranch = (name: string) => FORMS.get(name)?.some(({ size }) => size === "s") ?? false;

function mnemonicOf(word: string): Mnemonic | undefined {
  // GNU as also takes a size with no dot, as in `movel`.
  const [, name = "", size = ""] = FORMS.has(word) ? ["", word] : (/^(\w+?)\.?([bwls])$/.exec(word) ?? []);
  if (FORMS.has(name))
    return { name, size: size === "b" && isBranch(name) ? "s" : size, reachesAnywhere: false };
  const branch = word.replace(/^jb?/, "b");
  return isBranch(branch) ? { name: branch, size: "", reachesAnywhere: true } : undefined;
}

const endsInDataRegister = (operands: Operand[]) => operands.at(-1)?.mode === "Dn";

function hasSize(form: Form, size: string, operands: Operand[]): boolean {
  if (size === sizeOf(form, endsInDataRegister(operands))) return true;
  if (form.name === "jmp" || form.name === "jsr") return size === "l";
  // Assemblers let these two say .b, since only a byte is of interest.
  return (
    size === "b" && (sizeOf(form, false) === "b" || (form.name === "move" && form.operands[1] === "ccr"))
  );
}

/** Spells out what assemblers let one leave out or turn around. */
function completed(name: string, operands: Operand[], statement: Statement): Operand[] {
  const [first, second] = operands;
  if (name === "exg" && first?.mode === "An" && second?.mode === "Dn") return operands.toReversed();
  if (!/^(as|ls|rox?)[lr]$/.test(name)) return operands;
  if (first?.mode === "Dn" && !second) return [parseOperand("#1"), first];
  if (first?.mode !== "#n" || !second || second.mode === "Dn") return operands;
  if (statement.value(first.expression) !== 1)
    statement.doubt("A word in memory can be shifted by only one bit.");
  return operands.slice(1);
}

const listed = (items: string[]) =>
  [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" or ");

/** Says which operand is at fault, and what could stand in its place. */
function noSuchForm({ mnemonic }: Statement, forms: Form[], operands: Operand[]): CallError {
  const sameCount = forms.filter((form) => form.operands.length === operands.length);
  const counts = [
    ...new Set(forms.map((form) => ["no operands", "one operand", "two operands"][form.operands.length])),
  ];
  if (sameCount.length === 0) return new CallError(`${mnemonic} takes ${counts.join(" or ")}.`);
  const modesAt = (form: Form, at: number) => modesOf(form.operands[at] as string, form.size);
  const firstFits = sameCount.filter((form) => modesAt(form, 0).includes((operands[0] as Operand).mode));
  const [at, near] = firstFits.length > 0 ? [1, firstFits] : [0, sameCount];
  const allowed = MODES.filter((mode) => near.some((form) => modesAt(form, at).includes(mode)));
  const place =
    operands.length === 1 ? "operand" : at ? `second operand after ${operands[0]?.mode}` : "first operand";
  return new CallError(
    `${mnemonic} cannot take ${operands[at]?.mode} as its ${place}. It takes ${listed(allowed)}.`,
  );
}

function formOf(statement: Statement, { name, size }: Mnemonic, operands: Operand[]): Form {
  const all = FORMS.get(name) as Form[];
  const fits = (form: Form) =>
    form.operands.length === operands.length &&
    operands.every(({ mode }, at) => modesOf(form.operands[at] as string, form.size).includes(mode));
  const fitting = all.filter(fits);
  const sized = (forms: Form[]) => forms.filter((form) => hasSize(form, size || "w", operands));
  const found = sized(fitting)[0] ?? (size ? undefined : fitting[0]);
  if (found) return found;
  if (fitting.length === 0)
    throw noSuchForm(statement, size && sized(all).length > 0 ? sized(all) : all, operands);
  const sizes = new Set(fitting.map((form) => `.${sizeOf(form, endsInDataRegister(operands))}`));
  if (sizes.has(".")) throw new CallError(`${name} takes no size.`);
  throw new CallError(`With these operands, ${name} can be ${listed([...sizes].sort())}, but not .${size}.`);
}

/** The bits of MOVEM's mask run the other way when it pushes. A number is the mask itself. */
function maskOf(statement: Statement, { list, expression }: Operand, isPush: boolean): number {
  if (list === undefined) return fitted(statement, statement.value(expression), 16);
  return isPush ? Number.parseInt([...list.toString(2).padStart(16, "0")].reverse().join(""), 2) : list;
}

function wordsOf(statement: Statement, mnemonic: Mnemonic, operands: Operand[], isPadded: boolean): number[] {
  const form = formOf(statement, mnemonic, operands);
  const size = sizeOf(form, endsInDataRegister(operands));
  if (mnemonic.size === "b" && size === "w" && operands[0]?.mode !== "#n" && operands[0]?.mode !== "Dn")
    throw new CallError("A move to ccr reads a whole word of memory, so it cannot be .b.");
  const output: Output = { statement, name: form.name, size, words: [form.opcode], isPadded };
  const list = operands[form.operands.indexOf("list")];
  if (list) output.words.push(maskOf(statement, list, operands[1]?.mode === "-(An)"));
  operands.forEach((operand, at) => {
    const bits = fieldOf(form.operands[at] as string).write(operand, output);
    output.words[0] |= bits;
  });
  return output.words;
}

const JUMP_LENGTH = 6;
/** Flipping the lowest bit of a condition gives its opposite. */
const OPPOSITE = 0x100;

/** Picks the shortest branch that reaches, and is as long as it has been in any pass before. */
function relaxed(statement: Statement, mnemonic: Mnemonic, target: Operand): number[] {
  const { name, reachesAnywhere } = mnemonic;
  const { address, leastLength } = statement;
  const distance = distanceTo(statement.value(target.expression), address + 2);
  const isShort = leastLength <= 2 && distance !== 0 && distance >= -0x80 && distance < 0x80;
  if (!reachesAnywhere || (leastLength <= 4 && distance >= -0x8000 && distance < 0x8000))
    return wordsOf(statement, { ...mnemonic, size: isShort ? "s" : "w" }, [target], false);
  const jump = wordsOf(statement, { ...mnemonic, name: name === "bsr" ? "jsr" : "jmp" }, [target], true);
  if (name === "bra" || name === "bsr") return jump;
  const [{ opcode }] = FORMS.get(name) as [Form];
  return [(opcode ^ OPPOSITE) | JUMP_LENGTH, ...jump];
}

/** Up to four characters make one number, as in `#'SEGA'`. */
function packed(quoted: string): number {
  const codes = stringBytes(quoted);
  if (!codes || codes.length < 1 || codes.length > 4)
    throw new CallError("A string in an instruction needs both its quotes, and one to four characters.");
  return codes.reduce((value, code) => value * 256 + code);
}

function instruction(statement: Statement): number[] {
  const mnemonic = mnemonicOf(statement.mnemonic);
  if (!mnemonic) throw unknownInstruction(statement.mnemonic, FORMS.keys());
  const text = statement.operands.replace(STRING, (quoted) => String(packed(quoted)));
  const texts = splitOperands(text);
  if (texts.length > 2) throw new CallError("No instruction of the 68000 has more than two operands.");
  const operands = completed(mnemonic.name, texts.map(parseOperand), statement);
  const [first] = operands;
  if (isBranch(mnemonic.name) && mnemonic.size === "" && first?.isUnsized && operands.length === 1)
    return relaxed(statement, mnemonic, first);
  const words = wordsOf(statement, mnemonic, operands, false);
  return words.length * 2 < statement.leastLength ? wordsOf(statement, mnemonic, operands, true) : words;
}

export const dialect68000: Dialect = {
  encode: (statement) => ({ bytes: instruction(statement).flatMap((word) => [word >> 8, word & 0xff]) }),
  isMnemonic: (word) => mnemonicOf(word) !== undefined,
  // GNU's `|` is a comment wherever it cannot be an OR.
  comment:
    /^\s*[*#|]|\|(?<=(?:\b(?:[adAD][0-7](?:\.[wl])?|sp|pc|sr|ccr)(?:\)\+?)?|^\s*(?:rt[sre]|nop))\s+\|)/,
  isBigEndian: true,
  alignment: () => 2,
};
