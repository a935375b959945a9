/** What one instruction of the Z80 or the SM83 does to the registers and the stack, as far as its text tells. */

import type { Decoded } from "../../../../formats/instructions/instruction.ts";

/** An 8-bit register, or a byte of the stack by its distance from where the stack pointer was at the entry. */
export type Cell = string | number;

/** A known number, what a cell held at the entry, or one half of an address on the stack. */
export type Byte = number | { entry: Cell } | { stack: number; half: 0 | 1 };

export interface Values {
  /** The stack pointer's distance from its value at the entry. */
  sp: number | undefined;
  /** A cell that is not here holds what it did at the entry. */
  cells: Map<Cell, Byte | undefined>;
}

export interface Effect {
  reads: Cell[];
  /** Each cell that changes, with the cell that it is a copy of, if any. */
  writes: Map<Cell, Cell | undefined>;
  after: Values;
}

type Word = { value: number; isStack: boolean };
/** A cell, a constant, or undefined for memory that is not on the stack. */
type Part = { cell: Cell } | { constant: number } | undefined;

export const PAIRS: Record<string, [low: string, high: string]> = {
  af: ["f", "a"],
  bc: ["c", "b"],
  de: ["e", "d"],
  hl: ["l", "h"],
  ix: ["ixl", "ixh"],
  iy: ["iyl", "iyh"],
};
export const REGISTERS = Object.values(PAIRS).flat();

const NUMBER = /^[-+]?\$[\da-f]+$/;
const MEMORY = /^[([](\w*)([-+]?)(\$[\da-f]+)?[)\]]$/;
const LONGEST_COPY = 8;

const numberOf = (text: string) => Number.parseInt(text.replace("$", ""), 16);
const signed = (word: number) => (word << 16) >> 16;

export function byteIn({ cells }: Values, cell: Cell): Byte | undefined {
  return cells.has(cell) ? cells.get(cell) : { entry: cell };
}

export function isSameByte(a: Byte | undefined, b: Byte | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object") return a === b;
  return "entry" in a
    ? "entry" in b && a.entry === b.entry
    : "stack" in b && a.stack === b.stack && a.half === b.half;
}

export function wordIn(values: Values, pair: string): Word | undefined {
  if (pair === "sp") return values.sp === undefined ? undefined : { value: values.sp, isStack: true };
  const [low, high] = PAIRS[pair]?.map((register) => byteIn(values, register)) ?? [];
  if (typeof low === "number" && typeof high === "number")
    return { value: low | (high << 8), isStack: false };
  const stack = typeof low === "object" && "stack" in low && low.half === 0 ? low.stack : undefined;
  return stack !== undefined && isSameByte(high, { stack, half: 1 })
    ? { value: stack, isStack: true }
    : undefined;
}

/** Collects an instruction's effect. Every read is of the values before it. */
export class Step implements Effect {
  readonly reads: Cell[] = [];
  readonly writes = new Map<Cell, Cell | undefined>();
  readonly after: Values;

  constructor(readonly before: Values) {
    this.after = { sp: before.sp, cells: new Map(before.cells) };
  }

  set(cell: Cell, byte: Byte | undefined, from?: Cell): void {
    this.writes.set(cell, from);
    this.after.cells.set(cell, byte);
  }

  clobber(...cells: Cell[]): void {
    for (const cell of cells) this.set(cell, undefined);
  }

  copy(to: Part[], from: Part[]): void {
    for (const [at, part] of to.entries()) {
      const source = from[at];
      if (!part || !("cell" in part)) this.read([source]);
      else if (source && "cell" in source) this.set(part.cell, byteIn(this.before, source.cell), source.cell);
      else this.set(part.cell, source?.constant);
    }
  }

  read(parts: Part[]): void {
    for (const part of parts) if (part && "cell" in part) this.reads.push(part.cell);
  }

  /** An interrupt can overwrite whatever is below the stack pointer. */
  moveStack(sp: number | undefined): void {
    for (let cell = this.before.sp ?? 0; sp !== undefined && cell < sp; cell++) this.clobber(cell);
    this.after.sp = sp;
  }

  setWord(pair: string, word: Word | undefined): void {
    if (pair === "sp") this.moveStack(word?.isStack ? word.value : undefined);
    for (const [half, register] of PAIRS[pair]?.entries() ?? [])
      this.set(
        register,
        word?.isStack
          ? { stack: word.value, half: half as 0 | 1 }
          : word && (word.value >> (8 * half)) & 0xff,
      );
  }

  add(pair: string, amount: Word | undefined): void {
    const word = wordIn(this.before, pair);
    this.reads.push(...(PAIRS[pair] ?? []));
    const isKnown = word && amount && !(word.isStack && amount.isStack);
    this.setWord(
      pair,
      isKnown
        ? { value: signed(word.value + amount.value), isStack: word.isStack || amount.isStack }
        : undefined,
    );
  }

  /** The bytes that a pointer leads to. */
  behind(pair: string, offset: number, width: number): Part[] {
    const word = wordIn(this.before, pair);
    this.reads.push(...(PAIRS[pair] ?? []));
    return Array.from({ length: width }, (_, at) =>
      word?.isStack ? { cell: word.value + offset + at } : undefined,
    );
  }

  /** `width` is that of the other operand, for those that have none of their own. */
  operand(text: string, width = 1): Part[] {
    const registers = PAIRS[text] ?? (REGISTERS.includes(text) ? [text] : undefined);
    if (registers) return registers.map((cell) => ({ cell }));
    if (NUMBER.test(text))
      return Array.from({ length: width }, (_, at) => ({ constant: (numberOf(text) >> (8 * at)) & 0xff }));
    const [, pointer = "", sign = "", digits] = MEMORY.exec(text) ?? [];
    if (pointer === "c") this.reads.push("c");
    if (sign && !digits) this.add(pointer, constant(sign === "+" ? 1 : -1));
    return this.behind(pointer, digits ? numberOf(sign + digits) : 0, width);
  }

  /** For an instruction that computes a new value in its operand. */
  modify(text: string): void {
    const parts = this.operand(text);
    this.read(parts);
    this.copy(parts, []);
  }
}

const constant = (value: number): Word => ({ value, isStack: false });

function load(step: Step, to: string, from: string): void {
  const { sp } = step.before;
  const width = PAIRS[to] || PAIRS[from] || from === "sp" ? 2 : 1;
  if (to === "sp") step.setWord(to, wordIn(step.before, from));
  else if (/^sp[-+]/.test(from))
    step.setWord(to, sp === undefined ? undefined : { value: sp + numberOf(from.slice(2)), isStack: true });
  else step.copy(step.operand(to, width), step.operand(from, width));
}

function pushOrPop(step: Step, pair: string, isPush: boolean): void {
  const { sp } = step.before;
  const [registers, slots] = [step.operand(pair), step.behind("sp", isPush ? -2 : 0, 2)];
  step.moveStack(sp === undefined ? undefined : sp + (isPush ? -2 : 2));
  step.copy(isPush ? slots : registers, isPush ? registers : slots);
}

function exchange(step: Step, first: string, second: string): void {
  const [a, b] = [step.operand(first, 2), step.operand(second, 2)];
  step.copy(a, b);
  step.copy(b, a);
}

/** SDCC copies a long from one place on the stack to another with LDIR. */
function copyBlock(step: Step, name: string): void {
  const count = name === "ldir" ? wordIn(step.before, "bc") : constant(1);
  const length = count && !count.isStack && count.value <= LONGEST_COPY ? count.value : 1;
  step.copy(step.behind("de", 0, length), step.behind("hl", 0, length));
  for (const pair of ["hl", "de"]) step.add(pair, name === "ldi" ? constant(1) : undefined);
  step.add("bc", undefined);
}

function arithmetic(step: Step, name: string, operands: string[]): void {
  const [first = "", second = first] = operands;
  if (PAIRS[first] || first === "sp") {
    step.reads.push(...(PAIRS[second] ?? []));
    const amount = NUMBER.test(second) ? constant(numberOf(second)) : wordIn(step.before, second);
    step.add(first, name === "add" ? amount : undefined);
  } else if (second === "a" && ["xor", "sub", "sbc"].includes(name))
    step.set("a", name === "sbc" ? undefined : 0);
  else {
    step.read(step.operand(second));
    if (name === "cp" || (second === "a" && ["or", "and"].includes(name))) step.reads.push("a");
    else step.modify("a");
  }
}

/** A call or a return has no effect here, because that depends on other code. */
export function stepOver({ text }: Decoded, before: Values): Step {
  const step = new Step(before);
  const [name = "", ...operands] = text.split(/,? /);
  const [first = "", second = ""] = operands;
  if (name === "ld" || name === "ldh") load(step, first, second);
  else if (name === "push" || name === "pop") pushOrPop(step, first, name === "push");
  else if (name === "ex") exchange(step, first, second);
  else if (name === "exx") step.clobber(..."bcdehl");
  else if (/^(add|adc|sub|sbc|and|x?or|cp)$/.test(name)) arithmetic(step, name, operands);
  else if (/^(inc|dec)$/.test(name) && (PAIRS[first] || first === "sp"))
    step.add(first, constant(name === "inc" ? 1 : -1));
  else if (/^(inc|dec|r[lr]c?|s[lr][al]|swap)$/.test(name))
    for (const operand of operands) step.modify(operand);
  else if (/^(res|set)$/.test(name)) for (const operand of operands.slice(1)) step.modify(operand);
  else if (/^(r[lr]c?a|daa|cpl|neg)$/.test(name)) step.modify("a");
  else if (/^r[lr]d$/.test(name)) for (const operand of ["a", "(hl)"]) step.modify(operand);
  else if (/^ld[id]r?$/.test(name)) copyBlock(step, name);
  else if (/^(cp|in|out|ot)[id]r?$/.test(name)) for (const register of "hlbc") step.modify(register);
  else if (name === "djnz") step.modify("b");
  else if (name === "in") step.copy(step.operand(first), step.operand(second));
  else if (name === "bit" || name === "out") step.read(operands.flatMap((operand) => step.operand(operand)));
  else if (name === "jp") step.reads.push(...(PAIRS[first.replace(/\W/g, "")] ?? []));
  if (!/^(ld|push|pop|ex|j[pr]|call|ret[in]?|[de]i)$/.test(name) || /^(i|r|sp[-+].*)$/.test(second))
    step.clobber("f");
  return step;
}

export function mergeValues(known: Values, arriving: Values): Values {
  const differing = [...new Set([...known.cells.keys(), ...arriving.cells.keys()])].filter(
    (cell) => byteIn(known, cell) !== undefined && !isSameByte(byteIn(known, cell), byteIn(arriving, cell)),
  );
  const sp = known.sp === arriving.sp ? known.sp : undefined;
  if (sp === known.sp && differing.length === 0) return known;
  return { sp, cells: new Map([...known.cells, ...differing.map((cell) => [cell, undefined] as const)]) };
}
