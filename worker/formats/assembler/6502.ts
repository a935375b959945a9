/** Encodes for the 6502, 65C02, HuC6280 and 65816, from the disassembler's tables. */

import { CallError, unlessRefused } from "../../base/errors.ts";
import { CPUS, type Cpu, FLOWS } from "../instructions/6502-opcodes.ts";
import { flowOf } from "../instructions/opcodes.ts";
import { ADDRESS_SIZES, inProgramBank, type Reach, reach } from "./6502-addresses.ts";
import { describe, type Form, formsOf, type Operands, parseOperands } from "./6502-forms.ts";
import { MODE_DIRECTIVES, modeAfter } from "./65816-mode.ts";
import type { Dialect, Encoded, Statement, Term } from "./encoder.ts";
import { branchBytes, fitted, littleEndian, unknownInstruction } from "./operands.ts";

/** Other assemblers' names. One counts only on a CPU that lacks the name and has what it stands for. */
const ALIASES = new Map(
  `bge bcs, blt bcc, ina inc, dea dec, cpa cmp, swa xba, tad tcd, tda tdc, tas tcs, tsa tsc, isb isc, ins isc, dcm dcp,
   asr alr, sbx axs, xaa ane, lxa lax, ahx sha, shs tas, lae las, aso slo, lse sre, kil jam, hlt jam, dop nop, top nop`
    .split(/,\s*/)
    .map((pair) => pair.split(" ") as [string, string]),
);

const SUFFIX_SIZES: Record<string, number> = { b: 1, z: 1, w: 2, a: 2, l: 3 };
const PREFIX_SIZES: Record<string, number> = { z: 1, a: 2, f: 3 };
const LONG_JUMPS: Record<string, string> = { jmp: "jml", jsr: "jsl" };
/** A branch's opcode differs from its opposite's in one bit. */
const [OPPOSITE_FLAG, OPPOSITE_BIT] = [0x20, 0x80];

/** A value, and the size that a suffix such as `.w` or a prefix such as `a:` forces on it. */
type Operand = Term & { forced: number | undefined; isLiteral?: boolean };

interface Context {
  cpu: Cpu;
  forms: Map<string, Form[]>;
  statement: Statement;
}

function immediateSize(capital: string, operand: Operand, { cpu, statement }: Context): number {
  const { forced } = operand;
  // A constant's digits say nothing of the register that one line puts it in.
  const width = operand.isLiteral ? operand.width : 0;
  const isShort = !cpu.wide || (capital === "M" ? statement.mode.shortA : statement.mode.shortIndex);
  const [register, directive] = capital === "M" ? ["A has", ".a"] : ["X and Y have", ".i"];
  const advice = cpu.wide
    ? ` Change that with rep or sep, or declare it with ${directive}8 or ${directive}16.`
    : "";
  if (isShort === undefined) {
    const size = forced ?? width;
    if (size !== 1 && size !== 2)
      statement.doubt(`It is not known whether ${register} 8 or 16 bits here.${advice}`);
    else if (!forced)
      statement.note(`${register} ${size * 8} bits here only if the number's digits are right.`);
    return size === 1 ? 1 : 2;
  }
  const size = isShort ? 1 : 2;
  if (forced ? forced !== size : cpu.wide && width === 2 && isShort)
    statement.doubt(
      `${register} ${size * 8} bits here, but the value is written with ${(forced ?? width) * 8}.${advice}`,
    );
  return size;
}

function numberBytes(term: Term, size: number, { cpu, statement }: Context): number[] {
  // A pointer of 16 bits leaves its bank to another register.
  const value = cpu.wide && term.isAddress && size === 2 ? term.value & 0xffff : term.value;
  return littleEndian(fitted(statement, value, size * 8), size);
}

/** The program counter wraps within its bank. */
const distance = (target: number, next: number) => ((target - next) << 16) >> 16;

function relativeBytes(form: Form, target: Term, length: number, { cpu, statement }: Context): number[] {
  const found = cpu.wide ? inProgramBank(target, statement) : reach("J", target, cpu, statement, false);
  if (found.kind === "missed") statement.doubt(found.reason);
  const longer = { bra: "jmp", bsr: "jsr" }[form.name] ?? `j${form.name.slice(1)}`;
  const size = form.capitals.includes("S") ? 2 : 1;
  const advice = `Write ${longer}, which reaches any address.`;
  return branchBytes(statement, distance(target.value, statement.address + length + size), size, advice);
}

function reachOf(form: Form, capital: string, operand: Operand, { cpu, statement }: Context): Reach {
  const found = reach(capital, operand, cpu, statement, form.name.startsWith("j"));
  // Whoever forces a size on a name vouches for the register that completes it.
  const isVouched = operand.forced !== undefined && operand.value >= 0 && cpu.wide && "ZW".includes(capital);
  if (!isVouched || (found.kind === "missed" && !operand.isAddress)) return found;
  if (found.kind === "held") return { kind: "held", value: found.value };
  return capital === "W" || statement.mode.directPage === undefined
    ? { kind: "held", value: operand.value }
    : found;
}

function bytesOf(form: Form, operands: Operand[], context: Context): number[] {
  const { statement } = context;
  const bytes = [form.opcode];
  for (const [index, capital] of form.capitals.entries()) {
    const operand = operands[index] as Operand;
    const size = ADDRESS_SIZES[capital];
    if (size !== undefined) {
      const found = reachOf(form, capital, operand, context);
      if (found.kind === "missed") statement.doubt(found.reason);
      else if (found.assumption) statement.note(found.assumption);
      bytes.push(...littleEndian(found.kind === "held" ? found.value : 0, size));
    } else if ("RS".includes(capital)) bytes.push(...relativeBytes(form, operand, bytes.length, context));
    else if ("MX".includes(capital))
      bytes.push(...numberBytes(operand, immediateSize(capital, operand, context), context));
    else bytes.push(...numberBytes(operand, capital === "D" ? 2 : 1, context));
  }
  return bytes;
}

/** Chooses among forms that differ only in the size of an address: the shortest that is sure to reach it. */
function choose(candidates: Form[], operands: Operand[], context: Context): Form {
  const [first] = candidates as [Form];
  const index = first.capitals.findIndex((capital) => capital in ADDRESS_SIZES);
  const operand = operands[index];
  if (!operand) return first;
  const capitalOf = (form: Form) => form.capitals[index] as string;
  const sizeOf = (form: Form) => ADDRESS_SIZES[capitalOf(form)] ?? 2;
  const sorted = candidates.toSorted((one, other) => sizeOf(one) - sizeOf(other));
  const longest = sorted.at(-1) as Form;
  if (operand.forced) {
    const form = sorted.find((candidate) => sizeOf(candidate) === operand.forced);
    if (form) return form;
    throw new CallError(
      `It cannot take an address of ${operand.forced * 8} bits. It has ${describe(candidates)}.`,
    );
  }
  const written = operand.isAddress ? 0 : operand.width;
  const least = Math.min(
    Math.max(written, context.statement.leastLength - first.capitals.length),
    sizeOf(longest),
  );
  const reaches = sorted
    .filter((form) => sizeOf(form) >= least)
    .map((form) => ({ form, found: reachOf(form, capitalOf(form), operand, context) }));
  const isSure = ({ found }: { found: Reach }) => found.kind === "held" && !found.assumption;
  return (reaches.find(isSure) ?? reaches.findLast(({ found }) => found.kind === "held"))?.form ?? longest;
}

/** `mvn` takes two banks, or two addresses whose banks count. The destination's is stored first. */
function blockMove({ opcode }: Form, { expressions, shape }: Operands, statement: Statement): number[] {
  if (!/^#?\*,#?\*$/.test(shape))
    throw new CallError("It takes the source's bank and then the destination's.");
  const banks = expressions.map((expression) => {
    const { value, isAddress, width } = statement.term(expression);
    return fitted(statement, isAddress || width > 2 || value > 0xffff ? value >> 16 : value, 8);
  });
  return [opcode, ...banks.reverse()];
}

/** Forms whose `#` or brackets differ between assemblers, with the shape that the table has for each. */
function usualShape(name: string, shape: string): string {
  if (/^(cop|wdm|pea)$/.test(name) && shape === "#*") return "*";
  if (name === "brk" && shape === "*") return "#*";
  if (name === "pei" && shape === "*") return "(*)";
  return name === "jml" && shape === "(*)" ? "[*]" : shape;
}

/** ca65 forces a size with `a:lives`, and WLA DX with `lives.w`. */
function operandOf(expression: string, suffixSize: number | undefined, { term }: Statement): Operand {
  const prefix = /^([zaf]):(?![:+-])/i.exec(expression)?.[1]?.toLowerCase();
  if (prefix) return { ...term(expression.slice(2)), forced: PREFIX_SIZES[prefix] };
  const suffix = /.\.([bwl])$/i.exec(expression)?.[1]?.toLowerCase();
  // A member of a struct can end in the same way.
  if (!suffix || unlessRefused(() => term(expression)))
    return { ...term(expression), forced: suffixSize, isLiteral: /^\s*[$\d]\w*$/.test(expression) };
  return { ...term(expression.slice(0, -2)), forced: SUFFIX_SIZES[suffix] };
}

function encodeNamed(name: string, suffixSize: number | undefined, context: Context): Encoded {
  const { cpu, forms, statement } = context;
  const own = forms.get(name) as Form[];
  const onAccumulator = own.find(({ shape }) => shape === "a");
  const text = statement.operands;
  const finished = (form: Form, bytes: number[]): Encoded =>
    cpu.wide
      ? { bytes, nextMode: modeAfter(name, bytes, statement), flow: flowOf(form.syntax, FLOWS) }
      : { bytes };
  if (onAccumulator && /^a?$/i.test(text)) return finished(onAccumulator, [onAccumulator.opcode]);
  const [first] = own as [Form];
  // The byte after `brk` is skipped, and most sources leave it out.
  if (name === "brk" && text === "") return finished(first, [first.opcode]);

  const parsed = parseOperands(text, cpu);
  if (first.capitals.includes("V")) return finished(first, blockMove(first, parsed, statement));
  const operands = parsed.expressions.map((expression) => operandOf(expression, suffixSize, statement));
  // A call is made long only on request, as the routine must then end in `rtl`.
  const mayBeLong = name === "jmp" || operands[0]?.forced === 3;
  const all = [...own, ...((mayBeLong && forms.get(LONG_JUMPS[name] ?? "")) || [])];
  const shape = usualShape(name, parsed.shape);
  const candidates = all.filter((form) => form.shape === shape);
  if (candidates.length === 0) {
    const hint = shape.startsWith("(") ? " Brackets around a whole address make it a pointer." : "";
    throw new CallError(`${name} has no such addressing mode.${hint} It has ${describe(own)}.`);
  }
  const form = choose(candidates, operands, context);
  return finished(form, bytesOf(form, operands, context));
}

/** `jeq` is `beq` where that reaches, and otherwise a `bne` over a jump. */
function longBranch(name: string, context: Context): Encoded {
  const { statement } = context;
  let isInReach = true;
  const doubt = () => {
    isInReach = false;
  };
  const short = encodeNamed(name, undefined, { ...context, statement: { ...statement, doubt } });
  const { length } = short.bytes;
  if (isInReach && statement.leastLength <= length) return short;
  const expressions = parseOperands(statement.operands, context.cpu).expressions;
  // A doubt about anything but the target still counts.
  const nearby = [...expressions.slice(0, -1), "*"].join(",");
  const [opcode = 0, ...rest] = encodeNamed(name, undefined, {
    ...context,
    statement: { ...statement, operands: nearby },
  }).bytes;
  const { bytes: jump } = encodeNamed("jmp", undefined, {
    ...context,
    statement: {
      ...statement,
      operands: expressions.at(-1) as string,
      leastLength: statement.leastLength - length,
    },
  });
  const opposite = opcode ^ (length === 2 ? OPPOSITE_FLAG : OPPOSITE_BIT);
  return { ...short, bytes: [opposite, ...rest.slice(0, -1), jump.length, ...jump] };
}

/** The HuC6280's `tam3` names a page by its number, where `tam` takes a mask. */
function withPageMask(statement: Statement): Statement {
  const [, mnemonic, page] = /^(tam|tma)([0-7])$/.exec(statement.mnemonic) ?? [];
  return mnemonic && statement.operands === ""
    ? { ...statement, mnemonic, operands: `#1<<${page}` }
    : statement;
}

function dialectOf(cpu: Cpu): Dialect {
  const forms = formsOf(cpu);
  const nameOf = (word: string) => [word, ALIASES.get(word) ?? ""].find((name) => forms.has(name));
  const branchOf = (word: string) =>
    /^j(eq|ne|c[cs]|v[cs]|mi|pl|ge|lt|b[rs]\d)$/.test(word) ? nameOf(`b${word.slice(1)}`) : undefined;
  const split = (mnemonic: string) => {
    const [, word = mnemonic, suffix = ""] = /^(.+)\.([bzwal])$/.exec(mnemonic) ?? [];
    return { word, size: SUFFIX_SIZES[suffix] };
  };
  return {
    isMnemonic: (mnemonic) => (nameOf(split(mnemonic).word) ?? branchOf(mnemonic)) !== undefined,
    encode(typed) {
      const statement = withPageMask(typed);
      const context = { cpu, forms, statement };
      const { word, size } = split(statement.mnemonic);
      const [name, branch] = [nameOf(word), branchOf(statement.mnemonic)];
      if (name) return encodeNamed(name, size, context);
      if (branch) return longBranch(branch, context);
      throw unknownInstruction(statement.mnemonic, forms.keys());
    },
    ...(cpu.wide
      ? { longSize: 3, dropsBanks: true, modeDirectives: MODE_DIRECTIVES }
      : { splitsPointers: true }),
  };
}

export const dialect6502 = dialectOf(CPUS["6502"]);
export const dialect65c02 = dialectOf(CPUS["65c02"]);
export const dialectHuc6280 = dialectOf(CPUS.huc6280);
export const dialect65816 = dialectOf(CPUS["65816"]);
