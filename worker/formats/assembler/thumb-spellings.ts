/** The other ways to write a Thumb instruction, as GNU as reads them. */
import { LR, SP } from "../instructions/arm-operands.ts";
import { literalValue, pcRelative } from "./arm-addresses.ts";
import { type Spelling, spelt } from "./arm-forms.ts";
import { immediate, isLabel, isNumber, registerNumber, shiftOf } from "./arm-operands.ts";
import type { Statement } from "./encoder.ts";

const FROM_PC = { size: 4, reach: 0xff * 4 };
const COMMUTATIVE = /^(add|adc|and|eor|orr)/;

const isLow = (operand: string) => (registerNumber(operand) ?? 8) < 8;
const isSame = (one: string, other: string) => registerNumber(one) === (registerNumber(other) ?? -1);

/** Thumb's instructions name their first source either apart or as the destination, and the source may do either. */
function withEitherCount(mnemonic: string, operands: string[]): string[][] {
  const [first = "", second = "", third = ""] = operands;
  if (operands.length === 2) return [operands, [first, first, second]];
  if (operands.length !== 3) return [operands];
  if (isSame(first, second)) return [[first, third], operands];
  return COMMUTATIVE.test(mnemonic) && isSame(first, third) ? [operands, [first, second]] : [operands];
}

/** The divided syntax leaves out the `s` of the instructions that always set the flags. */
function arithmetic(mnemonic: string, operands: string[]): Spelling[] {
  const mnemonics = mnemonic.length === 3 ? [`${mnemonic}s`, mnemonic] : [mnemonic];
  return mnemonics.flatMap((name) => withEitherCount(name, operands).map((each) => spelt(name, ...each)));
}

function transfer(statement: Statement, mnemonic: string, register: string, address: string): Spelling {
  if (mnemonic !== "ldr") return spelt(mnemonic, register, address);
  const isLiteral = address.startsWith("=");
  if (!isLiteral && (!isLabel(address) || address.startsWith("#")))
    return spelt(mnemonic, register, address.replace(/^\[(pc|r15)\]$/i, "[pc,#0]"));
  // MOVS would be shorter for a small value, but it changes the flags.
  const target = isLiteral
    ? statement.literal(literalValue(statement, address).value)
    : statement.value(address);
  return spelt(mnemonic, register, pcRelative(statement, target, FROM_PC, isLiteral));
}

function move(statement: Statement, mnemonic: string, operands: string[]): Spelling[] {
  const [first = "", second = "", third = ""] = operands;
  const shift = operands.length === 3 ? shiftOf(third) : undefined;
  if (shift?.amount) return thumbSpellings(statement, `${shift.name}s`, [first, second, shift.amount]);
  // ARMv4T has no MOV between two low registers, and the divided syntax has always meant this by it.
  if (mnemonic === "mov" && operands.length === 2 && isLow(first) && isLow(second))
    return [spelt("adds", first, second, "#0")];
  return [spelt("movs", ...operands), spelt(mnemonic, ...operands)];
}

export function thumbSpellings(statement: Statement, mnemonic: string, operands: string[]): Spelling[] {
  const [first = "", second = "", third = ""] = operands;
  const [operation, s] = [mnemonic.slice(0, 3), mnemonic.slice(3)];
  const count = operands.length;
  const last = operands.at(-1) ?? "";
  const value = () => (count > 1 && isNumber(last) ? immediate(statement, last) : undefined);

  switch (operation) {
    case "nop":
      return count === 0 ? [spelt("mov", "r8", "r8")] : [];
    case "mov":
      return move(statement, mnemonic, operands);
    case "neg":
      return count === 2 ? [spelt("rsbs", first, second, "#0")] : [];
    case "mul":
      if (count === 2) return [spelt("muls", first, second, first)];
      return [spelt("muls", ...(count === 3 && isSame(first, second) ? [first, third, first] : operands))];
    case "mvn":
      return [spelt("mvns", ...operands)];
    case "adr": {
      if (count !== 2 || !isLabel(second)) return [];
      return [spelt("add", first, pcRelative(statement, immediate(statement, second), FROM_PC).slice(1, -1))];
    }
    case "ldr":
      return count === 2 ? [transfer(statement, mnemonic, first, second)] : [];
    case "ldm":
    case "stm": {
      const usesStack = first.endsWith("!") && registerNumber(first.slice(0, -1)) === SP && count === 2;
      const stacking = { ldm: "pop", stmdb: "push" }[mnemonic];
      return [usesStack && stacking ? spelt(stacking, second) : spelt(mnemonic, ...operands)];
    }
    case "lsl":
    case "lsr":
    case "asr":
      if (count <= 3 && value() === 0) return [spelt("movs", first, count === 3 ? second : first)];
      return arithmetic(mnemonic, operands);
    case "add":
    case "sub": {
      const amount = value() ?? 0;
      // The first half of BL adds a signed number to the PC.
      if (amount >= 0 || registerNumber(first) === LR) return arithmetic(mnemonic, operands);
      return arithmetic((operation === "add" ? "sub" : "add") + s, [...operands.slice(0, -1), `#${-amount}`]);
    }
    default:
      return /^(and|eor|adc|sbc|ror|orr|bic|rsb)/.test(mnemonic)
        ? arithmetic(mnemonic, operands)
        : [spelt(mnemonic, ...operands)];
  }
}
