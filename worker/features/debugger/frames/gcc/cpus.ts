/** How GCC numbers each CPU's registers, which of them a call preserves, and what its instructions do to a frame. */
import type { Decoded } from "../../../../formats/instructions/instruction.ts";
import type { Registers } from "../frame-reader.ts";

const THUMB_BIT = 0x20;

/** Registers and numbers that are added up. */
type Terms = (string | number)[];

export type Effect =
  | { kind: "pop"; registers: string[] }
  | { kind: "set"; register: string; terms: Terms }
  | { kind: "store"; terms: Terms; size: number }
  /** `changes` is a register whose value is then not known. */
  | { kind: "other"; changes?: string | undefined };

export interface GccCpu {
  /** By DWARF's numbers. */
  names: string[];
  stackPointer: string;
  preserved: string[];
  addressMask: number;
  isThumb(registers: Registers): boolean;
  effectsOf(line: Decoded): Effect[];
}

const series = (letter: string, first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => `${letter}${first + at}`);

function armEffects({ text }: Decoded): Effect[] {
  const [mnemonic = "", first = "", ...others] = text.split(/[ ,{}[\]!]+/).filter(Boolean);
  const numberIn = (operand = "") => (operand.startsWith("#") ? Number(operand.slice(1)) : undefined);
  const terms = others.map((operand) => numberIn(operand) ?? operand);
  const set = (register: string, ...terms: Terms): Effect => ({ kind: "set", register, terms });
  const [left, right = Number.NaN] = others.length === 1 ? [first, ...terms] : terms;
  // A register that is written back is not worked out, and neither is an operand that is shifted.
  const moved = (base = ""): Effect[] => (/!|\], /.test(text) ? [set(base, Number.NaN)] : []);
  if (mnemonic === "pop") return [{ kind: "pop", registers: [first, ...others] }];
  if (mnemonic === "push") {
    const size = 4 * (others.length + 1);
    return [set("sp", "sp", -size), { kind: "store", terms: ["sp"], size }];
  }
  if (/^movs?$/.test(mnemonic)) return [set(first, ...terms)];
  if (/^adds?$/.test(mnemonic) && others.length <= 2) return [set(first, left ?? Number.NaN, right)];
  if (/^subs?$/.test(mnemonic) && others.length <= 2) return [set(first, left ?? Number.NaN, -Number(right))];
  const size = { strb: 1, strh: 2, str: 4 }[mnemonic];
  if (size)
    return [
      { kind: "store", terms: text.includes("], ") ? terms.slice(0, 1) : terms, size },
      ...moved(others[0]),
    ];
  const firstWord = { stm: 0, stmia: 0, stmib: 1, stmdb: -others.length, stmda: 1 - others.length }[mnemonic];
  if (firstWord !== undefined)
    return [{ kind: "store", terms: [first, 4 * firstWord], size: 4 * others.length }, ...moved(first)];
  if (mnemonic.startsWith("ldm")) return [...others.map((name) => set(name, Number.NaN)), ...moved(first)];
  return [
    { kind: "other", changes: /^(cm[pn]|tst|teq)/.test(mnemonic) ? undefined : first },
    ...moved(others[0]),
  ];
}

/** Reads a list such as `d2-d4/a2`. */
function registerList(list: string): string[] {
  return list.split("/").flatMap((run) => series(run.charAt(0), Number(run.charAt(1)), Number(run.at(-1))));
}

function motorolaEffects({ text }: Decoded): Effect[] {
  const [, popped] = /^move[am]?\.l \(sp\)\+, ([ad]\d.*)/.exec(text) ?? [];
  if (popped) return [{ kind: "pop", registers: registerList(popped) }];
  const [, framePointer] = /^unlk (a\d)/.exec(text) ?? [];
  if (framePointer)
    return [
      { kind: "set", register: "a7", terms: [framePointer] },
      { kind: "pop", registers: [framePointer] },
    ];
  const [, added, reached] = /^(?:add[aq]\.[wl] #(\S+)|lea (\$\w+)\(sp\)), sp$/.exec(text) ?? [];
  const amount = added ?? reached;
  if (amount) return [{ kind: "set", register: "a7", terms: ["a7", Number(amount.replace("$", "0x"))] }];
  const movesStack = /^(pea|link)|-\(sp\)|\(sp\)\+|[ ,]sp$/.test(text);
  return [{ kind: "other", changes: movesStack ? "a7" : /, (a\d)$/.exec(text)?.[1] }];
}

/** The numbers are those of the ARM's DWARF supplement, and the rest is from its procedure call standard. */
export const ARM: GccCpu = {
  names: [...series("r", 0, 12), "sp", "lr", "pc"],
  stackPointer: "sp",
  preserved: series("r", 4, 11),
  addressMask: 0xffffffff,
  isThumb: ({ cpsr = 0 }) => (cpsr & THUMB_BIT) !== 0,
  effectsOf: armEffects,
};

export const MOTOROLA: GccCpu = {
  names: [...series("d", 0, 7), ...series("a", 0, 7)],
  stackPointer: "a7",
  preserved: [...series("d", 2, 7), ...series("a", 2, 6)],
  addressMask: 0xffffff,
  isThumb: () => false,
  effectsOf: motorolaEffects,
};

export function sumOf(terms: Terms, registers: Registers): number | undefined {
  const values = terms.map((term) => (typeof term === "number" ? term : (registers[term] ?? Number.NaN)));
  const total = values.reduce((sum, value) => sum + value, 0);
  return Number.isNaN(total) ? undefined : total >>> 0;
}

export function applyEffect(
  effect: Effect,
  registers: Registers,
  { stackPointer }: GccCpu,
  wordAt: (address: number) => number | undefined,
): void {
  if (effect.kind === "set") registers[effect.register] = sumOf(effect.terms, registers);
  else if (effect.kind === "other" && effect.changes) registers[effect.changes] = undefined;
  for (const name of effect.kind === "pop" ? effect.registers : []) {
    const top = registers[stackPointer];
    registers[name] = top === undefined ? undefined : wordAt(top);
    registers[stackPointer] = sumOf([stackPointer, 4], registers);
  }
}
